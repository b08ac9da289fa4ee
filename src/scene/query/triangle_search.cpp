#include "scene/query/triangle_search.hpp"

#include "base/parallel.hpp"
#include "geometry/mesh_access.hpp"
#include "geometry/mesh_checks.hpp"

namespace myriad::detail {
namespace {

constexpr std::uint32_t most_triangles_without_tree = 24;
constexpr std::uint32_t leaf_size = 6;
/// Building a tree costs about this many passes over the mesh. A mesh that is being rewritten gets none until then, as
/// it may change again first.
constexpr std::uint32_t rays_worth_a_tree = 8;

std::array<DVec3, 3> corners_of(const MeshData& mesh, std::size_t triangle) {
  const auto corner = [&](std::size_t index) { return DVec3{mesh.positions[geometry::vertex_at(mesh, index)]}; };
  return {corner(3 * triangle), corner((3 * triangle) + 1), corner((3 * triangle) + 2)};
}

/// Its sign flips exactly when the ends are swapped, also where the compiler fuses the subtraction with a product.
double edge_weight(const DVec3& from, const DVec3& to) {
  const double left = from.x * to.y;
  const double right = from.y * to.x;
  return left == right ? 0 : left - right;
}

/// Woop, Benthin and Wald, "Watertight ray/triangle intersection" (2013), with the object's pose folded into the shear.
/// So it needs no inverse, and an object that is scaled flat is hit too.
class NearestTriangle {
 public:
  NearestTriangle(const MeshData& mesh, const WorldPose& pose, const HitFilter& filter, const RaySpace& space,
                  double reach)
      : mesh_{mesh},
        pose_{pose},
        filter_{filter},
        direction_{space.ray.direction},
        ray_from_local_{space.ray_from_world * DMat3{pose.basis}},
        offset_{space.ray_from_world * (pose.position - space.ray.origin)},
        reach_{reach} {}

  void test(std::uint32_t triangle) {
    const std::array<DVec3, 3> local = corners_of(mesh_, triangle);
    std::array<DVec3, 3> seen;
    for (std::size_t corner = 0; corner < 3; ++corner) {
      seen[corner] = (ray_from_local_ * local[corner]) + offset_;
    }
    const DVec3 weights{edge_weight(seen[1], seen[2]), edge_weight(seen[2], seen[0]), edge_weight(seen[0], seen[1])};
    const double total = weights.x + weights.y + weights.z;
    if (total == 0 ||
        (std::min({weights.x, weights.y, weights.z}) < 0 && std::max({weights.x, weights.y, weights.z}) > 0)) {
      return;
    }
    const double distance = glm::dot(weights, DVec3{seen[0].z, seen[1].z, seen[2].z}) / total;
    const bool in_reach = distance >= 0 && distance <= reach_;  // false for a NaN
    if (!in_reach || (hit_ && distance == reach_ && hit_->triangle < triangle)) {
      return;
    }
    const DMat3 basis{pose_.basis};
    const DVec3 normal = glm::cross(basis * (local[1] - local[0]), basis * (local[2] - local[0]));
    const double facing = glm::dot(normal, direction_);
    const bool is_front = (facing < 0) != pose_.mirrored;
    const TriangleHit hit{distance,
                          facing < 0 ? normal : -normal,
                          triangle,
                          weights / total,
                          DMat3{local[0], local[1], local[2]} * (weights / total),
                          is_front};
    if (facing != 0 && filter_.cull != (is_front ? CullMode::front : CullMode::back) &&
        (!filter_.accepts || filter_.accepts(hit))) {
      reach_ = distance;
      hit_ = hit;
    }
  }

  [[nodiscard]] const double& reach() const { return reach_; }
  [[nodiscard]] const std::optional<TriangleHit>& hit() const { return hit_; }

 private:
  const MeshData& mesh_;
  const WorldPose& pose_;
  const HitFilter& filter_;
  DVec3 direction_;
  DMat3 ray_from_local_;
  DVec3 offset_;
  double reach_;
  std::optional<TriangleHit> hit_;
};

}  // namespace

RaySpace::RaySpace(const Ray& unit_ray) : ray{unit_ray} {
  const int z = longest_axis(glm::abs(ray.direction));
  for (int row = 0; row < 2; ++row) {
    const int axis = (z + 1 + row) % 3;
    ray_from_world[axis][row] = 1;
    ray_from_world[z][row] = -ray.direction[axis] / ray.direction[z];
  }
  ray_from_world[z][2] = 1 / ray.direction[z];
}

void TriangleSearch::build(JobRunner& jobs, const MeshAsset& mesh) {
  const DVec3 origin = mesh.bounds.center();
  std::vector<BoxTree::Item> items(mesh.draw_count / 3);
  parallel_for(jobs, items.size(), 8192, [&](std::size_t begin, std::size_t end) {
    for (std::size_t triangle = begin; triangle < end; ++triangle) {
      const auto [a, b, c] = corners_of(*mesh.data, triangle);
      items[triangle] = {Box::around({glm::min(a, glm::min(b, c)), glm::max(a, glm::max(b, c))}, origin),
                         static_cast<std::uint32_t>(triangle)};
    }
  });
  leaf_triangles_.clear();
  leaf_triangles_.reserve(items.size());
  auto tree = std::make_unique<BoxTree>();
  tree->build(jobs, origin, std::move(items), leaf_size, [&](std::span<const BoxTree::Item> leaf) {
    for (const BoxTree::Item& item : leaf) {
      leaf_triangles_.push_back(item.id);
    }
    leaf_triangles_.back() |= BoxTree::leaf_bit;
    return static_cast<std::uint32_t>(leaf_triangles_.size() - leaf.size());
  });
  tree_ = std::move(tree);
}

std::optional<TriangleHit> TriangleSearch::cast(JobRunner& jobs, const MeshAsset& mesh, const WorldPose& pose,
                                                const HitFilter& filter, const RaySpace& space, double reach) {
  NearestTriangle nearest{mesh.whole_data(), pose, filter, space, reach};
  const std::uint32_t count = mesh.draw_count / 3;
  if (leaf_triangles_.size() != count) {
    tree_.reset();  // the draw count changed
  }
  const bool wants_tree =
      tree_ || (count > most_triangles_without_tree && (!mesh.rewritten || ++rays_without_tree_ > rays_worth_a_tree));
  const std::optional<DMat3> local_from_world = wants_tree ? inverse_of(pose.basis) : std::nullopt;
  if (!local_from_world) {
    for (std::uint32_t triangle = 0; triangle < count; ++triangle) {
      nearest.test(triangle);
    }
    return nearest.hit();
  }
  if (!tree_) {
    rays_without_tree_ = 0;
    build(jobs, mesh);
  }
  // The direction keeps its new length, so distances along it are still the world's.
  const Ray local_ray{*local_from_world * (space.ray.origin - pose.position), *local_from_world * space.ray.direction};
  tree_->along(local_ray, nearest.reach(), [&](std::uint32_t place) {
    do {
      nearest.test(leaf_triangles_[place] & ~BoxTree::leaf_bit);
    } while ((leaf_triangles_[place++] & BoxTree::leaf_bit) == 0);
  });
  return nearest.hit();
}

bool TriangleSearch::is_closed(const MeshAsset& mesh) {
  if (!closed_ || closed_->first != mesh.draw_count) {
    closed_ = {mesh.draw_count, geometry::is_closed(mesh.whole_data(), mesh.draw_count)};
  }
  return closed_->second;
}

}  // namespace myriad::detail
