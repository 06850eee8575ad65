# COMET needs older numpy, transformers and huggingface-hub than the rest.
channels: [conda-forge]
dependencies:
  - python=3.11
  - pip
  - pip:
      - torch==2.13.0
      - unbabel-comet==2.2.7
