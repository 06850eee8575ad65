# `size: small`: about an hour on two CPU cores, for some hundred thousand pairs.
extends: base.yaml

subwords: {size: 8000, sample: 200000}
backbone: {width: 192, heads: 4, feed_forward: 768, encoder_layers: 3, decoder_layers: 2}
recipes:
  sentence: {schedule: linear, rate: 0.003, warmup: 400, clip_norm: 1, batch_tokens: 1500, accumulate: 1, max_updates: 12000, validate_every: 1000, patience: 10}
  context: {schedule: linear, warmup: 100, batch_tokens: 1500, max_updates: 2000, validate_every: 500}
  tune: {batch_tokens: 1500, max_updates: 500, validate_every: 250}
machine: {threads: 2, text_threads: 2, gpus: 0, memory: 4000}
