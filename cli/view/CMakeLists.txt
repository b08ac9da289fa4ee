find_package(DearImGui REQUIRED)

# The editor's model, which needs no window.
file(GLOB editor_sources CONFIGURE_DEPENDS *.cpp)
add_library(myriad_editor STATIC ${editor_sources})
myriad_target(myriad_editor PUBLIC_API_ONLY)
target_link_libraries(myriad_editor PUBLIC myriad_commands)

# A program of its own, which `myriad view` starts, so that the other commands load no display libraries.
myriad_sources(view_sources ui)
add_executable(myriad_view ${view_sources})
myriad_target(myriad_view PUBLIC_API_ONLY)
set_target_properties(myriad_view PROPERTIES OUTPUT_NAME myriad-view)
target_link_libraries(myriad_view PRIVATE myriad_editor myriad::app DearImGui::DearImGui fmt::fmt)
# Widgets gain nothing by more optimisation, and compile in half the time.
target_compile_options(myriad_view PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O1>)
target_compile_definitions(myriad_view PRIVATE IMGUI_DISABLE_SSE) # as for myriad_app
