#pragma once

#include <algorithm>
#include <myriad/model.hpp>
#include <span>

#include "scene/pool.hpp"

// What readers, writers and scenes all work out from a ModelData. Its indices must be valid.
namespace myriad::detail {

/// Each node's parent, or `none`.
template <class Node>
[[nodiscard]] std::vector<ModelData::Index> parents_of(const std::vector<Node>& nodes) {
  std::vector<ModelData::Index> parents(nodes.size(), none);
  for (ModelData::Index node = 0; node < nodes.size(); ++node) {
    for (const ModelData::Index child : nodes[node].children) {
      parents[child] = node;
    }
  }
  return parents;
}

[[nodiscard]] inline std::vector<ModelData::Index> roots_of(std::span<const ModelData::Index> parents) {
  std::vector<ModelData::Index> roots;
  for (ModelData::Index node = 0; node < parents.size(); ++node) {
    if (parents[node] == none) {
      roots.push_back(node);
    }
  }
  return roots;
}

/// For each node, whether a clip has a track for it.
[[nodiscard]] inline std::vector<bool> animated_nodes(const ModelData& model) {
  std::vector<bool> animated(model.nodes.size());
  for (const Clip& clip : model.clips) {
    for (const Track& track : clip.tracks) {
      animated[track.node] = true;
    }
  }
  return animated;
}

/// Calls `visit` with the index of each part's mesh, or of each of its levels' meshes.
template <class Visit>
void for_each_mesh(const ModelData& model, std::span<const ModelData::Part> parts, const Visit& visit) {
  for (const ModelData::Part& part : parts) {
    if (part.mesh) {
      visit(*part.mesh);
    } else if (part.levels) {
      std::ranges::for_each(model.level_groups[*part.levels].levels, visit, &ModelData::Level::mesh);
    }
  }
}

/// The map's place in `material_maps`, and so in `ModelData::Material::textures`.
[[nodiscard]] inline std::size_t slot_of(TextureMap MaterialDesc::* map) {
  return static_cast<std::size_t>(std::ranges::find(material_maps, map) - material_maps.begin());
}

}  // namespace myriad::detail
