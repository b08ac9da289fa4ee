name: myriad-web
channels:
  - conda-forge
  - nodefaults
dependencies:
  - emscripten=4.0.9 # with Node.js
