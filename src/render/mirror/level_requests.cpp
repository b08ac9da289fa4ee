#include "render/mirror/level_requests.hpp"

#include "render/mirror/gpu_table.hpp"

namespace myriad::render {
namespace {

/// A mesh that is replaced every frame must not start a job every frame.
constexpr std::uint64_t frames_to_settle = 30;
/// Simplifying a triangle costs as much as drawing it some tens of times in software, and some thousands on a GPU.
constexpr std::size_t copies_that_repay_a_capture = 128;

/// Returns the meshes with at least this many users.
std::vector<std::uint32_t> finish(detail::SceneState& scene, std::size_t users) {
  detail::DirtySet direct;  // a mesh in a level group is drawn as it is
  for (std::uint32_t index = 0; index < scene.appearances.size(); ++index) {
    const detail::Appearance* appearance = scene.appearances.find(index);
    const detail::MeshAsset* mesh = appearance != nullptr ? scene.meshes.find(appearance->key.mesh) : nullptr;
    if (mesh != nullptr && (mesh->usage.users >= users || mesh->levels_cooked)) {
      direct.mark(appearance->key.mesh.index);
    }
  }
  std::vector<std::uint32_t> meshes;
  direct.for_each([&](std::uint32_t mesh) {
    meshes.push_back(mesh);
    scene.request_levels(mesh);
  });
  scene.await_levels(meshes);
  return meshes;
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

void LevelRequests::finish_all(detail::SceneState& scene) { finish(scene, 1); }

detail::DirtySet LevelRequests::finish_for_capture(detail::SceneState& scene) {
  detail::DirtySet allowed;
  for (const std::uint32_t mesh : finish(scene, copies_that_repay_a_capture)) {
    allowed.mark(mesh);
  }
  return allowed;
}

}  // namespace myriad::render
