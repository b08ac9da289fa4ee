# Gives one of our own targets the language level, the warnings, and the private headers. With
# PUBLIC_API_ONLY, it sees only the headers that users get.
function(myriad_target target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  if(NOT "PUBLIC_API_ONLY" IN_LIST ARGN)
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  endif()
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF COMPILE_WARNING_AS_ERROR ${MYRIAD_WARNINGS_AS_ERRORS})
  if(MSVC)
    target_compile_options(${target} PRIVATE /W4 /utf-8)
  else()
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
  endif()
  if(MYRIAD_PRECOMPILE)
    target_precompile_headers(${target} PRIVATE <algorithm> <filesystem> <fmt/format.h> <functional> <map> <memory>
                              <myriad/math.hpp> <optional> <span> <unordered_map> <variant> <vector>)
  endif()
endfunction()

# As myriad_target, for a library that users may link into a shared one. Calls within it stay direct, and so inlined.
function(myriad_library target)
  myriad_target(${target})
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(${target} PRIVATE $<$<PLATFORM_ID:Linux>:-fno-semantic-interposition>)
endfunction()

# The .cpp files in and below these folders. Those in a folder called browser are for Emscripten alone.
function(myriad_sources result)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE files RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS ${patterns})
  if(NOT EMSCRIPTEN)
    list(FILTER files EXCLUDE REGEX /browser/)
  endif()
  list(TRANSFORM files PREPEND ${PROJECT_SOURCE_DIR}/)
  set(${result} ${files} PARENT_SCOPE)
endfunction()

# Gives a target the WGSL of src/LAYER, as myriad::LAYER::shader_files. A browser downloads it, so there it is compact.
function(myriad_embed_shaders target layer)
  file(GLOB_RECURSE shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${layer}/*.wgsl
    ${PROJECT_SOURCE_DIR}/src/${layer}/*.[ch]pp)
  set(script ${PROJECT_SOURCE_DIR}/cmake/EmbedShaders.cmake)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${layer}_shaders.cpp)
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} "-DFILES=${shaders}" -DLAYER=${layer} -DCOMPACT=${EMSCRIPTEN} -DOUTPUT=${output} -P ${script}
    DEPENDS ${shaders} ${script} ${PROJECT_SOURCE_DIR}/cmake/SharedWithWgsl.cmake VERBATIM)
  target_sources(${target} PRIVATE ${output})
endfunction()

# Gives a target myriad::render::register_plugins, which calls register_NAME of each src/render/mirror/plugins/NAME.cpp.
# A linker would leave a file out of a static library if only its own initialiser named it.
function(myriad_list_plugins target)
  file(GLOB files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/render/mirror/plugins/*.cpp)
  foreach(path IN LISTS files)
    get_filename_component(name ${path} NAME_WE)
    string(APPEND declarations "void register_${name}();\n")
    string(APPEND calls "  register_${name}();\n")
  endforeach()
  file(CONFIGURE OUTPUT plugins.cpp
    CONTENT "namespace myriad::render {\n${declarations}void register_plugins() {\n${calls}}\n}\n")
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/plugins.cpp)
endfunction()
