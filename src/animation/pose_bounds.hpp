#pragma once

#include <myriad/mesh_data.hpp>

#include "animation/skeleton.hpp"

// Where skins and morph targets can take a mesh. A vertex ends up at a weighted mean of the places that its joints give
// it, so a box around every joint's vertices holds it.
namespace myriad::animation {

/// The vertices that one joint moves, in the joint's space.
struct JointBox {
  std::uint32_t link = absent;  ///< In the skin's chain; `absent` for the vertices that follow no joint.
  Bounds box{};
  double radius = 0;  ///< Around the joint.
};

/// How many joints a skin needs, to have all that the mesh names.
[[nodiscard]] std::size_t joints_needed(const MeshData& mesh);

/// The bounds of a mesh's vertices, with a box for each joint.
class JointBounds {
 public:
  /// The skin may be null. Otherwise it has the joints needed.
  JointBounds(const MeshData& mesh, const Skin* skin);
  /// With each morph target's weight anywhere in its range. Missing ones are 0.
  [[nodiscard]] std::vector<JointBox> morphed(std::span<const Interval> weights) const;

 private:
  std::vector<JointBox> boxes_;
  std::size_t targets_;
  std::vector<Bounds> offsets_;  ///< For each of `boxes_`, around what each target adds.
};

/// In one pose, given as Sampler::chain does.
[[nodiscard]] Bounds pose_bounds(std::span<const JointBox> boxes, std::span<const Affine> chain);
/// In every mix of these clips and the stored pose, with held bones turned any way. Loose, and costs O(bones x clips).
[[nodiscard]] Bounds reach_bounds(std::span<const JointBox> boxes, const Skeleton& skeleton, const Skin& skin,
                                  std::span<const std::uint32_t> clips, std::span<const Held> held);
/// All through one clip. Tight, and costs a few poses for each key.
[[nodiscard]] Bounds clip_bounds(std::vector<JointBox> boxes, const Skeleton& skeleton, const Skin& whole_skin,
                                 std::uint32_t clip);
/// Of each of a bone's morph weights, in every mix of these clips and the stored pose.
[[nodiscard]] std::vector<Interval> weight_ranges(const Skeleton& skeleton, std::uint32_t bone,
                                                  std::span<const std::uint32_t> clips);

/// The vertices as they are drawn. `joints` is empty, or has those needed.
[[nodiscard]] std::vector<Vec3> posed_positions(const MeshData& mesh, std::span<const Affine> joints,
                                                std::span<const float> weights);

}  // namespace myriad::animation
