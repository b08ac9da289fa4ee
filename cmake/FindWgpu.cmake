# wgpu-native ships no CMake package. This defines Wgpu::Wgpu.
find_path(Wgpu_INCLUDE_DIR wgpu.h PATH_SUFFIXES webgpu)
find_library(Wgpu_LIBRARY wgpu_native)
include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(Wgpu REQUIRED_VARS Wgpu_LIBRARY Wgpu_INCLUDE_DIR)
if(Wgpu_FOUND AND NOT TARGET Wgpu::Wgpu)
  # The library has no soname, so linking it by its path would tie programs to that path.
  if(Wgpu_LIBRARY MATCHES "\\.so$")
    add_library(Wgpu::Wgpu SHARED IMPORTED)
    set_target_properties(Wgpu::Wgpu PROPERTIES IMPORTED_NO_SONAME TRUE)
  else()
    add_library(Wgpu::Wgpu UNKNOWN IMPORTED)
  endif()
  set_target_properties(Wgpu::Wgpu PROPERTIES
    IMPORTED_LOCATION ${Wgpu_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${Wgpu_INCLUDE_DIR})
endif()
