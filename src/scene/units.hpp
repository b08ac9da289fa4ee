#pragma once

#include <myriad/model.hpp>
#include <myriad/surroundings.hpp>

#include "scene/pose.hpp"

// From a file's up axis and unit to a scene's. `scale` is the scene's units in one of the file's.
namespace myriad::detail {

struct Conversion {
  Quat rotation = no_rotation;
  double scale = 1;

  [[nodiscard]] LocalPose pose() const { return {.rotation = rotation, .scale = Vec3{static_cast<float>(scale)}}; }
  [[nodiscard]] DMat4 matrix() const { return exact_matrix_of(pose(), scale); }
};

/// None if nothing has to change.
[[nodiscard]] std::optional<Conversion> conversion(UpAxis from, UpAxis to, double scale);
[[nodiscard]] Light converted(Light light, double scale);
[[nodiscard]] Lens converted(Lens lens, double scale);
[[nodiscard]] Fog converted(const Fog& fog, double scale);

}  // namespace myriad::detail
