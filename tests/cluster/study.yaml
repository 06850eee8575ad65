extends: demo
description: The demo cut down to two models, for a run on Slurm.

generators:
  stories: {documents: {sentences: 1, low: 300, extra: 1, dev: 5, test: 5}, examples: 60}
subwords_from: low
length_penalties: []
analyses: null
rate_search: null
figures: null
tables: {lupo2022: [2], appicharla2023: null}

models: null
pairs:
  en-de:
    recipes:
      # It saves early and goes on for long, so that it can be cancelled in between.
      cancelled: {rate: 0.008, warmup: 60, batch_tokens: 600, max_updates: 600, validate_every: 20, patience: 99}
      shared: {warmup: 5, batch_tokens: 600, accumulate: 4, max_updates: 10}
    models:
      k0: {stages: [{data: low, recipe: cancelled}]}
      k1-low:
        parent: k0
        architecture: {kind: hierarchical, context: 1}
        frozen: true
        stages: [{data: low, recipe: shared}]

machine: {gpus: 2, nodes: 2}
