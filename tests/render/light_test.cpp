// Light, exposure and tone curves, against closed forms.
#include <cmath>

#include "render/forward/brdf_table.hpp"
#include "render/render_fixture.hpp"

namespace myriad::test {
namespace {

constexpr float pi = std::numbers::pi_v<float>;

class Lighting : public RenderTest {
 protected:
  Lighting() { add_square(matte, DVec3{0}, 4); }

  /// Compares every pixel of the floor with the lux that a lamp gives from its distance and the cosine off -Z.
  template <class Lux>
  testing::AssertionResult floor_is_lit(DVec3 lamp, const Lux& lux) {
    const Image picture = frame();
    for (std::uint32_t index = 0; index < picture.pixels.size(); ++index) {
      const std::uint32_t row = index / size.width;
      const Vec3 toward_lamp{lamp - camera.unproject({(index % size.width) + 0.5, row + 0.5, 10}, size)};
      const float distance = glm::length(toward_lamp);
      const float light = lux(distance, toward_lamp.z / distance) * matte_under_one_lux(toward_lamp);
      if (auto result = shows(picture.pixels[index], Color::grey(light)); !result) {
        return result << " at " << index % size.width << ", " << row;
      }
    }
    return testing::AssertionSuccess();
  }

  /// What the view makes of this much light.
  Rgba8 seen(Color light) {
    matte.edit([&](MaterialDesc& desc) { desc.emissive = light; });
    return at(frame());
  }
};

TEST(SplitSum, SmoothSurfaceReflectsSchlicksFresnel) {
  for (const float n_dot_v : {0.1F, 0.5F, 1.0F}) {
    const Vec2 sum = render::split_sum(n_dot_v, 0.01F);
    EXPECT_NEAR(sum.y, std::pow(1 - n_dot_v, 5.0F), 1e-3);
    EXPECT_NEAR(sum.x + sum.y, 1, 1e-3);
  }
}

TEST(SplitSum, RoughestSurfaceHasItsClosedFormAlbedo) {
  for (const float n_dot_v : {0.05F, 0.3F, 0.7F, 1.0F}) {
    const Vec2 sum = render::split_sum(n_dot_v, 1);
    EXPECT_NEAR(sum.x + sum.y, 1 - (n_dot_v * std::log(1 + (1 / n_dot_v))), 5e-3);
  }
}

TEST_F(Lighting, SunFollowsTheCosineLaw) {
  const Node sun = add_sun({0, 0, 1}, 2);
  for (const float angle : {0.0F, 0.6F, 1.2F, 1.5F, 2.0F}) {
    sun.set_euler({0, angle, 0});
    const float light = 2 * matte_under_one_lux({std::sin(angle), 0, std::cos(angle)});
    EXPECT_TRUE(shows(at(frame()), Color::grey(light))) << angle;
  }
}

TEST_F(Lighting, MetalsHighlightHasThePeakOfGgx) {
  // Face on, D is 1 / (pi alpha^2) and the visibility term is 1/4.
  constexpr float alpha = 0.2F * 0.2F;
  matte.set({.base_color = {1, 0.5F, 0.25F}, .metallic = 1, .roughness = 0.2F});
  add_sun({0, 0, 1}, 0.8F * 4 * pi * alpha * alpha);
  EXPECT_TRUE(shows(at(frame()), {0.8F, 0.4F, 0.2F}));
}

TEST_F(Lighting, LightsAddUpAndGoWithTheirNodes) {
  const float unit = matte_under_one_lux({0, 0, 1});
  std::vector<Node> suns;
  for (const Color color : {red, green, blue}) {
    suns.emplace_back(scene.add()).set_light(DirectionalLight{.color = color, .intensity = 1});
  }
  EXPECT_TRUE(shows(at(frame()), Color::grey(unit)));
  suns[0].set_visible(false);
  EXPECT_TRUE(shows(at(frame()), {0, unit, unit}));
  scene.remove(suns[2]);
  EXPECT_TRUE(shows(at(frame()), {0, unit, 0}));
  suns[1].set_light({});
  EXPECT_TRUE(shows(at(frame()), black));
}

TEST_F(Lighting, WhiteFurnaceReflectsAllLight) {
  scene.set_ambient(Color::grey(0.5F));
  view.settings.background = Color::grey(0.5F);
  scene.add({.mesh = scene.add_mesh(shapes::sphere({.radius = 1.9F})), .material = matte, .position = {0, 0, 3}});
  for (const float metallic : {0.0F, 1.0F}) {
    for (const float roughness : {0.0F, 0.3F, 0.7F, 1.0F}) {
      matte.set({.metallic = metallic, .roughness = roughness});
      const Image picture = frame();
      for (const Rgba8 pixel : picture.pixels) {
        ASSERT_TRUE(shows(pixel, Color::grey(0.5F))) << "metallic " << metallic << ", roughness " << roughness;
      }
    }
  }
}

TEST_F(Lighting, SmoothSurfacesReflectTheirF0OfAmbientLight) {
  scene.set_ambient({1, 1, 0.5F});
  matte.set({.base_color = {0.9F, 0.4F, 0.2F}, .metallic = 1, .roughness = 0});
  EXPECT_TRUE(shows(at(frame()), {0.9F, 0.4F, 0.1F}));
  matte.set({.base_color = black, .roughness = 0});
  EXPECT_TRUE(shows(at(frame()), {0.04F, 0.04F, 0.02F}));
}

TEST_F(Lighting, LampFallsOffWithTheSquareOfDistance) {
  const Node lamp = scene.add();
  lamp.set_light(PointLight{.intensity = 2});
  for (const DVec3 position : {DVec3{0, 0, 1}, DVec3{1, -0.5, 3}}) {
    lamp.set_position(position);
    EXPECT_TRUE(floor_is_lit(position, [](float distance, float) { return 2 / (distance * distance); }));
  }
}

TEST_F(Lighting, LampFadesToNothingAtItsRange) {
  const Node lamp = scene.add({.position = {0, 0, 1}, .scale = Vec3{5}});
  lamp.set_light(PointLight{.intensity = 2, .range = 2});
  EXPECT_TRUE(floor_is_lit(lamp.position(), [](float distance, float) {
    return std::max(0.0F, 1 - std::pow(distance / 2, 4.0F)) * 2 / (distance * distance);
  }));
}

TEST_F(Lighting, SpotIsFullInsideItsInnerConeAndDarkOutsideItsOuter) {
  const Node spot = scene.add({.position = {0, 0, 2}});
  spot.set_light(SpotLight{.direction = {1, 0, 0}, .intensity = 8, .inner_angle = 0.3F, .outer_angle = 0.7F});
  spot.rotate_y(degrees(90));
  EXPECT_TRUE(floor_is_lit(spot.position(), [](float distance, float cosine) {
    const float cone = std::clamp((cosine - std::cos(0.7F)) / (std::cos(0.3F) - std::cos(0.7F)), 0.0F, 1.0F);
    return cone * cone * 8 / (distance * distance);
  }));
}

TEST_F(Lighting, LampsAndDepthAreInMetresWhateverTheScenesUnit) {
  scene = Scene{{.metres_per_unit = 0.01}};
  scene.set_ambient(black);
  square = scene.add_mesh(square_data());
  add_square(scene.add_material({.roughness = 1}), DVec3{0}, 4);
  scene.add({.position = {0, 0, 2}}).set_light(PointLight{.intensity = 5e-4F});
  EXPECT_TRUE(floor_is_lit({0, 0, 2}, [](float distance, float) { return 5 / (distance * distance); }));
  EXPECT_NEAR(at(capture({.depth = true}).depth), 0.1, 1e-6);
}

TEST_F(Lighting, ExposureScalesLight) {
  view.settings.exposure = 0.25F;
  EXPECT_TRUE(shows(seen({2, 1, 8}), {0.5F, 0.25F, 1}));
}

TEST_F(Lighting, NeutralCurveKeepsMidtonesAndRollsOffHighlights) {
  view.settings.tone_map = ToneMap::neutral;
  // From Khronos's definition: an offset of 0.04, and above 0.76, 1 - 0.24^2 / (peak - 0.52).
  EXPECT_TRUE(shows(seen({0.64F, 0.34F, 0.14F}), {0.6F, 0.3F, 0.1F}));
  EXPECT_TRUE(shows(seen(Color::grey(0.04F)), Color::grey(0.01F)));
  EXPECT_TRUE(shows(seen(Color::grey(1.04F)), Color::grey(0.88F)));
  EXPECT_TRUE(shows(seen({4, 0, 0}), {0.9834F, 0.3064F, 0.3064F}));
}

TEST_F(Lighting, AcesCurveFollowsHillsFit) {
  view.settings.tone_map = ToneMap::aces;
  for (const float grey : {0.02F, 0.18F, 1.0F, 5.0F}) {
    const float v = grey / 0.6F;
    const float fit = ((v * (v + 0.0245786F)) - 0.000090537F) / ((v * ((0.983729F * v) + 0.432951F)) + 0.238081F);
    EXPECT_TRUE(shows(seen(Color::grey(grey)), Color::grey(fit))) << grey;
  }
}

TEST_F(Lighting, AgxCurveSpansItsStopsAroundMidGrey) {
  view.settings.tone_map = ToneMap::agx;
  // It puts 0.18 at half the display's signal, with black 10 stops below and white 6.5 above.
  EXPECT_TRUE(shows(seen(Color::grey(0.18F)), Color::grey(std::pow(0.5F, 2.2F)), 2));
  EXPECT_TRUE(shows(seen(Color::grey(0.18F / 1024)), black));
  EXPECT_TRUE(shows(seen(Color::grey(0.18F * 90.5F)), white));
  EXPECT_LT(seen(Color::grey(2)).r, 240);
}

TEST_F(Lighting, EveryCurveKeepsHueAndSurvivesExtremeLight) {
  for (const ToneMap curve : {ToneMap::neutral, ToneMap::aces, ToneMap::agx, ToneMap::none}) {
    view.settings.tone_map = curve;
    const Rgba8 orange = seen({0.5F, 0.2F, 0.05F});
    EXPECT_TRUE(orange.r > orange.g + 20 && orange.g > orange.b + 20) << testing::PrintToString(orange);
    EXPECT_TRUE(shows(seen(Color::grey(1e30F)), white));
    EXPECT_TRUE(shows(seen(black), black));
  }
}

TEST_F(Lighting, UnlitSurfacesAndTheBackgroundIgnoreLightExposureAndCurve) {
  add_sun({0, 0, 1}, 100);
  matte.set({.base_color = Color::grey(0.5F), .unlit = true});
  size = {64, 32};
  view.settings = {.background = Color::srgb(0x804020), .exposure = 7, .tone_map = ToneMap::aces};
  const Image picture = frame();
  EXPECT_EQ(at(picture), (Rgba8{188, 188, 188, 255}));
  EXPECT_EQ(picture.at(0, 0), (Rgba8{0x80, 0x40, 0x20, 255}));
}

}  // namespace
}  // namespace myriad::test
