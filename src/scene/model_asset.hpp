#pragma once

#include <myriad/model.hpp>

#include "scene/pool.hpp"
#include "scene/pose.hpp"

namespace myriad::detail {

/// A model's checked tree, with light ranges and lenses in the scene's units.
struct ModelTree {
  struct Node {
    std::string name;
    LocalPose pose;
    std::vector<ModelData::Part> parts;
    std::vector<LocalPose> copies;
    std::optional<Light> light;
    std::optional<Lens> lens;
    std::vector<ModelData::Index> children;
    std::uint64_t subtree_slots = 0;  ///< What a copy of it and all below it takes.
  };
  std::vector<Node> nodes;
  std::vector<ModelData::Scene> scenes;  ///< At least one.
  std::size_t default_scene = 0;
  std::optional<LocalPose> conversion;  ///< To the scene's up axis and unit, where they differ.
};

struct ModelAsset {
  std::string name;
  ModelTree tree;
  std::vector<Ref> meshes;
  std::vector<Ref> materials;
  std::vector<Ref> textures;
  std::vector<Ref> level_groups;
  std::vector<Ref> spawned;  ///< Removed ones are swept out before it grows.
};

}  // namespace myriad::detail
