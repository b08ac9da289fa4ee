#include <algorithm>
#include <cmath>
#include <myriad/bounds.hpp>

namespace myriad {

void Bounds::include(DVec3 point) {
  min = glm::min(min, point);
  max = glm::max(max, point);
}

void Bounds::include(const Bounds& other) {
  if (!other.empty()) {
    min = glm::min(min, other.min);
    max = glm::max(max, other.max);
  }
}

bool Bounds::intersects(const Bounds& other) const {
  return !Bounds{glm::max(min, other.min), glm::min(max, other.max)}.empty();
}

// Arvo, "Transforming axis-aligned bounding boxes" (1990).
Bounds Bounds::transformed(const DMat4& matrix) const {
  if (empty()) {
    return {};
  }
  Bounds result{DVec3{0}, DVec3{0}};
  for (int axis = 0; axis < 3; ++axis) {
    const DVec3 low = DVec3{matrix[axis]} * min[axis];
    const DVec3 high = DVec3{matrix[axis]} * max[axis];
    result.min += glm::min(low, high);
    result.max += glm::max(low, high);
  }
  return {result.min + DVec3{matrix[3]}, result.max + DVec3{matrix[3]}};
}

// Gribb and Hartmann, "Fast extraction of viewing frustum planes" (2001).
Frustum Frustum::from_matrix(const DMat4& clip_from_world) {
  const DMat4 row = glm::transpose(clip_from_world);
  Frustum frustum{{row[3] + row[0], row[3] - row[0], row[3] + row[1], row[3] - row[1], row[2], row[3] - row[2]}};
  for (glm::dvec4& plane : frustum.planes) {
    const double length = std::hypot(plane.x, plane.y, plane.z);
    plane = length > 0 ? plane / length : glm::dvec4{0, 0, 0, 1};
  }
  return frustum;
}

Frustum Frustum::from_box(const Bounds& box) {
  Frustum frustum;
  if (box.empty()) {
    frustum.planes.fill({0, 0, 0, -1});
    return frustum;
  }
  auto plane = frustum.planes.begin();
  for (int axis = 0; axis < 3; ++axis) {
    DVec3 normal{0};
    normal[axis] = 1;
    *plane++ = {normal, -box.min[axis]};
    *plane++ = {-normal, box.max[axis]};
  }
  return frustum;
}

bool Frustum::intersects(const Bounds& box) const {
  return !box.empty() && std::ranges::none_of(planes, [&](const glm::dvec4& plane) {
    const DVec3 deepest{plane.x < 0 ? box.min.x : box.max.x, plane.y < 0 ? box.min.y : box.max.y,
                        plane.z < 0 ? box.min.z : box.max.z};
    return glm::dot(DVec3{plane}, deepest) + plane.w < 0;
  });
}

}  // namespace myriad
