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
  # tests and linters
  - gtest
  - rapidcheck
  - parallel # Linux only
  - clang-tools
  - shellcheck
