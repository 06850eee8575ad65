import json

from ctxmt.errors import UserError
from ctxmt.provenance import digest
from ctxmt.report import catalogue, needs
from ctxmt.report.page.graph import rule_graph
from ctxmt.report.results import Results

try:
    table_files = catalogue.table_files(layout, *catalogue.with_twins(catalogue.tables(study)))
    figure_files = catalogue.figure_files(layout, *catalogue.figures(study))
except UserError as error:
    raise SystemExit(f"ctxmt: {plan.file}: {error}") from None


rule resolve_study:
    """The job reads the study again, since its resolved settings may be too long for a command line."""
    output:
        layout.study,
    log:
        layout.log("resolve_study"),
    benchmark:
        layout.benchmark("resolve_study")
    localrule: True
    conda:
        "../envs/report.yaml"
    threads: 1
    resources:
        **jobs.resources(memory=500, minutes=10),
    params:
        file=lambda wc: plan.file,
        pairs=list(study.pairs),
        results=lambda wc: layout.root,
        settings=digest(study.model_dump_json()),
    shell:
        "ctxmt report study {params.file:q} --pairs {params.pairs} --results {params.results:q} > {log:q} 2>&1"


rule gather_metrics:
    input:
        lambda wc: catalogue.METRICS[wc.sets].inputs(study, layout),
    output:
        layout.root / "{sets,metrics|dev}.tsv",
    log:
        layout.log("gather_metrics", "{sets}"),
    benchmark:
        layout.benchmark("gather_metrics", "{sets}")
    localrule: True
    conda:
        "../envs/report.yaml"
    threads: 1
    resources:
        **jobs.resources(memory=500, minutes=10),
    params:
        results=lambda wc: layout.root,
        code=jobs.code("report.collecting"),
    shell:
        "ctxmt report metrics {wildcards.sets} --results {params.results:q} > {log:q} 2>&1"


rule table:
    input:
        lambda wc: catalogue.TABLES[wc.table].inputs(study, layout) + catalogue.published(wc.table),
    output:
        catalogue.table_files(layout, "{table}"),
    log:
        layout.log("table", "{table}"),
    benchmark:
        layout.benchmark("table", "{table}")
    wildcard_constraints:
        table="|".join(name for name in catalogue.TABLES if not catalogue.published(name)),
    localrule: True
    conda:
        "../envs/report.yaml"
    threads: 1
    resources:
        **jobs.resources(memory=2000, minutes=30),
    params:
        results=lambda wc: layout.root,
        code=lambda wc: [jobs.code("report.tables.writing"), jobs.code(catalogue.TABLES[wc.table].module)],
    shell:
        "ctxmt report table {wildcards.table} --results {params.results:q} > {log:q} 2>&1"


localrules:
    table_and_twin,  # `use rule` does not pass on `localrule`


use rule table as table_and_twin with:
    output:
        catalogue.table_files(layout, "{table}", f"{{table}}{catalogue.TWIN}"),
    wildcard_constraints:
        table="|".join(filter(catalogue.published, catalogue.TABLES)),


rule figure:
    input:
        lambda wc: catalogue.FIGURES[wc.figure].inputs(study, layout),
    output:
        catalogue.figure_files(layout, "{figure}"),
    log:
        layout.log("figure", "{figure}"),
    benchmark:
        layout.benchmark("figure", "{figure}")
    wildcard_constraints:
        figure="|".join(catalogue.FIGURES),
    localrule: True
    conda:
        "../envs/report.yaml"
    threads: 1
    resources:
        **jobs.resources(memory=1000, minutes=10),
    params:
        results=lambda wc: layout.root,
        code=lambda wc: [jobs.code("report.figures.writing"), jobs.code(catalogue.FIGURES[wc.figure].module)],
    shell:
        "ctxmt report figure {wildcards.figure} --results {params.results:q} > {log:q} 2>&1"


rule record_rule_graph:
    """Only the running workflow knows its graph, and the page is made from files alone."""
    output:
        layout.root / catalogue.RULE_GRAPH,
    log:
        layout.log("record_rule_graph"),
    benchmark:
        layout.benchmark("record_rule_graph")
    localrule: True
    conda:
        "../envs/report.yaml"
    threads: 1
    resources:
        **jobs.resources(memory=500, minutes=10),
    params:
        graph=lambda wc: json.dumps(rule_graph(workflow.dag.dependencies), sort_keys=True),
    shell:
        "(echo {params.graph:q} > {output:q}) > {log:q} 2>&1"


rule page:
    input:
        expand(rules.gather_metrics.output, sets=catalogue.METRICS),
        table_files,
        figure_files,
        needs.models(Results(study, layout)),
        rules.record_rule_graph.output,
    output:
        layout.root / catalogue.PAGE,
    log:
        layout.log("page"),
    benchmark:
        layout.benchmark("page")
    localrule: True
    conda:
        "../envs/report.yaml"
    threads: 1
    resources:
        **jobs.resources(memory=1000, minutes=10),
    params:
        results=lambda wc: layout.root,
        code=jobs.code("report.page.writing"),
    shell:
        "ctxmt report page --results {params.results:q} > {log:q} 2>&1"
