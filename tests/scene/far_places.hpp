#pragma once

#include <myriad/scene.hpp>

#include "math/expect.hpp"

// A site at a map's coordinates, and the spaces that it is converted between.
namespace myriad::test {

/// In metres, with +Y up.
inline constexpr DVec3 site{431250, 12, -6581400};

struct Space {
  UpAxis up = UpAxis::y;
  double metres_per_unit = 1;

  [[nodiscard]] DVec3 from_metres(DVec3 point) const {
    return (up == UpAxis::z ? DVec3{point.x, -point.z, point.y} : point) / metres_per_unit;
  }
  [[nodiscard]] Scene scene() const { return Scene{{.up = up, .metres_per_unit = metres_per_unit}}; }

  /// The node "mark" is at the site, below a group.
  [[nodiscard]] ModelData model() const {
    return {.up = up,
            .metres_per_unit = metres_per_unit,
            .nodes = {{.name = "group", .children = {1}}, {.name = "mark", .position = from_metres(site)}}};
  }
};

/// Metres, millimetres, centimetres, inches, feet and kilometres, with either axis up.
inline std::vector<Space> spaces() {
  std::vector<Space> all;
  for (const double unit : {1.0, 0.001, 0.01, 0.0254, 0.3048, 1000.0}) {
    all.insert(all.end(), {{UpAxis::y, unit}, {UpAxis::z, unit}});
  }
  return all;
}

/// To a micrometre.
inline testing::AssertionResult is_at(const Scene& scene, Node node, DVec3 metres = site) {
  const Space space{scene.options().up, scene.options().metres_per_unit};
  return close_to(node.world_position() - space.from_metres(metres), DVec3{0}, 1e-6 / space.metres_per_unit)
         << ", in units of " << space.metres_per_unit << " m";
}

}  // namespace myriad::test
