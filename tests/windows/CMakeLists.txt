# ./run test windows: compiles the libraries, the programs and the examples for Windows. It links nothing, as it has the
# Linux environment's headers and no Windows libraries.
cmake_minimum_required(VERSION 3.25)
project(myriad_windows LANGUAGES CXX)

file(REAL_PATH ../.. PROJECT_SOURCE_DIR)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(MYRIAD_PRECOMPILE ON)
set(MYRIAD_WARNINGS_AS_ERRORS ON)
include(${PROJECT_SOURCE_DIR}/cmake/MyriadTargets.cmake)

myriad_sources(sources ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/cli ${PROJECT_SOURCE_DIR}/examples)
add_library(everything OBJECT ${sources})
myriad_target(everything)
target_include_directories(everything PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/cli)
target_compile_definitions(everything PRIVATE MYRIAD_APP MYRIAD_ASSIMP MYRIAD_VERSION="0")
target_compile_options(everything PRIVATE -O0 -Wa,-mbig-obj -idirafter$ENV{MYRIAD_ENV}/include)
