#include "formats/document/source_map.hpp"

#include <utility>

#include "scene/handles.hpp"

namespace myriad::formats::document {
namespace {

template <class H>
void name_each(SourceMap& source_map, const std::vector<H>& assets, const AssetName& model) {
  for (std::size_t index = 0; index < assets.size(); ++index) {
    source_map.name(assets[index], {entry_name<H>(model.name, index), model.files});
  }
}

}  // namespace

void SourceMap::name_model(Model model, const AssetName& name) {
  models[model] = {name, model.clips().size()};
  if (companion_stem(name.name)) {  // the next save replaces the file, so its names do not last
    for (const Material material : model.materials()) {
      remember_original(material);
    }
    return;
  }
  name_each(*this, model.meshes(), name);
  name_each(*this, model.materials(), name);
  name_each(*this, model.textures(), name);
}

void SourceMap::remember_original(Material material) {
  const MaterialDesc& desc = detail::asset_of(material).desc;
  originals[material] = {desc, desc.shader.alive() ? std::optional{desc.shader.desc()} : std::nullopt};
}

void SourceMap::set_origin(Node node, Origin origin) {
  const auto [scene, slot] = detail::locate(node);
  origins.resize(std::max<std::size_t>(origins.size(), slot + 1));
  origins[slot] = std::move(origin);
  scene.nodes.set(slot, detail::flag::from_file, true);
}

const Origin& SourceMap::origin(std::uint32_t slot) const {
  static const Origin nowhere;
  return slot < origins.size() ? origins[slot] : nowhere;
}

void SourceMap::sweep() {
  const auto size = [&] {
    return asset_names<Mesh>().names.size() + asset_names<Texture>().names.size() + originals.size() + derived.size() +
           models.size();
  };
  if (size() < 2 * swept_size_) {
    return;
  }
  const auto drop_removed = [](auto& map) {
    std::erase_if(map, [](const auto& entry) { return !entry.first.alive(); });
  };
  const auto sweep_names = [&](auto& any) {
    drop_removed(any.names);
    std::erase_if(any.built, [](const auto& entry) { return !entry.second.alive(); });
  };
  std::apply([&](auto&... each) { (sweep_names(each), ...); }, asset_names_);
  drop_removed(originals);
  drop_removed(derived);
  drop_removed(models);
  swept_size_ = size();
}

void SourceMap::node_copied(std::uint32_t from, std::uint32_t to) {
  origins.resize(std::max<std::size_t>(origins.size(), to + 1));
  origins[to] = origins[from];
}

void SourceMap::node_removed(std::uint32_t slot) {
  origins[slot] = {};
  lenses.erase(slot);
}

void SourceMap::removal_ended(Scene& scene) {
  for (const AddedAssets& assets : std::exchange(*unused_assets, {})) {
    assets.remove_unused(scene);
  }
}

SourceMap& source_map_of(const Scene& scene) {
  std::shared_ptr<detail::Provenance>& provenance = detail::Access::state(scene).provenance;
  if (!provenance) {
    provenance = std::make_shared<SourceMap>();
  }
  return static_cast<SourceMap&>(*provenance);
}

}  // namespace myriad::formats::document
