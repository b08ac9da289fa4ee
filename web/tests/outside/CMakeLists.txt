# A user's project, as docs/browser.md shows it.
cmake_minimum_required(VERSION 3.25)
project(outside CXX)

add_subdirectory(${MYRIAD_DIR} myriad)
add_executable(hello-cube ${MYRIAD_DIR}/examples/hello-cube.cpp)
target_link_libraries(hello-cube PRIVATE myriad::app)
if(EMSCRIPTEN)
  myriad_web_program(hello-cube PAGE)
endif()
