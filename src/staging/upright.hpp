#pragma once

#include <myriad/model.hpp>

namespace myriad::staging {

/// A direction that was given with +Y up, turned as `Scene::spawn` turns a model.
[[nodiscard]] inline DVec3 from_y_up(DVec3 direction, UpAxis up) {
  return up == UpAxis::y ? direction : DVec3{direction.x, -direction.z, direction.y};
}

[[nodiscard]] inline DVec3 to_y_up(DVec3 direction, UpAxis up) {
  return up == UpAxis::y ? direction : DVec3{direction.x, direction.z, -direction.y};
}

}  // namespace myriad::staging
