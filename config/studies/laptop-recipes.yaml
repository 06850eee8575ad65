description: Variants of the laptop study's focused recipe, to compare in dev.tsv.
extends: laptop

pairs:
  en-fr:
    models:
      two-sentences:
        architecture: {kind: residual, context: 2}
        frozen: true
        stages: [{data: low, focus: pronouns, recipe: focused}]
        contexts: [shuffled]
  en-de:
    focus:
      real: {within: 8, balance: true, ordinary: 0.15}
      surprise: {selector: surprise, sample: 12000, ordinary: 0.15}
    recipes:
      brief:
        schedule: linear
        rate: 0.001
        warmup: 30
        label_smoothing: 0
        batch_sentences: 32
        max_updates: 200
        patience: 100
        average_last: 1
        residual_penalty: 4
    models:
      untaught: &variant
        architecture: {kind: residual, context: 1}
        frozen: true
        stages: [{data: low, focus: real, recipe: brief}]
        contexts: [shuffled]
      surprise: {<<: *variant, stages: [{data: low, split: middle, focus: surprise, recipe: brief}]}
