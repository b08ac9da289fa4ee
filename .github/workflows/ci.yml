name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    env:
      CCACHE_DIR: ${{ github.workspace }}/build/ccache
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - uses: actions/cache@v4
        with:
          path: build/ccache
          key: ccache-${{ github.sha }}
          restore-keys: ccache-
      - name: Let bubblewrap make the bare machine of the archive's test
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run all

  # ./run is for Linux, so these call CMake themselves.
  desktop:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-15, windows-2022]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash -el {0}
    steps:
      - uses: actions/checkout@v4
      - name: Leave out the packages that are for Linux only
        shell: bash
        run: grep -v '# Linux only' environment.yml >portable.yml
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-file: portable.yml
          init-shell: bash
      - name: Build and install
        run: |
          export CMAKE_PREFIX_PATH=$CONDA_PREFIX
          [[ $RUNNER_OS != Windows ]] || CMAKE_PREFIX_PATH=$CONDA_PREFIX/Library
          echo "CMAKE_PREFIX_PATH=$CMAKE_PREFIX_PATH" >>"$GITHUB_ENV"
          cmake -B build/myriad -DCMAKE_BUILD_TYPE=Release -DMYRIAD_TESTS=OFF
          cmake --build build/myriad --config Release --parallel 3
          cmake --install build/myriad --config Release --prefix build/prefix
      - name: Draw with the program, and with a project that finds the package
        run: |
          build/prefix/bin/myriad render assets/sample.glb -o sample.png
          cmake -S tests/packages/outside -B build/outside -DCMAKE_BUILD_TYPE=Release \
            -Dmyriad_ROOT="$GITHUB_WORKSPACE/build/prefix" -DCMAKE_RUNTIME_OUTPUT_DIRECTORY_RELEASE=bin
          cmake --build build/outside --config Release
          build/outside/bin/cast_ray
          build/outside/bin/draw cube.png assets/sample.glb
      - uses: actions/upload-artifact@v4
        with:
          name: pictures-${{ matrix.os }}
          path: "*.png"
