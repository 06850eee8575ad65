extends: divide-and-rule-all
seeds: [0]
# Each stage keeps its last weights, so a smaller dev set changes only the curves.
pairs:
  en-fr: {data: {europarl: {dev: ted-enfr-tst2016}}}
