#pragma once

#include "render/mirror/caster_log.hpp"
#include "render/mirror/level_requests.hpp"
#include "render/mirror/light_table.hpp"
#include "render/mirror/object_pages.hpp"
#include "render/mirror/special_slots.hpp"
#include "render/surroundings/surroundings.hpp"

namespace myriad::render {

/// One renderer's copy of one scene on the GPU.
struct SceneMirror {
  explicit SceneMirror(Kit& kit);
  SceneMirror(const SceneMirror&) = delete;
  SceneMirror& operator=(const SceneMirror&) = delete;

  /// Uploads what changed. After an error, the mirror must be thrown away.
  void sync(const detail::SceneState& scene, detail::Changes& changes, gpu::Commands& commands);

  DeformStore deforms;
  GeometryStore geometry;
  MaterialTable materials;
  AppearanceTable appearances;
  PoseTable poses;
  ObjectPages objects;
  SpecialSlots special;
  LightTable lights;
  CasterLog casters;
  Surroundings surroundings;
  LevelRequests level_requests;
  DVec2 clocks{0};
  DVec2 epochs{0};
  std::uint64_t appearance_version = 0;  ///< Changes when batches or their materials may have.
};

}  // namespace myriad::render
