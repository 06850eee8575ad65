rule split:
    input:
        corpus=layout.data("{pair}", "{data}", "{part}", "whole.tsv"),
        guide=lambda wc: plan.split_inputs(wc.pair, wc.data, wc.part, wc.method),
    output:
        layout.data("{pair}", "{data}", "{part}", "{method}.tsv"),
    log:
        layout.log("split", "{pair}", "{data}", "{part}", "{method}"),
    benchmark:
        layout.benchmark("split", "{pair}", "{data}", "{part}", "{method}")
    conda:
        "../envs/text.yaml"
    threads: 1
    resources:
        **jobs.resources(memory=1000, minutes=60),
    params:
        guide=lambda wc: plan.split_options(wc.pair, wc.data, wc.part, wc.method),
        min_length=lambda wc: plan.pairs[wc.pair].min_split_length,
        code=jobs.code("cli.split"),
    shell:
        "ctxmt split {input.corpus:q} --method {wildcards.method} --min-length {params.min_length}"
        " {params.guide:q} -o {output:q} > {log:q} 2>&1"
