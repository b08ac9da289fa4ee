find_package(Python 3.12 REQUIRED COMPONENTS Interpreter Development.Module Development.SABIModule)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
  OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)
foreach(package DearImGui fmt glm SDL3 Wgpu)
  find_package(${package} REQUIRED)
endforeach()

# The build folder holds the package as it is installed, so this one's parent can go in PYTHONPATH.
set(package ${CMAKE_CURRENT_BINARY_DIR}/myriad)
file(GLOB_RECURSE python_files RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/myriad CONFIGURE_DEPENDS
  myriad/*.py myriad/*.js myriad/py.typed)
foreach(name IN LISTS python_files)
  add_custom_command(OUTPUT ${package}/${name} DEPENDS myriad/${name}
    COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/myriad/${name} ${package}/${name})
  list(APPEND copies ${package}/${name})
endforeach()

function(myriad_put_in_package target)
  set_target_properties(${target} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package}
    INSTALL_RPATH $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN> INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS ${target} DESTINATION myriad COMPONENT python EXCLUDE_FROM_ALL)
endfunction()

# The two modules must share the library's scenes, so it is a shared one here.
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_library(myriad_shared SHARED ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
set_target_properties(myriad_shared PROPERTIES LINK_LIBRARY_OVERRIDE "WHOLE_ARCHIVE,myriad,myriad_scene")
target_link_libraries(myriad_shared PRIVATE myriad myriad_scene INTERFACE glm::glm-header-only)
target_include_directories(myriad_shared INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_link_options(myriad_shared PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:-Bsymbolic-functions>)
myriad_put_in_package(myriad_shared)

file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/myriad/*.hpp)
file(GLOB generator generate/*.py)
set(generated api.hpp types.cpp part0.cpp part1.cpp part2.cpp part3.cpp)
list(TRANSFORM generated PREPEND ${CMAKE_CURRENT_BINARY_DIR}/generated/)
add_custom_command(OUTPUT ${generated} DEPENDS ${headers} ${generator}
  COMMAND ${Python_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/generate/main.py ${PROJECT_SOURCE_DIR}/include/myriad
          ${CMAKE_CURRENT_BINARY_DIR}/generated)
add_custom_target(myriad_python_sources DEPENDS ${generated})

file(GLOB sources CONFIGURE_DEPENDS binding/*.cpp)
list(FILTER sources EXCLUDE REGEX window_module)
nanobind_add_module(_core STABLE_ABI NB_SUPPRESS_WARNINGS NOSTRIP NB_DOMAIN myriad ${sources} ${generated})
myriad_target(_core PUBLIC_API_ONLY)
target_include_directories(_core PRIVATE binding ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_compile_definitions(_core PRIVATE MYRIAD_VERSION="${PROJECT_VERSION}")
target_link_libraries(_core PRIVATE myriad_shared)
# The rest is compiled for size, which is also quicker to do.
set_source_files_properties(binding/arrays.cpp binding/convert.cpp binding/node_array.cpp binding/scene.cpp
  PROPERTIES COMPILE_OPTIONS $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O2>)
myriad_put_in_package(_core)

nanobind_add_module(_window STABLE_ABI NB_SUPPRESS_WARNINGS NOSTRIP NB_DOMAIN myriad binding/window_module.cpp)
myriad_target(_window PUBLIC_API_ONLY)
# The archive by its file, as its target would bring a second copy of the library.
target_link_libraries(_window PRIVATE $<TARGET_FILE:myriad_app> myriad_shared
  Wgpu::Wgpu fmt::fmt SDL3::SDL3 DearImGui::DearImGui)
add_dependencies(_window myriad_app)
myriad_put_in_package(_window)

add_custom_command(OUTPUT ${package}/_core/__init__.pyi DEPENDS _core ${copies} generate/stubs.py
  COMMAND ${CMAKE_COMMAND} -E env PYTHONPATH=${CMAKE_CURRENT_BINARY_DIR} --modify PYTHONPATH=path_list_append:$ENV{PYTHONPATH}
          ${Python_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/generate/stubs.py ${package}/_core)
add_custom_target(myriad_python ALL DEPENDS ${copies} ${package}/_core/__init__.pyi)
add_dependencies(myriad_python _core _window)

install(DIRECTORY myriad/ ${package}/_core DESTINATION myriad COMPONENT python EXCLUDE_FROM_ALL
  PATTERN __pycache__ EXCLUDE)
install(TARGETS myriad_cli myriad_view DESTINATION myriad/bin COMPONENT python EXCLUDE_FROM_ALL)
