extends: divide-and-rule-variants
# Each stage keeps its last weights, so a smaller dev set changes only the curves.
pairs:
  en-fr: {data: {europarl: {dev: ted-enfr-tst2016}}}
models:
  documents: null
  split-then-documents: null
  impersonal: null
  aligned: {controls: null}
  multi: {controls: null}
