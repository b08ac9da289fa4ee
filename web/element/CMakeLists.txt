# The npm package of <myriad-viewer>, in the build's element/ folder.
set(package ${PROJECT_BINARY_DIR}/element)

page_program(viewer ${package} viewer.cpp)
target_link_options(viewer PRIVATE -lembind -sDYNAMIC_EXECUTION=0)

configure_file(package.json.in ${package}/package.json @ONLY)
configure_file(${PROJECT_SOURCE_DIR}/docs/element.md ${package}/README.md COPYONLY)
configure_file(${PROJECT_SOURCE_DIR}/LICENSE ${package}/LICENSE COPYONLY)
add_custom_command(
  OUTPUT ${package}/myriad-viewer.js
  COMMAND ${PROJECT_SOURCE_DIR}/web/node_modules/.bin/tsc -p ${CMAKE_CURRENT_SOURCE_DIR} --outDir ${package}
  DEPENDS myriad-viewer.ts files.ts viewer.d.ts tsconfig.json VERBATIM)
add_custom_target(element DEPENDS viewer ${package}/myriad-viewer.js)
