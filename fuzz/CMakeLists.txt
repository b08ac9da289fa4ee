# A project of its own, as it needs Clang. `./run fuzz` drives it.
cmake_minimum_required(VERSION 3.25)
project(myriad_fuzz LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
cmake_path(GET CMAKE_CURRENT_SOURCE_DIR PARENT_PATH root)

foreach(package assimp draco fmt glm GTest JPEG libdeflate meshoptimizer nlohmann_json PNG Threads WebP ZLIB)
  find_package(${package} REQUIRED)
endforeach()
include_directories(${root}/include ${root}/src ${root}/tests)
link_libraries(draco::draco fmt::fmt glm::glm-header-only GTest::gmock JPEG::JPEG meshoptimizer::meshoptimizer
               nlohmann_json::nlohmann_json PNG::PNG Threads::Threads WebP::webp ZLIB::ZLIB
               libdeflate::libdeflate_shared)

# Only the parsers are compiled again. The scene, and all else that they call, comes from the ordinary build.
add_library(rest STATIC IMPORTED)
set_target_properties(rest PROPERTIES IMPORTED_LOCATION ${root}/build/default/src/libmyriad_scene.a)
target_link_libraries(rest INTERFACE assimp::assimp)

# float-cast-overflow is undefined too, but is not in the group. The assertions catch an index that is past a vector's
# size and still inside its capacity.
set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
function(parser name)
  list(TRANSFORM ARGN PREPEND ${root}/src/formats/ OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  list(FILTER sources EXCLUDE REGEX "/(cook|reorder|rewrite)\\.cpp$")
  add_library(${name} OBJECT ${sources})
  target_compile_options(${name} PRIVATE -O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS -fsanitize=fuzzer-no-link
                                         ${sanitizers})
endfunction()

parser(image_parser images.cpp panorama.cpp radiance.cpp)
parser(json_parser json*.cpp)
parser(gltf_parser gltf/*.cpp)
parser(document_parser document/*.cpp)

add_library(mutation OBJECT mutation.cpp)
target_compile_options(mutation PRIVATE -O2)
add_library(samples OBJECT ${root}/tests/formats/samples.cpp)
add_library(models OBJECT models.cpp)
add_library(target OBJECT target.cpp)

function(fuzzer name source)
  # The linker keeps the first copy of each inline function, so the parsers' instrumented ones go first.
  add_library(${name}_entry OBJECT ${source})
  add_executable(${name})
  target_link_libraries(${name} ${ARGN} ${name}_entry target rest)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer ${sanitizers})
endfunction()

fuzzer(hdr hdr.cpp image_parser)
fuzzer(gltf gltf.cpp gltf_parser json_parser image_parser models mutation samples)
fuzzer(glb glb.cpp gltf_parser json_parser image_parser models mutation samples)
fuzzer(document document.cpp document_parser json_parser mutation samples)
target_compile_definitions(document_entry PRIVATE MYRIAD_SOURCE_DIR="${root}")
