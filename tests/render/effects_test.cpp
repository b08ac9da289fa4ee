// The built-in post effects, against closed forms.
#include <gmock/gmock.h>

#include <cmath>
#include <glm/ext/matrix_clip_space.hpp>

#include "render/render_fixture.hpp"

namespace myriad::test {
namespace {

float linear(std::uint8_t byte) { return linear_from_srgb(static_cast<float>(byte) / 255); }

const Effects everything{.ambient_occlusion = AmbientOcclusion{},
                         .bloom = Bloom{},
                         .grade = ColorGrade{.contrast = 1.2F, .lift = Vec3{0.1F}},
                         .outline = Outline{},
                         .taa = true,
                         .fxaa = true};

class Effect : public RenderTest {
 protected:
  Material glowing(float light) {
    return scene.add_material({.base_color = black, .metallic = 1, .emissive = Color::grey(light)});
  }

  /// Before it is rounded to bytes.
  ImageOf<Vec4> float_frame() {
    const OwnTarget own{renderer->device(), {size, gpu::Format::rgba16_float}};
    renderer->render(scene, camera, view, own.target());
    return read_texels(renderer->device(), own.color);
  }

  Effects& effects = view.settings.effects;
};

TEST_F(Effect, HdrShowsWhatThePlainFrameShowsUnderEveryCurve) {
  view.settings.background = Color::srgb(0x336699);
  add_square(glowing(3), {-1, 0, 0});
  add_square(unlit({0.9F, 0.5F, 0.1F}), {1, 0, 0});
  for (const ToneMap curve : {ToneMap::neutral, ToneMap::aces, ToneMap::agx, ToneMap::none}) {
    view.settings.tone_map = curve;
    effects.hdr = false;
    const Rgba8 plain = at(frame(), {-1, 0, 0});
    effects.hdr = true;
    const Image picture = frame();
    EXPECT_NEAR(at(picture, {-1, 0, 0}).g, plain.g, 1);
    EXPECT_TRUE(shows(at(picture, {1, 0, 0}), {0.9F, 0.5F, 0.1F}));
    EXPECT_TRUE(shows(at(picture), view.settings.background, 0));
  }
}

TEST_F(Effect, GlowHasTheSameEnergyAndWidthAtEveryResolution) {
  effects.bloom = {.intensity = 0.25F, .threshold = 1, .knee = 0, .radius = 0.15F};
  add_square(glowing(5), DVec3{0}, 0.25F);
  std::vector<double> widths;
  for (const Size each : {Size{128, 128}, Size{194, 192}, Size{448, 448}}) {
    size = each;
    const ImageOf<Vec4> picture = float_frame();
    double light = 0;
    double moment = 0;
    for (std::size_t index = 0; index < picture.pixels.size(); ++index) {
      const std::size_t row = index / size.width;
      light += picture.pixels[index].g / (size.height * size.height / 256.0);
      moment += picture.pixels[index].g * std::pow((static_cast<double>(row) + 0.5) / size.height - 0.5, 2);
    }
    EXPECT_NEAR(light, 5 + (0.25 * (5 - 1)), 0.02) << size.height;
    widths.push_back(std::sqrt(moment) / size.height);
  }
  EXPECT_NEAR(widths[1] / widths[0], 1, 0.1);
  EXPECT_NEAR(widths[2] / widths[0], 1, 0.1);
}

TEST_F(Effect, EvenLightGlowsByItsKneeAndItsLimit) {
  effects.bloom = {.intensity = 1, .threshold = 2, .knee = 1, .limit = 10};
  const Node wall = add_square(matte, DVec3{0}, 8);
  for (const auto& [light, glow] : {std::pair{1.0F, 0.0F}, {2.0F, 0.25F}, {4.0F, 2.0F}, {100.0F, 8.0F}}) {
    wall.set_material(glowing(light));
    EXPECT_NEAR(at(float_frame()).r, light + glow, light * 0.005);
  }
}

TEST_F(Effect, UnlitSurfacesAndBackgroundsDoNotGlow) {
  view.settings.tone_map = ToneMap::aces;
  view.settings.background = Color::srgb(0x8040c0);
  add_square(unlit(white));
  const Image plain = frame();
  effects.bloom = {.intensity = 1, .threshold = 0};
  EXPECT_TRUE(same(frame(), plain));
}

TEST_F(Effect, GlowShowsOverAClearBackground) {
  view.settings.background = Color::transparent();
  size = {128, 64};
  effects.bloom = {.intensity = 1, .radius = 0.1F};
  add_square(glowing(4));
  const Image picture = capture().color;
  EXPECT_GT(at(picture, {0.6, 0, 0}).a, 20);
  EXPECT_GT(at(picture, {0.6, 0, 0}).r, 250);
  EXPECT_EQ(picture.pixels.front(), Rgba8{});
}

class Occlusion : public Effect {
 protected:
  Occlusion() {
    size = {96, 96};
    scene.set_ambient(Color::grey(0.5F));
    effects.ambient_occlusion = {.radius = 1};
    add_box(matte, {0, -0.5, 0}, {40, 1, 40});
    camera = Camera::perspective({.eye = {0, 3, 4}});
  }

