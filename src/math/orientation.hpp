#pragma once

#include <glm/ext/matrix_double3x3.hpp>
#include <myriad/math.hpp>

namespace myriad {

/// `look_rotation` as a matrix of doubles. Its columns are right, up and back.
[[nodiscard]] glm::dmat3 look_axes(DVec3 direction, DVec3 up);

}  // namespace myriad
