extends: divide-and-rule
description: Whether arm 1 of divide-and-rule does harm when it is trained at changed rates of the pronouns.
note: A module on a frozen t5-small, trained on a tenth of Europarl.
seeds: [1]
pairs:
  en-fr:
    # Each stage keeps its last weights, so a smaller dev set changes only the curves.
    data: {europarl: {dev: ted-enfr-tst2016}}
    contrastive: [running-enfr, no-antecedent-enfr]
focus:
  balanced: {other_weight: 0, cut_after: 0, balance: true}
  taught: {other_weight: 0, cut_after: 0, taught: 2000}
models:
  split-then-documents: null
  split-only: null
  unsplit-only: null
  documents: null
  balanced:
    architecture: &residual {kind: residual, context: 1}
    stages: [{data: europarl, focus: balanced, recipe: whole}]
  taught:
    architecture: *residual
    stages: [{data: europarl, focus: taught, recipe: whole}]
