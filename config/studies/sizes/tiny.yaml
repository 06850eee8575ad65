# `size: tiny`: a minute or two, to see that a corpus goes through. Its scores mean little.
extends: small.yaml
note: The models are tiny and barely trained; this run only shows that the data goes through.

subwords: {size: 4000, sample: 20000}
backbone: {width: 64, feed_forward: 128, encoder_layers: 2, dropout: 0}
recipes:
  sentence: {rate: 0.008, warmup: 60, batch_tokens: 600, max_updates: 800}
  context: {rate: 0.008, warmup: 30, clip_norm: 1, batch_tokens: 600, max_updates: 500}
  tune: {rate: 0.001, batch_tokens: 600, max_updates: 100}
machine: {threads: 1}
