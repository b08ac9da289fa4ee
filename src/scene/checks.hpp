#pragma once

#include <cmath>
#include <limits>
#include <myriad/error.hpp>
#include <myriad/node.hpp>
#include <string>

// Each check raises `invalid_argument` with the name of the value that is wrong.
namespace myriad::detail {

inline constexpr double largest_float = std::numeric_limits<float>::max();

/// x - x is 0 for every finite x, and NaN for the rest.
template <class Number>
[[nodiscard]] bool is_finite(const glm::vec<3, Number>& value) {
  return (value.x - value.x) + (value.y - value.y) + (value.z - value.z) == 0;  // NOLINT(misc-redundant-expression)
}

[[noreturn]] void fail_not_finite(const char* name, const DVec3& value);

template <class Number>
void check_finite(const char* name, const glm::vec<3, Number>& value) {
  if (!is_finite(value)) [[unlikely]] {
    fail_not_finite(name, value);
  }
}

/// That values made of floats, each `stride` bytes long, are finite.
void check_components(const char* name, std::span<const std::byte> values, std::size_t stride);
void check_indices(std::span<const std::uint32_t> indices, std::size_t vertex_count);
void check_range(const char* name, double value, double low, double high);
inline void check_amount(const char* name, double value) { check_range(name, value, 0, largest_float); }
inline void check_number(const char* name, double value) { check_range(name, value, -largest_float, largest_float); }

template <class Enum>
void check_enum(const char* name, Enum value, Enum last) {
  check_range(name, static_cast<int>(value), 0, static_cast<int>(last));
}

void check_direction(const char* name, const DVec3& direction);

[[noreturn]] void fail_bad_color(const char* name, const Color& color);

inline void check_color(const char* name, const Color& color) {
  const bool in_range = color.r >= 0 && color.g >= 0 && color.b >= 0 && color.a >= 0 && color.a <= 1;
  if (!in_range || !is_finite(Vec3{color.r, color.g, color.b})) [[unlikely]] {
    fail_bad_color(name, color);
  }
}

/// It must also not be empty.
void check_bounds(const char* name, const Bounds& bounds);
void check_image_size(Size size, std::size_t pixel_count);

template <class Pixel>
void check_image(const ImageOf<Pixel>& image) {
  check_image_size({image.width, image.height}, image.pixels.size());
}

void check_light(const Light& light);
void check_environment(const Environment& environment);
void check_lens(const Lens& lens);
void check_override(const MaterialOverride& changes);
/// Its textures and shader may have been removed, but must be of the scene with this id.
void check_material(const MaterialDesc& desc, std::uint32_t scene);
/// Not its WGSL: only a renderer can compile that.
void check_shader(const ShaderDesc& desc);
/// The count and the limits; not the handles.
void check_level_order(const LevelGroupDesc& desc);

[[noreturn]] void fail_inside(const Error& error, const char* list, std::size_t index);

/// Runs `check`, and puts "list[index]: " before the message of its error.
template <class Check>
void inside(const char* list, std::size_t index, const Check& check) {
  try {
    check();
  } catch (const Error& error) {
    fail_inside(error, list, index);
  }
}

}  // namespace myriad::detail
