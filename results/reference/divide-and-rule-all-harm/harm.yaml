extends: divide-and-rule-all
description: Whether arm 1 of divide-and-rule-all harms pronouns.
note: A module on a frozen t5-small, trained on Europarl.
seeds: [0]
pairs:
  en-fr:
    # Each stage keeps its last weights, so a smaller dev set changes only the curves.
    data: {europarl: {dev: ted-enfr-tst2016}}
    contrastive: [running-enfr, no-antecedent-enfr]
models:
  documents: {contexts: []}
  split-then-documents: null
  split-only: null
  unsplit-only: null
