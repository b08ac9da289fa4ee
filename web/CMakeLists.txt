# The library for the browser, with the same targets as src/ makes elsewhere.
include(MyriadWeb)
set(CMAKE_ADD_CUSTOM_COMMAND_DEPENDS_EXPLICIT_ONLY ON) # or no source of the renderer compiles before all of the scene has

# GLM, {fmt}, fast_float and the JSON library are headers alone, so those of any platform serve.
find_path(MYRIAD_WEB_HEADERS glm/glm.hpp HINTS $ENV{MYRIAD_ENV}/include NO_CMAKE_FIND_ROOT_PATH REQUIRED
          DOC "A folder with the headers of GLM, {fmt}, fast_float, nlohmann/json and meshoptimizer")

function(web_library name alias)
  myriad_web_sources(sources ${ARGN})
  add_library(${name} STATIC ${sources})
  # What runs once for a frame or an asset is made as small as can be. Loops over objects keep their inlining.
  list(FILTER sources INCLUDE REGEX "/src/(app|controls|gpu|render)/|/src/scene/(camera|curved_lens|worlds)")
  list(FILTER sources EXCLUDE REGEX "(object_|_slots|poses|pose_table|light_table|dirty_log|sorted_list|vertex_format|_channels)[^/]*$")
  set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:MinSizeRel>:-Oz>)
  add_library(myriad::${alias} ALIAS ${name})
  myriad_target(${name})
  target_compile_definitions(${name} PRIVATE FMT_USE_LOCALE=0) # locales are a large download
endfunction()

web_library(myriad_scene scene src/base src/math src/geometry src/animation src/scene src/ecs src/staging
            src/controls)
target_include_directories(myriad_scene PUBLIC ${PROJECT_SOURCE_DIR}/include)
# That folder comes last, so that nothing in it hides Emscripten's own headers.
target_compile_options(myriad_scene PUBLIC -msimd128 -fwasm-exceptions -idirafter${MYRIAD_WEB_HEADERS})
target_link_options(myriad_scene INTERFACE -fwasm-exceptions -Wno-version-check) # of Binaryen: the newest packaged
if(NOT MYRIAD_WEB_QUICK_LINK)
  target_compile_options(myriad_scene PUBLIC -flto) # leaves out what a program never uses: see src/scene/plugin.hpp
endif()
myriad_web_scripts(myriad_scene src/base/browser)
include(MyriadWebFormats)

add_library(myriad_webgpu INTERFACE)
add_library(myriad::webgpu ALIAS myriad_webgpu)
target_include_directories(myriad_webgpu SYSTEM INTERFACE ${EMSCRIPTEN_SYSROOT}/include/webgpu)
target_link_options(myriad_webgpu INTERFACE -sUSE_WEBGPU)

web_library(myriad myriad src/gpu src/render)
myriad_embed_shaders(myriad render)
myriad_list_plugins(myriad)
myriad_web_scripts(myriad src/gpu/browser)
target_link_libraries(myriad PUBLIC myriad::scene PRIVATE myriad::webgpu)

web_library(myriad_app app src/app)
myriad_web_scripts(myriad_app src/app/browser)
target_link_libraries(myriad_app PUBLIC myriad::myriad)

add_subdirectory(worker)
if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(site)
  add_subdirectory(tests)
endif()
