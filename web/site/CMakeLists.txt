# The static site, in the build's site/ folder.
set(site ${PROJECT_BINARY_DIR}/site)

function(page_program name folder)
  add_executable(${name} ${ARGN})
  myriad_target(${name})
  target_link_libraries(${name} PRIVATE myriad::app)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${folder})
  myriad_web_program(${name})
endfunction()

page_program(hello-cube ${site} ${PROJECT_SOURCE_DIR}/examples/hello-cube.cpp)
page_program(bullet-hell ${site} ${PROJECT_SOURCE_DIR}/examples/bullet-hell.cpp)
page_program(field ${site} field.cpp)
target_link_options(field PRIVATE -lembind -sDYNAMIC_EXECUTION=0)
add_subdirectory(../element ${PROJECT_BINARY_DIR}/web/element)
add_subdirectory(${PROJECT_SOURCE_DIR}/bench/browser ${PROJECT_BINARY_DIR}/web/bench)

# Puts pages/NAME.html into the frame that all pages share.
function(page name kind title)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS pages/${name}.html)
  file(READ pages/${name}.html content)
  configure_file(frame.html ${site}/${name}.html @ONLY)
endfunction()

page(index home "Myriad")
page(hello-cube demo "Hello cube · Myriad")
page(field demo "A million objects · Myriad")
page(bullet-hell demo "Bullet hell · Myriad")
page(viewer demo "Model viewer · Myriad")

file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.css *.js *.svg pictures/*)
foreach(file IN LISTS files)
  configure_file(${file} ${site}/${file} COPYONLY)
endforeach()
configure_file(${PROJECT_SOURCE_DIR}/assets/sample.glb ${site}/ COPYONLY)

add_custom_target(site ALL COMMAND ${CMAKE_COMMAND} -E copy_directory ${PROJECT_BINARY_DIR}/element ${site}/element VERBATIM)
add_dependencies(site hello-cube bullet-hell field element)
