extends: europarl
description: Divide and Rule from scratch on English-French Europarl 2003-2005, at Transformer-base size.
note: Transformer-base trained from scratch on Europarl.

pairs: {en-fr: {data: {low: {cleaning: {max_tokens: 175}}}}}
subwords: {size: 16000, sample: 400000}
backbone: {width: 512, heads: 8, feed_forward: 2048, encoder_layers: 6, decoder_layers: 6, dropout: 0.1}

recipes:
  sentence: {rate: 0.001, warmup: 800, batch_tokens: 12000, max_updates: 8000}
  context: {schedule: inverse-sqrt, warmup: 1000, batch_tokens: 4400, max_updates: 12000, validate_every: 1000}
  tune: {batch_tokens: 4400, max_updates: 4000, validate_every: 1000}

models:
  k3-low: &k3
    parent: k0
    architecture: {kind: hierarchical, context: 3}
    frozen: true
    stages: [{data: low, recipe: context}]
    contexts: [shuffled]
  k3-dr-low: {<<: *k3, stages: [{data: low, split: middle, recipe: context}, {data: low, recipe: tune}]}

machine: {threads: 4, text_threads: 8, gpus: 1, memory: 16000}
