// Glass, unlit and additive surfaces, and order-independent blending.
#include <cmath>

#include "render/alike.hpp"

namespace myriad::test {
namespace {

/// Each test runs with and without MSAA and HDR compositing, which must not change its answer.
class Transparency : public RenderTest, public testing::WithParamInterface<std::tuple<bool, bool>> {
 protected:
  Transparency() { std::tie(view.settings.msaa, view.settings.effects.hdr) = GetParam(); }

  /// Smooth, and with no reflection.
  Material glass(Color color = white, float thickness = 0) {
    return scene.add_material(
        {.base_color = color, .roughness = 0, .specular = 0, .transmission = 1, .thickness = thickness});
  }
  Material glowing(Color color, AlphaMode mode = AlphaMode::opaque) {
    return scene.add_material({.base_color = {0, 0, 0, color.a}, .emissive = color, .alpha_mode = mode});
  }
  /// White to the right of x = 0, far behind.
  void add_edge() { add_square(unlit(white), {4, 0, -5}, 8); }
  /// Where the middle row shows that edge, in units.
  static float edge_in(const Image& picture, std::uint8_t Rgba8::* channel = &Rgba8::g) {
    const std::uint32_t middle = picture.height / 2;
    float bright = 0;
    for (std::uint32_t x = 0; x < picture.width; ++x) {
      bright += linear_from_srgb(static_cast<float>(picture.at(x, middle).*channel) / 255);
    }
    return 2 - (bright / 8);
  }
  /// Over the whole picture, with its normal turned toward +X.
  Node add_tilted_pane(Material material, float angle) {
    MeshData pane = square_data();
    pane.normals.assign(4, {std::sin(angle), 0, std::cos(angle)});
    for (Vec3& position : pane.positions) {
      position *= 8;
    }
    return scene.add({.mesh = scene.add_mesh(pane), .material = material});
  }
  static float snell_shift(float angle, float ior) { return std::sin(angle - std::asin(std::sin(angle) / ior)); }
};

INSTANTIATE_TEST_SUITE_P(MsaaAndHdr, Transparency, testing::Combine(testing::Bool(), testing::Bool()));

TEST_P(Transparency, ThinGlassShowsWhatIsBehindTimesItsColourLessWhatItReflects) {
  view.settings.background = Color::grey(0.5F);
  add_square(glowing({0.8F, 0.4F, 0.2F}), {1, 0, -1});
  add_square(unlit({0.2F, 0.4F, 0.8F}), {-1, 0, -1});
  add_square(scene.add_material({.base_color = {1, 0.5F, 0.25F}, .roughness = 0, .transmission = 1}), DVec3{0}, 4);
  const Image picture = frame();
  EXPECT_TRUE(shows(at(picture), {0.48F, 0.24F, 0.12F}));
  EXPECT_TRUE(shows(at(picture, {1, 0, 0}), {0.768F, 0.192F, 0.048F}));
  EXPECT_TRUE(shows(at(picture, {-1, 0, 0}), {0.192F, 0.192F, 0.192F}));
}

TEST_P(Transparency, ClearGlassPassesTheToneCurveOnlyOnce) {
  view.settings.tone_map = ToneMap::aces;
  add_square(glowing({2, 0.5F, 0.1F}), {0, 0, -1}, 2);
  const Image bare = frame();
  add_square(glass(), DVec3{0}, 3);
  EXPECT_TRUE(alike(frame(), bare));
}

TEST_P(Transparency, VolumeAbsorbsByBeersLawOverItsScaledThickness) {
  view.settings.background = white;
  const Material tinted = glass(white, 0.5F);
  tinted.edit([](MaterialDesc& desc) {
    desc.attenuation_distance = 0.25F;
    desc.attenuation_color = {1, 0.5F, 0};
  });
  add_square(tinted, {-1, 0, 0}, 1);
  add_square(tinted, {1, 0, 0}, 2);
  const Image picture = frame();
  EXPECT_TRUE(shows(at(picture, {-1, 0, 0}), {1, 0.25F, 0}));
  EXPECT_TRUE(shows(at(picture, {1, 0, 0}), {1, 0.0625F, 0}));
}

TEST_P(Transparency, RefractionShiftsBySnellsLawAndAThinWallDoesNot) {
  add_edge();
  const Node pane = add_tilted_pane(glass(white, 2), 0.8F);
  EXPECT_NEAR(edge_in(frame()), 2 * snell_shift(0.8F, 1.5F), 0.02);
  pane.set_material(glass());
  EXPECT_NEAR(edge_in(frame()), 0, 0.02);
}

TEST_P(Transparency, DispersionBendsBlueMoreThanRed) {
  add_edge();
  const Material prism = glass(white, 3);
  prism.edit([](MaterialDesc& desc) { desc.dispersion = 10; });
  add_tilted_pane(prism, 0.8F);
  const Image picture = frame();
  for (const auto& [channel, ior] : {std::pair{&Rgba8::r, 1.375F}, {&Rgba8::g, 1.5F}, {&Rgba8::b, 1.625F}}) {
    EXPECT_NEAR(edge_in(picture, channel), 3 * snell_shift(0.8F, ior), 0.02);
  }
}

TEST_P(Transparency, RoughnessBlursAnEdgeWithoutMovingIt) {
  add_edge();
  const Material frosted = glass();
  add_square(frosted, DVec3{0}, 4);
  int spilt = -1;
  for (const float roughness : {0.0F, 0.3F, 0.5F, 0.7F}) {
    frosted.edit([&](MaterialDesc& desc) { desc.roughness = roughness; });
    const Image picture = frame();
    EXPECT_NEAR(edge_in(picture), 0, 0.03) << roughness;
    EXPECT_GT(picture.at(14, 16).g, spilt) << roughness;
    spilt = picture.at(14, 16).g;
  }
}

TEST_P(Transparency, NearestGlassWinsAndBlendedSurfacesFollowIt) {
  view.settings.background = white;
  add_square(glass(blue), {0, 0, -1}, 4);
  add_square(glass(red), DVec3{0}, 4);
  add_square(glass(green), {0, 0, -2}, 4);
  add_square(unlit({0, 1, 0, 0.5F}, AlphaMode::blended), {1, 0, 1});
  add_square(unlit({0, 1, 0, 0.5F}, AlphaMode::blended), {-1, 0, -0.5});
  for (const bool order_independent : {false, true}) {
    view.settings.order_independent = order_independent;
    const Image picture = frame();
    EXPECT_TRUE(shows(at(picture), red));
    EXPECT_TRUE(shows(at(picture, {1, 0, 0}), {0.5F, 0.5F, 0}));
    EXPECT_TRUE(shows(at(picture, {-1, 0, 0}), red));
  }
  EXPECT_NEAR(at(capture({.depth = true}).depth), 10, 1e-4);
}

TEST_P(Transparency, GlassOverATransparentBackgroundCoversWhatItStops) {
  view.settings.background = Color::transparent();
  add_square(unlit(white), {1, 0, -1});
  add_square(glass(Color::grey(0.75F)), DVec3{0}, 4);
  const Image picture = frame();
  EXPECT_TRUE(shows(at(picture), {0, 0, 0, 0.25F}));
  EXPECT_TRUE(shows(at(picture, {1, 0, 0}), Color::grey(0.75F)));
}

TEST_P(Transparency, ViewportAndCallersDepthGiveTheSamePicture) {
  add_edge();
  add_tilted_pane(glass({1, 0.5F, 1}, 2), 0.8F).material().edit([](MaterialDesc& desc) { desc.roughness = 0.3F; });
  add_square(unlit({1, 0, 0, 0.5F}, AlphaMode::blended), {0, 0, 1});
  add_box(matte, {-1, 1, 2});
  view.settings.order_independent = true;
  view.settings.sections = {{.point = {0, 0, 2.2}}};
  scene.set_ambient(Color::grey(0.5F));
  const Image expected = frame();
  view.settings.viewport = Rect{5, 9, 32, 32};
  const std::uint32_t samples = view.settings.msaa ? 4 : 1;
  for (const OwnTarget::Desc& desc : {OwnTarget::Desc{{48, 44}},
                                      {{48, 44}, gpu::Format::bgra8, gpu::Format::depth32, samples},
                                      {{48, 44}, gpu::Format::rgba8_srgb, gpu::Format::depth24_stencil8, samples}}) {
    const OwnTarget own{renderer->device(), desc};
    renderer->render(scene, camera, view, own.target());
    const Image whole = own.picture();
    Image part = Image::filled(size);
    for (std::uint32_t y = 0; y < size.height; ++y) {
      std::copy_n(&whole.at(5, 9 + y), size.width, &part.at(0, y));
    }
    EXPECT_TRUE(alike(part, expected));
    EXPECT_EQ(whole.at(4, 8), Rgba8{});
  }
}

TEST_P(Transparency, BlendingIsLinearInAPlainTargetWithTheCallersDepthOrSamples) {
  add_square(unlit({1, 1, 1, 0.25F}, AlphaMode::blended));
  for (const gpu::Format depth : {gpu::Format::none, gpu::Format::depth32}) {
    const OwnTarget own{renderer->device(), {size, gpu::Format::bgra8, depth, view.settings.msaa ? 4U : 1U}};
    renderer->render(scene, camera, view, own.target());
    EXPECT_TRUE(shows(at(own.picture()), Color::grey(0.25F)));
  }
}

TEST_P(Transparency, UnlitSkipsLightFogAndTheCurveAndKeepsItsMask) {
  constexpr Color color{0.9F, 0.5F, 0.1F};
  add_sun({0, 0, 1}, 5);
  scene.set_fog(Fog{.density = 1});
  view.settings.tone_map = ToneMap::agx;
  view.settings.exposure = 3;
  const Texture half = scene.add_texture({2, 1, {{255, 255, 255, 0}, {255, 255, 255, 255}}});
  add_square(scene.add_material({.base_color = color,
                                 .unlit = true,
                                 .alpha_mode = AlphaMode::masked,
                                 .base_color_map = {half, {.magnify = Filter::nearest}}}),
             DVec3{0}, 2);
  const Image picture = frame();
  EXPECT_TRUE(shows(at(picture, {0.5, 0, 0}), color));
  EXPECT_EQ(count_of(picture, black), 1024U - 128);
}

TEST_P(Transparency, AdditiveIsUnlitUnlessAskedAndFogOnlyFadesIt) {
  view.settings.background = {0, 0, 0.25F};
  scene.set_ambient(Color::grey(0.5F));
  MaterialDesc desc{
      .base_color = {0.8F, 0, 0, 0.5F}, .emissive = {0, 0.2F, 0}, .alpha_mode = AlphaMode::additive, .specular = 0};
  add_square(scene.add_material(desc), {-1, 0, 0});
  desc.lit_when_additive = true;
  add_square(scene.add_material(desc), {1, 0, 0});
  add_square(scene.add_material({.base_color = black, .alpha_mode = AlphaMode::additive}));
  for (const bool order_independent : {false, true}) {
    view.settings.order_independent = order_independent;
    for (const float left : {1.0F, 0.5F}) {
      scene.set_fog(Fog{.color = white, .density = -std::log(left) / 10});
      const Image picture = frame();
      EXPECT_TRUE(shows(at(picture, {-1, 0, 0}), {0.4F * left, 0.1F * left, 0.25F}));
      EXPECT_TRUE(shows(at(picture, {1, 0, 0}), {0.2F * left, 0.1F * left, 0.25F}));
      EXPECT_TRUE(shows(at(picture), view.settings.background));
    }
  }
}

TEST_P(Transparency, OrderIndependentBlendingIsExactForOneLayerAtAnyDistance) {
  view.settings.background = {0.2F, 0.4F, 0.1F};
  add_square(glowing(blue), {0, 0, -85}, 2);
  add_square(unlit({1, 0.5F, 0, 0.3F}, AlphaMode::blended), {-1, 1, 9.9});
  add_square(glowing({0, 0.5F, 1, 0.05F}, AlphaMode::blended), {1, 1, -80});
  add_square(glowing({1, 1, 0, 0.7F}, AlphaMode::blended), {1, -1, 0});
  add_square(unlit(red), {-1, -1, -89}).set_opacity(0.5F);
  const Image sorted = frame();
  view.settings.order_independent = true;
  EXPECT_TRUE(alike(frame(), sorted));
}

TEST_P(Transparency, OrderIndependentBlendingIgnoresTheOrderAndFavoursTheNearerSurface) {
  view.settings.order_independent = true;
  view.settings.background = blue;
  const std::array panes{add_square(unlit(white), DVec3{0}, 3), add_square(unlit(white), DVec3{0}, 3)};
  const auto crossed = [&](std::size_t first) {
    panes.at(first).set_color({1, 0, 0, 0.5F});
    panes.at(first).set_euler({0, 0.8F, 0});
    panes.at(1 - first).set_color({0, 1, 0, 0.5F});
    panes.at(1 - first).set_euler({0, -0.8F, 0});
    return frame();
  };
  const Image picture = crossed(0);
  EXPECT_TRUE(alike(crossed(1), picture));
  const Rgba8 left = at(picture, {-0.8, 0, 0});
  const Rgba8 right = at(picture, {0.8, 0, 0});
  EXPECT_GT(left.r, left.g + 10);
  EXPECT_GT(right.g, right.r + 10);
  EXPECT_NEAR(left.b, encoded(Color::grey(0.25F)).b, 1);
}

}  // namespace
}  // namespace myriad::test
