rule train:
    """Every stage of every model. A job that was stopped resumes from the state beside its output."""
    input:
        train=lambda wc: plan.training_inputs(wc.pair, wc.run)["train"],
        dev=lambda wc: plan.training_inputs(wc.pair, wc.run)["dev"],
        # A cluster job runs a Snakemake of its own, which must not see the parent: it would train it again
        # if the code changed while the job was queued.
        start=lambda wc: [] if workflow.remote_exec else plan.training_inputs(wc.pair, wc.run)["start"],
    output:
        directory(layout.run("{pair}", "{run}")),
    log:
        layout.log("train", "{pair}", "{run}"),
    benchmark:
        layout.benchmark("train", "{pair}", "{run}")
    conda:
        "../envs/torch.yaml"
    threads: lambda wc: jobs.team(plan.runs[wc.pair, wc.run]).threads
    resources:
        **jobs.training_resources(lambda wc: plan.runs[wc.pair, wc.run], memory=16000, minutes=1440),
    params:
        option=lambda wc: plan.start_option(wc.pair, wc.run),
        start=lambda wc: str(plan.training_inputs(wc.pair, wc.run)["start"]),
        settings=lambda wc: plan.runs[wc.pair, wc.run].training.as_json(),
        code=jobs.code("cli.train"),
    shell:
        # Without exec, SIGTERM would end bash, and so the job, before the trainer has saved.
        "exec {resources.launcher} ctxmt train --train {input.train:q} --dev {input.dev:q}"
        " {params.option} {params.start:q} --settings {params.settings:q} -o {output:q} > {log:q} 2>&1"


rule store_model:
    input:
        model=lambda wc: plan.trained(wc.pair, wc.model, wc.seed),
        sweep=lambda wc: plan.sweep(wc.pair),
    output:
        directory(layout.model("{pair}", "{model}", "{seed}")),
    log:
        layout.log("store_model", "{pair}", "{model}", "{seed}"),
    benchmark:
        layout.benchmark("store_model", "{pair}", "{model}", "{seed}")
    localrule: True
    conda:
        "../envs/text.yaml"
    threads: 1
    resources:
        **jobs.resources(memory=500, minutes=10),
    params:
        settings=lambda wc: plan.trial(wc.pair, wc.model, searching=True),
        code=jobs.code("cli.store"),
    shell:
        "ctxmt store {input.model:q} --sweep {input.sweep:q} --settings {params.settings:q} -o {output:q} > {log:q} 2>&1"
