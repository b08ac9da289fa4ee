# What `cmake --install` installs. Each library has an export file of its own, so that a user of one needs only that
# one's dependencies.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/myriad)

function(myriad_install_library target component)
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${component})
  install(TARGETS ${target} EXPORT myriad-${component} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT myriad-${component} NAMESPACE myriad:: DESTINATION ${config_folder})
endfunction()

myriad_install_library(myriad_scene scene)
myriad_install_library(myriad myriad)
myriad_install_library(myriad_webgpu webgpu)
if(MYRIAD_APP)
  myriad_install_library(myriad_app app)
endif()
install(DIRECTORY include/myriad TYPE INCLUDE)

configure_package_config_file(cmake/myriad-config.cmake.in myriad-config.cmake INSTALL_DESTINATION ${config_folder}
                              PATH_VARS CMAKE_INSTALL_DATADIR)
write_basic_package_version_file(myriad-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/myriad-config.cmake ${PROJECT_BINARY_DIR}/myriad-config-version.cmake
        DESTINATION ${config_folder})
install(DIRECTORY cmake/ DESTINATION ${config_folder} FILES_MATCHING PATTERN Find*.cmake)

install(DIRECTORY schema DESTINATION ${CMAKE_INSTALL_DATADIR}/myriad COMPONENT program OPTIONAL)
install(FILES LICENSE TYPE DOC COMPONENT program)
add_custom_target(myriad_programs)
foreach(program myriad_cli myriad_view)
  if(TARGET ${program})
    set_target_properties(${program} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
    add_dependencies(myriad_programs ${program})
    install(TARGETS ${program} COMPONENT program)
  endif()
endforeach()
