#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <myriad/surroundings.hpp>

#include "math/cube_faces.hpp"
#include "math/orientation.hpp"

namespace myriad {
namespace {

constexpr std::uint32_t face_side = 128;

/// A glowing rectangle with soft edges, one unit from the centre of the room.
class SoftBox {
 public:
  SoftBox(DVec3 toward, Vec2 half_size, float radiance)
      : axes_{look_axes(-toward, {0, 1, 0})}, half_size_{half_size}, radiance_{radiance} {}

  [[nodiscard]] float radiance(Vec3 direction) const {
    constexpr float edge = 0.04F;
    const float ahead = glm::dot(direction, axes_[2]);
    if (ahead < 0.6F) {
      return 0;
    }
    const Vec2 place = glm::abs(Vec2{glm::dot(direction, axes_[0]), glm::dot(direction, axes_[1])}) / ahead;
    const Vec2 inside = glm::smoothstep(-edge, edge, half_size_ - place);
    const Vec2 outward = place / half_size_;
    return radiance_ * inside.x * inside.y * std::max(0.F, 1 - (0.15F * glm::dot(outward, outward)));
  }

 private:
  Mat3 axes_;
  Vec2 half_size_;
  float radiance_;
};

/// A dark floor, and walls that brighten toward the ceiling and the front.
float room_radiance(Vec3 direction) {
  const float floor = 0.14F - (0.08F * direction.y);
  const float walls = 0.26F + (0.1F * direction.y) + (0.07F * direction.z);
  return glm::mix(floor, walls, glm::smoothstep(-0.2F, 0.05F, direction.y));
}

std::array<HdrImage, cube_face_count> studio_faces() {
  // Models face +Z.
  const std::array boxes{
      SoftBox{{-0.6, 0.6, 0.7}, {0.36F, 0.28F}, 5.8F},  // key
      SoftBox{{1, 0.2, 0.45}, {0.2F, 0.42F}, 2.6F},     // fill
      SoftBox{{0.1, 1, -0.15}, {0.45F, 0.2F}, 1.7F},    // overhead
      SoftBox{{0.55, 0.3, -0.9}, {0.09F, 0.48F}, 5},    // rim
      SoftBox{{-0.9, 0.2, -0.6}, {0.11F, 0.42F}, 3.6F}  // rim
  };
  std::array<HdrImage, cube_face_count> faces;
  for (std::uint32_t face = 0; face < cube_face_count; ++face) {
    const Mat3 axes = cube_face_axes(face);
    faces[face] = HdrImage::filled({face_side, face_side});
    for (std::uint32_t y = 0; y < face_side; ++y) {
      for (std::uint32_t x = 0; x < face_side; ++x) {
        const Vec3 direction = glm::normalize(axes * Vec3{face_point(Vec2{x, y} + 0.5F, face_side), 1});
        float radiance = room_radiance(direction);
        for (const SoftBox& box : boxes) {
          radiance += box.radiance(direction);
        }
        faces[face].at(x, y) = Vec3{radiance};
      }
    }
  }
  return faces;
}

}  // namespace

Panorama Panorama::studio() {
  static const Panorama studio = cube(studio_faces());
  return studio;
}

}  // namespace myriad
