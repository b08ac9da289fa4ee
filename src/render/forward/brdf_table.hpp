#pragma once

#include <cstdint>
#include <glm/ext/vector_float2.hpp>
#include <span>

namespace myriad::render {

inline constexpr std::uint32_t brdf_table_side = 32;

/// The GGX lobe reflects F0 * x + y of a uniform surround (Karis, "Real Shading in Unreal Engine 4", 2013).
[[nodiscard]] glm::vec2 split_sum(float n_dot_v, float roughness);

/// Four halves a texel, for N.V across and roughness down, each from 0 to 1 between the outer texels' centres:
/// the split sum's scale and bias, 1 / their sum - 1, and the share of ambient light that a dielectric lets in.
/// Below that square is a second, whose first channel is the share that a white sheen reflects.
[[nodiscard]] std::span<const std::uint64_t> brdf_table_texels();

}  // namespace myriad::render
