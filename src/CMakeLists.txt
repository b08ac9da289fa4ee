find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(JPEG REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)
find_package(Taskflow REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)

# All that works with no GPU.
myriad_sources(scene_sources base math geometry animation scene ecs formats)
add_library(myriad_scene STATIC ${scene_sources})
add_library(myriad::scene ALIAS myriad_scene)
myriad_target(myriad_scene)
target_include_directories(myriad_scene PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(myriad_scene
  PUBLIC glm::glm-header-only
  PRIVATE fmt::fmt JPEG::JPEG meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json PNG::PNG Taskflow::Taskflow
          Threads::Threads ZLIB::ZLIB)

add_subdirectory(render)
if(MYRIAD_APP)
  add_subdirectory(app)
endif()
