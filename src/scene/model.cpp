#include <algorithm>
#include <ranges>

#include "base/fail.hpp"
#include "scene/asset_edits.hpp"
#include "scene/handles.hpp"
#include "scene/model_checks.hpp"
#include "scene/names.hpp"
#include "scene/rigs/bindings.hpp"
#include "scene/slots.hpp"

namespace myriad {

using namespace detail;

namespace {

Ref ref_at(const std::vector<Ref>& refs, std::optional<ModelData::Index> index) { return index ? refs[*index] : Ref{}; }

void add_assets(SceneState& scene, ModelData& data, ModelAsset& model) {
  for (ModelData::Mesh& mesh : data.meshes) {
    model.meshes.push_back(add_mesh(scene, std::move(mesh.data), std::move(mesh.name)));
    MeshAsset& asset = scene.meshes[model.meshes.back().index];
    asset.properties = std::move(mesh.properties);
    asset.attribution = model.attribution;
    if (mesh.levels) {
      asset.levels = std::make_shared<MeshLevels>(std::move(*mesh.levels));
      asset.levels_cooked = true;
    }
  }
  for (ModelData::Texture& texture : data.textures) {
    model.textures.push_back(add_texture(scene, std::move(texture)));
    scene.textures[model.textures.back().index].attribution = model.attribution;
  }
  const auto unit = static_cast<float>(model.tree.conversion.value_or(Conversion{}).scale);
  for (ModelData::Material& material : data.materials) {
    float& reach = material.desc.attenuation_distance;
    reach = std::max(reach * unit, std::numeric_limits<float>::min());
    for (std::size_t map = 0; map < material_maps.size(); ++map) {
      (material.desc.*material_maps[map]).texture =
          handle_of<Texture>(scene, ref_at(model.textures, material.textures[map]));
    }
    model.materials.push_back(add_material(scene, std::move(material.desc)));
    scene.materials[model.materials.back().index].attribution = model.attribution;
  }
  for (const ModelData::LevelGroup& group : data.level_groups) {
    LevelGroupDesc desc{.metric = group.metric, .hysteresis = group.hysteresis};
    const float limit_unit = group.metric == LevelMetric::distance ? unit : 1;
    for (const ModelData::Level& level : group.levels) {
      desc.levels.push_back({handle_of<Mesh>(scene, model.meshes[level.mesh]),
                             handle_of<Material>(scene, ref_at(model.materials, level.material)),
                             level.limit * limit_unit});
    }
    model.level_groups.push_back(add_levels(scene, std::move(desc)));
  }
}

/// Makes the nodes of one copy.
struct TreeCopy {
  SceneState& scene;
  const ModelAsset& model;
  Ref player;
  std::uint32_t top;  ///< The node whose space is the model's.
  SwappedParts& swapped;

  void add_parts(ModelData::Index index, std::uint32_t node) const {
    const ModelTree::Node& source = model.tree.nodes[index];
    for (const ModelData::Part& part : source.parts) {
      const std::uint32_t slot = append_part(scene, node,
                                             {ref_at(model.meshes, part.mesh), ref_at(model.level_groups, part.levels),
                                              ref_at(model.materials, part.material)});
      if (part.swaps) {
        swapped.parts.push_back({{slot, scene.nodes.cores[slot].generation}, *part.swaps, part.material});
      }
    }
    if (source.skin || !model.rig->skeleton.bones[index].weights.empty()) {
      add_deformer(scene, node, player, index, source.skin.value_or(none));
    }
  }

  void add_parts_or_copies(ModelData::Index index, std::uint32_t node) const {
    const std::vector<LocalPose>& copies = model.tree.nodes[index].copies;
    if (copies.empty()) {
      add_parts(index, node);
    }
    for (const LocalPose& pose : copies) {
      add_parts(index, add_node(scene, {.parent = node}, pose));
    }
  }

