find_package(Wgpu REQUIRED)

# For programs that use myriad/webgpu.hpp.
add_library(myriad_webgpu INTERFACE)
add_library(myriad::webgpu ALIAS myriad_webgpu)
target_link_libraries(myriad_webgpu INTERFACE Wgpu::Wgpu)

myriad_sources(render_sources ${PROJECT_SOURCE_DIR}/src/gpu ${CMAKE_CURRENT_SOURCE_DIR})
add_library(myriad STATIC ${render_sources})
add_library(myriad::myriad ALIAS myriad)
myriad_library(myriad)
myriad_embed_shaders(myriad render)
myriad_list_plugins(myriad)
target_link_libraries(myriad PUBLIC myriad::scene PRIVATE fmt::fmt nlohmann_json::nlohmann_json Wgpu::Wgpu)
