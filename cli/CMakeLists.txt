find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(indicators REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

# All of the program but its entry, which the viewer and the tests link too.
myriad_sources(command_sources .)
list(FILTER command_sources EXCLUDE REGEX "/cli/(\\./)?(view/.*|main\\.cpp)$")
add_library(myriad_commands STATIC ${command_sources})
myriad_target(myriad_commands PUBLIC_API_ONLY)
target_include_directories(myriad_commands PUBLIC .)
target_link_libraries(myriad_commands
  PUBLIC myriad::myriad
  PRIVATE CLI11::CLI11 fmt::fmt indicators::indicators nlohmann_json::nlohmann_json Threads::Threads
          $<$<PLATFORM_ID:Windows>:shlwapi>)
# These compile faster with little optimisation. With none, the linker would give their slow copies of the standard
# library's templates to the whole program.
set_source_files_properties(command_line.cpp options.cpp progress_bar.cpp PROPERTIES
  COMPILE_OPTIONS $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O1> COMPILE_DEFINITIONS MYRIAD_VERSION="${PROJECT_VERSION}")

add_executable(myriad_cli main.cpp)
myriad_target(myriad_cli PUBLIC_API_ONLY)
set_target_properties(myriad_cli PROPERTIES OUTPUT_NAME myriad)
target_link_libraries(myriad_cli PRIVATE myriad_commands)

if(MYRIAD_APP)
  add_subdirectory(view)
endif()