  /// The share of its light that a point keeps.
  float kept_at(DVec3 point) {
    const Rgba8 with = at(frame(), point);
    const auto occlusion = std::exchange(effects.ambient_occlusion, std::nullopt);
    const Rgba8 without = at(frame(), point);
    effects.ambient_occlusion = occlusion;
    return linear(with.g) / linear(without.g);
  }

  void add_wall() { add_box(matte, {0, 0, -0.5}, {40, 40, 1}); }

  /// Gives `camera` each kind of lens in turn.
  template <class Check>
  void with_each_lens(const Check& check) {
    for (const Lens& lens : std::vector<Lens>{
             PerspectiveLens{}, OrthographicLens{.height = 4}, PinholeLens{{120, 90}, {40, 55}, {96, 96}},
             MatrixLens{glm::frustumRH_NO(-0.04, 0.06, -0.05, 0.05, 0.1, 50.0), ClipDepth::minus_one_to_one}}) {
      SCOPED_TRACE(lens.index());
      camera.lens = lens;
      check();
    }
  }
};

TEST_F(Occlusion, FlatFloorIsUntouchedThroughEveryLens) {
  for (const bool msaa : {false, true}) {
    view.settings.msaa = msaa;
    with_each_lens([&] {
      effects.ambient_occlusion = {.strength = 0};
      const Image plain = frame();
      effects.ambient_occlusion = {.radius = 1};
      EXPECT_TRUE(same(frame(), plain));
    });
  }
}

// Seen from above, the directions that meet a wall within the radius fill a segment of the unit disc.
TEST_F(Occlusion, WallHidesASegmentOfTheSky) {
  add_wall();
  size = {192, 192};
  constexpr float radius = 1.5F;
  constexpr float unfaded = radius * 2 / 3;
  effects.ambient_occlusion->radius = radius;
  with_each_lens([&] {
    for (const float apart : {0.06F, 0.2F, 0.5F, 0.9F}) {
      const float chord = apart / unfaded;
      const float hidden = (std::acos(chord) - (chord * std::sqrt(1 - (chord * chord)))) / std::numbers::pi_v<float>;
      EXPECT_NEAR(kept_at({0, 0, apart}), 1 - hidden, 0.03) << apart;
    }
    EXPECT_EQ(kept_at({0, 0, 1.7}), 1);
  });
}

TEST_F(Occlusion, ObjectFarInFrontHasNoHalo) {
  add_box(matte, {0, 2, 2.6}, Vec3{0.3F});
  effects.ambient_occlusion->strength = 0;
  const Image plain = frame();
  effects.ambient_occlusion->strength = 1;
  EXPECT_TRUE(same(frame(), plain));
}

TEST_F(Occlusion, BallAloneHasNoDarkRim) {
  scene.add({.mesh = scene.add_mesh(shapes::sphere()), .material = matte, .position = {0, 2, 2.6}});
  effects.ambient_occlusion->strength = 0;
  const Image plain = frame();
  effects.ambient_occlusion->strength = 1;
  const Image picture = frame();
  for (std::size_t index = 0; index < plain.pixels.size(); ++index) {
    ASSERT_GT(linear(picture.pixels[index].g) / linear(plain.pixels[index].g), 0.95) << index;
  }
}

TEST_F(Occlusion, SunlightIsNotDarkened) {
  add_wall();
  const DVec3 foot{0, 0, 0.1};
  for (const bool hdr : {false, true}) {
    effects.hdr = hdr;
    const float ambient_alone = at(float_frame(), foot).g;
    const Node sun = add_sun({0, 1, 1}, 1.5F);
    const float both = at(float_frame(), foot).g;
    scene.set_ambient(black);
    EXPECT_NEAR(both - at(float_frame(), foot).g, ambient_alone, 0.01);
    EXPECT_NEAR(kept_at(foot), 1, 0.01);
    scene.set_ambient(Color::grey(0.5F));
    scene.remove(sun);
  }
}

class Grade : public Effect {
 protected:
  Rgba8 graded(Color color, const ColorGrade& grade) {
    view.settings.background = color;
    effects.grade = grade;
    return at(capture().color);
  }
};

TEST_F(Grade, StepsThatCancelChangeNoByte) {
  size = {256, 8};
  for (std::uint32_t byte = 0; byte < 256; ++byte) {
    add_square(unlit(Color::srgb((byte << 16U) | ((255 - byte) << 8U) | ((byte * 7) % 256))),
               {(byte - 127.5) / 2, 0, 0}, 0.5F);
  }
  const Image plain = frame();
  for (const ColorGrade& grade : {ColorGrade{}, ColorGrade{.exposure = 2, .gain = Vec3{0.5F}}}) {
    effects.grade = grade;
    EXPECT_TRUE(same(frame(), plain));
  }
}

TEST_F(Grade, EachControlFollowsItsFormula) {
  EXPECT_TRUE(shows(graded({0.18F, 0.36F, 0.09F}, {.contrast = 2}), {0.18F, 0.72F, 0.045F}));
  EXPECT_TRUE(shows(graded(green, {.saturation = 0}), Color::grey(0.7152F)));
  EXPECT_TRUE(shows(graded({0, 1, 0.5F}, {.lift = Vec3{0.1F}, .gain = Vec3{0.7F}}), {0.1F, 0.7F, 0.4F}));
  EXPECT_TRUE(shows(graded(Color::grey(0.25F), {.gamma = {2, 1, 0.5F}}), {0.5F, 0.25F, 0.0625F}));
  EXPECT_TRUE(shows(graded({0.25F, 0.25F, 0.25F, 0.5F}, {.gamma = Vec3{2}}), {0.5F, 0.5F, 0.5F, 0.5F}));
}

TEST_F(Grade, WhiteBalanceTurnsGreyAndKeepsItsLuminance) {
  const Rgba8 warm = graded(Color::grey(0.3F), {.temperature = 0.5F});
  const Rgba8 magenta = graded(Color::grey(0.3F), {.tint = 0.5F});
  EXPECT_TRUE(warm.r > warm.g && warm.g > warm.b);
  EXPECT_TRUE(magenta.r > magenta.g && magenta.b > magenta.g);
  for (const Rgba8 pixel : {warm, magenta}) {
    EXPECT_NEAR((0.2126 * linear(pixel.r)) + (0.7152 * linear(pixel.g)) + (0.0722 * linear(pixel.b)), 0.3, 0.005);
  }
}

TEST_F(Effect, OutlineIsAsWideAsAskedAroundWhatIsSelected) {
  add_square(unlit(blue), {-1, 0, 0}).set_selected(true);
  add_square(unlit(blue), {1, 0, 0});
  effects.outline = {.color = red, .width = 2.5F};
  const Image picture = frame();
  EXPECT_EQ(count_of(picture, blue), 2 * 8 * 8);
  for (const DVec3 out : {DVec3{1, 0, 0}, DVec3{-1, 0, 0}, DVec3{0, 1, 0}, DVec3{0, -1, 0}}) {
    const auto pixel = [&](int step) { return at(picture, DVec3{-1, 0, 0} + out * (0.5 + (step - 0.5) / 8)); };
    EXPECT_TRUE(shows(pixel(1), red));
    EXPECT_TRUE(shows(pixel(2), red));
    EXPECT_TRUE(shows(pixel(3), {0.5F, 0, 0}));
    EXPECT_TRUE(shows(pixel(4), black));
  }
  EXPECT_TRUE(shows(at(picture, {1.55, 0, 0}), black));
}

class AntiAliasing : public Effect {
 protected:
  AntiAliasing() { size = {64, 32}; }

