name: myriad
channels:
  - conda-forge
  - nodefaults
dependencies:
  # build
  - cxx-compiler
  - cmake>=3.25
  - ninja
  - ccache
  # library
  - wgpu-native=27
  - webgpu-headers
  - glm
  - taskflow
  - meshoptimizer
  - libpng
  - zlib
  - libdeflate
  - libjpeg-turbo
  - libwebp
  - draco
  - nlohmann_json
  - fast_float
  - fmt
  # OBJ, FBX and the like
  - assimp
  # windows
  - sdl3
  - imgui
  # myriad/ecs.hpp, its tests and an example
  - entt
  # software GPU
  - mesa-lavapipe # Linux only
  - libvulkan-loader # Linux only
  # program
  - cli11
  - indicators
  # the Python package; 3.12 is the oldest whose stable ABI nanobind can use
  - python=3.12
  - nanobind
  - scikit-build-core
  - numpy
  - pip
  - pip: [cxxheaderparser]
  # tests and linters
  - gtest
  - rapidcheck
  - parallel # Linux only
  - clang-tools
  - shellcheck
