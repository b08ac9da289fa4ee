// Noise that hides the steps of 8-bit colour.
#include <set>

#include "render/render_fixture.hpp"

namespace myriad::test {
namespace {

class Dither : public RenderTest {
 protected:
  Dither() {
    size = {64, 64};
    view.settings.dither = true;
  }

  static Color between_steps(float steps) { return Color::grey(linear_from_srgb(steps / 255)); }
  static double mean_steps(const Image& image) {
    double sum = 0;
    for (const Rgba8 pixel : image.pixels) {
      sum += pixel.g;
    }
    return sum / static_cast<double>(image.pixels.size());
  }
  static std::size_t shades(const Image& image) {
    std::set<int> seen;
    for (const Rgba8 pixel : image.pixels) {
      seen.insert(pixel.g);
    }
    return seen.size();
  }
};

TEST_F(Dither, SkyBetweenTwoStepsAveragesToItsColour) {
  for (const bool hdr : {false, true}) {
    view.settings.effects.hdr = hdr;
    for (const float steps : {3.25F, 20.4F, 20.75F}) {
      scene.set_sky(GradientSky{.horizon = between_steps(steps), .zenith = between_steps(steps)});
      EXPECT_NEAR(mean_steps(frame()), steps, 0.15) << hdr;
    }
  }
}

TEST_F(Dither, LitColourBetweenTwoStepsAveragesToItsColour) {
  const Material glowing = scene.add_material({});
  add_square(glowing, DVec3{0}, 4);
  for (const bool hdr : {false, true}) {
    view.settings.effects.hdr = hdr;
    for (const float steps : {0.0F, 3.25F, 20.4F, 20.75F, 255.0F}) {
      glowing.set({.emissive = between_steps(steps)});
      EXPECT_NEAR(mean_steps(frame()), steps, 0.15) << hdr;
      EXPECT_LE(shades(frame()), 2U);
    }
  }
  glowing.set({.emissive = between_steps(20.4F)});
  view.settings.dither = false;
  EXPECT_EQ(shades(frame()), 1U);
}

TEST_F(Dither, BackgroundsUnlitColourAndDataStayFlat) {
  view.settings.background = between_steps(20.4F);
  for (const bool hdr : {false, true}) {
    view.settings.effects.hdr = hdr;
    EXPECT_EQ(shades(frame()), 1U);
    const Node flat = add_square(unlit(between_steps(90.5F)), DVec3{0}, 4);
    EXPECT_EQ(shades(frame()), 1U);
    flat.set_material(matte);
    const Capture data = capture({.normals = true});
    EXPECT_EQ(data.normals, ImageOf<Vec3>::filled(size, data.normals.at(0, 0)));
    scene.remove(flat);
  }
}

}  // namespace
}  // namespace myriad::test
