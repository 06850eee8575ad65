extends: divide-and-rule-variants
description: Whether the aligned-split arm of divide-and-rule harms pronouns.
note: A module on a frozen t5-small, trained on a tenth of Europarl.
pairs:
  en-fr:
    # Each stage keeps its last weights, so a smaller dev set changes only the curves.
    data: {europarl: {dev: ted-enfr-tst2016}}
    contrastive: [running-enfr, no-antecedent-enfr]
models:
  documents: null
  split-then-documents: null
  hierarchical: null
  hierarchical-split: null
  multi: null
  impersonal: null
  aligned: {controls: null, contexts: []}
