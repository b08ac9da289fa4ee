#pragma once

#include <myriad/bounds.hpp>
#include <myriad/lens.hpp>
#include <optional>

namespace myriad::detail {

/// How a curved lens takes directions in view space to places in the picture, which run from 0 to 1 from its top left.
/// place_of in channels.wgsl does the same.
class CurvedLens {
 public:
  enum class Model : std::uint8_t { pinhole, fisheye, equirectangular };
  struct Direction {
    DVec3 along;  ///< Of length 1. Outside the image circle, that of the circle's edge.
    bool shows = true;
  };

  /// None for a lens that is not curved. The lens has been checked.
  [[nodiscard]] static std::optional<CurvedLens> of(const Lens& lens);

  /// What the lens cannot see lands outside the image circle.
  [[nodiscard]] DVec2 place_of(DVec3 direction) const;
  [[nodiscard]] Direction direction_at(DVec2 place) const;
  /// In view space.
  [[nodiscard]] Frustum frustum() const;

  Model model{};
  DVec2 focal_length{0};  ///< In the picture's width and height, as the next is.
  DVec2 principal_point{0};
  std::array<double, 8> coefficients{};
  double near_distance = 0;
  double far_distance = 0;

 private:
  /// An ideal point lies as far from the axis as the tangent of its angle, or for a fisheye, as that angle.
  [[nodiscard]] DVec2 distorted(DVec2 ideal) const;
  [[nodiscard]] double radial_factor(double radius_squared) const;
  void find_reach(double widest_angle);

  double reach_ = 0;  // of ideal points; past it, the polynomial turns back
};

}  // namespace myriad::detail
