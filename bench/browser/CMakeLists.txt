set(cli ${PROJECT_SOURCE_DIR}/cli)
add_executable(workload EXCLUDE_FROM_ALL workload.cpp ${cli}/bench/creature.cpp ${cli}/bench/geodesic.cpp
               ${cli}/bench/open_scenes.cpp ${cli}/bench/workloads.cpp)
myriad_target(workload PUBLIC_API_ONLY)
target_include_directories(workload PRIVATE ${cli})
target_link_libraries(workload PRIVATE myriad::app)
set_target_properties(workload PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
myriad_web_program(workload)
