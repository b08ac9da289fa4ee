#pragma once

#include <limits>
#include <myriad/node.hpp>

namespace myriad {

/// Which objects a ray, box or frustum query sees.
struct QueryFilter {
  std::uint32_t layers = all_layers;
  bool include_hidden = false;
};

struct RayOptions {
  double max_distance = std::numeric_limits<double>::infinity();
  QueryFilter filter{};
  bool culled_faces = false;  ///< Also hit the faces that the object's cull mode does not draw.
};

struct RayHit {
  Node node{};
  double distance = 0;  ///< In scene units, however long the ray's direction is.
  DVec3 point{0};
  Vec3 normal{0};              ///< Of the triangle, in the world, on the ray's side.
  std::uint32_t part = 0;      ///< Of the node.
  std::uint32_t triangle = 0;  ///< Of that part's mesh, or of its finest level.
};

}  // namespace myriad
