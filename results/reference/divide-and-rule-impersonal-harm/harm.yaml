extends: impersonal.yaml
description: Whether arm 2 of divide-and-rule harms pronouns, trained with and without impersonal pronouns.
note: A module on a frozen t5-small, trained on a tenth of Europarl.
pairs:
  en-fr:
    contrastive: [running-enfr, no-antecedent-enfr]
models:
  documents: null
  split-then-documents: {controls: null, contexts: []}
  impersonal: {contexts: []}
