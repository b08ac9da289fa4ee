#pragma once

#include "render/mirror/level_requests.hpp"
#include "render/mirror/light_table.hpp"
#include "render/mirror/object_pages.hpp"
#include "render/mirror/shadow_dirty_log.hpp"
#include "render/mirror/special_slots.hpp"
#include "render/surroundings/surroundings.hpp"

namespace myriad::render {

/// The scene's clocks, each only if something that is drawn changes with it.
struct ClockReadings {
  std::optional<double> time;
  std::optional<double> real_time;
  bool operator==(const ClockReadings&) const = default;
};

/// One renderer's copy of one scene on the GPU.
struct SceneMirror {
  explicit SceneMirror(PipelineCache& cache);
  SceneMirror(const SceneMirror&) = delete;
  SceneMirror& operator=(const SceneMirror&) = delete;

  /// Uploads what changed. After an error, the mirror must be thrown away.
  void sync(const detail::SceneState& scene, detail::Changes& changes, gpu::Commands& commands);
  /// Those that the shaders and sprites of these batches follow.
  [[nodiscard]] ClockReadings clocks_for(const detail::SceneState& scene, const Batches& batches) const;

  DeformStore deforms;
  GeometryStore geometry;
  MaterialTable materials;
  AppearanceTable appearances;
  PoseTable poses;
  ObjectPages objects;
  SpecialSlots special;
  LightTable lights;
  ShadowDirtyLog casters;
  Surroundings surroundings;
  LevelRequests level_requests;
  ClockReadings caster_clocks;
  DVec2 epochs{0};
  std::uint64_t appearance_version = 0;  ///< Changes when batches or their materials may have.
};

}  // namespace myriad::render