  [[nodiscard]] std::uint32_t add_named(ModelData::Index index, std::uint32_t parent, const LocalPose& pose) const {
    const std::uint32_t node = add_node(scene, {.name = model.tree.nodes[index].name, .parent = parent}, pose);
    scene.nodes.properties.set(node, model.tree.properties[index]);
    return node;
  }

  /// Returns the node that its children go below.
  [[nodiscard]] std::uint32_t copy_node(ModelData::Index index, std::uint32_t parent) const {
    const ModelTree::Node& source = model.tree.nodes[index];
    if (source.skin && !source.parts.empty()) {
      const LocalPose pose{.scale = {model.rig->skins[*source.skin]->mirrored ? -1 : 1, 1, 1}};
      add_parts_or_copies(index, add_named(index, top, pose));
    }
    const std::uint32_t place = model.rig->roles[index].place;
    if (place == none) {
      return parent;
    }
    const std::uint32_t node = add_named(index, parent, source.pose);
    set_exact_scale(scene, node, model.tree.exact_scales[index]);
    scene.rigs->players[player.index].nodes[place] = {node, scene.nodes.cores[node].generation};
    if (!source.skin) {
      add_parts_or_copies(index, node);
    }
    if (source.light) {
      attach(scene.nodes, scene.lights, node, source.light);
      scene.pending.lights = true;
    }
    if (source.lens) {
      attach(scene.nodes, scene.lenses, node, source.lens);
    }
    return node;
  }

