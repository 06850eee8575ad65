# The study of wide.py: every kind of step, with training cut short so that only the input varies.
corpora:
  train: {files: train.tsv}
  dev: {files: dev.tsv}
  test: {files: test.tsv}
pairs:
  en-fr:
    data: {low: {train: train, dev: dev, unseen: true}}
    tests: {test: test}
    dev_suite: test
subwords: {size: 2000}
backbone: {width: 64, heads: 4, feed_forward: 128, encoder_layers: 2, decoder_layers: 2, norm: pre, dropout: 0}
search: {max_ratio: 0.5}
focus: {pronouns: {}}
recipes:
  brief: {rate: 0.008, warmup: 20, batch_tokens: 600, max_updates: 60}
models:
  k0: {stages: [{data: low, recipe: brief}]}
  k3-dr-aligned-low:
    parent: k0
    architecture: {kind: hierarchical, context: 3}
    frozen: true
    stages: [{data: low, split: aligned, recipe: brief}]
  concat22:
    parent: k0
    architecture: {kind: concat, context: 1, target_context: true}
    stages: [{data: low, focus: pronouns, recipe: brief}]
machine: {threads: 1, text_threads: 1}
