# ./run test windows: GCC for mingw-w64
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx_impl_win-64
