rule convert_pretrained:
    """Local, since it may have to fetch the model."""
    input:
        lambda wc: plan.local(plan.pairs[wc.pair].pretrained),
    output:
        directory(layout.pretrained("{pair}")),
    log:
        layout.log("convert_pretrained", "{pair}"),
    benchmark:
        layout.benchmark("convert_pretrained", "{pair}")
    localrule: True
    conda:
        "../envs/torch.yaml"
    threads: 1
    resources:
        **jobs.resources(memory=4000, minutes=60),
    params:
        checkpoint=lambda wc: plan.hub_or_local(plan.pairs[wc.pair].pretrained),
        code=jobs.code("cli.pretrained"),
    shell:
        "ctxmt pretrained {params.checkpoint:q} --pair {wildcards.pair} -o {output:q} > {log:q} 2>&1"
