// Giving up the scene's copy of meshes and textures.
#include <algorithm>

#include "base/fail.hpp"
#include "geometry/mesh_checks.hpp"
#include "geometry/motion.hpp"
#include "scene/handles.hpp"
#include "scene/part_bounds.hpp"

namespace myriad {

using namespace detail;

namespace {

[[noreturn]] void fail_released(const char* kind, const std::string& name) {
  fail(ErrorCode::invalid_argument,
       "this needs the data of the {} \"{}\", which release_after_upload gave up; `set` gives it data again", kind,
       name);
}

/// Whether `lags` holds for the scene's pending changes, or for any renderer's.
template <class Lags>
bool any_renderer(const SceneState& scene, const Lags& lags) {
  return lags(scene.pending, {}) || std::ranges::any_of(scene.readers, [&](const std::weak_ptr<Changes>& reader) {
           const std::shared_ptr<Changes> changes = reader.lock();
           return changes && changes->backlog && lags(*changes, *changes->backlog);
         });
}

/// Returns false if it must wait.
bool release_mesh(SceneState& scene, std::uint32_t index) {
  MeshAsset& asset = scene.meshes[index];
  scene.request_levels(index);  // they cannot be made later
  const auto lacks_it = [&](const Changes& changes, const Changes::Backlog& backlog) {
    return changes.meshes.contains(index) || changes.mesh_details.contains(index) || backlog.meshes.contains(index) ||
           std::ranges::count(changes.mesh_edits, index, &MeshEdit::mesh) > 0;
  };
  if (asset.awaited_levels.job() != nullptr || any_renderer(scene, lacks_it)) {
    return false;
  }
  tighten_bounds(scene, index);
  asset.was_closed = geometry::is_closed(*asset.data, asset.draw_count);
  asset.data = std::make_shared<MeshData>(MeshData{asset.data->topology});
  if (!asset.bounds.empty()) {
    asset.data->positions = {Vec3{asset.bounds.min}, Vec3{asset.bounds.max}};
  }
  if (asset.levels) {  // in place, since renderers share them, and go on reading their errors and bounds
    const auto drop_indices = [](std::vector<DetailLevel>& chain) {
      for (DetailLevel& level : chain) {
        level = {.error = level.error};
      }
    };
    const std::shared_ptr<MeshLevels> levels = std::const_pointer_cast<MeshLevels>(asset.levels);
    drop_indices(levels->coarser);
    std::ranges::for_each(levels->pieces, drop_indices, &MeshPiece::levels);
  }
  asset.released = true;
  return true;
}

void release_uploaded(SceneState& scene, const std::function<bool(std::uint32_t)>& holds_texture) {
  std::exchange(scene.meshes_to_release, {}).for_each([&](std::uint32_t index) {
    if (const MeshAsset* asset = scene.meshes.find(index); asset && asset->to_release && !release_mesh(scene, index)) {
      scene.meshes_to_release.mark(index);
    }
  });
  std::exchange(scene.textures_to_release, {}).for_each([&](std::uint32_t index) {
    TextureAsset* asset = scene.textures.find(index);
    if (asset == nullptr || !asset->to_release) {
      return;
    }
    const auto may_lack_it = [&](const Changes& changes, const Changes::Backlog& backlog) {
      return changes.textures.contains(index) || changes.materials.any() || backlog.materials;
    };
    if (!holds_texture(index) || any_renderer(scene, may_lack_it)) {
      scene.textures_to_release.mark(index);
    } else {
      asset->image = {};
      asset->levels.clear();
      asset->encoded = std::vector<std::byte>{};
    }
  });
}

constexpr Plugin release_plugin{.uploaded = release_uploaded};

}  // namespace

const MeshData& MeshAsset::whole_data() const {
  if (released) {
    fail_released("mesh", name);
  }
  return *data;
}

std::span<const std::byte> TextureAsset::level(std::uint32_t index) const {
  if (released()) {
    fail_released("texture", name);
  }
  return image.empty() ? std::span{levels[index]} : std::as_bytes(std::span{image.pixels});
}

void Mesh::release_after_upload() const {
  const auto [scene, index] = locate(*this);
  // The bounds of its poses are worked out from its vertices, for each skin that it gets.
  if (MeshAsset& asset = scene.meshes[index]; !asset.released && !geometry::can_deform(*asset.data)) {
    asset.to_release = true;
    scene.meshes_to_release.mark(index);
    scene.use(release_plugin);
  }
}

void Texture::release_after_upload() const {
  const auto [scene, index] = locate(*this);
  scene.textures[index].to_release = true;
  scene.textures_to_release.mark(index);
  scene.use(release_plugin);
}

bool Mesh::has_data() const { return !asset_of(*this).released; }
bool Texture::has_data() const { return !asset_of(*this).released(); }

}  // namespace myriad
