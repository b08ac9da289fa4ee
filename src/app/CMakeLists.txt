find_package(DearImGui REQUIRED)
find_package(SDL3 3.4 REQUIRED)

myriad_sources(app_sources .)
add_library(myriad_app STATIC ${app_sources})
add_library(myriad::app ALIAS myriad_app)
myriad_library(myriad_app)
myriad_embed_shaders(myriad_app app)
target_link_libraries(myriad_app PUBLIC myriad::myriad PRIVATE fmt::fmt SDL3::SDL3 DearImGui::DearImGui)
# Else imgui_internal.h includes all of the compiler's intrinsics, which the linter cannot read.
target_compile_definitions(myriad_app PRIVATE IMGUI_DISABLE_SSE)
