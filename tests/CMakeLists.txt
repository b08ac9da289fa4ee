find_package(fmt REQUIRED)
find_package(GTest REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

# Each label has a target that builds its tests, such as cpu_tests.
foreach(label cpu gpu window)
  add_custom_target(${label}_tests)
endforeach()

# A test program of the .cpp files in FOLDERS, whose tests carry LABEL. With no files there, there is none.
function(myriad_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" LABEL "FOLDERS;LIBRARIES")
  myriad_sources(sources ${arg_FOLDERS})
  if(NOT sources)
    return()
  endif()
  add_executable(${name} ${sources})
  myriad_target(${name})
  target_include_directories(${name} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_compile_definitions(${name} PRIVATE MYRIAD_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_compile_options(${name} PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>) # tests compile three times as fast
  target_link_libraries(${name} PRIVATE GTest::gmock_main fmt::fmt nlohmann_json::nlohmann_json rapidcheck
                                        ${arg_LIBRARIES})
  add_dependencies(${arg_LABEL}_tests ${name})
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST PROPERTIES LABELS ${arg_LABEL})
endfunction()

myriad_tests(scene_tests LABEL cpu FOLDERS base math scene LIBRARIES myriad::scene)
myriad_tests(geometry_tests LABEL cpu FOLDERS geometry LIBRARIES myriad::scene)
myriad_tests(format_tests LABEL cpu FOLDERS formats LIBRARIES myriad::scene)

if(TARGET myriad_cli)
  myriad_tests(cli_tests LABEL gpu FOLDERS cli LIBRARIES myriad::scene)
  target_compile_definitions(cli_tests PRIVATE MYRIAD_PROGRAM="$<TARGET_FILE:myriad_cli>")
  add_dependencies(cli_tests myriad_cli)
endif()
if(TARGET myriad::app)
  find_package(SDL3 REQUIRED)
  myriad_tests(app_tests LABEL window FOLDERS app LIBRARIES myriad::app SDL3::SDL3)
  add_subdirectory(docs)
endif()