  /// Parents first and depth first, so that in a fresh scene ids follow `traverse`.
  void copy_tree(const std::vector<ModelData::Index>& roots) const {
    std::vector<std::pair<ModelData::Index, std::uint32_t>> waiting;
    const auto push = [&](const std::vector<ModelData::Index>& children, std::uint32_t parent) {
      for (const ModelData::Index child : children | std::views::reverse) {
        waiting.emplace_back(child, parent);
      }
    };
    push(roots, top);
    while (!waiting.empty()) {
      const auto [index, parent] = waiting.back();
      waiting.pop_back();
      push(model.tree.nodes[index].children, copy_node(index, parent));
    }
    if (!model.rig->placed_joints.empty()) {
      change_player(scene, player.index);  // a joint's pose takes in those above it that have no nodes
    }
  }
};

/// Returns the node whose space is the model's.
std::uint32_t add_conversion(SceneState& scene, std::uint32_t copy, const std::optional<Conversion>& conversion) {
  if (!conversion) {
    return copy;
  }
  const std::uint32_t node = add_node(scene, {.parent = copy}, conversion->pose());
  set_exact_scale(scene, node, conversion->scale);
  return node;
}

/// `none` for an empty name.
ModelData::Index variant_named(const ModelAsset& model, std::string_view name) {
  if (name.empty()) {
    return none;
  }
  const auto found = std::ranges::find(model.variants, name);
  if (found == model.variants.end()) {
    fail(ErrorCode::invalid_argument, "model \"{}\" has no variant \"{}\": it has {}", model.name, name,
         quoted_names(model.variants));
  }
  return static_cast<ModelData::Index>(found - model.variants.begin());
}

void show_variant(SceneState& scene, const ModelAsset& model, const SwappedParts& swapped, ModelData::Index variant) {
  for (const auto& [slot, swaps, own_material] : swapped.parts) {
    if (scene.nodes.holds(slot)) {
      const auto swap = model.swaps[swaps].find(variant);
      PartRefs part = part_at(scene, slot.index);
      part.material = ref_at(model.materials, swap != model.swaps[swaps].end() ? swap->second : own_material);
      assign_part(scene, slot.index, part);
    }
  }
}

template <class H>
void remove_the_living(Scene& scene, const std::vector<H>& handles) {
  for (const H& handle : handles) {
    if (handle.alive()) {
      scene.remove(handle);
    }
  }
}

}  // namespace

Model Scene::add_model(ModelData data) {
  SceneState& scene = Access::state(*this);
  ModelAsset model{.name = std::move(data.name)};
  try {
    model.tree = checked_tree(scene, data);
    model.rig = checked_rig(data, model.tree, "model \"" + model.name + '"');
  } catch (const Error& error) {
    fail(error.code(), "model \"{}\": {}", model.name, error.what());
  }
  model.attribution = std::make_shared<Attribution>(
      Attribution{model.name, std::move(data.copyright), std::move(data.properties), std::move(data.left_out)});
  add_assets(scene, data, model);
  model.variants = std::move(data.variants);
  model.swaps = std::move(data.swaps);
  const Ref added = scene.models.add(std::move(model));
  scene.models[added.index].rig->model = added;
  return handle_of<Model>(scene, added);
}

Node Scene::spawn(Model model, const SpawnDesc& desc) {
  SceneState& scene = Access::state(*this);
  ModelAsset& asset = scene.models[ref_in(scene, model).index];
  const ModelTree& tree = asset.tree;
  const std::size_t chosen = desc.scene.value_or(tree.default_scene);
  if (chosen >= tree.scenes.size()) {
    fail(ErrorCode::invalid_argument, "model \"{}\" has no scene {}: it has {}", asset.name, chosen,
         tree.scenes.size());
  }
  const ModelData::Index variant = variant_named(asset, desc.variant);
  std::uint64_t slots = tree.conversion ? 2 : 1;
  for (const ModelData::Index root : tree.scenes[chosen].roots) {
    slots += tree.nodes[root].subtree_slots;
  }
  require_slots(scene.nodes, slots);

  const Node copy = add({.name = desc.name.empty() ? asset.name : desc.name,
                         .position = desc.position,
                         .rotation = desc.rotation,
                         .scale = desc.scale,
                         .parent = desc.parent,
                         .world = desc.world});
  const Ref top = Access::ref(copy);
  remember_copy(scene.nodes, asset, top);
  SwappedParts swapped{top};
  TreeCopy{scene, asset, add_player(scene, top.index, asset.rig), add_conversion(scene, top.index, tree.conversion),
           swapped}
      .copy_tree(tree.scenes[chosen].roots);
  if (!asset.variants.empty()) {
    show_variant(scene, asset, swapped, variant);
    asset.swapped[top.index] = std::move(swapped);
  }
  return copy;
}

void Scene::remove(Model model) {
  SceneState& scene = Access::state(*this);
  const std::uint32_t index = ref_in(scene, model).index;
  // Listed first, because a document's model goes by itself with the document's last node.
  const std::tuple owned{handles_of<Node>(model, &ModelAsset::spawned),
                         handles_of<LevelGroup>(model, &ModelAsset::level_groups), model.meshes(), model.materials(),
                         model.textures()};
  std::apply([&](const auto&... handles) { (remove_the_living(*this, handles), ...); }, owned);
  if (model.alive()) {
    scene.models.remove(index);
  }
}

bool Model::alive() const { return is_alive(*this); }
std::string Model::name() const { return asset_of(*this).name; }
std::vector<Mesh> Model::meshes() const { return handles_of<Mesh>(*this, &ModelAsset::meshes); }
std::vector<Material> Model::materials() const { return handles_of<Material>(*this, &ModelAsset::materials); }
std::vector<Texture> Model::textures() const { return handles_of<Texture>(*this, &ModelAsset::textures); }
std::vector<std::string> Model::variants() const { return asset_of(*this).variants; }

void Model::set_variant(Node copy, std::string_view name) const {
  const auto [scene, index] = locate(*this);
  const ModelAsset& model = scene.models[index];
  const Ref top = ref_in(scene, copy);
  const ModelData::Index variant = variant_named(model, name);
  if (model.variants.empty()) {
    return;
  }
  const auto found = model.swapped.find(top.index);
  if (found == model.swapped.end() || found->second.copy != top) {
    fail(ErrorCode::invalid_argument, "node {} is not one that spawning model \"{}\" returned", copy.id(), model.name);
  }
  show_variant(scene, model, found->second, variant);
}

}  // namespace myriad
