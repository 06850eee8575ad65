from snakemake.settings.types import DeploymentMethod
from snakemake.utils import min_version

from ctxmt.plan.jobs import Jobs
from ctxmt.plan.workflow import Plan
from ctxmt.settings.splitting import METHODS

min_version("9.27")


configfile: Path(workflow.basedir, "config", "config.yaml")


plan = Plan.load(config)
study, layout, jobs = plan.study, plan.layout, Jobs(plan.study.machine)
shell.prefix(jobs.shell_prefix(DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method))


wildcard_constraints:
    **dict.fromkeys(["corpus", "data", "focus", "model", "name", "run", "suite", "test"], "[A-Za-z0-9_-]+"),
    method="|".join(METHODS),
    pair="[a-z]+-[a-z]+",
    part="train|dev",
    split="|".join(["whole", *METHODS]),
    seed="[0-9]+",


include: "rules/corpora.smk"
include: "rules/text.smk"
include: "rules/annotate.smk"
include: "rules/split.smk"
include: "rules/train.smk"
include: "rules/pretrained.smk"
include: "rules/focus.smk"
include: "rules/evaluate.smk"
include: "rules/comet.smk"
include: "rules/report.smk"


rule all:
    default_target: True
    input:
        rules.page.input,
        rules.page.output,


rule tables:
    input:
        table_files,


rule figures:
    input:
        figure_files,


rule rate_search:
    input:
        catalogue.table_files(layout, catalogue.RATE_SEARCH),
