# ./run package, and its test
channels:
  - conda-forge
  - nodefaults
dependencies:
  - patchelf
  - bubblewrap
