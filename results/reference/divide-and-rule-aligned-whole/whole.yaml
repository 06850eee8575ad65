extends: divide-and-rule-variants
description: The arm of divide-and-rule-variants with the lowest dev loss, on the whole pronoun suite.
note: A module on a frozen t5-small, trained on a tenth of Europarl. A fifth of the suite served to choose the recipe.
pairs:
  en-fr:
    # Each stage keeps its last weights, so a smaller dev set changes only the curves.
    data: {europarl: {dev: ted-enfr-tst2016}}
    contrastive: [pronouns-enfr-extracted]
models:
  documents: null
  split-then-documents: null
  hierarchical: null
  hierarchical-split: null
  multi: null
  impersonal: null
  aligned: {controls: null, contexts: []}
