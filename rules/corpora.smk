from ctxmt.plan.downloads import annotated_pairs, downloaded_files


rule download:
    """The files lie beside the output, so a failed job deletes none, and one can be put there by hand."""
    output:
        plan.downloads / "{name}" / "SHA256SUMS",
    log:
        layout.log("download", "{name}"),
    benchmark:
        layout.benchmark("download", "{name}")
    localrule: True
    conda:
        "../envs/text.yaml"
    threads: 1
    resources:
        **jobs.resources(memory=500, minutes=1440),
    params:
        settings=lambda wc: study.downloads[wc.name].as_json(),
        folder=lambda wc, output: Path(output[0]).parent,
    shell:
        "ctxmt download --settings {params.settings:q} -o {params.folder:q} > {log:q} 2>&1"


rule downloads:
    """All that needs the network."""
    input:
        corpora=downloaded_files(plan),
        stanza=lambda wc: expand(rules.download_stanza.output, pair=annotated_pairs(plan)),
        pretrained=[layout.pretrained(pair) for pair, one in plan.pairs.items() if one.pretrained],
        comet=lambda wc: rules.download_comet.output if study.comet else [],
    localrule: True


rule generate:
    output:
        directory(layout.generated("{name}")),
    log:
        layout.log("generate", "{name}"),
    benchmark:
        layout.benchmark("generate", "{name}")
    localrule: True
    conda:
        "../envs/text.yaml"
    threads: 1
    resources:
        **jobs.resources(memory=1000, minutes=10),
    params:
        settings=lambda wc: study.generators[wc.name].as_json(),
        code=jobs.code("cli.generate"),
    shell:
        "ctxmt generate --settings {params.settings:q} -o {output:q} > {log:q} 2>&1"


rule import_corpus:
    input:
        lambda wc: plan.files(study.corpora[wc.corpus]),
    output:
        layout.corpus("{pair}", "{corpus}"),
    log:
        layout.log("import_corpus", "{pair}", "{corpus}"),
    benchmark:
        layout.benchmark("import_corpus", "{pair}", "{corpus}")
    conda:
        "../envs/text.yaml"
    threads: 1
    resources:
        **jobs.resources(memory=2000, minutes=120),
    params:
        settings=lambda wc: plan.reading(study.corpora[wc.corpus]),
        root=lambda wc: plan.root(study.corpora[wc.corpus]),
        code=jobs.code("cli.import_"),
    shell:
        "ctxmt import --settings {params.settings:q} --root {params.root:q} --pair {wildcards.pair}"
        " -o {output:q} > {log:q} 2>&1"


rule import_suite:
    input:
        lambda wc: plan.files(study.suites[wc.suite]),
    output:
        layout.suite("{suite}"),
    log:
        layout.log("import_suite", "{suite}"),
    benchmark:
        layout.benchmark("import_suite", "{suite}")
    conda:
        "../envs/text.yaml"
    threads: 1
    resources:
        **jobs.resources(memory=4000, minutes=60),
    params:
        settings=lambda wc: plan.reading(study.suites[wc.suite]),
        root=lambda wc: plan.root(study.suites[wc.suite]),
        code=jobs.code("cli.suite"),
    shell:
        "ctxmt suite import --settings {params.settings:q} --root {params.root:q} -o {output:q} > {log:q} 2>&1"


rule assemble_data:
    input:
        corpora=lambda wc: plan.corpora(wc.pair, plan.portions(wc.pair, wc.data, wc.part)),
        held_out=lambda wc: plan.held_out(wc.pair, wc.data, wc.part),
    output:
        corpus=layout.data("{pair}", "{data}", "{part}", "raw.tsv"),
        sizes=layout.data("{pair}", "{data}", "{part}", "raw.json"),
    log:
        layout.log("assemble_data", "{pair}", "{data}", "{part}"),
    benchmark:
        layout.benchmark("assemble_data", "{pair}", "{data}", "{part}")
    conda:
        "../envs/text.yaml"
    threads: 1
    resources:
        **jobs.resources(memory=2000, minutes=120),
    params:
        settings=lambda wc: plan.selection(plan.portions(wc.pair, wc.data, wc.part)),
        code=jobs.code("cli.assemble"),
    shell:
        "ctxmt assemble {input.corpora:q} --without {input.held_out:q} --settings {params.settings:q}"
        " -o {output.corpus:q} > {log:q} 2>&1"


rule assemble_test:
    input:
        lambda wc: plan.corpora(wc.pair, plan.pairs[wc.pair].tests[wc.test]),
    output:
        corpus=layout.test("{pair}", "{test}"),
        sizes=layout.test("{pair}", "{test}", "json"),
    log:
        layout.log("assemble_test", "{pair}", "{test}"),
    benchmark:
        layout.benchmark("assemble_test", "{pair}", "{test}")
    localrule: True
    conda:
        "../envs/text.yaml"
    threads: 1
    resources:
        **jobs.resources(memory=1000, minutes=30),
    params:
        settings=lambda wc: plan.selection(plan.pairs[wc.pair].tests[wc.test]),
        code=jobs.code("cli.assemble"),
    shell:
        "ctxmt assemble {input:q} --settings {params.settings:q} -o {output.corpus:q} > {log:q} 2>&1"


rule count_overlap:
    input:
        train=lambda wc: list(plan.training_sets(wc.pair).values()),
        tests=lambda wc: plan.tests(wc.pair),
    output:
        layout.overlap("{pair}"),
    log:
        layout.log("count_overlap", "{pair}"),
    benchmark:
        layout.benchmark("count_overlap", "{pair}")
    conda:
        "../envs/text.yaml"
    threads: 1
    resources:
        **jobs.resources(memory=1000, minutes=120),
    params:
        names=lambda wc: list(plan.training_sets(wc.pair)),
        code=jobs.code("cli.overlap"),
    shell:
        "ctxmt overlap --train {input.train:q} --names {params.names} --tests {input.tests:q}"
        " -o {output:q} > {log:q} 2>&1"
