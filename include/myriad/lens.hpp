#pragma once

#include <array>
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
  /// OpenCV's k1, k2, p1, p2, k3, k4, k5 and k6. With any, the lens is curved.
  std::array<double, 8> distortion{};
  bool operator==(const PinholeLens&) const = default;
};

/// OpenCV's fisheye model: a point at the angle a from the axis lands a (1 + k1 a^2 + ... + k4 a^8) focal lengths from
/// the principal point. Its pixels are a PinholeLens's.
struct FisheyeLens {
  DVec2 focal_length{0};
  DVec2 principal_point{0};
  Size size{};
  double near_plane = 0.05;
  double far_plane = no_far_plane;
  std::array<double, 4> distortion{};
  float fov = degrees(360);  ///< Across its image circle. Pixels outside that are empty.
  bool operator==(const FisheyeLens&) const = default;
};

/// All directions: 360 degrees across the picture and 180 down it, with the camera's -Z in the middle.
struct EquirectangularLens {
  double near_plane = 0.05;
  double far_plane = no_far_plane;
  bool operator==(const EquirectangularLens&) const = default;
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

using Lens = std::variant<PerspectiveLens, OrthographicLens, PinholeLens, MatrixLens, FisheyeLens, EquirectangularLens>;

/// Whether it bends straight lines. Its near and far planes are then spheres about the camera.
[[nodiscard]] bool is_curved(const Lens& lens);
/// Whether it is a fisheye or equirectangular one. These can see beside and behind the camera, so their depth is always
/// the distance along the ray.
[[nodiscard]] bool sees_around(const Lens& lens);

}  // namespace myriad
