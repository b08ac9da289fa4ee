#pragma once

#include <functional>
#include <myriad/scene.hpp>

// What the renderer learns of a scene with no mirror of it. It names a scene by the id in its handles.
namespace myriad::render {

/// What lights a scene from all around, and shows behind it.
struct Ambience {
  Color ambient;
  std::optional<Environment> environment;
  std::optional<Sky> sky;
  std::optional<Fog> fog;
  bool operator==(const Ambience&) const = default;
};

/// What is one value for a whole scene.
struct SceneGlobals : Ambience {
  std::uint32_t id = 0;
  double metres_per_unit = 1;
  JobRunner* jobs = nullptr;
  double time = 0;
  Vec2 sprite_clocks{0};  ///< As in FrameUniforms.
  std::uint32_t nodes = 0;
  std::uint32_t slots = 0;
  bool has_occluders = false;
  bool has_level_groups = false;
};

/// The scene's clocks, each only if something that is drawn changes with it.
struct ClockReadings {
  std::optional<double> time;
  std::optional<double> real_time;
  bool operator==(const ClockReadings&) const = default;
};

/// While it stays the same, so do a scene's pictures.
struct SceneMoment {
  std::uint64_t mirror = 0;
  std::uint64_t version = 0;
  Ambience ambience;
  float blend = 0;  ///< 0 unless something glides.
  ClockReadings clocks;
  bool operator==(const SceneMoment&) const = default;
};

/// Raises an error for a scene that was moved from.
[[nodiscard]] std::uint32_t id_of(const Scene& scene);
[[nodiscard]] bool is_alive(std::uint32_t scene_id);
[[nodiscard]] bool is_in(std::uint32_t scene_id, const Node& node);
/// Of a living scene.
[[nodiscard]] SceneGlobals globals_of(std::uint32_t scene_id);
/// The number of the world that the camera sees. Raises an error for one that is not this scene's.
[[nodiscard]] std::uint32_t world_seen_by(std::uint32_t scene_id, const Camera& camera);
/// Until the scene is next changed, any thread may then read the poses of its cameras.
void publish(std::uint32_t scene_id);
/// Later, gives the node that has a `Node::id` now, or an empty handle if that node or the scene has gone.
[[nodiscard]] std::function<Node(std::uint32_t)> node_finder(std::uint32_t scene_id);

}  // namespace myriad::render
