# The Binaryen that the Emscripten package pins is too old to optimise its output, so this one has a prefix of its own.
name: myriad-binaryen
channels:
  - conda-forge
  - nodefaults
dependencies:
  - binaryen=121
