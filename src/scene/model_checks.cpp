#include "scene/model_checks.hpp"

#include <algorithm>
#include <set>

#include "base/fail.hpp"
#include "base/huge_pages.hpp"
#include "base/parallel.hpp"
#include "geometry/mesh_checks.hpp"
#include "math/texture_formats.hpp"
#include "scene/checks.hpp"
#include "scene/model_data.hpp"

namespace myriad::detail {
namespace {

using Index = ModelData::Index;

/// Calls `check(item, index)` for each item; an error names the item.
template <class Items, class Check>
void check_each(const char* list, Items& items, const Check& check) {
  for (Index index = 0; index < items.size(); ++index) {
    inside(list, index, [&] { check(items[index], index); });
  }
}

void check_index(const char* name, std::optional<Index> index, std::size_t count) {
  if (index && *index >= count) {
    fail(ErrorCode::invalid_argument, "{} {} does not exist: the model has {}", name, *index, count);
  }
}

void check_chain(const char* list, const std::vector<DetailLevel>& levels, std::size_t vertex_count) {
  check_each(list, levels, [&](const DetailLevel& level, Index index) {
    if (level.indices.size() % 3 != 0) {
      fail(ErrorCode::invalid_argument, "{} indices are no whole number of triangles", level.indices.size());
    }
    check_indices(level.indices, vertex_count);
    check_number("swell", level.swell);
    check_range("error", level.error, index == 0 ? 0 : levels[index - 1].error, largest_float);
  });
}

void check_mesh(const ModelData::Mesh& mesh) {
  geometry::validate(mesh.data);
  if (!mesh.levels || (mesh.levels->coarser.empty() && mesh.levels->pieces.empty())) {
    return;
  }
  if (mesh.data.topology != Topology::triangles) {
    fail(ErrorCode::invalid_argument, "only triangles can have levels");
  }
  check_range("the number of levels, with the mesh itself,", static_cast<double>(mesh.levels->coarser.size() + 1), 1,
              max_levels);
  check_chain("levels.coarser", mesh.levels->coarser, mesh.data.positions.size());
  check_each("levels.pieces", mesh.levels->pieces, [&](const MeshPiece& piece, Index) {
    check_bounds("bounds", piece.bounds);
    check_range("the number of levels", static_cast<double>(piece.levels.size()), 1, max_levels);
    check_chain("levels", piece.levels, mesh.data.positions.size());
  });
}

void check_assets(const SceneState& scene, const ModelData& data) {
  parallel_for(*scene.options.jobs, data.meshes.size(), 4, [&](std::size_t begin, std::size_t end) {
    for (std::size_t index = begin; index < end; ++index) {
      inside("meshes", index, [&] { check_mesh(data.meshes[index]); });
    }
  });
  check_each("textures", data.textures, [](const ModelData::Texture& texture, Index) {
    if (!texture.data) {
      check_image(texture.image);
    } else if (texture.image.empty() && texture.encoded.empty()) {
      check_texture(*texture.data);
    } else {
      fail(ErrorCode::invalid_argument, "it has data, so its image and its encoded bytes must be empty");
    }
  });
  check_each("materials", data.materials, [&](const ModelData::Material& material, Index) {
    check_material(material.desc, scene.id);
    for (const std::optional<Index>& texture : material.textures) {
      check_index("texture", texture, data.textures.size());
    }
  });
  check_each("level_groups", data.level_groups, [&](const ModelData::LevelGroup& group, Index) {
    LevelGroupDesc limits{.metric = group.metric, .hysteresis = group.hysteresis};
    check_each("levels", group.levels, [&](const ModelData::Level& level, Index) {
      check_index("mesh", level.mesh, data.meshes.size());
      check_index("material", level.material, data.materials.size());
      limits.levels.push_back({.limit = level.limit});
    });
    check_level_order(limits);
  });
}

void check_variants(const ModelData& data) {
  std::set<std::string_view> taken{""};
  check_each("variants", data.variants, [&](const std::string& name, Index) {
    if (!taken.insert(name).second) {
      fail(ErrorCode::invalid_argument, "the name \"{}\" is empty, or another variant's too", name);
    }
  });
  check_each("swaps", data.swaps, [&](const ModelData::Swaps& swaps, Index) {
    for (const auto& [variant, material] : swaps) {
      check_index("variant", variant, data.variants.size());
      check_index("material", material, data.materials.size());
    }
  });
}

ModelTree::Node checked_node(JobRunner& jobs, const ModelData& data, ModelData::Node& node, double scale) {
  check_each("parts", node.parts, [&](const ModelData::Part& part, Index) {
    if (part.mesh.has_value() == part.levels.has_value()) {
      fail(ErrorCode::invalid_argument, "a part needs a mesh or levels, and not both");
    }
    check_index("mesh", part.mesh, data.meshes.size());
    check_index("material", part.material, data.materials.size());
    check_index("level group", part.levels, data.level_groups.size());
    check_index("swaps", part.swaps, data.swaps.size());
  });
  check_index("skin", node.skin, data.skins.size());
  const std::uint64_t part_slots = std::max<std::size_t>(node.parts.size(), 1);
  return {.name = std::move(node.name),
          .pose = node.matrix ? decompose(*node.matrix) : checked_pose(node.position, node.rotation, node.scale),
          .parts = std::move(node.parts),
          .copies = decompose_all<Mat4>(jobs, "copies", node.copies),
          .light = node.light ? std::optional{converted(*node.light, scale)} : std::nullopt,
          .lens = node.lens ? std::optional{converted(*node.lens, scale)} : std::nullopt,
          .children = std::move(node.children),
          .skin = node.skin,
          .subtree_slots =
              (node.skin ? 1 : 0) + (node.copies.empty() ? part_slots : 1 + (node.copies.size() * part_slots))};
}

/// Each node's parent, or `none`.
std::vector<Index> checked_parents(const std::vector<ModelTree::Node>& nodes) {
  std::vector<Index> parents(nodes.size(), none);
  check_each("nodes", nodes, [&](const ModelTree::Node& node, Index parent) {
    check_each("children", node.children, [&](Index child, Index) {
      check_index("node", child, nodes.size());
      if (parents[child] != none) {
        fail(ErrorCode::invalid_argument, "node {} is already a child of node {}", child, parents[child]);
      }
      parents[child] = parent;
    });
  });
  return parents;
}

/// Sums from the leaves up. A node that this never reaches is in a cycle.
void sum_subtree_slots(std::vector<ModelTree::Node>& nodes, const std::vector<Index>& parents) {
  std::vector<std::size_t> summed_children(nodes.size());
  const auto is_summed = [&](Index node) { return summed_children[node] == nodes[node].children.size(); };
  for (Index leaf = 0; leaf < nodes.size(); ++leaf) {
    for (Index node = leaf; nodes[leaf].children.empty() && is_summed(node) && parents[node] != none;
         node = parents[node]) {
      nodes[parents[node]].subtree_slots += nodes[node].subtree_slots;
      ++summed_children[parents[node]];
    }
  }
  check_each("nodes", nodes, [&](const ModelTree::Node& node, Index index) {
    if (!is_summed(index)) {
      fail(ErrorCode::invalid_argument, "the node \"{}\" is its own ancestor", node.name);
    }
  });
}

std::vector<ModelData::Scene> checked_scenes(ModelData& data, const std::vector<Index>& parents) {
  if (data.scenes.empty()) {
    data.scenes.push_back({.roots = roots_of(parents)});
  }
  check_index("the default scene", data.default_scene, data.scenes.size());
  std::vector<Index> last_scene(parents.size(), none);
  check_each("scenes", data.scenes, [&](const ModelData::Scene& scene, Index index) {
    check_each("roots", scene.roots, [&](Index root, Index) {
      check_index("node", root, parents.size());
      if (parents[root] != none) {
        fail(ErrorCode::invalid_argument, "node {} is no root, but a child of node {}", root, parents[root]);
      }
      if (std::exchange(last_scene[root], index) == index) {
        fail(ErrorCode::invalid_argument, "node {} is listed twice", root);
      }
    });
  });
  return std::move(data.scenes);
}

void take_metadata(ModelData& data, ModelTree& tree) {
  tree.lens_metadata = std::move(data.lens_metadata);
  tree.light_metadata = std::move(data.light_metadata);
  for (const auto& [node, metadata] : tree.lens_metadata) {
    inside("lens_metadata", node, [&, &ratio = metadata.aspect_ratio] {
      check_range("aspect_ratio", ratio.value_or(1), std::numeric_limits<float>::min(), largest_float);
    });
  }
  check_each("skins", data.skins, [&](const ModelData::Skin& skin, Index) {
    check_index("the skeleton's node", skin.skeleton, tree.nodes.size());
    tree.skins.push_back({.name = skin.name, .skeleton = skin.skeleton, .properties = skin.properties});
  });
}

}  // namespace

ModelTree checked_tree(const SceneState& scene, ModelData& data) {
  const double scale = data.metres_per_unit / scene.options.metres_per_unit;
  check_range("metres_per_unit, over the scene's,", scale, std::numeric_limits<float>::min(), largest_float);
  check_assets(scene, data);
  check_variants(data);
  ModelTree tree{.default_scene = data.default_scene, .conversion = conversion(data.up, scene.options.up, scale)};
  reserve_in_huge_pages(tree.nodes, data.nodes.size());
  check_each("nodes", data.nodes, [&](ModelData::Node& node, Index index) {
    tree.properties.set(index, node.properties);
    tree.exact_scales.set(index, node.matrix && !node.children.empty() ? exact_scale_of(*node.matrix) : 0);
    tree.nodes.push_back(checked_node(*scene.options.jobs, data, node, scale));
  });
  const std::vector<Index> parents = checked_parents(tree.nodes);
  sum_subtree_slots(tree.nodes, parents);
  for (Index node = 0; node < parents.size(); ++node) {
    tree.nodes[node].parent = parents[node];
  }
  tree.scenes = checked_scenes(data, parents);
  take_metadata(data, tree);
  return tree;
}

}  // namespace myriad::detail
