# pip compiles eflomal, so this needs gcc and make.
channels: [conda-forge]
dependencies:
  - python=3.11
  - pip
  - pip:
      - eflomal==2.0.0
      - numpy==2.4.6
      - pydantic==2.14.4
