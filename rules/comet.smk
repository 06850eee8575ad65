rule download_comet:
    """Delete the output to try again once COMET can be had."""
    output:
        layout.root / "comet" / "checkpoint.txt",
    log:
        layout.log("download_comet"),
    benchmark:
        layout.benchmark("download_comet")
    localrule: True
    conda:
        "../envs/comet.yaml"
    threads: 1
    resources:
        **jobs.resources(memory=8000, minutes=120),
    params:
        name=lambda wc: plan.hub_or_local(study.comet),
    shell:
        "ctxmt comet fetch {params.name:q} -o {output:q} > {log:q} 2>&1"


rule comet:
    input:
        checkpoint=rules.download_comet.output,
        folder=rules.translate.output,
        tests=lambda wc: plan.tests(wc.pair),
    output:
        layout.evaluation("{pair}", "{model}", "{seed}", "comet.tsv"),
    log:
        layout.log("comet", "{pair}", "{model}", "{seed}"),
    benchmark:
        layout.benchmark("comet", "{pair}", "{model}", "{seed}")
    conda:
        "../envs/comet.yaml"
    threads: study.machine.threads
    resources:
        **jobs.resources(memory=12000, minutes=120, gpus=1),
    params:
        code=jobs.code("cli.comet"),
    shell:
        "ctxmt comet score {input.checkpoint:q} {input.folder:q} {input.tests:q}"
        " --pair {wildcards.pair} --model {wildcards.model} --seed {wildcards.seed} -o {output:q} > {log:q} 2>&1"
