#include "view/gizmo.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

namespace myriad::viewer {
namespace {

using Kind = Gizmo::Grip::Kind;

constexpr int ring_steps = 48;
constexpr double reach = 0.1;  // how far from a line a press may be, in radii

double cross(DVec2 a, DVec2 b) { return (a.x * b.y) - (a.y * b.x); }

DVec2 pixel_of(const Gizmo& gizmo, DVec3 offset) { return gizmo.camera.project(gizmo.pivot + offset, gizmo.picture); }

DVec3 sight_of(const Gizmo& gizmo) { return gizmo.camera.ray(pixel_of(gizmo, DVec3{0}), gizmo.picture).direction; }

/// From the pivot to where a pixel's ray meets the plane through it.
std::optional<DVec3> on_plane(const Gizmo& gizmo, DVec3 normal, DVec2 pixel) {
  const Ray ray = gizmo.camera.ray(pixel, gizmo.picture);
  const double distance = glm::dot(gizmo.pivot - ray.origin, normal) / glm::dot(ray.direction, normal);
  const bool parallel = std::holds_alternative<OrthographicLens>(gizmo.camera.lens);
  if (!std::isfinite(distance) || (distance < 0 && !parallel)) {
    return std::nullopt;
  }
  return ray.origin - gizmo.pivot + ray.direction * distance;
}

double distance_to(const Gizmo::Shape& shape, DVec2 pixel) {
  const std::vector<DVec2>& points = shape.points;
  if (shape.grip.kind == Kind::plane || shape.grip.kind == Kind::middle) {
    int left = 0;
    for (std::size_t index = 0; index < 4; ++index) {
      left += cross(points[(index + 1) % 4] - points[index], pixel - points[index]) > 0 ? 1 : 0;
    }
    return left % 4 == 0 ? 0 : HUGE_VAL;
  }
  double least = HUGE_VAL;
  for (std::size_t index = 1; index < points.size(); ++index) {
    const DVec2 start = points[index - 1];
    const DVec2 run = points[index] - start;
    const double along = std::clamp(glm::dot(pixel - start, run) / std::max(glm::dot(run, run), 1e-9), 0.0, 1.0);
    least = std::min(least, glm::distance(pixel, start + run * along));
  }
  return least;
}

}  // namespace

double Gizmo::size() const {
  return glm::distance(camera.unproject(camera.project(pivot, picture) + DVec3{radius, 0, 0}, picture), pivot);
}

std::vector<Gizmo::Shape> Gizmo::shapes(Tool tool) const {
  const DVec3 seen = camera.project(pivot, picture);
  if (seen.z <= 0) {
    return {};
  }
  const double length = size();
  const DVec3 sight = sight_of(*this);
  const auto at = [&](DVec3 radii) { return pixel_of(*this, radii * length); };
  std::vector<Shape> found;
  for (int axis = 0; axis < 3; ++axis) {
    const DVec3 u = unit_axis(axis + 1);
    const DVec3 v = unit_axis(axis + 2);
    const double facing = std::abs(sight[axis]);
    if (tool == Tool::turn) {
      Shape& ring = found.emplace_back(Shape{{Kind::ring, axis}, {}});
      for (int step = 0; step <= ring_steps; ++step) {
        const double turned = 2 * std::numbers::pi * step / ring_steps;
        ring.points.push_back(at(u * std::cos(turned) + v * std::sin(turned)));
      }
      continue;
    }
    if (facing < 0.98) {
      found.push_back({{Kind::arrow, axis}, {at(unit_axis(axis) * 0.15), at(unit_axis(axis))}});
    }
    if (facing > 0.2) {
      found.push_back({{Kind::plane, axis},
                       {at((u + v) * 0.3), at(u * 0.52 + v * 0.3), at((u + v) * 0.52), at(u * 0.3 + v * 0.52)}});
    }
  }
  if (tool == Tool::move) {
    const DVec2 middle{seen};
    const double half = radius * 0.08;
    found.push_back(
        {{Kind::middle}, {middle - half, middle + DVec2{half, -half}, middle + half, middle + DVec2{-half, half}}});
  }
  return found;
}

std::optional<Gizmo::Grip> Gizmo::grip_at(Tool tool, DVec2 pixel) const {
  std::optional<Grip> nearest;
  double least = radius * reach;
  for (const Shape& shape : shapes(tool)) {
    if (const double distance = distance_to(shape, pixel); distance <= least) {
      least = distance;
      nearest = shape.grip;
    }
  }
  return nearest;
}

std::optional<DVec3> Gizmo::offset(Grip grip, DVec2 from, DVec2 to) const {
  const DVec3 axis = unit_axis(grip.axis);
  DVec3 normal = axis;
  if (grip.kind == Kind::middle) {
    normal = DVec3{camera.world_from_view()[2]};
  } else if (grip.kind == Kind::arrow) {
    const DVec3 sight = sight_of(*this);
    normal = sight - axis * glm::dot(sight, axis);  // of the planes that hold the axis, the one that faces the eye
  }
  const std::optional<DVec3> start = on_plane(*this, normal, from);
  const std::optional<DVec3> end = on_plane(*this, normal, to);
  if (!start || !end) {
    return std::nullopt;
  }
  const DVec3 moved = *end - *start;
  if (grip.kind == Kind::middle) {
    return moved;
  }
  return moved * (grip.kind == Kind::arrow ? axis : 1.0 - axis);
}

double Gizmo::angle(Grip grip, DVec2 from, DVec2 to) const {
  const DVec2 middle = pixel_of(*this, DVec3{0});
  const double clockwise = std::atan2(cross(from - middle, to - middle), glm::dot(from - middle, to - middle));
  return sight_of(*this)[grip.axis] > 0 ? clockwise : -clockwise;
}

}  // namespace myriad::viewer
