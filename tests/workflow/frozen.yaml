description: Every step on a few generated sentences, with every architecture. See test_versions.py.

generators:
  stories: {documents: {train: 12, dev: 2, test: 1}, examples: 6}
corpora:
  train: {generated: stories, files: [train.en, train.de]}
  dev: {generated: stories, files: [dev.en, dev.de]}
  test: {generated: stories, files: [test.en, test.de]}
suites:
  pronouns: {generated: stories, files: suite.json}
  running: {running_text: dev, pair: en-de}

data:
  low: {train: {corpus: train, share: [0.2, 1]}, dev: dev, unseen: true}
tests: {test: test}
search: {beam: 2, max_ratio: 0.1}
recipes:
  brief: {schedule: linear, rate: 0.01, warmup: 1, batch_tokens: 200, max_updates: 3}
models:
  k0: {stages: [{data: low, recipe: brief}]}

pairs:
  en-de:
    data:
      low:
        annotations:
          train: {generated: stories, files: train.conllu}
          dev: {generated: stories, files: dev.conllu}
        train: train
        unseen: false
    subwords: {size: 330}
    backbone: {width: 8, heads: 2, feed_forward: 8, encoder_layers: 1, decoder_layers: 1}
    contrastive: [pronouns]
    dev_suite: dev
    generative: true
    length_penalties: [0.6, 1.0]
    focus: {pronouns: {ordinary: 0.2}, shuffled: {shuffle: true}}
    recipes: {contrast: {schedule: linear, rate: 0.01, warmup: 1, batch_sentences: 4, max_updates: 3, contrast: true}}
    models:
      hierarchical: &module
        parent: k0
        architecture: {kind: hierarchical, context: 2}
        frozen: true
        stages: [{data: low, split: middle, recipe: brief}]
        contexts: [shuffled]
      zhang: {<<: *module, architecture: {kind: zhang, context: 1}, stages: [{data: low, split: multi, recipe: brief}]}
      cache: {<<: *module, architecture: {kind: cache, context: 1}, stages: [{data: low, split: synt, recipe: brief}]}
      residual: {<<: *module, architecture: {kind: residual, context: 1}, stages: [{data: low, focus: pronouns, recipe: brief}]}
      divided:
        <<: *module
        architecture: {kind: residual, context: 1, near_identity: true}
        stages: [{data: low, split: middle, focus: shuffled, recipe: contrast}]
      concat: {parent: k0, architecture: {kind: concat, context: 1, target_context: true}, stages: [{data: low, recipe: brief}]}
      multienc-mix:
        architecture: {kind: outside, context: 2, self_at_start: true}
        stages: [{data: low, recipe: brief, context: mix}]
        contexts: [random, self]
  en_GB-de:
    tokeniser: moses
    subwords: {size: 330}
    backbone: {width: 8, heads: 2, feed_forward: 8, encoder_layers: 1, decoder_layers: 1, norm: pre}
  en_US-de:
    pretrained: checkpoint
    contrastive: [running]
    models:
      k0: {stages: []}
      module: {architecture: {kind: hierarchical, context: 1}, stages: [{data: low, recipe: brief}]}
      twice: {two_pass: 1, contexts: [shuffled]}
      transformers: {huggingface: checkpoint}

analyses:
  long: {pair: en-de, data: low}
tables: {lupo2022: [5]}
figures: {appicharla2023: [2]}
