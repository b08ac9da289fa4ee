option(MYRIAD_WEB_QUICK_LINK "Link programs for the browser quickly, without making them small" OFF)

# myriad_web_program(TARGET [PAGE])
#
# Makes an executable into TARGET.js and TARGET.wasm: an ES module whose default export starts the program.
# With PAGE, TARGET.html shows it in the whole window. Beside them goes myriad-worker/, which is fetched on first need.
function(myriad_web_program target)
  cmake_parse_arguments(PARSE_ARGV 1 arg PAGE "" "")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "myriad_web_program takes a target and PAGE, not: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  target_link_options(${target} PRIVATE -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web -sALLOW_MEMORY_GROWTH
                      -sSTACK_SIZE=1MB -sDEFAULT_LIBRARY_FUNCS_TO_INCLUDE=myriad_rethrow
                      $<$<BOOL:${MYRIAD_WEB_QUICK_LINK}>:-O1>)
  if(arg_PAGE)
    file(GENERATE OUTPUT $<TARGET_FILE_DIR:${target}>/$<TARGET_FILE_BASE_NAME:${target}>.html
         INPUT ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/MyriadWebPage.html TARGET ${target})
  endif()
  add_custom_target(${target}_worker
    COMMAND ${CMAKE_COMMAND} -E copy_directory $<TARGET_PROPERTY:myriad_worker,MYRIAD_WORKER_DIR>
            $<TARGET_FILE_DIR:${target}>/myriad-worker
    COMMENT "" VERBATIM)
  # Programs may share a folder, and two copies into one at the same time fail, so each waits for the one before.
  get_property(earlier GLOBAL PROPERTY MYRIAD_LAST_WORKER_COPY)
  set_property(GLOBAL PROPERTY MYRIAD_LAST_WORKER_COPY ${target}_worker)
  add_dependencies(${target}_worker myriad_worker ${earlier})
  add_dependencies(${target} ${target}_worker)
endfunction()

# The sources in these folders of Myriad's. Where there is a browser/NAME.cpp, it takes the place of NAME.cpp.
function(myriad_web_sources result)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE folders)
  myriad_sources(files ${folders})
  list(FILTER files EXCLUDE REGEX /src/app/desktop/)
  foreach(file IN LISTS files)
    if(file MATCHES "^(.*)/browser(/[^/]+)$")
      list(REMOVE_ITEM files ${CMAKE_MATCH_1}${CMAKE_MATCH_2})
    endif()
  endforeach()
  set(${result} ${files} PARENT_SCOPE)
endfunction()

# Gives one of Myriad's libraries the JavaScript that it calls. A program gets only the functions that it reaches.
function(myriad_web_scripts target folder)
  file(GLOB scripts CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.js)
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_DEPENDS ${scripts})
  list(TRANSFORM scripts PREPEND --js-library=)
  target_link_options(${target} INTERFACE ${scripts})
endfunction()
