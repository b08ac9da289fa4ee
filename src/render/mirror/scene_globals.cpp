#include "render/mirror/scene_globals.hpp"

#include "render/mirror/object_packet.hpp"
#include "scene/worlds.hpp"

namespace myriad::render {

std::uint32_t id_of(const Scene& scene) { return detail::Access::state(scene).id; }

bool is_alive(std::uint32_t scene_id) { return detail::find_scene(scene_id) != nullptr; }

bool is_in(std::uint32_t scene_id, const Node& node) { return detail::Access::scene(node) == scene_id; }

SceneGlobals globals_of(std::uint32_t scene_id) {
  const detail::SceneState& scene = *detail::find_scene(scene_id);
  return {{scene.ambient, scene.environment, scene.sky, scene.fog},
          scene.id,
          scene.options.metres_per_unit,
          scene.options.jobs.get(),
          scene.time,
          Vec2{clocks_of(scene) - epochs_of(scene)},
          scene.nodes.node_count,
          scene.nodes.size(),
          !scene.occluders.empty(),
          scene.level_groups.count() > 0};
}

std::uint32_t world_seen_by(std::uint32_t scene_id, const Camera& camera) {
  // A camera may ride on a node of another scene.
  const bool has_say = camera.world || is_in(scene_id, camera.node);
  return has_say ? detail::world_number(*detail::find_scene(scene_id), camera.seen_world()) : detail::no_world;
}

void publish(std::uint32_t scene_id) { detail::find_scene(scene_id)->publish(); }

std::function<Node(std::uint32_t)> node_finder(std::uint32_t scene_id) {
  return [scene_id, generation = detail::find_scene(scene_id)->nodes.last_generation](std::uint32_t id) {
    const detail::SceneState* scene = detail::find_scene(scene_id);
    const std::uint32_t slot = id - 1;
    return scene != nullptr && slot < scene->nodes.size() && has_lived_since(scene->nodes, slot, generation)
               ? detail::Access::make<Node>(scene_id, {slot, scene->nodes.cores[slot].generation})
               : Node{};
  };
}

}  // namespace myriad::render
