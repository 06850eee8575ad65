extends: divide-and-rule-variants
description: The aligned-split arm of divide-and-rule with two more seeds.
seeds: [1, 2]
# Each stage keeps its last weights, so a smaller dev set changes only the curves.
pairs:
  en-fr: {data: {europarl: {dev: ted-enfr-tst2016}}}
models:
  documents: null
  split-then-documents: null
  hierarchical: null
  hierarchical-split: null
  multi: null
  impersonal: null
  aligned: {controls: null, contexts: []}
