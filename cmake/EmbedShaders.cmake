# Writes OUTPUT, a C++ file that holds the FILES under their base names, as myriad::LAYER::shader_files. Of a C++ file, it
# holds what that shares with WGSL. COMPACT drops comments and blanks.
cmake_policy(VERSION 3.25)
include(${CMAKE_CURRENT_LIST_DIR}/SharedWithWgsl.cmake)
file(GLOB_RECURSE headers ${CMAKE_CURRENT_LIST_DIR}/../src/*.hpp ${CMAKE_CURRENT_LIST_DIR}/../include/*.hpp)

set(entries "")
foreach(path IN LISTS FILES)
  get_filename_component(name ${path} NAME)
  if(name MATCHES "wgsl$")
    file(READ ${path} text)
  else()
    shared_with_wgsl(${path} text)
  endif()
  if(text STREQUAL "")
    continue()
  endif()
  if(COMPACT)
    string(REGEX REPLACE "[ \t]*//[^\n]*" "" text "${text}")
    string(REGEX REPLACE "\n[ \t\n]+" "\n" text "${text}")
  endif()
  string(APPEND entries "    {\"${name}\", R\"wgsl(${text})wgsl\"},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"gpu/shader_library.hpp\"

namespace myriad::${LAYER} {
std::span<const gpu::ShaderFile> shader_files() {
  static constexpr gpu::ShaderFile files[]{
${entries}  };
  return files;
}
}
")
