channels:
  - conda-forge
dependencies:
  - python>=3.11,<3.14
