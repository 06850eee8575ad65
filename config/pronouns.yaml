# Pronouns by language, for focused training and rule-made suites. Case does not matter.
# A target pronoun is at issue when the source holds a word of the same class, and none of the classes
# under `rivals`, which the same target word could translate. `skip` is a regular expression: a pronoun
# inside a match is left out.
en:
  classes: {singular: [it], plural: [they], person: [he, she], addressee: [you]}
fr:
  classes: {singular: [il, elle], plural: [ils, elles]}
  rivals: {singular: [person]}
  # Impersonal "il", and "s'il", whose counterpart "si elle" differs in more than the pronoun.
  skip: >-
    \bs['’] ?ils?\b|\bil (?:ne |n['’] ?)?(?:(?:me|nous|vous|lui|leur|m['’]|en) ?)?(?:y |fau[dt]|fall|s['’] ?agi|sembl|convien|import|suffi|exist|rest|vau[dt]|para[iî]t|appar|arriv|incomb|pleu|se peut|s['’] ?av[eè]r|va de soi)|\bil (?:ne |n['’] ?)?(?:\S+ )?(?:est|était|sera|serait|soit) (?:\S+ ){1,4}?(?:de|d['’]|que|qu['’])|\b(?:est|faut|agit|t|semble|serait)-il\b
de:
  classes: {singular: [er, sie, es]}
  rivals: {singular: [person, plural, addressee]}
  skip: \bes (?:gibt|gab|geht|ging|handelt|scheint|tut)\b|\b(?:gibt|gab|geht|ging|handelt|scheint|tut) es\b
