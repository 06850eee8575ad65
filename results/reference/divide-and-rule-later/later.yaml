extends: divide-and-rule
seeds: [1, 2]
