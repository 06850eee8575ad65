extends: divide-and-rule
description: Divide and Rule with no parallel training data, on t5-small's own German translations of English Europarl.

corpora:
  own-translations: {title: Europarl in t5-small's German, self_translate: 12000, sources_of: europarl-enfr-rest}
suites:
  contrapro-sample: {of: contrapro-extracted, share: [0.2, 1], sample: 4000}
pairs:
  en-fr: null
  en-de:
    data: {europarl: {train: own-translations, dev: [ted-ende-tst2016, ted-ende-tst2015]}}
    contrastive: [contrapro-sample]

recipes:
  whole: {rate: 0.0005, max_updates: 800, validate_every: 200}
models:
  documents: null
  split-then-documents: null
