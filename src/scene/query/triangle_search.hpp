#pragma once

#include <functional>
#include <optional>

#include "scene/assets.hpp"
#include "scene/hierarchy.hpp"
#include "scene/query/box_tree.hpp"

namespace myriad::detail {

/// A ray with a direction of length 1, and the map to the space in which it is the +Z axis.
struct RaySpace {
  explicit RaySpace(const Ray& unit_ray);
  Ray ray;
  DMat3 ray_from_world{0};
};

struct TriangleHit {
  double distance = 0;
  DVec3 normal{0};  ///< In the world, on the ray's side, of any length.
  std::uint32_t triangle = 0;
  DVec3 weights{0};      ///< Of its corners.
  DVec3 local_point{0};  ///< In the mesh's space.
  bool is_front = true;
};

/// Which hits count.
struct HitFilter {
  CullMode cull = CullMode::none;
  std::function<bool(const TriangleHit&)> accepts{};  ///< With none, all that are not culled.
};

/// Casts rays at one state of one mesh.
class TriangleSearch {
 public:
  /// The nearest hit within `reach`, and of equals the first triangle. No ray slips between triangles that share
  /// an edge.
  [[nodiscard]] std::optional<TriangleHit> cast(JobRunner& jobs, const MeshAsset& mesh, const WorldPose& pose,
                                                const HitFilter& filter, const RaySpace& space, double reach);
  /// As geometry::is_closed, which is asked once.
  [[nodiscard]] bool is_closed(const MeshAsset& mesh);

 private:
  void build(JobRunner& jobs, const MeshAsset& mesh);

  std::unique_ptr<BoxTree> tree_;
  /// A leaf is a place in here, and its run ends with the triangle that has `BoxTree::leaf_bit`.
  std::vector<std::uint32_t> leaf_triangles_;
  std::uint32_t rays_without_tree_ = 0;
  std::optional<std::pair<std::uint32_t, bool>> closed_;  // at a draw count
};

}  // namespace myriad::detail
