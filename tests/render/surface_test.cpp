// Maps, vertex attributes, alpha and overrides.
#include "gpu/anisotropy.hpp"
#include "render/render_fixture.hpp"

namespace myriad::test {
namespace {

constexpr Sampler blocky{.magnify = Filter::nearest, .minify = Filter::nearest, .mipmaps = MipFilter::none};
constexpr DVec3 top_left{-1, 1, 0};
constexpr DVec3 top_right{1, 1, 0};

/// A square that fills the picture.
class Surface : public RenderTest {
 protected:
  Texture solid(Rgba8 texel) { return scene.add_texture(Image::filled({1, 1}, texel)); }
  /// Red and green above blue and white.
  Texture quarters() {
    return scene.add_texture({2, 2, {encoded(red), encoded(green), encoded(blue), encoded(white)}});
  }
  Image with_map(const TextureMap& map) {
    matte.set({.unlit = true, .base_color_map = map});
    return frame();
  }
  Vec3 normal() { return at(capture({.color = false, .normals = true}).normals); }
  template <class Change>
  void edit_mesh(const Change& change) {
    MeshData data = square.data();
    change(data);
    square.set(data);
  }

  Node node = add_square(matte, DVec3{0}, 4);
};

TEST_F(Surface, BaseColourIsTheProductOfFactorMapVertexAndObject) {
  edit_mesh([](MeshData& data) { data.colors.assign(4, {1, 0.5F, 1}); });
  node.set_color({1, 1, 0.25F});
  matte.set({.base_color = {0.5F, 1, 1}, .unlit = true, .base_color_map = {solid({188, 188, 188, 255})}});
  EXPECT_TRUE(shows(at(frame()), {0.25F, 0.25F, 0.125F}));
}

TEST_F(Surface, VertexColoursBlendInLinearLight) {
  edit_mesh([](MeshData& data) { data.colors = {red, blue, blue, red}; });
  matte.set({.unlit = true});
  EXPECT_TRUE(shows(frame().at(8, 5), {1 - (8.5F / 32), 0, 8.5F / 32}));
}

TEST_F(Surface, ImageStartsAtTheTopLeft) {
  const Image picture = with_map({quarters(), blocky});
  EXPECT_TRUE(shows(at(picture, top_left), red));
  EXPECT_TRUE(shows(at(picture, top_right), green));
  EXPECT_EQ(count_of(picture, blue), 256U);
}

TEST_F(Surface, MapReadsItsOwnUvSet) {
  edit_mesh([](MeshData& data) { data.uv1.assign(4, {0.25F, 0.75F}); });
  EXPECT_EQ(count_of(with_map({.texture = quarters(), .sampler = blocky, .uv_set = 1}), blue), 1024U);
  EXPECT_EQ(count_of(with_map({.texture = quarters(), .sampler = blocky, .uv_set = 0}), blue), 256U);
}

TEST_F(Surface, UvsAreScaledThenRotatedThenOffset) {
  // (u, v) becomes (v, 1 - u / 2).
  const Image picture = with_map(
      {.texture = quarters(), .sampler = blocky, .offset = {0, 1}, .rotation = degrees(90), .scale = {0.5F, 1}});
  EXPECT_TRUE(shows(at(picture, top_right), blue));
  EXPECT_EQ(count_of(picture, blue), 512U);
  EXPECT_EQ(count_of(picture, white), 512U);
}

TEST_F(Surface, WrapModesRepeatMirrorAndClamp) {
  TextureMap map{.texture = quarters(), .sampler = blocky, .offset = {1, 0}};
  for (const auto& [wrap, first, second] :
       {std::tuple{Wrap::repeat, red, green}, {Wrap::mirror, green, red}, {Wrap::clamp, green, green}}) {
    map.sampler.wrap_u = wrap;
    const Image picture = with_map(map);
    EXPECT_TRUE(shows(at(picture, top_left), first));
    EXPECT_TRUE(shows(at(picture, top_right), second));
  }
  map.offset = {0, 1};
  map.sampler.wrap_v = Wrap::clamp;
  EXPECT_TRUE(shows(at(with_map(map), top_left), blue));
}

TEST_F(Surface, LinearFilterMixesTexelsInLinearLight) {
  const Image picture = with_map({scene.add_texture({2, 1, {encoded(black), encoded(white)}})});
  EXPECT_TRUE(shows(picture.at(13, 0), Color::grey(5.5F / 16), 2));
}

TEST_F(Surface, MipmapsAverageInLinearLightAndCanBeTurnedOff) {
  Image checks = Image::filled({256, 256});
  for (std::uint32_t index = 0; index < checks.pixels.size(); ++index) {
    checks.pixels[index] = encoded((index + (index / 256)) % 2 == 0 ? black : white);
  }
  const Texture texture = scene.add_texture(checks);
  EXPECT_TRUE(shows(at(with_map({texture})), Color::grey(0.5F)));
  const Image aliased = with_map({texture, blocky});
  EXPECT_EQ(count_of(aliased, black) + count_of(aliased, white), 1024U);
}

TEST_F(Surface, LastMipmapOfAnySizeIsTheImagesMean) {
  for (const Size extent : {Size{3, 1}, Size{5, 7}, Size{12, 3}, Size{1, 63}, Size{16, 4}}) {
    for (const bool first : {true, false}) {
      Image image = Image::filled(extent, encoded(black));
      (first ? image.pixels.front() : image.at(extent.width / 2, extent.height / 2)) = encoded(white);
      const Image picture = with_map({.texture = scene.add_texture(image), .scale = Vec2{1000}});
      EXPECT_TRUE(shows(at(picture), Color::grey(1 / static_cast<float>(image.pixels.size())), 2))
          << extent.width << 'x' << extent.height;
    }
  }
}

TEST(Anisotropy, IsLeftOffOnlyOnOldSoftwareDrivers) {
  EXPECT_FALSE(gpu::filters_anisotropically({"llvmpipe (LLVM 15.0.6)", "4.5 (Core Profile) Mesa 22.3.6"}));
  EXPECT_TRUE(gpu::filters_anisotropically({"llvmpipe (LLVM 23.1.1)", "Mesa 26.2.3 (LLVM 23.1.1)"}));
  EXPECT_TRUE(gpu::filters_anisotropically({"AMD Radeon", "Mesa 22.3.6"}));
}

TEST_F(Surface, AnisotropyKeepsStripesThatTrilinearFilteringBlurs) {
  Image stripes = Image::filled({16, 16});
  for (std::uint32_t index = 0; index < stripes.pixels.size(); ++index) {
    stripes.pixels[index] = encoded(index % 8 < 4 ? black : white);
  }
  // A pixel spans half a texel across the stripes, and eight along them.
  TextureMap map{.texture = scene.add_texture(stripes), .scale = {1, 16}};
  const bool has_it = gpu::filters_anisotropically(renderer->device().adapter());
  EXPECT_TRUE(shows(with_map(map).at(12, 9), has_it ? white : Color::grey(0.5F), 8));
  map.sampler.anisotropy = 1;
  EXPECT_TRUE(shows(with_map(map).at(12, 9), Color::grey(0.5F), 2));
}

TEST_F(Surface, MetallicRoughnessMapActsAsItsFactorsDo) {
  add_sun({1, 0, 4}, 0.5F);
  matte.set({.base_color = {1, 0.5F, 0.2F}, .metallic = 0.6F, .roughness = 0.4F});
  const Image by_factors = frame();
  matte.edit([&](MaterialDesc& desc) {
    desc.metallic = desc.roughness = 1;
    desc.metallic_roughness_map = {solid({0, 102, 153, 255})};
  });
  EXPECT_TRUE(same(frame(), by_factors));
}

TEST_F(Surface, OcclusionMapDimsAmbientLightAlone) {
  scene.set_ambient(Color::grey(0.5F));
  add_sun({0, 0, 1});
  matte.set({.roughness = 1, .occlusion_map = {solid({51, 0, 0, 255})}, .occlusion_strength = 0.5F});
  EXPECT_TRUE(shows(at(frame()), Color::grey((0.5F * 0.6F) + matte_under_one_lux({0, 0, 1}))));
}

TEST_F(Surface, OneImageIsSrgbAsEmissionAndLinearAsOcclusion) {
  const Texture texture = solid({188, 188, 188, 255});
  scene.set_ambient(blue);
  matte.set({.emissive = {1.5F, 0, 0}, .occlusion_map = {texture}, .emissive_map = {texture}});
  EXPECT_TRUE(shows(at(frame()), {0.75F, 0, 188.0F / 255}));
}

TEST_F(Surface, MeshWithoutNormalsIsShadedFlat) {
  square.set({.positions = {{-1, -1, 0.75F}, {1, -1, -0.75F}, {0, 1, 0}}});
  add_sun({1, 1, 1});
  EXPECT_TRUE(close_to(normal(), {0.6, 0, 0.8}, 1e-3));
  EXPECT_TRUE(shows(at(frame()), Color::grey(matte_under_one_lux({1, 1, 1}, {0.6F, 0, 0.8F}))));
  node.set_scale({-4, 4, 4});
  EXPECT_TRUE(close_to(normal(), {-0.6, 0, 0.8}, 1e-3));
  node.set_scale({4, 4, -4});
  node.set_material_override({.cull = CullMode::none});
  EXPECT_TRUE(close_to(normal(), {-0.6, 0, 0.8}, 1e-3));
}

TEST_F(Surface, NormalMapLeansTheSameWayWithDerivedAndGivenTangents) {
  // (0.36, 0.48, 0.8): toward rising u, and toward the image's top.
  matte.set({.cull = CullMode::none, .normal_map = {solid({173, 189, 230, 255})}});
  for (const bool given : {false, true}) {
    edit_mesh([&](MeshData& data) { data.tangents.assign(given ? 4 : 0, {1, 0, 0, 1}); });
    for (const auto& [scale, turn, expected] : {std::tuple{Vec3{4}, 0.0F, DVec3{0.36, 0.48, 0.8}},
                                                {Vec3{4}, 90, {-0.48, 0.36, 0.8}},
                                                {Vec3{-4, 4, 4}, 0, {-0.36, 0.48, 0.8}},
                                                {Vec3{4, 4, -4}, 0, {-0.36, -0.48, 0.8}}}) {
      node.set_scale(scale);
      node.set_euler({0, 0, degrees(turn)});
      EXPECT_TRUE(close_to(normal(), expected, 0.01)) << "given: " << given;
    }
  }
}

TEST_F(Surface, GivenTangentsAndNormalScaleAreObeyed) {
  edit_mesh([](MeshData& data) { data.tangents.assign(4, {0, 1, 0, -1}); });
  matte.set({.normal_map = {solid({173, 189, 230, 255})}, .normal_scale = 2});
  EXPECT_TRUE(close_to(normal(), glm::normalize(DVec3{0.96, 0.72, 0.8}), 0.01));
}

TEST_F(Surface, NormalMapOnAMeshWithoutUvsLeavesItsNormal) {
  edit_mesh([](MeshData& data) { data.uv0.clear(); });
  matte.set({.normal_map = {solid({173, 189, 230, 255})}});
  EXPECT_TRUE(close_to(normal(), {0, 0, 1}, 1e-3));
}

TEST_F(Surface, AlphaModesIgnoreCutBlendAndAdd) {
  view.settings.background = {0, 0, 0.8F};
  for (const auto& [mode, cutoff, expected] : {std::tuple{AlphaMode::opaque, 0.5F, red},
                                               {AlphaMode::masked, 0.5F, {0, 0, 0.8F}},
                                               {AlphaMode::masked, 0.25F, red},
                                               {AlphaMode::blended, 0.5F, {0.25F, 0, 0.6F}},
                                               {AlphaMode::additive, 0.5F, {0.25F, 0, 0.8F}}}) {
    matte.set({.base_color = {1, 0, 0, 0.25F}, .unlit = true, .alpha_mode = mode, .alpha_cutoff = cutoff});
    EXPECT_TRUE(shows(at(frame()), expected)) << static_cast<int>(mode);
  }
}

TEST_F(Surface, AdditiveSurfaceAddsItsEmissionAndTakesNoLight) {
  add_sun({0, 0, 1}, 50);
  matte.set({.base_color = {1, 0, 0, 0.5F}, .emissive = {0, 0.5F, 0}, .alpha_mode = AlphaMode::additive});
  EXPECT_TRUE(shows(at(frame()), {0.5F, 0.25F, 0}));
}

TEST_F(Surface, OpacityBlendsAnObjectWhateverItsMaterial) {
  node.set_opacity(0.5F);
  for (const auto& [mode, alpha, expected] : {std::tuple{AlphaMode::opaque, 0.1F, 0.5F},
                                              {AlphaMode::masked, 0.6F, 0.5F},
                                              {AlphaMode::masked, 0.4F, 0},
                                              {AlphaMode::blended, 0.5F, 0.25F}}) {
    matte.set({.base_color = {1, 1, 1, alpha}, .unlit = true, .alpha_mode = mode});
    EXPECT_TRUE(shows(at(frame()), Color::grey(expected))) << static_cast<int>(mode);
  }
}

TEST_F(Surface, BlendedObjectIsHiddenByAnOpaqueOneBeforeIt) {
  matte.set({.base_color = red, .unlit = true});
  add_square(unlit(green, AlphaMode::blended), {0, 0, -1});
  EXPECT_EQ(count_of(frame(), red), 1024U);
}

TEST_F(Surface, CullModeChoosesTheFacesThatAreDrawn) {
  for (const CullMode cull : {CullMode::none, CullMode::back, CullMode::front}) {
    matte.set({.unlit = true, .cull = cull});
    node.set_euler(Vec3{0});
    EXPECT_TRUE(shows(at(frame()), cull == CullMode::front ? black : white));
    node.rotate_y(degrees(180));
    EXPECT_TRUE(shows(at(frame()), cull == CullMode::back ? black : white));
  }
}

TEST_F(Surface, OverrideChangesOneObjectAndFollowsItsMaterialInTheRest) {
  matte.set({.emissive = red});
  const Node special = add_square(matte, {1, 1, 1});
  special.set_material_override({.emissive = green});
  Image picture = frame();
  EXPECT_EQ(count_of(picture, green), 64U);
  EXPECT_EQ(count_of(picture, red), 1024U - 64);

  special.set_material_override({.base_color = Color{1, 1, 1, 0.5F}, .alpha_mode = AlphaMode::blended});
  node.set_material_override({.emissive = blue});
  EXPECT_TRUE(shows(at(frame(), top_right), {0.5F, 0, 0.5F}));
  matte.set({.emissive = green});
  EXPECT_TRUE(shows(at(frame(), top_right), {0, 0.5F, 0.5F}));
  node.set_material_override({});
  special.set_material_override({.cull = CullMode::front});
  EXPECT_EQ(count_of(frame(), green), 1024U);
}

TEST_F(Surface, OverriddenFactorsActAsTheMaterialsDo) {
  add_sun({1, 0, 4}, 0.5F);
  node.set_material_override(
      {.base_color = Color{1, 0.5F, 0.2F, 0.3F}, .metallic = 0.6F, .roughness = 0.4F, .alpha_cutoff = 0.2F});
  matte.set({.alpha_mode = AlphaMode::masked});
  const Image overridden = frame();
  node.set_material_override({});
  matte.set({.base_color = {1, 0.5F, 0.2F}, .metallic = 0.6F, .roughness = 0.4F});
  EXPECT_TRUE(same(overridden, frame()));
}

TEST_F(Surface, OverrideKeepsItsUvTransformWhileOtherMaterialsComeAndGo) {
  const Texture spare = solid({});
  const Material earlier = scene.add_material({.base_color_map = {spare}});
  frame();
  node.set_material_override({.roughness = 1});
  const Image picture = with_map({quarters(), blocky});
  scene.remove(earlier);
  frame();
  scene.remove(spare);
  frame();
  scene.add_material({.base_color_map = {.texture = solid({}), .scale = Vec2{0}}});
  EXPECT_TRUE(same(frame(), picture));
}

TEST_F(Surface, TextureChangesShowInTheNextFrame) {
  const Texture texture = solid(encoded(red));
  EXPECT_EQ(count_of(with_map({texture}), red), 1024U);
  texture.set(Image::filled({1, 1}, encoded(green)));
  EXPECT_EQ(count_of(frame(), green), 1024U);
  texture.set(Image::filled({300, 70}, encoded(blue)));
  EXPECT_EQ(count_of(frame(), blue), 1024U);
  scene.remove(texture);
  const Texture in_its_place = solid(encoded(red));
  EXPECT_EQ(count_of(frame(), white), 1024U);
  EXPECT_EQ(count_of(with_map({in_its_place}), red), 1024U);
}

TEST_F(Surface, EdgeOnATransparentBackgroundHasItsCoverageAsAlpha) {
  view.settings = {.background = Color::transparent()};
  matte.set({.base_color = {0.8F, 0.4F, 0.1F}, .unlit = true});
  node.set_position({2 + (1.0 / 16), 0, 0});  // its edge halves column 16
  for (const Image& picture : {frame(), capture().color}) {
    EXPECT_EQ(picture.at(15, 9), Rgba8{});
    EXPECT_TRUE(shows(picture.at(16, 9), {0.8F, 0.4F, 0.1F, 0.5F}, 2));
    EXPECT_TRUE(shows(picture.at(17, 9), {0.8F, 0.4F, 0.1F}));
  }
}

TEST_F(Surface, BlendedAndAddedLightSurviveATransparentBackground) {
  view.settings.background = {0, 1, 0, 0};
  matte.set({.base_color = {1, 0, 0, 0.25F}, .unlit = true, .alpha_mode = AlphaMode::blended});
  EXPECT_TRUE(shows(at(frame()), {1, 0, 0, 0.25F}));
  node.set_material_override({.alpha_mode = AlphaMode::additive});
  EXPECT_TRUE(shows(at(frame()), {1, 0, 0, 0.25F}));
}

}  // namespace
}  // namespace myriad::test
