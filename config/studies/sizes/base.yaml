# What `size: base` stands for in a study of one's own corpus: Transformer-base, for a GPU.
description: A sentence-level baseline and a Divide and Rule model on one corpus.

subwords: {size: 32000}
backbone: {norm: pre}
recipes:
  sentence: {rate: 0.0007, warmup: 4000, batch_tokens: 16000, accumulate: 2, max_updates: 100000, validate_every: 2000}
  context: {rate: 0.001, warmup: 1000, batch_tokens: 4400, max_updates: 40000, validate_every: 2000}
  tune: {schedule: exponential, rate: 0.0002, batch_tokens: 4400, max_updates: 20000, validate_every: 2000}

models:
  k0:
    stages: [{data: low, recipe: sentence}]
  k1-dr-low:
    parent: k0
    architecture: {kind: hierarchical, context: 1}
    frozen: true
    stages: [{data: low, split: middle, recipe: context}, {data: low, recipe: tune}]
    contexts: [shuffled]

machine: {threads: 4, text_threads: 8, gpus: 1, memory: 16000}
