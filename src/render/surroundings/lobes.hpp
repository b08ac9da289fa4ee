#pragma once

#include <algorithm>
#include <myriad/surroundings.hpp>
#include <span>
#include <vector>

// The terms that prefilter.wgsl sums to convolve a cube with GGX, with the eye on the normal
// (Karis, "Real Shading in Unreal Engine 4", 2013).
namespace myriad::render {

/// A tap, which reads the cube, or a hot spot, which was taken out of it. Shared with WGSL.
struct LobeTerm {
  Vec3 direction{0};  ///< A tap's is with the lobe along Z.
  float mip = 0;
  Vec3 weight{0};  ///< A hot spot's is its radiance times its solid angle.
  float padding = 0;
};

struct Lobe {
  std::vector<LobeTerm> taps;  ///< Their weights sum to 1.
  float integral = 0;          ///< Of `lobe_at` in prefilter.wgsl, over the sphere.
};

/// Rings of taps that widen outward, each reading a mip whose texels overlap its neighbours'. Unlike importance
/// sampling this leaves no gaps in the lobe's tail, where a lamp would show as dots.
[[nodiscard]] Lobe make_lobe(float alpha, bool fine, std::uint32_t cube_side);

struct HotSpots {
  std::vector<LobeTerm> spots;
  bool harsh = false;  ///< What is left still has so much contrast that it needs fine lobes.
};

/// Takes the excess of the few texels that far outshine the rest out of a cube. No affordable number of taps smooths a
/// sun, but summed one by one its texels give the exact answer.
[[nodiscard]] HotSpots take_hot_spots(std::span<HdrImage> faces);

[[nodiscard]] inline float brightest_channel(Vec3 radiance) {
  return std::max(radiance.x, std::max(radiance.y, radiance.z));
}

}  // namespace myriad::render
