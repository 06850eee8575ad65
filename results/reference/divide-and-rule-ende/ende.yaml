extends: divide-and-rule-ende
seeds: [0]
