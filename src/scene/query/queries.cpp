#include "base/fail.hpp"
#include "scene/checks.hpp"
#include "scene/handles.hpp"
#include "scene/part_bounds.hpp"
#include "scene/query/part_surface.hpp"
#include "scene/query/query_tree.hpp"

namespace myriad {

using namespace detail;

namespace {

template <class Volume>
std::vector<Node> nodes_touching(SceneState& scene, const Volume& volume, const QueryFilter& filter) {
  std::vector<std::uint32_t> slots;
  QueryTree::of(scene).parts().inside(
      [&](const Bounds& bounds) { return volume.intersects(bounds); },
      [&](std::uint32_t slot) {
        if (PartSurface::at(scene, slot, filter) && volume.intersects(drawn_part_bounds(scene, slot))) {
          slots.push_back(scene.nodes.owner(slot));
        }
      });
  std::ranges::sort(slots);
  slots.erase(std::ranges::unique(slots).begin(), slots.end());
  std::vector<Node> nodes(slots.size());
  std::ranges::transform(slots, nodes.begin(), [&](std::uint32_t slot) { return node_at(scene, slot); });
  return nodes;
}

}  // namespace

std::vector<Node> Scene::query(const Bounds& box, const QueryFilter& filter) const {
  if (glm::any(glm::isnan(box.min)) || glm::any(glm::isnan(box.max))) {
    fail(ErrorCode::invalid_argument, "a corner of the box is not a number");
  }
  return nodes_touching(Access::state(*this), box, filter);
}

std::vector<Node> Scene::query(const Frustum& frustum, const QueryFilter& filter) const {
  for (const glm::dvec4& plane : frustum.planes) {
    if (!is_finite(DVec3{plane}) || std::isnan(plane.w)) {
      fail(ErrorCode::invalid_argument, "the frustum has the plane ({}, {}, {}, {}), which is not finite", plane.x,
           plane.y, plane.z, plane.w);
    }
  }
  return nodes_touching(Access::state(*this), frustum, filter);
}

}  // namespace myriad
