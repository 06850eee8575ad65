from snakemake.settings.types import DeploymentMethod
from snakemake.utils import min_version

from ctxmt.plan.jobs import Jobs
from ctxmt.plan.workflow import Plan

min_version("9.27")


configfile: Path(workflow.basedir, "config", "config.yaml")


plan = Plan.load(config)
study, layout, jobs = plan.study, plan.layout, Jobs(plan.study.machine)
shell.prefix(jobs.shell_prefix(DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method))


wildcard_constraints:
    **dict.fromkeys(["corpus", "data", "model", "name", "run", "suite", "test"], "[A-Za-z0-9_-]+"),
    method="middle|aligned|synt|multi",
    pair="[a-z]+-[a-z]+",
    part="train|dev",
    seed="[0-9]+",


include: "rules/corpora.smk"
include: "rules/text.smk"
include: "rules/annotate.smk"
include: "rules/split.smk"
include: "rules/train.smk"
include: "rules/evaluate.smk"
