#include "render/surroundings/panorama_faces.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "base/parallel.hpp"
#include "math/cube_faces.hpp"

namespace myriad::render {
namespace {

constexpr float pi = std::numbers::pi_v<float>;

/// atan2 within 2e-6, at a fifth of its cost.
float quick_angle(float y, float x) {
  const float across = std::abs(x);
  const float up = std::abs(y);
  const float ratio = std::min(across, up) / std::max(std::max(across, up), 1e-30F);
  float series = 0;
  for (const float term : {-0.0117212F, 0.05265332F, -0.11643287F, 0.19354346F, -0.33262347F, 0.99997726F}) {
    series = (series * ratio * ratio) + term;
  }
  const float in_quadrant = up > across ? (pi / 2) - (series * ratio) : series * ratio;
  return std::copysign(x < 0 ? pi - in_quadrant : in_quadrant, y);
}

/// `place` runs from 0 to 1 over the image.
Vec3 bilinear(const HdrImage& image, Vec2 place, bool wraps) {
  const Vec2 shifted = place * Vec2{image.width, image.height} + 0.5F;
  const std::uint32_t column = std::min(static_cast<std::uint32_t>(shifted.x), image.width);
  const std::uint32_t row = std::min(static_cast<std::uint32_t>(shifted.y), image.height);
  const Vec2 share = shifted - Vec2{column, row};
  const std::uint32_t last = image.width - 1;
  const std::uint32_t before_first = wraps ? last : 0;
  const std::uint32_t left = column > 0 ? column - 1 : before_first;
  const std::uint32_t right = column <= last ? column : last - before_first;
  const auto along = [&](std::uint32_t y) { return glm::mix(image.at(left, y), image.at(right, y), share.x); };
  return glm::mix(along(std::max(row, 1U) - 1), along(std::min(row, image.height - 1)), share.y);
}

template <class Texel>
HdrImage fill_face(std::uint32_t side, JobRunner& jobs, const Texel& texel) {
  constexpr std::uint32_t texels_in_job = 1U << 14U;
  HdrImage face = HdrImage::filled({side, side});
  parallel_for(jobs, side, texels_in_job / side, [&](std::size_t begin, std::size_t end) {
    for (auto y = static_cast<std::uint32_t>(begin); y < end; ++y) {
      for (std::uint32_t x = 0; x < side; ++x) {
        face.at(x, y) = texel(x, y);
      }
    }
  });
  return face;
}

/// The mean of `radiance` over a grid of at least `across` by `across` face points in a texel.
template <class Radiance>
Vec3 texel_mean(Vec2 texel, std::uint32_t side, float across, const Radiance& radiance) {
  auto count = static_cast<std::uint32_t>(across);
  count += static_cast<float>(count) < across ? 1 : 0;
  const float step = 1 / static_cast<float>(count);
  Vec3 sum{0};
  for (std::uint32_t y = 0; y < count; ++y) {
    for (std::uint32_t x = 0; x < count; ++x) {
      sum += radiance(face_point(texel + (Vec2{x, y} + 0.5F) * step, side)) * (step * step);
    }
  }
  return sum;
}

HdrImage unwrap(const HdrImage& image, const Mat3& axes, std::uint32_t side, JobRunner& jobs) {
  const auto radiance = [&](Vec2 point) {
    const Vec3 direction = axes * Vec3{point, 1};
    const float longitude = quick_angle(direction.z, direction.x);
    const float from_top = quick_angle(glm::length(Vec2{direction.x, direction.z}), direction.y);
    return bilinear(image, {(longitude / (2 * pi)) + 0.5F, from_top / pi}, true);
  };
  // Samples lie closer than pixels do, or a sun of one pixel would be missed or counted twice.
  constexpr float samples_in_pixel = 1.5F;
  const Vec2 samples = Vec2{image.width, 2.0 * image.height} * (samples_in_pixel / (pi * static_cast<float>(side)));
  return fill_face(side, jobs, [&](std::uint32_t x, std::uint32_t y) {
    const Vec3 direction = axes * Vec3{face_point(Vec2{x, y} + 0.5F, side), 1};
    constexpr float narrowest = 1.F / 16;  // pixels narrow toward the poles
    const float from_axis = std::max(glm::length(Vec2{direction.x, direction.z}), narrowest);
    return texel_mean({x, y}, side, std::max(samples.x / from_axis, samples.y), radiance);
  });
}

}  // namespace

std::uint32_t cube_side(const Panorama& panorama) {
  const HdrImage& image = panorama.images().front();
  if (panorama.images().size() == cube_face_count) {
    return std::bit_ceil(image.width);
  }
  // Twice as fine as the equator, so that resampling does not show, until that costs more than 64 MiB.
  const std::uint32_t at_equator = std::bit_ceil(std::max(image.width / 4, image.height / 2));
  return at_equator < 1024 ? 2 * at_equator : at_equator;
}

HdrImage cube_face(const Panorama& panorama, std::uint32_t face, std::uint32_t side, JobRunner& jobs) {
  if (panorama.images().size() != cube_face_count) {
    return unwrap(panorama.images().front(), cube_face_axes(face), side, jobs);
  }
  const HdrImage& image = panorama.images()[face];
  if (image.width == side) {
    return image;
  }
  const float across = 2 * static_cast<float>(image.width) / static_cast<float>(side);
  return fill_face(side, jobs, [&](std::uint32_t x, std::uint32_t y) {
    return texel_mean({x, y}, side, across, [&](Vec2 point) { return bilinear(image, point * 0.5F + 0.5F, false); });
  });
}

HdrImage halve_face(const HdrImage& face, JobRunner& jobs) {
  return fill_face(face.width / 2, jobs, [&](std::uint32_t x, std::uint32_t y) {
    Vec3 sum{0};
    float total = 0;
    for (const std::uint32_t row : {2 * y, (2 * y) + 1}) {
      for (const std::uint32_t column : {2 * x, (2 * x) + 1}) {
        const Vec2 point = face_point(Vec2{column, row} + 0.5F, face.width);
        const float squared = 1 + glm::dot(point, point);
        const float solid_angle = 0.25F / (squared * std::sqrt(squared));
        sum += face.at(column, row) * solid_angle;
        total += solid_angle;
      }
    }
    return sum / total;
  });
}

}  // namespace myriad::render
