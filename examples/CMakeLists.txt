# Each .cpp file here is a program of that name.
myriad_sources(examples .)
foreach(source IN LISTS examples)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  myriad_target(${name})
  target_link_libraries(${name} PRIVATE myriad::app)
endforeach()

find_package(EnTT REQUIRED)
target_link_libraries(bullet-hell PRIVATE EnTT::EnTT)
target_link_libraries(embed PRIVATE myriad::webgpu)
