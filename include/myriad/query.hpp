#pragma once

#include <limits>
#include <myriad/camera.hpp>
#include <myriad/node.hpp>
#include <myriad/section.hpp>
#include <optional>
#include <vector>

namespace myriad {

/// Which objects a ray, box or frustum query sees.
struct QueryFilter {
  std::uint32_t layers = all_layers;
  bool include_hidden = false;
  World world{};  ///< Besides the objects that are in none.
};

/// `ray_options` in view.hpp gives those that agree with a view.
struct RayOptions {
  double max_distance = std::numeric_limits<double>::infinity();
  QueryFilter filter{};
  bool culled_faces = false;  ///< Also hit the faces that the object's cull mode does not draw.
  bool cut_outs = false;      ///< Also hit what an alpha mask or a dissolve has cut away.
  /// Surfaces that are less opaque than this are passed through. Additive ones and shadow catchers count as clear.
  float min_opacity = 0;
  std::vector<SectionPlane> sections{};  ///< What they cut away is not hit.
  bool section_caps = true;              ///< The cut faces of closed, opaque meshes are.
  /// The ray is this camera's. Billboards face it and not the ray, and nothing is hit past its far plane or past an
  /// object's draw distance.
  std::optional<Camera> camera{};
};

struct RayHit {
  Node node{};
  double distance = 0;  ///< In scene units, however long the ray's direction is.
  DVec3 point{0};
  Vec3 normal{0};              ///< Of the triangle, in the world, on the ray's side.
  std::uint32_t part = 0;      ///< Of the node.
  std::uint32_t triangle = 0;  ///< Of that part's mesh, or of its finest level.
  bool cap = false;            ///< It is on a section's cap. `triangle` is then where the ray leaves the solid.
};

}  // namespace myriad
