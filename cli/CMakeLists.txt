find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

myriad_sources(cli_sources .)
add_executable(myriad_cli ${cli_sources})
myriad_target(myriad_cli)
set_target_properties(myriad_cli PROPERTIES OUTPUT_NAME myriad)
target_link_libraries(myriad_cli PRIVATE myriad::myriad CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json
                                         Threads::Threads)
# CLI11 takes several times as long to compile with optimisation, and runs once.
set_source_files_properties(main.cpp PROPERTIES
  COMPILE_OPTIONS $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0> COMPILE_DEFINITIONS MYRIAD_VERSION="${PROJECT_VERSION}")
