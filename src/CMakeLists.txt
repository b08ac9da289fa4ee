set(packages draco FastFloat fmt glm JPEG libdeflate meshoptimizer nlohmann_json PNG Taskflow Threads WebP ZLIB)
if(MYRIAD_ASSIMP)
  list(APPEND packages assimp)
endif()
foreach(package IN LISTS packages)
  find_package(${package} REQUIRED)
endforeach()
set(myriad_scene_packages ${packages} PARENT_SCOPE) # the installed package looks for them again

# All that works with no GPU.
myriad_sources(scene_sources base math geometry animation scene ecs staging controls formats)
if(NOT MYRIAD_ASSIMP)
  list(FILTER scene_sources EXCLUDE REGEX /formats/assimp/)
endif()
add_library(myriad_scene STATIC ${scene_sources})
add_library(myriad::scene ALIAS myriad_scene)
myriad_library(myriad_scene)
target_include_directories(myriad_scene PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(myriad_scene
  PUBLIC glm::glm-header-only
  PRIVATE draco::draco FastFloat::fast_float fmt::fmt JPEG::JPEG meshoptimizer::meshoptimizer
          nlohmann_json::nlohmann_json PNG::PNG Taskflow::Taskflow Threads::Threads WebP::webp ZLIB::ZLIB
          libdeflate::libdeflate_shared)
if(MYRIAD_ASSIMP)
  target_link_libraries(myriad_scene PRIVATE assimp::assimp)
  set_property(SOURCE formats/read_model.cpp APPEND PROPERTY COMPILE_DEFINITIONS MYRIAD_ASSIMP)
endif()

add_subdirectory(render)
# Built on the renderer, and left out of the browser's build.
myriad_sources(tool_sources capture inspect)
target_sources(myriad PRIVATE ${tool_sources})
target_link_libraries(myriad PRIVATE Threads::Threads)

if(MYRIAD_APP)
  add_subdirectory(app)
endif()
