rule focus:
    input:
        ids=layout.data("{pair}", "{data}", "{part}", "{split}.ids"),
        model=lambda wc: plan.baseline(wc.pair),
        pronouns=lambda wc: plan.pronouns(wc.pair),
    output:
        directory(layout.data("{pair}", "{data}", "{part}", "{split}.{focus}.ids")),
    log:
        layout.log("focus", "{pair}", "{data}", "{part}", "{split}", "{focus}"),
    benchmark:
        layout.benchmark("focus", "{pair}", "{data}", "{part}", "{split}", "{focus}")
    conda:
        "../envs/torch.yaml"
    threads: study.machine.threads
    resources:
        **jobs.resources(memory=8000, minutes=120, gpus=1),
    params:
        settings=lambda wc: plan.focus(wc.pair, wc.focus, wc.part),
        code=jobs.code("cli.focus"),
    shell:
        "ctxmt focus {input.ids:q} --model {input.model:q} --pronouns {input.pronouns:q}"
        " --settings {params.settings:q} -o {output:q} > {log:q} 2>&1"


rule assemble_dev_suite:
    input:
        lambda wc: plan.corpora(wc.pair, plan.pairs[wc.pair].dev_suite),
    output:
        layout.dev_suite("{pair}", "tsv"),
    log:
        layout.log("assemble_dev_suite", "{pair}"),
    benchmark:
        layout.benchmark("assemble_dev_suite", "{pair}")
    localrule: True
    conda:
        "../envs/text.yaml"
    threads: 1
    resources:
        **jobs.resources(memory=1000, minutes=30),
    params:
        settings=lambda wc: plan.selection(plan.pairs[wc.pair].dev_suite),
        code=jobs.code("cli.assemble"),
    shell:
        "ctxmt assemble {input:q} --settings {params.settings:q} -o {output:q} > {log:q} 2>&1"


rule build_dev_suite:
    input:
        corpus=rules.assemble_dev_suite.output,
        pronouns=lambda wc: plan.pronouns(wc.pair),
    output:
        layout.dev_suite("{pair}"),
    log:
        layout.log("build_dev_suite", "{pair}"),
    benchmark:
        layout.benchmark("build_dev_suite", "{pair}")
    localrule: True
    conda:
        "../envs/text.yaml"
    threads: 1
    resources:
        **jobs.resources(memory=1000, minutes=30),
    params:
        code=jobs.code("cli.suite"),
    shell:
        "ctxmt suite build {input.corpus:q} --pair {wildcards.pair} --pronouns {input.pronouns:q}"
        " -o {output:q} > {log:q} 2>&1"


rule score_dev_suite:
    input:
        model=lambda wc: plan.trained(wc.pair, wc.model, wc.seed),
        suite=rules.build_dev_suite.output,
        pool=lambda wc: plan.pool(wc.pair, wc.model),
    output:
        directory(layout.evaluation("{pair}", "{model}", "{seed}", "dev-scores")),
    log:
        layout.log("score_dev_suite", "{pair}", "{model}", "{seed}"),
    benchmark:
        layout.benchmark("score_dev_suite", "{pair}", "{model}", "{seed}")
    conda:
        "../envs/torch.yaml"
    threads: study.machine.threads
    resources:
        **jobs.resources(memory=8000, minutes=120, gpus=1),
    params:
        settings=lambda wc: plan.trial(wc.pair, wc.model, searching=False),
        code=jobs.code("cli.evaluate"),
    shell:
        "ctxmt evaluate score {input.model:q} {input.suite:q} --pool {input.pool:q}"
        " --settings {params.settings:q} -o {output:q} > {log:q} 2>&1"


rule measure_dev_scores:
    input:
        folder=rules.score_dev_suite.output,
        suite=rules.build_dev_suite.output,
    output:
        layout.evaluation("{pair}", "{model}", "{seed}", "dev-scores.tsv"),
    log:
        layout.log("measure_dev_scores", "{pair}", "{model}", "{seed}"),
    benchmark:
        layout.benchmark("measure_dev_scores", "{pair}", "{model}", "{seed}")
    localrule: True
    conda:
        "../envs/text.yaml"
    threads: 1
    resources:
        **jobs.resources(memory=1000, minutes=10),
    params:
        code=jobs.code("cli.measure"),
    shell:
        "ctxmt measure scores {input.folder:q} {input.suite:q} --pair {wildcards.pair}"
        " --model {wildcards.model} --seed {wildcards.seed} -o {output:q} > {log:q} 2>&1"
