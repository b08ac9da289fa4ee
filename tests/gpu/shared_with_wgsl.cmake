# Run with -P, in a folder that it may write to.
cmake_policy(VERSION 3.25)
include(${CMAKE_CURRENT_LIST_DIR}/../../cmake/SharedWithWgsl.cmake)

if(FIELDS)
  file(WRITE row.txt "/// Shared with WGSL.\nstruct GpuRow {\n${FIELDS}\n};\n")
  shared_with_wgsl(row.txt wgsl)
  message("${wgsl}")
  return()
endif()

# `fields` has a | for each end of a line.
function(expect fields wanted)
  string(REPLACE "|" ";\n" fields "${fields}")
  execute_process(COMMAND ${CMAKE_COMMAND} "-DFIELDS=${fields}" -P ${CMAKE_CURRENT_LIST_FILE} ERROR_VARIABLE said)
  string(REGEX REPLACE "[ \n]+" " " said "${said}")
  if(NOT said MATCHES "${wanted}")
    message(FATAL_ERROR "wanted \"${wanted}\" in: ${said}")
  endif()
endfunction()

expect("  Vec3 low{0}|  float padding = 0|  std::array<float, 2 * 4> ends|"
  "struct Row { low: vec3f, ends: array<vec4f, 2>, } const ROW_WORDS = 48u / 4u")
expect("  float size|  Vec3 low|" "low is at byte 4 in C.., and at 16 in WGSL")
expect("  Vec3 low|" "the end is at byte 12 in C.., and at 16 in WGSL")
expect("  double size|" "WGSL has no type for double")
