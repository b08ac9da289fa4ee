#include "render/surroundings/lobes.hpp"

#include <cmath>
#include <glm/geometric.hpp>

#include "math/cube_faces.hpp"

namespace myriad::render {
namespace {

constexpr float pi = std::numbers::pi_v<float>;

/// The integral of the lobe between two angles from its axis, and the mean angle there.
std::pair<float, float> ring_mass(float alpha, float inner, float outer) {
  constexpr int steps = 16;
  float mass = 0;
  float moment = 0;
  for (int step = 0; step < steps; ++step) {
    const float angle = std::lerp(inner, outer, (static_cast<float>(step) + 0.5F) / steps);
    const float spread = std::lerp(alpha * alpha, 1.F, std::pow(std::sin(angle / 2), 2.F));
    const float density = std::sin(angle) * std::cos(angle) / (spread * spread);
    mass += density;
    moment += density * angle;
  }
  return {mass * 2 * pi * (outer - inner) / steps, moment / mass};
}

}  // namespace

Lobe make_lobe(float alpha, bool fine, std::uint32_t cube_side) {
  const float spacing = fine ? 0.5F : 0.9F;
  const float overlap = fine ? 1.5F : 1.1F;
  Lobe lobe;
  for (float inner = 0; inner < pi / 2;) {
    const float width = spacing * std::min(std::max(alpha, inner), 0.2F / std::sqrt(alpha));
    const float outer = inner + (1.1F * width) < pi / 2 ? inner + width : pi / 2;
    const auto [mass, angle] = ring_mass(alpha, inner, outer);
    const auto count = static_cast<int>(std::ceil(2 * pi * std::sin(angle) / width));
    const auto stagger = static_cast<float>(lobe.taps.size());
    for (int index = 0; index < count; ++index) {
      const float turn = stagger + (2 * pi * static_cast<float>(index) / static_cast<float>(count));
      lobe.taps.push_back({.direction = {std::sin(angle) * Vec2{std::cos(turn), std::sin(turn)}, std::cos(angle)},
                           .mip = std::log2(overlap * width * static_cast<float>(cube_side) / 2),
                           .weight = Vec3{mass / static_cast<float>(count)}});
    }
    lobe.integral += mass;
    inner = outer;
  }
  for (LobeTerm& tap : lobe.taps) {
    tap.weight /= lobe.integral;
  }
  return lobe;
}

HotSpots take_hot_spots(std::span<HdrImage> faces) {
  constexpr std::ptrdiff_t most_spots = 128;
  constexpr float gentle_contrast = 16;
  std::vector<float> levels;
  double sum = 0;
  for (const HdrImage& face : faces) {
    for (const Vec3& texel : face.pixels) {
      sum += levels.emplace_back(brightest_channel(texel));
    }
  }
  const float gentle = gentle_contrast * static_cast<float>(sum / static_cast<double>(levels.size()));
  std::erase_if(levels, [&](float level) { return level <= gentle; });
  HotSpots found{.harsh = std::ssize(levels) > most_spots};
  float limit = gentle;
  float left = 0;  // of a hot texel; with no lamp left around it, even its stump would show
  if (found.harsh) {
    std::ranges::nth_element(levels, levels.begin() + most_spots, std::greater{});
    left = limit = levels[most_spots];
  }
  for (std::uint32_t face = 0; face < faces.size(); ++face) {
    const std::uint32_t side = faces[face].width;
    for (std::uint32_t index = 0; index < side * side; ++index) {
      Vec3& texel = faces[face].pixels[index];
      if (const float level = brightest_channel(texel); level > limit) {
        const Vec2 point = face_point(Vec2{index % side, index / side} + 0.5F, side);
        const Vec3 kept = texel * (left / level);
        found.spots.push_back({.direction = glm::normalize(cube_face_axes(face) * Vec3{point, 1}),
                               .weight = (texel - kept) * texel_solid_angle(point, side)});
        texel = kept;
      }
    }
  }
  return found;
}

}  // namespace myriad::render