  /// White below the line y = slope * x.
  Node add_edge() {
    const Quat turn = from_euler({0, 0, std::atan(slope)});
    return scene.add({.mesh = square,
                      .material = unlit(white),
                      .position = DVec3{turn * Vec3{0, -10, 0}},
                      .rotation = turn,
                      .scale = Vec3{20}});
  }

  /// How far the edge is from its place, in pixels, at the worst of the middle columns.
  [[nodiscard]] float edge_error(const Image& picture) const {
    float worst = 0;
    for (std::uint32_t x = 12; x < 52; ++x) {
      float height = 0;
      for (std::uint32_t y = 0; y < size.height; ++y) {
        height += linear(picture.pixels[(y * size.width) + x].g);
      }
      worst = std::max(worst, std::abs(height - 16 - (slope * (static_cast<float>(x) - 31.5F))));
    }
    return worst;
  }

  /// Squares of two pixels, in red and green.
  void add_checks() {
    const std::array materials{unlit(red), unlit(green)};
    for (int y = -12; y < 12; ++y) {
      for (int x = -32; x < 32; ++x) {
        add_square(materials.at(static_cast<std::size_t>(x + y + 64) % 2), {(x + 0.5) / 4, (y + 0.5) / 4, -1}, 0.25F);
      }
    }
  }

