#pragma once

#include <glm/ext/vector_uint2.hpp>
#include <glm/ext/vector_uint4.hpp>
#include <myriad/color.hpp>
#include <myriad/math.hpp>

// What the GPU holds for each slot of a scene. changes.wgsl writes it.
namespace myriad::render {

/// Bits of GpuObject::flags. Shared with WGSL.
namespace object {
inline constexpr std::uint32_t never_culled = 1;
inline constexpr std::uint32_t pinned = 2;
inline constexpr std::uint32_t casts_no_shadows = 4;
inline constexpr std::uint32_t receives_no_shadows = 8;
inline constexpr std::uint32_t selected = 16;
inline constexpr std::uint32_t epoch_mask = 0x0fffff00;  ///< Tells an object from the slot's earlier ones.
// GpuObject::world_and_displacement has the world's number above a strength in these steps.
inline constexpr std::uint32_t world_shift = 13;
inline constexpr float displacement_steps = 4096;
}  // namespace object

[[nodiscard]] constexpr std::uint32_t epoch_of(std::uint32_t generation) {
  return (generation << 8U) & object::epoch_mask;
}

/// Shared with WGSL.
struct GpuObject {
  // The rows of world_from_local, whose last column lacks `position_low`.
  Vec4 row_x;
  Vec4 row_y;
  Vec4 row_z;
  Vec3 position_low;
  std::uint32_t appearance;
  glm::uvec2 color;      ///< Four halves.
  std::uint32_t layers;  ///< 0 for a slot that is free, hidden, or has no part.
  std::uint32_t flags;
  std::uint32_t id;
  std::uint32_t label;
  std::uint32_t world_and_displacement;
  std::uint32_t pose;  ///< Its first row in deform.wgsl.
};

/// What is uploaded of a GpuObject, beside its pose. Shared with WGSL as words.
struct ObjectState {
  Color color;
  std::uint32_t appearance = 0;
  std::uint32_t layers = 0;
  std::uint32_t flags = 0;
  std::uint32_t id = 0;
  std::uint32_t label = 0;
  std::uint32_t world_and_displacement = 0;
  std::uint32_t pose = 0;
};

/// Bits beside a sprite's number of frames. Shared with WGSL.
namespace sprite_flag {
inline constexpr std::uint32_t plays_once = 0x40000000;
inline constexpr std::uint32_t on_scene_clock = 0x80000000;
}  // namespace sprite_flag

/// What few scenes use. All zeros is the default. Shared with WGSL.
struct GpuExtra {
  Vec4 custom_change{0};
  glm::uvec4 cells{0};  ///< A sheet's columns and rows, the first frame, and how many.
  Vec4 timing{0};       ///< The rate, the cells passed at the clock's epoch, and the scroll.
  Vec2 scrolled{0};     ///< At that epoch.
  Vec2 padding{0};
};

/// The world pose of a parent whose children ride. Shared with WGSL.
struct GpuCarrier {
  glm::mat3x4 basis{1};
  Vec3 position_high{0};
  float excess = 0;  ///< WorldPose::correction, less 1.
  Vec3 position_low{0};
  std::uint32_t zero = 0;  ///< As in split_position.wgsl.
  bool operator==(const GpuCarrier&) const = default;
};

/// Of 256 slots, in world space. Empty if low > high. Shared with WGSL.
struct GpuChunkBounds {
  Vec3 low;
  float padding_low;
  Vec3 high;
  float padding_high;
};

}  // namespace myriad::render
