#include "flatten.hpp"

#include <map>
#include <tuple>
#include <utility>

#include "shared.hpp"

namespace myriad::cli {
namespace {

using Index = ModelData::Index;

/// With the node's own changes to it.
MaterialDesc look_of(Node node, Material material) {
  MaterialDesc desc = material ? material.desc() : MaterialDesc{};
  const MaterialOverride changes = node.material_override();
  const Color base = changes.base_color.value_or(desc.base_color);
  const Color tint = node.color();
  desc.base_color = {base.r * tint.r, base.g * tint.g, base.b * tint.b, base.a * tint.a};
  desc.metallic = changes.metallic.value_or(desc.metallic);
  desc.roughness = changes.roughness.value_or(desc.roughness);
  desc.emissive = changes.emissive.value_or(desc.emissive);
  desc.alpha_mode = changes.alpha_mode.value_or(desc.alpha_mode);
  desc.alpha_mode = tint.a < 1 && desc.alpha_mode != AlphaMode::additive ? AlphaMode::blended : desc.alpha_mode;
  desc.alpha_cutoff = changes.alpha_cutoff.value_or(desc.alpha_cutoff);
  desc.cull = changes.cull.value_or(desc.cull);
  desc.shader = {};
  return desc;
}

/// The index of `key`'s item, which is made if it is new.
template <class Key, class Item, class Make>
Index shared_index(std::map<Key, Index>& known, const Key& key, std::vector<Item>& items, const Make& make) {
  const auto [entry, is_new] = known.try_emplace(key, static_cast<Index>(items.size()));
  if (is_new) {
    items.push_back(make());
  }
  return entry->second;
}

class Flattener {
 public:
  void add(Node node) {
    ModelData::Node flat{
        .name = node.name(), .matrix = node.world_from_local(), .light = node.light(), .lens = node.lens()};
    for (const Part& part : node.parts()) {
      const auto [mesh, material, levels] = finest(part);
      const auto copy = [&] { return ModelData::Mesh{mesh.name(), mesh.data()}; };
      flat.parts.push_back({shared_index(meshes_, mesh, model.meshes, copy), material_index(node, material)});
    }
    if (!flat.parts.empty() || flat.light || flat.lens) {
      flat.weights = node.morph_weights();
      model.scenes.front().roots.push_back(static_cast<Index>(model.nodes.size()));
      model.nodes.push_back(std::move(flat));
    }
  }

  ModelData model{.scenes = {{}}};

 private:
  using Look = std::tuple<Material, std::array<float, 10>, AlphaMode, CullMode>;

  Index material_index(Node node, Material material) {
    const MaterialDesc desc = look_of(node, material);
    const Color base = desc.base_color;
    const Color glow = desc.emissive;
    const Look look{
        material,
        {base.r, base.g, base.b, base.a, glow.r, glow.g, glow.b, desc.metallic, desc.roughness, desc.alpha_cutoff},
        desc.alpha_mode,
        desc.cull};
    return shared_index(materials_, look, model.materials, [&] {
      ModelData::Material flat{desc};
      for (std::size_t map = 0; map < material_maps.size(); ++map) {
        if (const Texture texture = std::exchange((flat.desc.*material_maps[map]).texture, {})) {
          const auto copy = [&] { return ModelData::Texture{texture.name(), texture.image()}; };
          flat.textures[map] = shared_index(textures_, texture, model.textures, copy);
        }
      }
      return flat;
    });
  }

  std::map<Mesh, Index> meshes_;
  std::map<Look, Index> materials_;
  std::map<Texture, Index> textures_;
};

}  // namespace

ModelData flatten(const Scene& scene) {
  Flattener flattener;
  flattener.model.up = scene.options().up;
  flattener.model.metres_per_unit = scene.options().metres_per_unit;
  for (const Node node : scene.nodes()) {
    if (node.visible_in_world()) {
      flattener.add(node);
    }
  }
  return std::move(flattener.model);
}

}  // namespace myriad::cli