  Image settled() {
    for (int count = 1; count < 16; ++count) {
      frame();
    }
    return frame();
  }

  static constexpr float slope = 0.125F;
};

TEST_F(AntiAliasing, FxaaPutsAStairOnItsLine) {
  add_edge();
  EXPECT_GT(edge_error(frame()), 0.4);
  effects.fxaa = true;
  const Image picture = frame();
  EXPECT_LT(edge_error(picture), 0.1);
  EXPECT_EQ(at(picture, {0, -0.5, 0}), encoded(white));
}

TEST_F(AntiAliasing, TaaCaptureCoversEachPixelByItsArea) {
  add_edge();
  effects.taa = true;
  EXPECT_LT(edge_error(capture().color), 0.1);
  EXPECT_TRUE(same(capture().color, settled()));
}

TEST_F(AntiAliasing, TaaKeepsAnEdgeInPlaceWhileTheCameraOrTheObjectMoves) {
  const Node edge = add_edge();
  const DVec3 home = edge.position();
  effects.taa = true;
  for (const bool camera_moves : {true, false}) {
    Image picture;
    for (int left = 24; left >= 0; --left) {
      const double shift = left * 0.04;
      camera.position.y = camera_moves ? shift : 0;
      edge.set_position(home + DVec3{0, camera_moves ? 0 : shift, 0});
      picture = frame();
    }
    EXPECT_LT(edge_error(picture), 0.25) << camera_moves;
  }
}

TEST_F(AntiAliasing, TaaKeepsASilhouetteSmoothWhileTheCameraSlidesPast) {
  add_edge().translate({0, 0, -2});
  use_perspective();
  effects.taa = true;
  Image picture;
  for (int left = 24; left >= 0; --left) {
    camera.position = DVec3{1, slope, 0} * (left * 0.4);
    picture = frame();
  }
  EXPECT_LT(edge_error(picture), 0.25);
}

TEST_F(AntiAliasing, MovingObjectLeavesNoTrailOnAPattern) {
  add_checks();
  effects.taa = true;
  const Node mover = add_square(unlit(red), {-3, 0, 0});
  Image picture = settled();
  for (int step = 1; step <= 8; ++step) {
    mover.set_position({-3 + (step * 0.5), 0, 0});
    picture = frame();
  }
  double greens = 0;
  for (int cell = 0; cell < 64; ++cell) {
    const int row = cell / 8;
    greens += linear(at(picture, {-1 + (((cell % 8) + 0.5) / 8), (row - 3.5) / 8, 0}).g) / 64;
  }
  EXPECT_NEAR(greens, 0.5, 0.03);
}

TEST_F(AntiAliasing, FirstFrameAfterACutOrAResizeHoldsNothingOfTheLast) {
  add_checks();
  effects.taa = true;
  camera.position.x = 0.05;  // so that edges cross pixels
  const auto is_unmixed = [&](const Image& picture) {
    return count_of(picture, red) + count_of(picture, green) + count_of(picture, black) == picture.pixels.size();
  };
  EXPECT_FALSE(is_unmixed(settled()));
  camera.position.x += 2.25;
  EXPECT_TRUE(is_unmixed(frame()));
  EXPECT_FALSE(is_unmixed(settled()));
  size = {63, 33};
  EXPECT_TRUE(is_unmixed(frame()));
}

TEST_F(Effect, AllTogetherKeepAlphaAtAnySizeOnAnyDevice) {
  view.settings.background = Color::transparent();
  add_square(unlit({1, 1, 1, 0.5F}, AlphaMode::blended), DVec3{0}, 3.8F);
  for (const Gpu kind : {Gpu::native, Gpu::portable}) {
    use(kind);
    for (const bool taa : {true, false}) {
      view = View{{.background = Color::transparent(), .effects = everything}};
      view.settings.effects.taa = taa;
      for (const Size each : {Size{1, 1}, Size{3, 17}, Size{37, 21}}) {
        size = each;
        EXPECT_NEAR(at(frame()).a, 128, 1);
      }
      EXPECT_EQ(frame().pixels.front(), Rgba8{});
    }
  }
  EXPECT_THAT(renderer->take_warnings(), testing::IsEmpty());
}

TEST_F(Occlusion, ViewportOfACallersTargetAndDepthShowsTheSamePicture) {
  add_wall();
  add_box(glowing(4), {0, 0.5, 1}).set_selected(true);
  effects = everything;
  const Image alone = frame();
  restart_view();
  const Rect area{13, 7, size.width, size.height};
  view.settings.viewport = area;
  const OwnTarget own{renderer->device(), {{120, 110}, gpu::Format::rgba8_srgb, gpu::Format::depth24_stencil8}};
  renderer->render(scene, camera, view, own.target());
  const Image whole = own.picture();
  for (std::uint32_t index = 0; index < alone.pixels.size(); ++index) {
    const std::uint32_t place = ((area.y + (index / size.width)) * whole.width) + area.x + (index % size.width);
    ASSERT_NEAR(whole.pixels[place].g, alone.pixels[index].g, 2) << index;
  }
  EXPECT_EQ(whole.pixels.front(), Rgba8{});
}

TEST_F(Effect, EachIsTimedUnderItsName) {
  effects = everything;
  const FrameStats stats = counted_frame();
  for (const char* name : {"ambient_occlusion", "bloom", "outline", "compose", "taa", "fxaa"}) {
    EXPECT_EQ(std::ranges::count(stats.passes, name, &PassTime::name), 1) << name;
  }
}

TEST_F(Effect, SettingOutOfRangeIsRefusedByName) {
  const auto refuses = [&](const Effects& wrong, const char* name) {
    effects = wrong;
    EXPECT_THAT([&] { frame(); }, testing::ThrowsMessage<Error>(testing::HasSubstr(name)));
  };
  refuses({.bloom = Bloom{.radius = 8}}, "bloom.radius must be from 0 to 1, not 8");
  refuses({.ambient_occlusion = AmbientOcclusion{.radius = std::nanf("")}}, "ambient_occlusion.radius");
  refuses({.grade = ColorGrade{.gamma = {1, 0, 1}}}, "grade.gamma");
  refuses({.outline = Outline{.width = -1}}, "outline.width");
}

}  // namespace
}  // namespace myriad::test
