description: Appicharla, Gain, Pal and Ekbal 2023, the case study on context encoding, at full scale.

pairs:
  en-de:
    data:
      low:
        title: News, TED and Europarl
        train: [nc-v14-ende, maruf-ted-train, maruf-europarl-train]
        dev: newstest2017-ende
        cleaning: {max_ratio: 250}
    tests: {news: newstest2018-ende, ted: maruf-ted-test, europarl: maruf-europarl-test}
    contrastive: [contrapro]

tokeniser: none
subwords: {size: 40000}
backbone: {dropout: 0.3, positions: learned, max_length: 140, tied: false}

recipes:
  scratch: &scratch
    {schedule: noam, rate: 0.2, warmup: 16000, batch_sentences: 30, stop_on: perplexity, patience: 7}
  adapt: {<<: *scratch, scale_by_true_context: true}

models:
  # Not in the paper: without it, nothing shows whether context helps.
  sentence:
    stages: [{data: low, recipe: scratch}]
  multienc-prev: &multienc
    architecture: {kind: outside, context: 2, self_at_start: true}
    stages: [{data: low, recipe: scratch}]
    contexts: [random, self]
  multienc-random: {<<: *multienc, stages: [{data: low, recipe: scratch, context: random}]}
  multienc-mix: {<<: *multienc, stages: [{data: low, recipe: scratch, context: mix}]}
  multienc-mix-adapt: {<<: *multienc, stages: [{data: low, recipe: adapt, context: mix}]}

comet: Unbabel/wmt22-comet-da
machine: {threads: 4, text_threads: 8, gpus: 1, memory: 16000}
tables: {appicharla2023: [1, 2, 3, 4]}
figures: {appicharla2023: [2]}
