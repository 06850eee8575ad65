rule tokenise:
    """Only training pairs are cleaned."""
    input:
        layout.data("{pair}", "{data}", "{part}", "raw.tsv"),
    output:
        corpus=layout.data("{pair}", "{data}", "{part}", "whole.tsv"),
        size=layout.data("{pair}", "{data}", "{part}", "whole.json"),
    log:
        layout.log("tokenise", "{pair}", "{data}", "{part}"),
    benchmark:
        layout.benchmark("tokenise", "{pair}", "{data}", "{part}")
    conda:
        "../envs/text.yaml"
    threads: study.machine.text_threads
    resources:
        **jobs.resources(memory=4000, minutes=240),
    params:
        tokeniser=lambda wc: plan.pairs[wc.pair].tokeniser,
        cleaning=lambda wc: plan.cleaning(wc.pair, wc.data, wc.part),
        code=jobs.code("cli.tokenise"),
    shell:
        "ctxmt tokenise {input:q} --pair {wildcards.pair} --tokeniser {params.tokeniser} {params.cleaning:q}"
        " --threads {threads} --size {output.size:q} -o {output.corpus:q} > {log:q} 2>&1"


rule learn_subwords:
    input:
        lambda wc: plan.subword_corpus(wc.pair),
    output:
        directory(layout.text("{pair}")),
    log:
        layout.log("learn_subwords", "{pair}"),
    benchmark:
        layout.benchmark("learn_subwords", "{pair}")
    conda:
        "../envs/text.yaml"
    threads: 1
    resources:
        **jobs.resources(memory=8000, minutes=240),
    params:
        tokeniser=lambda wc: plan.pairs[wc.pair].tokeniser,
        settings=lambda wc: plan.pairs[wc.pair].subwords.as_json(),
        code=jobs.code("cli.subwords"),
    shell:
        "ctxmt subwords {input:q} --pair {wildcards.pair} --tokeniser {params.tokeniser}"
        " --settings {params.settings:q} -o {output:q} > {log:q} 2>&1"


rule encode:
    input:
        corpus=layout.data("{pair}", "{data}", "{part}", "{split}.tsv"),
        text=lambda wc: plan.text(wc.pair),
    output:
        directory(layout.data("{pair}", "{data}", "{part}", "{split}.ids")),
    log:
        layout.log("encode", "{pair}", "{data}", "{part}", "{split}"),
    benchmark:
        layout.benchmark("encode", "{pair}", "{data}", "{part}", "{split}")
    conda:
        "../envs/text.yaml"
    threads: 1
    resources:
        **jobs.resources(memory=2000, minutes=240),
    params:
        code=jobs.code("cli.encode"),
    shell:
        "ctxmt encode {input.corpus:q} --text {input.text:q} -o {output:q} > {log:q} 2>&1"
