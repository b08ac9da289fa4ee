#pragma once

#include "render/render_fixture.hpp"

namespace myriad::test {

/// Whether two pictures of one size differ by no more than rounding, which is one step of 255.
inline testing::AssertionResult alike(Image actual, const Image& expected) {
  std::ranges::transform(actual.pixels, expected.pixels, actual.pixels.begin(), [](Rgba8 pixel, Rgba8 wanted) {
    const Vec4 value = Vec4{wanted.r, wanted.g, wanted.b, wanted.a} / 255.0F;
    return shows(pixel, Color::srgb(value.r, value.g, value.b, value.a)) ? wanted : pixel;
  });
  return same(actual, expected);
}

}  // namespace myriad::test
