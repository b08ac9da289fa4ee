# ./run lint
channels:
  - conda-forge
  - nodefaults
dependencies:
  - actionlint
  - mypy
  - ruff
