extends: divide-and-rule
description: The four arms of divide-and-rule on all of English-French Europarl 2003-2005.

pairs:
  en-fr: {data: {europarl: {train: {corpus: europarl-enfr-rest, share: [0.02, 1]}}}}
recipes:
  whole: {rate: 0.0005, max_updates: 1000, validate_every: 250}
  first: {rate: 0.0005, max_updates: 750, validate_every: 250}
  then: {rate: 0.00025, max_updates: 250}
