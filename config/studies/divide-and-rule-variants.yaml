extends: divide-and-rule
description: Arms 1 and 2 of divide-and-rule with the paper's hierarchical module, other ways to split, and more pronouns.

seeds: [0]
focus:
  impersonal: {other_weight: 0, cut_after: 0, impersonal: true}
models:
  split-only: null
  unsplit-only: null
  hierarchical: &hierarchical
    title: Hierarchical, documents
    architecture: {kind: hierarchical, context: 1}
    stages: [{data: europarl, focus: ordered, recipe: whole}]
    contexts: [shuffled]
  hierarchical-split:
    <<: *hierarchical
    title: Hierarchical, split, then documents
    stages:
      - {data: europarl, split: middle, focus: ordered, recipe: first}
      - &documents {data: europarl, focus: ordered, recipe: then}
    controls: {unsplit: hierarchical}
  aligned: &method
    title: Aligned-split, then documents
    architecture: {kind: residual, context: 1}
    stages: [{data: europarl, split: aligned, focus: ordered, recipe: first}, *documents]
    contexts: [shuffled]
    controls: {unsplit: documents}
  multi:
    <<: *method
    title: Multi-split, then documents
    stages: [{data: europarl, split: multi, focus: ordered, recipe: first}, *documents]
  impersonal:
    title: Split, then documents, with impersonal pronouns
    architecture: {kind: residual, context: 1}
    stages:
      - {data: europarl, split: middle, focus: impersonal, recipe: first}
      - {data: europarl, focus: impersonal, recipe: then}
    contexts: [shuffled]
