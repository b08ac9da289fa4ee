#include "render/forward/brdf_table.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/packing.hpp>
#include <myriad/math.hpp>

namespace myriad::render {
namespace {

constexpr std::uint32_t sample_count = 256;

struct Sample {
  float cosine;
  float sine;
  float height;
};

/// A Fibonacci lattice.
const std::array<Sample, sample_count>& samples() {
  static const auto lattice = [] {
    std::array<Sample, sample_count> points{};
    for (std::uint32_t index = 0; index < sample_count; ++index) {
      const double angle = 2 * std::numbers::pi * std::numbers::phi * index;
      points[index] = {static_cast<float>(std::cos(angle)), static_cast<float>(std::sin(angle)),
                       (static_cast<float>(index) + 0.5F) / sample_count};
    }
    return points;
  }();
  return lattice;
}

/// The integral of the sheen lobe in brdf.wgsl, over half vectors drawn from its distribution.
float sheen_albedo(float n_dot_v, float roughness) {
  const float alpha = roughness * roughness;
  const Vec3 view{std::sqrt(1 - (n_dot_v * n_dot_v)), 0, n_dot_v};
  float sum = 0;
  for (const Sample& sample : samples()) {
    const float sine = std::pow(sample.height, alpha / ((2 * alpha) + 1));
    const Vec3 half{sine * sample.cosine, sine * sample.sine, std::sqrt(std::max(1 - (sine * sine), 1e-12F))};
    const float v_dot_h = glm::dot(view, half);
    if (const float n_dot_l = (2 * v_dot_h * half.z) - n_dot_v; n_dot_l > 0) {
      sum += n_dot_l * v_dot_h / (half.z * (n_dot_l + n_dot_v - (n_dot_l * n_dot_v)));
    }
  }
  return std::min(sum / float{sample_count}, 1.0F);
}

}  // namespace

// Samples the visible normals (Dupuy and Benyoub, "Sampling Visible GGX Normals with Spherical Caps", 2023), so every
// weight is at most 1 and few samples do.
glm::vec2 split_sum(float n_dot_v, float roughness) {
  const float alpha = roughness * roughness;
  const Vec3 view{std::sqrt(1 - (n_dot_v * n_dot_v)), 0, n_dot_v};
  const Vec3 stretched = glm::normalize(view * Vec3{alpha, alpha, 1});
  const auto one_plus_twice_lambda = [&](float cosine) {
    return std::sqrt(1 + (alpha * alpha * (1 - (cosine * cosine)) / (cosine * cosine)));
  };
  const float masking = one_plus_twice_lambda(n_dot_v);
  Vec2 sum{0};
  for (const Sample& sample : samples()) {
    const float z = ((1 - sample.height) * (1 + stretched.z)) - stretched.z;
    const float radius = std::sqrt(std::max(0.0F, 1 - (z * z)));
    const Vec3 half =
        glm::normalize((Vec3{radius * sample.cosine, radius * sample.sine, z} + stretched) * Vec3{alpha, alpha, 1});
    const float v_dot_h = glm::dot(view, half);
    if (const float n_dot_l = (2 * v_dot_h * half.z) - n_dot_v; n_dot_l > 0) {
      const float grazing = 1 - v_dot_h;
      const float fresnel = grazing * grazing * grazing * grazing * grazing;
      sum += Vec2{1 - fresnel, fresnel} * ((1 + masking) / (masking + one_plus_twice_lambda(n_dot_l)));
    }
  }
  return sum / float{sample_count};
}

std::span<const std::uint64_t> brdf_table_texels() {
  static const auto texels = [] {
    constexpr std::size_t square = std::size_t{brdf_table_side} * brdf_table_side;
    std::array<std::uint64_t, 2 * square> table{};
    for (std::uint32_t index = 0; index < square; ++index) {
      const std::uint32_t row = index / brdf_table_side;
      const Vec2 at = Vec2{index % brdf_table_side, row} / float{brdf_table_side - 1};
      const Vec2 sum = split_sum(std::max(at.x, 0.004F), std::max(at.y, 0.045F));
      const float lost = (1 / (sum.x + sum.y)) - 1;
      const float let_in = 1 - (((0.04F * sum.x) + sum.y) * (1 + (0.04F * lost)));
      table[index] = glm::packHalf2x16(sum) | (std::uint64_t{glm::packHalf2x16({lost, let_in})} << 32U);
      table[square + index] = glm::packHalf2x16({sheen_albedo(std::max(at.x, 0.004F), std::max(at.y, 0.07F)), 0});
    }
    return table;
  }();
  return texels;
}

}  // namespace myriad::render
