#include <cmath>

#include "render/render_fixture.hpp"

namespace myriad::test {
namespace {

constexpr float pi = std::numbers::pi_v<float>;
constexpr std::array<Vec3, 6> axes{{{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}}};

Color color_of(Vec3 value) { return {value.x, value.y, value.z}; }
Color grey(float value) { return {value, value, value}; }

Panorama uniform(Vec3 radiance) { return Panorama::equirectangular(HdrImage::filled({2, 1}, radiance)); }

Vec3 direction_of(Vec2 pixel, Size size) {
  const float longitude = (((pixel.x + 0.5F) / static_cast<float>(size.width)) - 0.5F) * 2 * pi;
  const float from_top = (pixel.y + 0.5F) / static_cast<float>(size.height) * pi;
  return {std::sin(from_top) * std::cos(longitude), std::cos(from_top), std::sin(from_top) * std::sin(longitude)};
}

template <class Radiance>
Panorama painted(const Radiance& radiance, Size size = {128, 64}) {
  HdrImage image = HdrImage::filled(size);
  for (std::uint32_t y = 0; y < size.height; ++y) {
    for (std::uint32_t x = 0; x < size.width; ++x) {
      image.at(x, y) = radiance(direction_of({x, y}, size));
    }
  }
  return Panorama::equirectangular(std::move(image));
}

/// A colour that tells its direction.
Vec3 compass(Vec3 direction) { return 0.5F + 0.4F * direction; }

Panorama upper_half() {
  return painted([](Vec3 direction) { return Vec3{direction.y > 0 ? 1.F : 0.F}; });
}

class Surroundings : public RenderTest {
 protected:
  Surroundings() { size = {33, 33}; }

  void look_along(Vec3 direction, float fov = degrees(20)) {
    camera = Camera::perspective({.eye = {0, 0, 0}, .target = direction, .up = scene.up(), .fov = fov});
  }
  Rgba8 middle() { return frame().at(size.width / 2, size.height / 2); }
  Rgba8 sky_along(Vec3 direction) {
    look_along(direction);
    return middle();
  }
  /// What a surface with this normal shows when seen head on.
  Rgba8 facing(Vec3 normal, const MaterialDesc& desc) {
    const Node node = add_square(scene.add_material(desc), DVec3{0}, 8);
    node.set_rotation(look_rotation(-normal));
    camera = Camera::orthographic({.eye = 5.F * normal, .height = 1});
    const Rgba8 pixel = middle();
    scene.remove(node);
    return pixel;
  }
  void show(const Panorama& panorama, float intensity = 1, float rotation = 0) {
    scene.set_environment(Environment{panorama, intensity, rotation});
    scene.set_sky(EnvironmentSky{});
  }

