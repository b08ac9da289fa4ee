#pragma once

#include <myriad/node.hpp>

namespace myriad {

/// All that a node can have, and its children, as one value that reads as the tree does. Each member is what the Node
/// call of that name gives.
///
///     scene.add_tree({.name = "lamp",
///                     .position = {0, 2, 0},
///                     .children = {{.name = "shade", .mesh = cone},
///                                  {.name = "bulb", .light = PointLight{.range = 6}}}});
struct NodeTree {
  std::string name{};
  Mesh mesh{};
  Material material{};
  LevelGroup levels{};             ///< In place of a mesh.
  std::vector<Part> more_parts{};  ///< After the one that the three above make.

  DVec3 position{0};
  Quat rotation = no_rotation;
  Vec3 scale{1};
  Vec3 shear{0};  ///< The entries above the scale's diagonal, which `Node::set_matrix` can leave: xy, xz, yz.
  bool inherits_rotation = true;

  Color color{};
  bool visible = true;
  std::uint32_t layers = default_layer;
  std::uint32_t label = 0;
  Vec4 custom = default_custom;
  bool billboard = false;
  bool casts_shadows = true;
  bool receives_shadows = true;
  float displacement = 1;
  float draw_distance = 0;
  bool never_culled = false;
  bool detail_pinned = false;
  MaterialOverride material_override{};
  std::optional<Bounds> custom_bounds{};
  std::optional<Bounds> occluder{};

  std::optional<Light> light{};
  std::optional<Lens> lens{};
  std::optional<ParticleEmitter> emitter{};
  std::optional<SpriteSheet> sprite_sheet{};
  std::optional<SpriteClips> sprite_clips{};
  std::string sprite_clip{};  ///< The one that plays. Empty for the first.
  std::optional<Spin> spin{};
  std::optional<Keyframes> keyframes{};
  std::vector<float> morph_weights{};  ///< Those that `Node::set_morph_weights` holds.

  Properties properties{};
  /// With more digits, the `scale` of a node that converts units, so that what lies far out below it lands right.
  /// It counts only while it rounds to each axis of `scale`.
  double exact_scale = 0;

  std::vector<NodeTree> children{};

  bool operator==(const NodeTree&) const = default;
};

}  // namespace myriad
