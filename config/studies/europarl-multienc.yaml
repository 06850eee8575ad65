description: The four multi-encoder settings of Appicharla et al. on English-French Europarl, sized for a CPU.
note: Small Transformers trained from scratch on 75,000 Europarl pairs, far below the paper's scale.

pairs:
  en-fr:
    data:
      low:
        title: Europarl 2003-2005
        train: europarl-enfr-train
        dev: europarl-enfr-dev
        cleaning: {max_tokens: 45, max_ratio: 1.5}
    tests: {europarl: europarl-enfr-test}
    contrastive: [pronouns-enfr-extracted]

tokeniser: none
subwords: {size: 8000, sample: 100000}
backbone:
  width: 192
  heads: 4
  feed_forward: 768
  encoder_layers: 3
  decoder_layers: 2
  norm: pre
  dropout: 0
  positions: learned
  max_length: 140
search: {max_ratio: 2}

recipes:
  scratch: &scratch
    schedule: noam
    rate: 0.83
    warmup: 400
    clip_norm: 1
    batch_sentences: 30
    max_updates: 2500
    validate_every: 250
    stop_on: perplexity
    patience: 7
    average_last: 3
  adapt: {<<: *scratch, scale_by_true_context: true}

models:
  sentence:
    stages: [{data: low, recipe: scratch}]
  multienc-prev: &multienc
    architecture: {kind: outside, context: 2, self_at_start: true}
    stages: [{data: low, recipe: scratch}]
    contexts: [random, self]
  multienc-random: {<<: *multienc, stages: [{data: low, recipe: scratch, context: random}]}
  multienc-mix: {<<: *multienc, stages: [{data: low, recipe: scratch, context: mix}]}
  multienc-mix-adapt: {<<: *multienc, stages: [{data: low, recipe: adapt, context: mix}]}

tables: {appicharla2023: [1, 2, 3, 4]}
figures: {appicharla2023: [2]}
