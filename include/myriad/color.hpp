#pragma once

#include <cstdint>

namespace myriad {

/// Linear light with straight (not premultiplied) alpha. The default is opaque white.
/// A plain value, for any thread.
struct Color {
  float r = 1;
  float g = 1;
  float b = 1;
  float a = 1;

  /// From 0xRRGGBB, as in CSS.
  [[nodiscard]] static Color srgb(std::uint32_t hex, float alpha = 1);
  /// From sRGB channels in 0..1.
  [[nodiscard]] static Color srgb(float red, float green, float blue, float alpha = 1);
  [[nodiscard]] static constexpr Color grey(float linear) { return {linear, linear, linear, 1}; }
  [[nodiscard]] static constexpr Color black() { return grey(0); }
  [[nodiscard]] static constexpr Color transparent() { return {0, 0, 0, 0}; }
  bool operator==(const Color&) const = default;
};

[[nodiscard]] float linear_from_srgb(float encoded);
[[nodiscard]] float srgb_from_linear(float linear);

}  // namespace myriad
