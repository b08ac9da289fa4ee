#pragma once

#include <myriad/model.hpp>
#include <unordered_map>

#include "scene/assets.hpp"
#include "scene/column.hpp"
#include "scene/pool.hpp"
#include "scene/pose.hpp"
#include "scene/units.hpp"

namespace myriad::detail {

struct RigAsset;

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
    std::optional<ModelData::Index> skin;
    ModelData::Index parent = none;
    std::uint64_t subtree_slots = 0;  ///< The most that a copy of it and all below it takes.
  };
  std::vector<Node> nodes;
  std::vector<ModelData::Scene> scenes;  ///< At least one.
  std::size_t default_scene = 0;
  std::optional<Conversion> conversion;  ///< To the scene's up axis and unit, where they differ.
  // By node. Few nodes have these.
  Column<Properties> properties{Properties{}};
  Column<double> exact_scales{0};
  std::map<ModelData::Index, ModelData::Metadata> lens_metadata;
  std::map<ModelData::Index, ModelData::Metadata> light_metadata;
  std::vector<ModelData::Skin> skins;  ///< Without their joints and matrices, which the rig has.
};

/// The parts of a spawned copy that variants change.
struct SwappedParts {
  struct Part {
    Ref slot;
    ModelData::Index swaps = 0;
    std::optional<ModelData::Index> own_material;
  };
  Ref copy;
  std::vector<Part> parts{};
};

struct ModelAsset {
  std::string name;
  ModelTree tree;
  std::shared_ptr<RigAsset> rig;
  std::vector<Ref> meshes;
  std::vector<Ref> materials;
  std::vector<Ref> textures;
  std::vector<Ref> level_groups;
  std::vector<Ref> spawned;  ///< Removed ones are swept out before it grows.
  std::vector<std::string> variants;
  std::vector<ModelData::Swaps> swaps;
  std::unordered_map<std::uint32_t, SwappedParts> swapped;  ///< By each copy's slot. Swept with `spawned`.
  std::shared_ptr<Attribution> attribution;
};

}  // namespace myriad::detail
