#include <cmath>
#include <myriad/color.hpp>

#include "base/fail.hpp"

namespace myriad {

float linear_from_srgb(float encoded) {
  return static_cast<float>(encoded <= 0.04045 ? encoded / 12.92 : std::pow((encoded + 0.055) / 1.055, 2.4));
}

float srgb_from_linear(float linear) {
  return static_cast<float>(linear <= 0.0031308 ? linear * 12.92 : 1.055 * std::pow(linear, 1 / 2.4) - 0.055);
}

Color Color::srgb(float red, float green, float blue, float alpha) {
  return {linear_from_srgb(red), linear_from_srgb(green), linear_from_srgb(blue), alpha};
}

Color Color::srgb(std::uint32_t hex, float alpha) {
  if (hex > 0xffffff) {
    fail(ErrorCode::invalid_argument, "the colour {:#x} is not 0xRRGGBB; alpha is a separate argument", hex);
  }
  const auto channel = [hex](int shift) { return static_cast<float>((hex >> shift) & 0xff) / 255; };
  return srgb(channel(16), channel(8), channel(0), alpha);
}

}  // namespace myriad
