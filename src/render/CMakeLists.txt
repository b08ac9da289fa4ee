find_package(Wgpu REQUIRED)

# For programs that use myriad/webgpu.hpp.
add_library(myriad_webgpu INTERFACE)
add_library(myriad::webgpu ALIAS myriad_webgpu)
target_link_libraries(myriad_webgpu INTERFACE Wgpu::Wgpu)

file(GLOB_RECURSE shaders CONFIGURE_DEPENDS *.wgsl)
set(embed_script ${PROJECT_SOURCE_DIR}/cmake/EmbedShaders.cmake)
add_custom_command(OUTPUT shader_files.cpp
  COMMAND ${CMAKE_COMMAND} "-DFILES=${shaders}" -DOUTPUT=shader_files.cpp -P ${embed_script}
  DEPENDS ${shaders} ${embed_script} VERBATIM)

myriad_sources(render_sources ${PROJECT_SOURCE_DIR}/src/gpu ${CMAKE_CURRENT_SOURCE_DIR})
add_library(myriad STATIC ${render_sources} shader_files.cpp)
add_library(myriad::myriad ALIAS myriad)
myriad_target(myriad)
target_link_libraries(myriad PUBLIC myriad::scene PRIVATE fmt::fmt nlohmann_json::nlohmann_json Wgpu::Wgpu)
