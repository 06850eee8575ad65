rule sweep_length_penalty:
    input:
        model=lambda wc: plan.baseline(wc.pair),
        dev=lambda wc: plan.set_of(wc.pair, plan.pairs[wc.pair].baseline, "dev"),
    output:
        layout.sweep("{pair}"),
    log:
        layout.log("sweep_length_penalty", "{pair}"),
    benchmark:
        layout.benchmark("sweep_length_penalty", "{pair}")
    conda:
        "../envs/torch.yaml"
    threads: study.machine.threads
    resources:
        **jobs.resources(memory=8000, minutes=120, gpus=1),
    params:
        penalties=lambda wc: list(plan.pairs[wc.pair].length_penalties),
        settings=lambda wc: plan.trial(wc.pair, plan.pairs[wc.pair].baseline, searching=True),
        bleu=lambda wc: plan.pairs[wc.pair].bleu.as_json(),
        code=jobs.code("cli.evaluate"),
    shell:
        "ctxmt evaluate sweep {input.model:q} {input.dev:q} --penalties {params.penalties}"
        " --settings {params.settings:q} --bleu {params.bleu:q} -o {output:q} > {log:q} 2>&1"


rule translate:
    input:
        model=lambda wc: plan.trained(wc.pair, wc.model, wc.seed),
        sets=lambda wc: plan.translated(wc.pair),
        sweep=lambda wc: plan.sweep(wc.pair),
        pool=lambda wc: plan.pool(wc.pair, wc.model),
    output:
        directory(layout.evaluation("{pair}", "{model}", "{seed}", "translations")),
    log:
        layout.log("translate", "{pair}", "{model}", "{seed}"),
    benchmark:
        layout.benchmark("translate", "{pair}", "{model}", "{seed}")
    conda:
        "../envs/torch.yaml"
    threads: study.machine.threads
    resources:
        **jobs.resources(memory=8000, minutes=120, gpus=1),
    params:
        settings=lambda wc: plan.trial(wc.pair, wc.model, searching=True),
        code=jobs.code("cli.evaluate"),
    shell:
        "ctxmt evaluate translate {input.model:q} {input.sets:q} --sweep {input.sweep:q}"
        " --pool {input.pool:q} --settings {params.settings:q} -o {output:q} > {log:q} 2>&1"


rule score:
    """Contrastive scores for the suites, and the references' log-probabilities for CXMI."""
    input:
        model=lambda wc: plan.trained(wc.pair, wc.model, wc.seed),
        sets=lambda wc: plan.suites(wc.pair) + plan.tests(wc.pair),
        pool=lambda wc: plan.pool(wc.pair, wc.model),
    output:
        directory(layout.evaluation("{pair}", "{model}", "{seed}", "scores")),
    log:
        layout.log("score", "{pair}", "{model}", "{seed}"),
    benchmark:
        layout.benchmark("score", "{pair}", "{model}", "{seed}")
    conda:
        "../envs/torch.yaml"
    threads: study.machine.threads
    resources:
        **jobs.resources(memory=8000, minutes=120, gpus=1),
    params:
        settings=lambda wc: plan.trial(wc.pair, wc.model, searching=False),
        code=jobs.code("cli.evaluate"),
    shell:
        "ctxmt evaluate score {input.model:q} {input.sets:q} --pool {input.pool:q}"
        " --settings {params.settings:q} -o {output:q} > {log:q} 2>&1"


rule embed_sentences:
    input:
        model=lambda wc: plan.trained(wc.pair, wc.model, wc.seed),
        corpus=lambda wc: plan.set_of(wc.pair, wc.model, "train"),
    output:
        layout.evaluation("{pair}", "{model}", "{seed}", "vectors.npz"),
    log:
        layout.log("embed_sentences", "{pair}", "{model}", "{seed}"),
    benchmark:
        layout.benchmark("embed_sentences", "{pair}", "{model}", "{seed}")
    conda:
        "../envs/torch.yaml"
    threads: 1
    resources:
        **jobs.resources(memory=4000, minutes=30, gpus=1),
    params:
        code=jobs.code("cli.evaluate"),
    shell:
        "ctxmt evaluate vectors {input.model:q} {input.corpus:q} --pool {input.corpus:q} -o {output:q} > {log:q} 2>&1"


rule measure_translations:
    input:
        folder=rules.translate.output,
        sets=lambda wc: plan.translated(wc.pair),
    output:
        metrics=layout.evaluation("{pair}", "{model}", "{seed}", "translations.tsv"),
        signatures=layout.evaluation("{pair}", "{model}", "{seed}", "translations.json"),
    log:
        layout.log("measure_translations", "{pair}", "{model}", "{seed}"),
    benchmark:
        layout.benchmark("measure_translations", "{pair}", "{model}", "{seed}")
    localrule: True
    conda:
        "../envs/text.yaml"
    threads: 1
    resources:
        **jobs.resources(memory=2000, minutes=10),
    params:
        settings=lambda wc: plan.pairs[wc.pair].bleu.as_json(),
        sample=lambda wc: plan.pairs[wc.pair].generative_sample or "",
        code=jobs.code("cli.measure"),
    shell:
        "ctxmt measure translations {input.folder:q} {input.sets:q} --pair {wildcards.pair}"
        " --model {wildcards.model} --seed {wildcards.seed} --settings {params.settings:q}"
        " --sample {params.sample} -o {output.metrics:q} > {log:q} 2>&1"


rule measure_scores:
    input:
        folder=rules.score.output,
        sets=lambda wc: plan.suites(wc.pair) + plan.tests(wc.pair),
    output:
        metrics=layout.evaluation("{pair}", "{model}", "{seed}", "scores.tsv"),
        outcomes=layout.evaluation("{pair}", "{model}", "{seed}", "scores.json"),
    log:
        layout.log("measure_scores", "{pair}", "{model}", "{seed}"),
    benchmark:
        layout.benchmark("measure_scores", "{pair}", "{model}", "{seed}")
    localrule: True
    conda:
        "../envs/text.yaml"
    threads: 1
    resources:
        **jobs.resources(memory=1000, minutes=10),
    params:
        code=jobs.code("cli.measure"),
    shell:
        "ctxmt measure scores {input.folder:q} {input.sets:q} --pair {wildcards.pair}"
        " --model {wildcards.model} --seed {wildcards.seed} -o {output.metrics:q} > {log:q} 2>&1"
