#include "render/mirror/level_requests.hpp"

#include "geometry/level_builder.hpp"
#include "render/mirror/object_pages.hpp"
#include "render/visibility/level_choice.hpp"

namespace myriad::render {
namespace {

/// A mesh that is replaced every frame must not start a job every frame.
constexpr std::uint64_t frames_to_settle = 30;
/// A box that is this much smaller than the GPU's is a speck whenever that one is, however the two round.
constexpr float speck_margin = 0.99F;
constexpr std::size_t most_speck_tests = 1U << 15U;

/// For each appearance, its mesh if that lacks levels and is worth them. A mesh in a level group is drawn as it is.
std::vector<std::uint32_t> meshes_to_simplify(const detail::SceneState& scene) {
  std::vector<std::uint32_t> meshes(scene.appearances.size(), detail::none);
  scene.appearances.for_each([&](std::uint32_t index) {
    const detail::Ref ref = scene.appearances[index].key.mesh;
    const detail::MeshAsset* mesh = scene.meshes.find(ref);
    if (mesh != nullptr && !mesh->levels && !mesh->rewritten && geometry::worth_levels(*mesh->data)) {
      meshes[index] = ref.index;
    }
  });
  return meshes;
}

void finish(detail::SceneState& scene, std::vector<std::uint32_t> meshes) {
  std::erase(meshes, detail::none);
  std::ranges::sort(meshes);
  meshes.erase(std::ranges::unique(meshes).begin(), meshes.end());
  for (const std::uint32_t mesh : meshes) {
    scene.request_levels(mesh);
  }
  scene.await_levels(meshes);
}

bool may_be_a_speck(const detail::SceneState& scene, std::uint32_t slot, const Viewpoint& viewpoint) {
  const detail::AppearanceKey& key = scene.appearances[scene.nodes.appearances[slot]].key;
  const Bounds bounds = scene.local_bounds(key);
  const GpuShape shape{.center = Vec3{bounds.center()},
                       .extent = Vec3{bounds.size()} * (speck_margin / 2),
                       .info = key.billboard ? shape::billboard : 0};
  const PosedBox box{shape, scene.drawn_basis(slot), Vec3{scene.drawn_position(slot) - viewpoint.origin}};
  return box.is_speck(viewpoint.uniforms, (scene.meshes[key.mesh.index].draw_count / 3) + work_of_an_object + 1);
}

}  // namespace

void LevelRequests::note(const detail::SceneState& scene, const detail::Changes& changes) {
  changes.meshes.for_each([&](std::uint32_t index) {
    Seen& seen = grown_to(meshes_, index);
    if (const detail::MeshAsset* mesh = scene.meshes.find(index)) {
      const std::uint32_t generation = scene.meshes.ref(index).generation;
      seen = {generation, seen.generation == generation ? frame_ + frames_to_settle : 0};
      if (seen.due > 0 && mesh->usage.users > 0) {
        waiting_.mark(index);
      }
    }
  });
  changes.appearances.for_each([&](std::uint32_t index) {
    const detail::Appearance* appearance = scene.appearances.find(index);
    if (appearance != nullptr && scene.meshes.find(appearance->key.mesh) != nullptr) {
      waiting_.mark(appearance->key.mesh.index);
    }
  });
}

void LevelRequests::start_due(detail::SceneState& scene) {
  ++frame_;
  std::exchange(waiting_, {}).for_each([&](std::uint32_t index) {
    if (meshes_[index].due > frame_) {
      waiting_.mark(index);
    } else if (scene.meshes.find(index) != nullptr) {
      scene.request_levels(index);
    }
  });
}

void LevelRequests::finish_all(std::uint32_t scene_id) {
  detail::SceneState& scene = *detail::find_scene(scene_id);
  finish(scene, meshes_to_simplify(scene));
}

void LevelRequests::finish_for_specks(std::uint32_t scene_id, std::span<const Viewpoint> viewpoints) {
  detail::SceneState& scene = *detail::find_scene(scene_id);
  if (viewpoints.size() > 1 && viewpoints.size() * scene.nodes.size() > most_speck_tests) {
    finish_all(scene_id);  // the pictures are the same, as only specks use them
    return;
  }
  scene.publish();
  std::vector<std::uint32_t> undecided = meshes_to_simplify(scene);
  auto left = static_cast<std::size_t>(
      std::ranges::count_if(undecided, [](std::uint32_t mesh) { return mesh != detail::none; }));
  std::vector<std::uint32_t> needed;
  for (std::uint32_t slot = 0; left > 0 && slot < scene.nodes.size(); ++slot) {
    const std::uint32_t appearance = scene.nodes.appearances[slot];
    const auto is_a_speck_from = [&](const Viewpoint& viewpoint) {
      return (drawn_layers(scene.nodes, slot) & viewpoint.uniforms.layers) != 0 &&
             may_be_a_speck(scene, slot, viewpoint);
    };
    if (appearance != detail::none && undecided[appearance] != detail::none &&
        std::ranges::any_of(viewpoints, is_a_speck_from)) {
      needed.push_back(std::exchange(undecided[appearance], detail::none));
      --left;
    }
  }
  finish(scene, std::move(needed));
}

}  // namespace myriad::render
