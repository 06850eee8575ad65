# COMET needs older numpy, transformers and huggingface-hub than the rest.
channels: [conda-forge]
dependencies:
  - python=3.11
  - pip
  - pip:
      - setuptools==80.9.0  # its torchmetrics imports pkg_resources
      - torch==2.13.0
      - unbabel-comet==2.2.7
