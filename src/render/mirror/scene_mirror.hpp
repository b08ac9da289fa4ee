#pragma once

#include "render/mirror/level_requests.hpp"
#include "render/mirror/light_table.hpp"
#include "render/mirror/object_pages.hpp"
#include "render/mirror/special_slots.hpp"

namespace myriad::render {

/// One renderer's copy of one scene on the GPU.
struct SceneMirror {
  explicit SceneMirror(Kit& kit);
  SceneMirror(const SceneMirror&) = delete;
  SceneMirror& operator=(const SceneMirror&) = delete;

  /// Uploads what changed. After an error, the mirror must be thrown away.
  void sync(const detail::SceneState& scene, const detail::Changes& changes, gpu::Commands& commands);

  GeometryStore geometry;
  MaterialTable materials;
  AppearanceTable appearances;
  ObjectPages objects;
  SpecialSlots special;
  LightTable lights;
  LevelRequests level_requests;
  std::uint64_t appearance_version = 0;  ///< Changes when batches or their materials may have.
};

}  // namespace myriad::render
