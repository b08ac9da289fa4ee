#pragma once

#include <limits>
#include <myriad/math.hpp>
#include <variant>

// How a camera projects. Distances are in scene units. Plain values, for any thread.
namespace myriad {

inline constexpr double no_far_plane = std::numeric_limits<double>::infinity();

/// Its width follows the picture's shape.
struct PerspectiveLens {
  float fov = degrees(50);  ///< Vertical.
  double near_plane = 0.05;
  double far_plane = no_far_plane;
  bool operator==(const PerspectiveLens&) const = default;
};

/// An orthographic lens's default: 1000, but at least 500 and at most 5000 times its height, so that it suits a scene
/// of any unit. Its depth has even steps, of 2^-24 of this.
[[nodiscard]] constexpr double far_plane_for_height(double height) {
  return height > 2 ? 500 * height : (height < 0.2 ? 5000 * height : 1000);
}

/// Its width follows the picture's shape.
struct OrthographicLens {
  double height = 2;
  double near_plane = 0;
  double far_plane = far_plane_for_height(height);
  bool operator==(const OrthographicLens&) const = default;
};

/// A calibrated camera. Pixel centres are at halves: add 0.5 to a principal point from OpenCV.
/// A picture of another size shows the same view, stretched.
struct PinholeLens {
  DVec2 focal_length{0};  ///< In pixels.
  DVec2 principal_point{0};
  Size size{};  ///< Of the calibrated image.
  double near_plane = 0.05;
  double far_plane = no_far_plane;
  bool operator==(const PinholeLens&) const = default;
};

enum class ClipDepth : std::uint8_t {
  one_to_zero,       ///< Near is 1, as Myriad draws.
  zero_to_one,       ///< Direct3D, Vulkan, WebGPU.
  minus_one_to_one,  ///< OpenGL, and GLM's default.
};

/// Your own projection, of a view that looks down -Z.
struct MatrixLens {
  DMat4 clip_from_view{1};
  ClipDepth depth = ClipDepth::one_to_zero;
  bool operator==(const MatrixLens&) const = default;
};

using Lens = std::variant<PerspectiveLens, OrthographicLens, PinholeLens, MatrixLens>;

}  // namespace myriad
