// The KHR_materials layers and their maps, against closed forms.
#include <gmock/gmock.h>

#include <cmath>

#include "render/alike.hpp"

namespace myriad::test {
namespace {

using M = MaterialDesc;

constexpr float pi = std::numbers::pi_v<float>;

class Layers : public RenderTest {
 protected:
  Image picture_of(const MaterialDesc& desc) {
    matte.set(desc);
    return frame();
  }
  /// Face on, in a white surround.
  Rgba8 in_furnace(const MaterialDesc& desc) {
    scene.set_ambient(white);
    return at(picture_of(desc));
  }
  void add_lamp(DVec3 position, float candela) {
    scene.add({.position = position}).set_light(PointLight{.intensity = candela});
  }
  TextureMap map_of(Rgba8 texel) { return {scene.add_texture(Image::filled({1, 1}, texel))}; }

  Node wall = add_square(matte, DVec3{0}, 4);
};

TEST_F(Layers, IorAndSpecularSetWhatIsReflectedHeadOn) {
  EXPECT_TRUE(shows(in_furnace({.base_color = black, .roughness = 0}), Color::grey(0.04F)));
  EXPECT_TRUE(shows(in_furnace({.base_color = black, .roughness = 0, .ior = 3}), Color::grey(0.25F)));
  EXPECT_TRUE(shows(in_furnace({.base_color = black, .roughness = 0, .ior = 1}), black));
  EXPECT_TRUE(shows(
      in_furnace({.base_color = black, .roughness = 0, .ior = 3, .specular = 0.5F, .specular_color = {8, 1, 0.5F}}),
      {0.5F, 0.125F, 0.0625F}));
  EXPECT_TRUE(shows(in_furnace({.base_color = black, .roughness = 0, .ior = 0, .specular_color = {0.7F, 0.3F, 0}}),
                    {0.7F, 0.3F, 0}));
}

TEST_F(Layers, WithNoSpecularASurfaceIsLambertian) {
  add_sun({0, 0.6F, 0.8F}, pi);
  EXPECT_TRUE(shows(at(picture_of({.base_color = {1, 0.5F, 0}, .specular = 0})), {0.8F, 0.4F, 0}));
}

TEST_F(Layers, ClearcoatReflectsFourPercentAndDimsWhatIsUnderIt) {
  EXPECT_TRUE(shows(in_furnace({.base_color = {0.5F, 0, 0}, .emissive = {0, 0.5F, 0}, .specular = 0, .clearcoat = 1}),
                    {0.52F, 0.52F, 0.04F}));
}

TEST_F(Layers, ClearcoatsHighlightHasThePeakOfItsOwnRoughness) {
  constexpr float alpha = 0.3F * 0.3F;
  add_sun({0, 0, 1}, 0.5F * 4 * pi * alpha * alpha / 0.04F);
  EXPECT_TRUE(shows(at(picture_of({.base_color = black, .specular = 0, .clearcoat = 1, .clearcoat_roughness = 0.3F})),
                    Color::grey(0.5F)));
}

TEST_F(Layers, SheenFollowsItsDistribution) {
  // At roughness 1 the distribution is 3 sin(h) / (2 pi), and face on the visibility term is 1/4.
  constexpr float angle = 1.2F;
  add_sun({std::sin(angle), 0, std::cos(angle)}, 10);
  const float light = 10 * std::cos(angle) * 3 * std::sin(angle / 2) / (8 * pi);
  EXPECT_TRUE(
      shows(at(picture_of({.base_color = black, .specular = 0, .sheen_color = {1, 0.5F, 0}, .sheen_roughness = 1})),
            {light, light / 2, 0}));
}

TEST_F(Layers, WhiteLayersReflectAllOfAFurnace) {
  wall.set_mesh(scene.add_mesh(shapes::sphere()));
  scene.set_ambient(Color::grey(0.5F));
  view.settings.background = Color::grey(0.5F);
  for (const float roughness : {0.0F, 0.3F, 0.6F, 1.0F}) {
    for (const MaterialDesc& desc :
         {M{.name = "sheen", .roughness = roughness, .sheen_color = white, .sheen_roughness = roughness},
          M{.name = "clearcoat", .clearcoat = 1, .clearcoat_roughness = roughness},
          M{.name = "specular", .roughness = roughness, .ior = 2, .specular = 0.7F},
          M{.name = "anisotropy", .metallic = 1, .roughness = roughness, .anisotropy = 1}}) {
      for (const Rgba8 pixel : picture_of(desc).pixels) {
        ASSERT_TRUE(shows(pixel, Color::grey(0.5F))) << desc.name << " at " << roughness;
      }
    }
  }
}

TEST_F(Layers, FilmsHueFollowsItsThicknessAndVanishesWithIt) {
  const auto under_film = [&](float nanometres) {
    return in_furnace({.base_color = black,
                       .roughness = 0,
                       .iridescence = 1,
                       .iridescence_ior = 2,
                       .iridescence_thickness_max = nanometres});
  };
  EXPECT_TRUE(shows(under_film(0), Color::grey(0.04F)));
  // A film denser than its base cancels the wavelength that is twice its optical thickness.
  const Rgba8 without_green = under_film(540.0F / 4);
  EXPECT_LT(without_green.g + 10, std::min(without_green.r, without_green.b));
  const Rgba8 with_green = under_film(1.5F * 540 / 4);
  EXPECT_GT(with_green.g - 10, std::max(with_green.r, with_green.b));
}

TEST_F(Layers, AnisotropyStretchesTheHighlightAlongTheTangentAndTurnsIt) {
  // A sun tilted by twice this puts the half vector there.
  constexpr float tilt = 0.3F;
  constexpr float across = 0.4F * 0.4F;
  constexpr float along = across + ((1 - across) * 0.25F);
  const auto expected = [&](float alpha) {
    const float slope = std::pow(std::sin(tilt) / alpha, 2.0F) + std::pow(std::cos(tilt), 2.0F);
    const float n_dot_l = std::cos(2 * tilt);
    const float hidden = n_dot_l + std::hypot(alpha * std::sin(2 * tilt), n_dot_l);
    return Color::grey(0.5F * n_dot_l / (pi * along * across * slope * slope * hidden));
  };
  MeshData with_tangents = square_data();
  with_tangents.tangents.assign(4, {1, 0, 0, 1});
  const Node sun = add_sun({std::sin(2 * tilt), 0, std::cos(2 * tilt)});
  for (const Mesh mesh : {square, scene.add_mesh(with_tangents)}) {
    wall.set_mesh(mesh);
    for (const float turn : {0.0F, pi / 4, pi / 2}) {
      const MaterialDesc brushed{.metallic = 1, .roughness = 0.4F, .anisotropy = 0.5F, .anisotropy_rotation = turn};
      sun.set_euler({0, 0, turn});
      EXPECT_TRUE(shows(at(picture_of(brushed)), expected(along), 3)) << turn;  // multiple scattering adds 3%
      sun.set_euler({0, 0, turn + (pi / 2)});
      EXPECT_TRUE(shows(at(picture_of(brushed)), expected(across), 3)) << turn;
    }
  }
}

TEST_F(Layers, EachMapMultipliesItsFactorByItsOwnChannel) {
  constexpr Rgba8 texel{51, 102, 153, 204};
  constexpr Vec4 data = Vec4{texel.r, texel.g, texel.b, texel.a} / 255.0F;
  const Color color = Color::srgb(data.r, data.g, data.b);
  const MaterialDesc all{.base_color = Color::grey(0.6F),
                         .ior = 2.5F,
                         .transmission = 0.6F,
                         .thickness = 1,
                         .attenuation_distance = 1,
                         .attenuation_color = Color::grey(0.2F),
                         .clearcoat = 1,
                         .clearcoat_roughness = 0.8F,
                         .sheen_color = white,
                         .sheen_roughness = 1,
                         .iridescence = 1,
                         .iridescence_ior = 1.6F,
                         .iridescence_thickness_min = 0};
  const auto scaled = [&](float M::* factor, float by) {
    MaterialDesc desc = all;
    desc.*factor *= by;
    return desc;
  };
  const auto tinted = [&](Color M::* factor) {
    MaterialDesc desc = all;
    desc.*factor = color;
    return desc;
  };
  view.settings.background = Color::grey(0.5F);
  add_lamp({1, 0, 1}, 2);
  const Image unmapped = picture_of(all);
  int index = 0;
  for (const auto& [map, by_factor] :
       {std::pair{&M::specular_map, scaled(&M::specular, data.a)},
        {&M::specular_color_map, tinted(&M::specular_color)},
        {&M::transmission_map, scaled(&M::transmission, data.r)},
        {&M::thickness_map, scaled(&M::thickness, data.g)},
        {&M::clearcoat_map, scaled(&M::clearcoat, data.r)},
        {&M::clearcoat_roughness_map, scaled(&M::clearcoat_roughness, data.g)},
        {&M::sheen_color_map, tinted(&M::sheen_color)},
        {&M::sheen_roughness_map, scaled(&M::sheen_roughness, data.a)},
        {&M::iridescence_map, scaled(&M::iridescence, data.r)},
        {&M::iridescence_thickness_map, scaled(&M::iridescence_thickness_max, data.g)}}) {
    MaterialDesc mapped = all;
    mapped.*map = map_of(texel);
    const Image expected = picture_of(by_factor);
    EXPECT_TRUE(alike(picture_of(mapped), expected)) << index;
    EXPECT_FALSE(alike(unmapped, expected)) << index;
    ++index;
  }
}

TEST_F(Layers, AnisotropyMapHoldsADirectionAndAStrength) {
  add_lamp({0, 0, 1}, 0.5F);
  const MaterialDesc mapped{.metallic = 1, .anisotropy = 1, .anisotropy_map = map_of({255, 255, 153, 255})};
  const Image expected = picture_of({.metallic = 1, .anisotropy = 0.6F, .anisotropy_rotation = pi / 4});
  EXPECT_TRUE(alike(picture_of(mapped), expected));
  EXPECT_GT(at(expected, {0.6, 0.6, 0}).r, at(expected, {0.6, -0.6, 0}).r + 10);
}

TEST_F(Layers, ClearcoatNormalMapBendsOnlyTheCoat) {
  // It leans 45 degrees toward +X, and so mirrors a sun that only grazes the base.
  constexpr float alpha = 0.5F * 0.5F;
  add_sun({1, 0, 0.01F}, 5);
  const Rgba8 pixel = at(picture_of({.base_color = red,
                                     .specular = 0,
                                     .clearcoat = 1,
                                     .clearcoat_roughness = 0.5F,
                                     .clearcoat_normal_map = map_of({218, 128, 218, 255})}));
  const float coat = 5 * 0.042F / (pi * alpha * alpha * 4 * std::sqrt(0.5F * (1 + (alpha * alpha))));
  EXPECT_TRUE(shows(pixel, {coat + (0.05F * 0.95F / pi), coat, coat}, 2));
}

TEST_F(Layers, MapsPastTheBudgetAreDroppedAndNamed) {
  MaterialDesc desc{.name = "laden", .clearcoat = 1, .sheen_color = white, .iridescence = 1};
  const TextureMap map = map_of({128, 128, 255, 255});
  for (const auto member : material_maps) {
    desc.*member = map;
  }
  std::ignore = renderer->take_warnings();
  const Rgba8 pixel = in_furnace(desc);  // 14 of its maps can show
  EXPECT_THAT(renderer->take_warnings(),
              testing::ElementsAre("material \"laden\" has more than 11 maps, and draws without these: "
                                   "sheen_roughness_map, specular_map, clearcoat_roughness_map"));
  desc.sheen_roughness_map = desc.specular_map = desc.clearcoat_roughness_map = {};
  EXPECT_EQ(in_furnace(desc), pixel);
  EXPECT_THAT(renderer->take_warnings(), testing::IsEmpty());
}

}  // namespace
}  // namespace myriad::test
