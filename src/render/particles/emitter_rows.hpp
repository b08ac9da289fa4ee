#pragma once

#include <algorithm>
#include <glm/ext/matrix_float3x4.hpp>
#include <span>

#include "render/frame_uniforms.hpp"
#include "scene/emitters.hpp"

namespace myriad::render {

/// Shared with WGSL.
struct GpuPathPoint {
  Vec3 position{0};  ///< In eye space.
  float age = 0;
  Vec4 rotation{0, 0, 0, 1};
};

/// Shared with WGSL.
namespace emitter_flag {
inline constexpr std::uint32_t culls = 1U << 0U;
inline constexpr std::uint32_t flat = 1U << 1U;
inline constexpr std::uint32_t cone = 1U << 2U;
inline constexpr std::uint32_t converges = 1U << 3U;
inline constexpr std::uint32_t turns_ring = 1U << 4U;
inline constexpr std::uint32_t turns_velocity = 1U << 5U;
inline constexpr std::uint32_t level_radial = 1U << 6U;
}  // namespace emitter_flag

/// All that one emitter's particles follow from in one frame. Shared with WGSL.
struct GpuEmitter {
  glm::mat3x4 world_from_space{1};
  Vec4 color{0};
  Vec4 end_color{0};
  Vec3 velocity{0};
  float spread = 0;  ///< The jitter, or one less the cosine of the cone's half angle.
  Vec3 acceleration{0};
  float stretch = 0;
  std::uint32_t first_sprite = 0;
  std::uint32_t first_number = 0;
  std::uint32_t first_delayed = 0;
  std::uint32_t seed = 0;
  float oldest_age = 0;
  float interval = 0;
  float delay = 0;
  float lifetime = 0;
  float size = 0;
  float end_size = 0;
  float fade_in_end = 0;
  float fade_out_start = 0;
  float ring_radius = 0;
  float radial_speed = 0;
  float min_spin = 0;
  float max_spin = 0;
  float start_angles = 0;
  float frame_rate = 0;
  std::uint32_t frame_count = 0;
  std::uint32_t flags = 0;
  std::uint32_t first_point = 0;
  std::uint32_t last_point = 0;
  float far_depth = 0;
  float depth_range = 0;
};

/// An emitter as it is in one frame.
struct MirroredEmitter {
  const ParticleEmitter* desc = nullptr;
  detail::LivingParticles living;
  double time = 0;
  std::vector<detail::TrailPoint> path;  ///< Since its oldest particle was born.
  glm::dmat3 world_from_space{1};
  Color tint;
  std::uint32_t layers = 0;  ///< None while it is hidden.
  std::uint32_t world = 0;
  std::uint32_t seed = 0;
  bool never_culled = false;
  std::optional<std::uint32_t> texture{};  ///< None for dots.

  [[nodiscard]] bool local() const { return desc->space == ParticleSpace::local; }
  [[nodiscard]] DVec3 scales() const;
  [[nodiscard]] double size_scale() const { return std::max({scales().x, scales().y, scales().z}); }
};

/// An emitter that has particles in a view.
struct SeenEmitter {
  GpuEmitter row;  ///< But for `first_sprite`.
  const MirroredEmitter* source = nullptr;
  float depth = 0;  ///< Of its bounds' centre.
};

/// What a view needs of a scene's emitters. Costs O(emitters and points of their paths), not O(particles).
struct EmitterRows {
  std::vector<SeenEmitter> seen;
  std::vector<GpuPathPoint> points;

  void gather(std::span<const MirroredEmitter> emitters, const Viewpoint& viewpoint);
};

}  // namespace myriad::render
