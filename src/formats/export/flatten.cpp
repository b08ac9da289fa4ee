#include <map>
#include <myriad/flatten.hpp>
#include <numeric>
#include <tuple>
#include <utility>

#include "formats/document/save/glb_builder.hpp"

namespace myriad {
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

class Flattener {
 public:
  explicit Flattener(const SceneOptions& options) : assets_{options, left_out_} {}

  void add(Node node) {
    ModelData::Node flat{.name = node.name(),
                         .matrix = node.world_from_local(),
                         .light = node.light(),
                         .lens = node.lens(),
                         .properties = node.properties()};
    for (const Part& part : node.parts()) {
      const auto [mesh, material, levels] = finest_level(part);
      flat.parts.push_back({assets_.add(mesh), material_index(node, material)});
    }
    if (!flat.parts.empty() || flat.light || flat.lens || !flat.properties.empty()) {
      flat.weights = node.morph_weights();
      nodes_.push_back(std::move(flat));
    }
  }

  ModelData take() {
    ModelData model = assets_.take();
    model.scenes = {{.roots = std::vector<Index>(nodes_.size())}};
    std::iota(model.scenes[0].roots.begin(), model.scenes[0].roots.end(), 0);
    model.nodes = std::move(nodes_);
    model.materials = std::move(materials_);
    model.left_out = std::move(left_out_);
    return model;
  }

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
    const auto [entry, is_new] = looks_.try_emplace(look, static_cast<Index>(materials_.size()));
    if (is_new) {
      assets_.add_textures(materials_.emplace_back(ModelData::Material{desc}));
    }
    return entry->second;
  }

  std::vector<std::string> left_out_;
  formats::document::GlbBuilder assets_;  // for meshes and textures, and their models' copyrights
  std::map<Look, Index> looks_;
  std::vector<ModelData::Material> materials_;
  std::vector<ModelData::Node> nodes_;
};

}  // namespace

Part finest_level(const Part& part) {
  const Level level = part.levels ? part.levels.desc().levels.front() : Level{.mesh = part.mesh};
  return {.mesh = level.mesh, .material = level.material ? level.material : part.material};
}

ModelData flatten(const Scene& scene) {
  Flattener flattener{scene.options()};
  for (const Node node : scene.nodes()) {
    if (node.visible_in_world()) {
      flattener.add(node);
    }
  }
  ModelData model = flattener.take();
  if (!scene.worlds().empty()) {
    model.left_out.emplace_back("worlds: not saved, as a model has none; their objects all show together");
  }
  return model;
}

}  // namespace myriad
