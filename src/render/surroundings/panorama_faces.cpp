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
constexpr float samples_in_pixel = 1.5F;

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

/// A tent filter, which at a `reach` of 1 pixel to each side is bilinear. `place` runs from 0 to 1 over the image.
Vec3 sample(const HdrImage& image, Vec2 place, bool wraps, float reach = 1) {
  const float down = (place.y * static_cast<float>(image.height)) + 0.5F;
  const std::uint32_t row = std::min(static_cast<std::uint32_t>(down), image.height);
  const std::uint32_t above = std::max(row, 1U) - 1;
  const std::uint32_t below = std::min(row, image.height - 1);

  const auto width = static_cast<int>(image.width);
  const float centre = (place.x * static_cast<float>(width)) - 0.5F;
  const float slope = 1 / reach;
  Vec3 mean_above{0};
  Vec3 mean_below{0};
  float total = 0;
  for (auto x = static_cast<int>(std::floor(centre - reach)) + 1; static_cast<float>(x) < centre + reach; ++x) {
    const float weight = (1 - (std::abs(static_cast<float>(x) - centre) * slope)) * (0.5F * slope);
    const auto column = static_cast<std::uint32_t>(wraps ? (x + (2 * width)) % width : std::clamp(x, 0, width - 1));
    mean_above += image.at(column, above) * weight;
    mean_below += image.at(column, below) * weight;
    total += weight;
  }
  return glm::mix(mean_above, mean_below, down - static_cast<float>(row)) / total;
}

/// Samples along a texel that spans this many pixels. They lie closer than pixels do, or a sun of one pixel would be
/// missed or counted twice.
std::uint32_t samples_across(float pixels) {
  return static_cast<std::uint32_t>(std::min(samples_in_pixel * pixels, 15.F)) + 1;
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

/// Each texel is the mean of `radiance` at `across` by `across` face points.
template <class Radiance>
HdrImage resample(std::uint32_t side, std::uint32_t across, JobRunner& jobs, const Radiance& radiance) {
  const float step = 1 / static_cast<float>(across);
  return fill_face(side, jobs, [&](std::uint32_t x, std::uint32_t y) {
    Vec3 mean{0};
    for (std::uint32_t row = y * across; row < (y + 1) * across; ++row) {
      for (std::uint32_t column = x * across; column < (x + 1) * across; ++column) {
        mean += radiance(face_point(Vec2{column, row} + 0.5F, side * across)) * (step * step);
      }
    }
    return mean;
  });
}

HdrImage unwrap(const HdrImage& image, const Mat3& axes, std::uint32_t side, JobRunner& jobs) {
  const Vec2 pixels = Vec2{image.width, 2.0 * image.height} / (pi * static_cast<float>(side));
  const std::uint32_t across = samples_across(pixels.y);
  const float reach_at_equator = samples_in_pixel * pixels.x / static_cast<float>(across);
  return resample(side, across, jobs, [&](Vec2 point) {
    const Vec3 direction = axes * Vec3{point, 1};
    const float from_axis = glm::length(Vec2{direction.x, direction.z});
    const Vec2 place{(quick_angle(direction.z, direction.x) / (2 * pi)) + 0.5F,
                     quick_angle(from_axis, direction.y) / pi};
    // Pixels narrow toward the poles.
    return sample(image, place, true, std::clamp(reach_at_equator / from_axis, 1.F, static_cast<float>(image.width)));
  });
}

}  // namespace

std::uint32_t cube_side(const Panorama& panorama) {
  const HdrImage& image = panorama.images().front();
  if (panorama.images().size() == cube_face_count) {
    return std::bit_ceil(image.width);
  }
  // Twice as fine as the equator, so that resampling does not show, until that costs more than 64 MiB.
  const std::uint32_t at_equator = std::bit_ceil(std::min(image.width / 4, image.height / 2));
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
  return resample(side, samples_across(static_cast<float>(image.width) / static_cast<float>(side)), jobs,
                  [&](Vec2 point) { return sample(image, point * 0.5F + 0.5F, false); });
}

HdrImage halve_face(const HdrImage& face, JobRunner& jobs) {
  return fill_face(face.width / 2, jobs, [&](std::uint32_t x, std::uint32_t y) {
    Vec3 sum{0};
    float total = 0;
    for (const std::uint32_t row : {2 * y, (2 * y) + 1}) {
      for (const std::uint32_t column : {2 * x, (2 * x) + 1}) {
        const float solid_angle = texel_solid_angle(face_point(Vec2{column, row} + 0.5F, face.width), face.width);
        sum += face.at(column, row) * solid_angle;
        total += solid_angle;
      }
    }
    return sum / total;
  });
}

}  // namespace myriad::render
