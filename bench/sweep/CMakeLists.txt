find_package(EnTT REQUIRED)
find_package(fmt REQUIRED)

myriad_sources(sweep_sources .)
add_executable(myriad-sweep ${sweep_sources})
myriad_target(myriad-sweep)
target_link_libraries(myriad-sweep PRIVATE myriad_editor EnTT::EnTT fmt::fmt)
