extends: divide-and-rule-variants
seeds: [1]
models: {hierarchical: null, hierarchical-split: null, aligned: null, multi: null}
