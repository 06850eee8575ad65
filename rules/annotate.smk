rule align:
    """eflomal has no seed, so its links are kept as outputs."""
    input:
        layout.data("{pair}", "{data}", "train", "whole.tsv"),
        layout.data("{pair}", "{data}", "dev", "whole.tsv"),
    output:
        layout.data("{pair}", "{data}", "train", "links.txt"),
        layout.data("{pair}", "{data}", "dev", "links.txt"),
    log:
        layout.log("align", "{pair}", "{data}"),
    benchmark:
        layout.benchmark("align", "{pair}", "{data}")
    conda:
        "../envs/align.yaml"
    threads: lambda wc: plan.pairs[wc.pair].alignment.samplers
    resources:
        **jobs.resources(memory=8000, minutes=240),
    params:
        settings=lambda wc: plan.pairs[wc.pair].alignment.as_json(),
        code=jobs.code("cli.align"),
    shell:
        "ctxmt align {input:q} --settings {params.settings:q} --threads {threads} -o {output:q} > {log:q} 2>&1"


rule download_stanza:
    output:
        touch(layout.root / "stanza" / "{pair}.ready"),
    log:
        layout.log("download_stanza", "{pair}"),
    benchmark:
        layout.benchmark("download_stanza", "{pair}")
    localrule: True
    conda:
        "../envs/annotate.yaml"
    threads: 1
    resources:
        **jobs.resources(memory=4000, minutes=120),
    params:
        language=lambda wc: wc.pair.split("-")[0],
        settings=lambda wc: plan.annotator(wc.pair),
    shell:
        "ctxmt annotate --download --language {params.language} --settings {params.settings:q} > {log:q} 2>&1"


rule annotate_shard:
    input:
        corpus=layout.data("{pair}", "{data}", "{part}", "whole.tsv"),
        models=rules.download_stanza.output,
    output:
        layout.data("{pair}", "{data}", "{part}", "shards/{shard}.conllu"),
    log:
        layout.log("annotate_shard", "{pair}", "{data}", "{part}", "{shard}"),
    benchmark:
        layout.benchmark("annotate_shard", "{pair}", "{data}", "{part}", "{shard}")
    conda:
        "../envs/annotate.yaml"
    threads: study.machine.threads
    resources:
        **jobs.resources(memory=16000, minutes=240, gpus=1),
    params:
        language=lambda wc: wc.pair.split("-")[0],
        shards=lambda wc: plan.pairs[wc.pair].annotation.shards,
        settings=lambda wc: plan.annotator(wc.pair),
        code=jobs.code("cli.annotate"),
    shell:
        "HF_HUB_OFFLINE=1 ctxmt annotate {input.corpus:q} --language {params.language}"
        " --shard {wildcards.shard} --shards {params.shards} --settings {params.settings:q}"
        " --threads {threads} -o {output:q} > {log:q} 2>&1"


rule join_shards:
    input:
        lambda wc: plan.shards(wc.pair, wc.data, wc.part),
    output:
        layout.data("{pair}", "{data}", "{part}", "annotation.conllu"),
    log:
        layout.log("join_shards", "{pair}", "{data}", "{part}"),
    benchmark:
        layout.benchmark("join_shards", "{pair}", "{data}", "{part}")
    localrule: True
    conda:
        "../envs/text.yaml"
    threads: 1
    resources:
        **jobs.resources(memory=500, minutes=10),
    shell:
        "(cat {input:q} > {output:q}) > {log:q} 2>&1"


rule analyse:
    input:
        lambda wc: plan.annotation_inputs(wc.pair, wc.data, "train"),
    output:
        layout.data("{pair}", "{data}", "train", "analysis.json"),
    log:
        layout.log("analyse", "{pair}", "{data}"),
    benchmark:
        layout.benchmark("analyse", "{pair}", "{data}")
    conda:
        "../envs/text.yaml"
    threads: 1
    resources:
        **jobs.resources(memory=2000, minutes=60),
    params:
        annotation=lambda wc: plan.annotation(wc.pair, wc.data, "train"),
        min_length=lambda wc: plan.pairs[wc.pair].min_split_length,
        code=jobs.code("cli.analyse"),
    shell:
        "ctxmt analyse {params.annotation:q} --min-length {params.min_length} -o {output:q} > {log:q} 2>&1"
