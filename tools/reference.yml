# ./run docs
channels:
  - conda-forge
  - nodefaults
dependencies:
  - doxygen
