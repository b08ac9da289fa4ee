#pragma once

#include <array>
#include <glm/ext/matrix_float3x4.hpp>
#include <glm/ext/vector_uint4.hpp>
#include <myriad/camera.hpp>
#include <myriad/view.hpp>

#include "render/shader_clock.hpp"

namespace myriad::render {

/// Bits of FrameUniforms::options. Shared with WGSL.
namespace option {
inline constexpr std::uint32_t culls = 1U << 0U;
inline constexpr std::uint32_t skips_chunks = 1U << 1U;  ///< Objects that are not shortlisted record no outcome.
inline constexpr std::uint32_t occludes = 1U << 2U;
inline constexpr std::uint32_t chooses_levels = 1U << 3U;
/// It must not depend on which levels happen to be ready: only specks and cooked meshes use them, and none its pieces.
inline constexpr std::uint32_t captures = 1U << 4U;
inline constexpr std::uint32_t replays = 1U << 5U;
inline constexpr std::uint32_t seeds = 1U << 6U;
inline constexpr std::uint32_t full_detail = 1U << 7U;  ///< No automatic levels. Those made by hand still apply.
inline constexpr std::uint32_t skips_specks =
    1U << 8U;  ///< Those that lie between samples. Only for the compute rasteriser.
}  // namespace option

/// They face inward.
using Planes = std::array<Vec4, 6>;

/// A row of the table of views. "Eye space" has the world's axes, and its origin at the camera. Shared with WGSL.
struct FrameUniforms {
  Mat4 clip_from_eye{1};
  Planes planes{};
  Vec3 origin_high{0};
  std::uint32_t layers = 0;
  Vec3 origin_low{0};
  std::uint32_t options = 0;
  Vec3 forward{0};
  std::uint32_t batch_shift = 0;  ///< Where an item's key holds its batch.
  Vec3 toward_eye{0};             ///< From a point p, the eye lies along toward_eye - perspective * p.
  float perspective = 0;
  Vec3 level_point{0};
  float hysteresis = 0;
  Vec2 pixel_size{0};  ///< At distance d, a pixel is x * d + y wide.
  float level_error = 0;
  float level_bias = 0;
  float picture_height = 0;
  float min_pixels = 0;
  float near_depth = 0;
  float depth_scale = 0;
  Vec3 toward_sun{0};
  std::uint32_t lamp_count = 0;
  Vec3 sun_color{0};
  float exposure = 0;
  Vec3 ambient{0};
  float sample_reach = 0;  ///< How far from a pixel's centre its samples lie.
  Vec4 background{0};
  glm::uvec4 viewport{0};
  Mat4 eye_from_clip{1};
  Mat4 previous_clip_from_eye{1};
  std::array<Vec4, max_section_planes> sections{};
  std::uint32_t section_count = 0;
  float time = 0;
  Vec2 jitter{0};
  float metres_per_unit = 1;
  float texel = 0;        ///< Of a shadow map, at a clip w of 1.
  Vec2 sprite_clocks{0};  ///< The scene's and the real one, since their epochs.
  float eye_travel = 0;   ///< Since the view's last frame.
  float dither = 0;       ///< 1 for on.
  float min_opacity = 0;  ///< Of what counts in depth, normals, ids and labels.
  std::uint32_t zero = 0;
  ShaderClock clock;
  float unlimited_range_scale = 1;       ///< For the inverse range squared of lights that have no range of their own.
  float previous_time = 0;               ///< In the view's last frame, as is the next clock.
  std::array<glm::uvec4, 16> pyramid{};  ///< Each level's first texel, width and height.
  ShaderClock previous_clock;
  std::uint32_t world = 0;  ///< By its number; 0 sees only what is in none.
  std::uint32_t first_lamp = 0;
  glm::mat3x4 panorama_from_world{1};
  float environment_intensity = 0;  ///< The radiance of a stored 1.
  float roughest_mip = 0;
  std::uint32_t light_layers = all_layers;  ///< The sun's; or for a shadow map, its light's.
  float far_distance = 0;                   ///< Of a curved lens.
  // The rest is for many views at once.
  glm::uvec4 members{0};          ///< In WorldMembers: the first and the count of no world's, and of its own.
  std::uint32_t first_pixel = 0;  ///< Among the rasteriser's samples.
  std::uint32_t array_index = 0;  ///< Which picture of the channels' arrays it is.
  std::uint32_t first_ray = 0;    ///< In LensRays.
  std::uint32_t has_ray_depth = 0;
  Vec4 unused{0};
};
static_assert(sizeof(FrameUniforms) % 256 == 0, "a dynamic offset selects a row");

/// A double as two floats, whose sum keeps 48 of its bits.
struct SplitPosition {
  explicit SplitPosition(const DVec3& position) : high{position}, low{position - DVec3{high}} {}
  Vec3 high;
  Vec3 low;
};

/// Where a frame looks from.
struct Viewpoint {
  DVec3 origin{0};
  DMat4 eye_from_clip{1};
  double far_depth = 0;    ///< May be infinite.
  FrameUniforms uniforms;  ///< With what the camera and the settings decide.
  /// No matrix projects for its lens. "Clip space" is then view space, and the planes cull nothing.
  bool is_curved = false;

  /// In eye space: the point of the picture at `clip`, at a depth along the view's axis.
  [[nodiscard]] DVec3 point_at(DVec2 clip, double depth) const;
  /// With the picture moved by part of a pixel.
  [[nodiscard]] Viewpoint jittered(Vec2 pixels, Size picture) const;
};

/// A plane in the world as one in eye space, with a normal of length 1.
[[nodiscard]] Vec4 in_eye_space(const glm::dvec4& plane, DVec3 origin);

/// Raises an error for settings that are out of range.
void check_settings(const ViewSettings& settings);

/// For the `crop` of a picture of size `picture`. The settings have been checked. It is in no world.
[[nodiscard]] Viewpoint make_viewpoint(const Camera& camera, const ViewSettings& settings, Size picture, Rect crop);

}  // namespace myriad::render
