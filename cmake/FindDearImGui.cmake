# Defines DearImGui::DearImGui. The library's own CMake package also links the SDL2 of a back end that we do not use,
# whose functions have the names of SDL3's.
find_path(DearImGui_INCLUDE_DIR imgui.h PATH_SUFFIXES imgui)
find_library(DearImGui_LIBRARY imgui)
include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(DearImGui REQUIRED_VARS DearImGui_LIBRARY DearImGui_INCLUDE_DIR)
if(DearImGui_FOUND AND NOT TARGET DearImGui::DearImGui)
  add_library(DearImGui::DearImGui UNKNOWN IMPORTED)
  set_target_properties(DearImGui::DearImGui PROPERTIES
    IMPORTED_LOCATION ${DearImGui_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${DearImGui_INCLUDE_DIR})
endif()
