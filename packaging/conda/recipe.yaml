# ./run package conda
package:
  name: myriad
  version: 0.1.0

source:
  path: ../..

build:
  number: 0
  skip: not linux
  script:
    env:
      # CI checks this recipe with no optimisation, which takes a fraction of the time.
      MYRIAD_CMAKE_ARGS: ${{ env.get("MYRIAD_CMAKE_ARGS", default="") }}
    content:
      - >-
        cmake $CMAKE_ARGS -S . -B conda-build -G Ninja -DCMAKE_BUILD_TYPE=Release
        -DCMAKE_CXX_FLAGS_RELEASE=-O2 -DCMAKE_INSTALL_PREFIX=$PREFIX -DCMAKE_INSTALL_LIBDIR=lib
        -DMYRIAD_EXAMPLES=OFF -DMYRIAD_TESTS=OFF ${MYRIAD_CMAKE_ARGS:-}
      - cmake --build conda-build --parallel $CPU_COUNT
      - cmake --install conda-build --strip

requirements:
  build:
    - ${{ compiler('cxx') }}
    - ${{ stdlib('c') }}
    - cmake >=3.25
    - ninja
  host:
    - assimp
    - cli11
    - draco
    - fast_float
    - fmt
    - glm
    - imgui
    - indicators
    - libdeflate
    - libjpeg-turbo
    - libpng
    - libwebp-base
    - meshoptimizer
    - nlohmann_json
    - sdl3
    - taskflow
    - webgpu-headers
    - wgpu-native 27.*
    - zlib
  run:
    # find_package(myriad) looks for these too.
    - ${{ pin_compatible('draco', upper_bound='x.x.x') }}
    - fast_float
    - nlohmann_json
    - taskflow
    - ${{ pin_compatible('webgpu-headers', exact=True) }}
    - zlib
    - ${{ pin_compatible('meshoptimizer', upper_bound='x.x') }}
    # So that it draws with no GPU.
    - libvulkan-loader
    - mesa-lavapipe

tests:
  - script:
      - myriad render assets/sample.glb --size 160x90 -o sample.png
      - test -s sample.png
      - cmake -S tests/packages/outside -B outside -G Ninja -DCMAKE_PREFIX_PATH=$PREFIX
      - cmake --build outside
      - outside/cast_ray
      - outside/draw cube.png assets/sample.glb
    requirements:
      run:
        - cmake >=3.25
        - cxx-compiler
        - ninja
    files:
      source:
        - assets/sample.glb
        - tests/packages/outside/

about:
  summary: A C++20 3D rendering library on WebGPU, in which a million ordinary objects draw fast
  license: MIT
  license_file: LICENSE
