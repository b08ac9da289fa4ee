# ./run package conda
channels:
  - conda-forge
  - nodefaults
dependencies:
  - rattler-build