  MaterialDesc mirror{.metallic = 1, .roughness = 0};
  MaterialDesc chalk{.roughness = 1, .specular = 0};
};

TEST_F(Surroundings, EnvironmentThatLightsNothingStillShowsAsTheSky) {
  add_square(matte);
  scene.set_environment(Environment{.panorama = uniform({0, 1, 0}), .lights = false});
  scene.set_sky(EnvironmentSky{});
  EXPECT_TRUE(shows(middle(), black));
  EXPECT_TRUE(shows(frame().at(0, 0), green));
}

TEST_F(Surroundings, WhiteFurnaceReflectsAllLightAtEveryRoughness) {
  const Vec3 radiance{0.6F, 0.4F, 0.2F};
  show(uniform(radiance));
  const Material white_paint = scene.add_material({});
  scene.add({.mesh = scene.add_mesh(shapes::sphere()), .material = white_paint, .scale = Vec3{3.5F}});
  for (const float metallic : {0.F, 1.F}) {
    for (int tenths = 0; tenths <= 10; ++tenths) {
      white_paint.set({.metallic = metallic, .roughness = static_cast<float>(tenths) / 10});
      for (const Rgba8 pixel : frame().pixels) {
        ASSERT_TRUE(shows(pixel, color_of(radiance))) << "metallic " << metallic << ", roughness 0." << tenths;
      }
    }
  }
}

TEST_F(Surroundings, EquirectangularImageHasXInItsMiddleAndZToTheRight) {
  show(painted(compass));
  for (const Gpu kind : {Gpu::native, Gpu::portable}) {
    use(kind);
    restart_view();
    for (const Vec3 axis : axes) {
      const Vec3 slanted = glm::normalize(axis + Vec3{0.5F, 0.3F, -0.6F});
      EXPECT_TRUE(shows(sky_along(axis), color_of(compass(axis))));
      EXPECT_TRUE(shows(sky_along(slanted), color_of(compass(slanted))));
      EXPECT_TRUE(shows(facing(slanted, mirror), color_of(compass(slanted))));
    }
  }
}

TEST_F(Surroundings, CubeFacesLieAsInWebGpu) {
  // Where each face's top right corner points.
  const std::array<Vec3, 6> corners{{{2, 1, -1}, {-2, 1, 1}, {1, 2, -1}, {1, -2, 1}, {1, 1, 2}, {-1, 1, -2}}};
  std::array<HdrImage, 6> faces;
  for (std::size_t face = 0; face < faces.size(); ++face) {
    faces[face] = HdrImage::filled({10, 10}, compass(axes[face]));
    faces[face].at(7, 2) = Vec3{1};
  }
  show(Panorama::cube(faces));
  for (std::size_t face = 0; face < faces.size(); ++face) {
    EXPECT_TRUE(shows(sky_along(axes[face]), color_of(compass(axes[face]))));
    EXPECT_TRUE(shows(sky_along(corners[face]), white, 12)) << face;
  }
}

TEST_F(Surroundings, RotationTurnsThePanoramaAsItWouldANode) {
  show(painted(compass), 0.5F, degrees(90));
  EXPECT_TRUE(shows(sky_along({0, 0, -1}), color_of(0.5F * compass({1, 0, 0}))));
  EXPECT_TRUE(shows(facing({1, 0, 0}, mirror), color_of(0.5F * compass({0, 0, 1}))));
  // Irradiance keeps two thirds of a linear term.
  EXPECT_TRUE(shows(facing({1, 0, 0}, chalk), color_of(0.5F * compass({0, 0, 2.F / 3}))));
}

TEST_F(Surroundings, SkiesStandUprightWhereZIsUp) {
  scene = Scene{{.up = UpAxis::z}};
  const Panorama panorama = painted(compass);
  show(panorama);
  EXPECT_TRUE(shows(sky_along({0, 0, 1}), color_of(compass({0, 1, 0}))));
  EXPECT_TRUE(shows(sky_along({0, -1, 0}), color_of(compass({0, 0, 1}))));
  show(panorama, 1, degrees(90));
  EXPECT_TRUE(shows(sky_along({0, 1, 0}), color_of(compass({1, 0, 0}))));
  scene.set_sky(GradientSky{.horizon = red, .zenith = blue});
  EXPECT_TRUE(shows(sky_along({0, 0, 1}), blue));
  EXPECT_TRUE(shows(sky_along({0, 1, 0}), red));
}

TEST_F(Surroundings, HalfLitSkyLightsASlopeByTheShareItSees) {
  scene.set_environment(Environment{upper_half()});
  for (const float tilt : {0.F, 30.F, 60.F, 90.F, 120.F}) {
    const Vec3 normal{0.6F * std::sin(degrees(tilt)), std::cos(degrees(tilt)), 0.8F * std::sin(degrees(tilt))};
    EXPECT_TRUE(shows(facing(normal, chalk), grey((1 + normal.y) / 2), 2)) << tilt;
  }
}

TEST_F(Surroundings, SunOfOnePixelPastHalfFloatsKeepsItsEnergyAndDoesNotRing) {
  const Size image_size{512, 256};
  for (const Vec2 pixel : {Vec2{300, 70}, Vec2{0, 128}, Vec2{320, 78}, Vec2{100, 3}}) {
    const Vec3 toward_sun = direction_of(pixel, image_size);
    const float solid_angle = (2 * pi / 512) * (pi / 256) * std::hypot(toward_sun.x, toward_sun.z);
    HdrImage image = HdrImage::filled(image_size);
    image.at(static_cast<std::uint32_t>(pixel.x), static_cast<std::uint32_t>(pixel.y)) = Vec3{1e9F / solid_angle};
    scene.set_environment(Environment{Panorama::equirectangular(std::move(image)), 0.5e-9F * pi});
    const Vec3 aside = glm::normalize(glm::cross(toward_sun, {1, 2, 3}));
    for (const float angle : {0.F, 25.F, 50.F, 70.F, 115.F, 150.F, 180.F}) {
      const Vec3 normal = toward_sun * std::cos(degrees(angle)) + aside * std::sin(degrees(angle));
      const float expected = 0.5F * std::max(0.F, std::cos(degrees(angle)));
      EXPECT_TRUE(shows(facing(normal, chalk), grey(expected), 4)) << pixel.x << " at " << angle;
    }
  }
}

TEST_F(Surroundings, PanoramaWiderThanAnyTextureIsShown) {
  use(Gpu::portable);
  HdrImage image = HdrImage::filled({20'000, 1}, {0, 1, 0});
  std::fill_n(image.pixels.begin(), 10'000, Vec3{1, 0, 0});
  show(Panorama::equirectangular(std::move(image)));
  EXPECT_TRUE(shows(sky_along({0, 0, -1}), red));
  EXPECT_TRUE(shows(sky_along({0, 0, 1}), green));
}

TEST_F(Surroundings, BlurWidensTheHorizonUpToTheCosineLobe) {
  show(upper_half());
  const Vec3 just_below{0, -std::sin(degrees(10)), std::cos(degrees(10))};
  int last = sky_along(just_below).r;
  EXPECT_EQ(last, 0);
  for (const float blur : {0.15F, 0.3F, 0.5F, 1.F}) {
    scene.set_sky(EnvironmentSky{blur});
    EXPECT_TRUE(shows(sky_along({0, 0, 1}), grey(0.5F), 2)) << blur;
    const int now = sky_along(just_below).r;
    EXPECT_GT(now, std::exchange(last, now)) << blur;
  }
  EXPECT_TRUE(shows(middle(), grey((1 + just_below.y) / 2), 2));
}

TEST_F(Surroundings, EnvironmentChangesAndGoesBetweenFrames) {
  view.settings.background = blue;
  add_square(matte, DVec3{0}, 2);
  const auto expect = [&](Color surface, Color behind) {
    const Image picture = frame();
    EXPECT_TRUE(shows(at(picture), surface));
    EXPECT_TRUE(shows(picture.at(0, 0), behind));
  };
  show(uniform({1, 0, 0}));
  expect(red, red);
  const Panorama lawn = uniform({0, 1, 0});
  show(lawn);
  expect(green, green);
  show(lawn, 0.25F);
  EXPECT_LT(counted_frame().upload_bytes, 2048U);
  scene.set_ambient({0.5F, 0, 0});
  expect({0.5F, 0.25F, 0}, {0, 0.25F, 0});
  scene.set_environment(std::nullopt);
  expect({0.5F, 0, 0}, blue);
}

TEST_F(Surroundings, StudioIsNeutralAndBrightestFromAbove) {
  EXPECT_EQ(Panorama::studio(), Panorama::studio());
  scene.set_environment(Environment{});
  const Rgba8 top = facing({0, 1, 0}, chalk);
  EXPECT_EQ(top.r, top.b);
  EXPECT_GT(top.r, encoded(grey(0.6F)).r);
  EXPECT_LT(top.r, 255);
  EXPECT_GT(top.r, facing({0, 0, 1}, chalk).r);
  EXPECT_GT(facing({0, 0, 1}, chalk).r, facing({0, 0, -1}, chalk).r);
  EXPECT_GT(facing({0, 0, -1}, chalk).r, facing({0, -1, 0}, chalk).r);
}

TEST_F(Surroundings, GradientSkyIsWrittenAsGiven) {
  view.settings.tone_map = ToneMap::aces;
  view.settings.exposure = 3;
  scene.set_sky(GradientSky{.horizon = red, .zenith = blue});
  EXPECT_TRUE(shows(sky_along({0, 1, 0}), blue));
  EXPECT_TRUE(shows(sky_along({1, -1, 0}), red));
  EXPECT_TRUE(shows(sky_along({0, 0.6F, 0.8F}), {0.4F, 0, 0.6F}));
  view.settings.sky = false;
  EXPECT_TRUE(shows(middle(), black));
}

TEST_F(Surroundings, SunDiscCoversItsAngleWithASoftEdge) {
  GradientSky sky{.horizon = black, .zenith = black, .sun = white, .sun_radius = degrees(5)};
  scene.set_sky(sky);
  const Vec3 toward_sun{1, 2, -2};
  look_along(toward_sun);
  EXPECT_EQ(count_of(frame(), black), 33U * 33);

  add_sun(toward_sun);
  const Image picture = frame();
  float area = 0;
  for (const Rgba8 pixel : picture.pixels) {
    area += linear_from_srgb(static_cast<float>(pixel.r) / 255);
  }
  const float radius = 16.5F * std::tan(degrees(5)) / std::tan(degrees(10));
  EXPECT_NEAR(area, pi * radius * radius, 2);
  EXPECT_LT(count_of(picture, black) + count_of(picture, white), (33U * 33) - 30);

  sky.sun_radius = 0;
  scene.set_sky(sky);
  EXPECT_EQ(count_of(frame(), black), 33U * 33);
}

class Fogged : public Surroundings {
 protected:
  Fogged() {
    use_perspective();
    scene.set_ambient({1, 0, 0});
    scene.set_fog(Fog{.color = blue, .density = 0.05F});
  }
  static Color fogged_red(float amount) { return {1 - amount, 0, amount}; }
};

TEST_F(Fogged, ExponentialFogFollowsTheDistanceFromTheEye) {
  add_square(matte, {0, 0, -10}, 40);
  const Image picture = frame();
  EXPECT_TRUE(shows(picture.at(16, 16), fogged_red(1 - std::exp(-0.5F))));
  EXPECT_TRUE(shows(picture.at(27, 16), fogged_red(1 - std::exp(-0.5F * std::hypot(1.F, 11 / 16.5F)))));
  scene.set_fog(std::nullopt);
  EXPECT_TRUE(shows(middle(), red));
}

TEST_F(Fogged, LinearFogRunsFromItsStartToItsEnd) {
  scene.set_fog(Fog{.color = blue, .mode = FogMode::linear, .start = 10, .end = 30});
  const Node wall = add_square(matte, DVec3{0}, 40);
  for (const auto& [distance, amount] : {std::pair{5.0, 0.F}, {15.0, 0.25F}, {25.0, 0.75F}, {60.0, 1.F}}) {
    wall.set_position({0, 0, -distance});
    EXPECT_TRUE(shows(middle(), fogged_red(amount))) << distance;
  }
}

TEST_F(Fogged, FarSurfacesMeltIntoABackgroundOfTheFogsColourUnderAnyCurve) {
  view.settings.background = {0.5F, 0.6F, 0.9F};
  view.settings.tone_map = ToneMap::aces;
  view.settings.exposure = 2;
  scene.set_fog(Fog{.color = view.settings.background, .density = 1});
  add_square(matte, {0, 0, -30}, 20);
  EXPECT_TRUE(shows(middle(), view.settings.background));
}

TEST_F(Fogged, UnlitSurfacesSkipFog) {
  add_square(unlit(green), {0, 0, -10}, 40);
  EXPECT_TRUE(shows(middle(), green));
}

TEST_F(Fogged, AdditiveSurfacesFadeAndAreNeverTinted) {
  const Material glow = scene.add_material({.base_color = red, .alpha_mode = AlphaMode::additive});
  add_square(glow, {0, 0, -10}, 40);
  EXPECT_TRUE(shows(middle(), {std::exp(-0.5F), 0, 0}));
  glow.edit([](MaterialDesc& desc) { desc.lit_when_additive = true; });
  EXPECT_TRUE(shows(middle(), {std::exp(-0.5F), 0, 0}));
}

}  // namespace
}  // namespace myriad::test
