# The folder that goes beside each program as myriad-worker/: the readers and the level builder as a module of their
# own, the scripts around it, and the codecs from their npm packages.
set(folder ${CMAKE_CURRENT_BINARY_DIR}/myriad-worker)

add_executable(myriad_worker tasks.cpp)
myriad_target(myriad_worker)
target_link_libraries(myriad_worker PRIVATE myriad::scene)
target_link_options(myriad_worker PRIVATE --no-entry -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=worker
                    -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=4MB $<$<BOOL:${MYRIAD_WEB_QUICK_LINK}>:-O1>)
set_target_properties(myriad_worker PROPERTIES OUTPUT_NAME tasks RUNTIME_OUTPUT_DIRECTORY ${folder}
                      MYRIAD_WORKER_DIR ${folder})

file(MAKE_DIRECTORY ${folder}/codecs)
file(GLOB scripts CONFIGURE_DEPENDS *.js)
foreach(script IN LISTS scripts)
  configure_file(${script} ${folder}/ COPYONLY)
endforeach()

# A checkout has the packages from `./run web`. Any other copy of Myriad gets them here.
set(packages ${PROJECT_SOURCE_DIR}/web/node_modules)
if(NOT EXISTS ${packages}/draco3d)
  find_program(MYRIAD_NPM NAMES npm.cmd npm NO_CMAKE_FIND_ROOT_PATH REQUIRED)
  configure_file(../package.json package.json COPYONLY)
  execute_process(COMMAND ${MYRIAD_NPM} install --omit=dev --no-package-lock --no-audit --no-fund
                  WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} COMMAND_ERROR_IS_FATAL ANY)
  set(packages ${CMAKE_CURRENT_BINARY_DIR}/node_modules)
endif()

configure_file(${packages}/meshoptimizer/meshopt_decoder.mjs ${folder}/codecs/meshopt_decoder.js COPYONLY)
foreach(file meshoptimizer/meshopt_encoder.js meshoptimizer/meshopt_simplifier.js draco3d/draco_decoder.wasm)
  configure_file(${packages}/${file} ${folder}/codecs/ COPYONLY)
endforeach()
configure_file(codecs/NOTICE.md ${folder}/codecs/ COPYONLY)

# Draco's script is no ES module. Its branch for Node.js never runs here, and would trouble bundlers.
file(READ ${packages}/draco3d/draco_decoder_nodejs.js draco)
string(REPLACE [[require("node:fs")]] undefined draco "${draco}")
string(REGEX REPLACE "\ntypeof exports===[^\n]*" "\nexport default DracoDecoderModule;" draco "${draco}")
file(WRITE ${folder}/codecs/draco_decoder.js "${draco}")
