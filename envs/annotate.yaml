# Parsing and coreference.
channels: [conda-forge]
dependencies:
  - python=3.11
  - pip
  - pip:
      - numpy==2.4.6
      - peft==0.22.0
      - pydantic==2.14.4
      - scipy==1.17.1
      - stanza==1.15.1
      - torch==2.13.0
      - transformers==5.27.1
