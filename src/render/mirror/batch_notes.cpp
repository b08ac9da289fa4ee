#include "render/mirror/batch_notes.hpp"

#include <fmt/format.h>

namespace myriad::render {
namespace {

constexpr std::size_t names_for_a_batch = 3;

std::string name_of(const detail::SceneState& scene, detail::Ref material) {
  const detail::MaterialAsset* asset = scene.materials.find(material);
  if (asset == nullptr) {
    return "(default)";
  }
  return asset->desc.name.empty() ? fmt::format("(material {})", material.index) : asset->desc.name;
}

}  // namespace

void add_name(std::vector<std::string>& names, std::string name, std::size_t most) {
  if (names.size() < most && std::ranges::find(names, name) == names.end()) {
    names.push_back(std::move(name));
  }
}

BatchNotes::BatchNotes(const detail::SceneState& scene, const AppearanceTable& appearances)
    : batches(appearances.batches().id_end()), on_gpu{appearances.batches().on_gpu()} {
  for (const auto& [key, id] : appearances.batches().all()) {
    batches[id].key = key;
  }
  for (std::uint32_t index = 0; index < scene.appearances.size(); ++index) {
    const detail::Appearance* appearance = scene.appearances.find(index);
    if (appearance == nullptr) {
      continue;
    }
    const detail::AppearanceKey& key = appearance->key;
    const detail::LevelGroupAsset* group = scene.level_groups.find(key.levels);
    const Range levels = appearances.shapes()[index].levels();
    for (std::uint32_t level = 0; level < levels.count; ++level) {
      std::vector<std::string>& names = batches[appearances.levels()[levels.first + level].batch].materials;
      const detail::Ref own =
          group != nullptr ? detail::Access::ref(group->desc.levels[level].material) : detail::Ref{};
      if (names.size() < names_for_a_batch) {
        add_name(names, name_of(scene, own ? own : key.material), names_for_a_batch);
      }
    }
    const detail::MeshAsset* mesh = scene.meshes.find(key.mesh);
    if (mesh != nullptr && mesh->usage.users == 1 && single_copies.size() < names_for_a_reason) {
      add_name(single_copies, name_of(scene, key.material), names_for_a_reason);
    }
  }
}

}  // namespace myriad::render
