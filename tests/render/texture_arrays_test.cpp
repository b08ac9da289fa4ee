// Many textures of one size become layers of arrays, and nothing but the number of draws shows it.
#include "render/render_fixture.hpp"

namespace myriad::test {
namespace {

class TextureArrays : public RenderTest {
 protected:
  TextureArrays() {
    size = {160, 160};
    camera = Camera::orthographic({.eye = {9.5, 9.5, 10}, .target = {9.5, 9.5, 0}, .height = 20, .far_plane = 100});
  }

  static Rgba8 shade(std::size_t number) {
    return {static_cast<std::uint8_t>(number), static_cast<std::uint8_t>(number / 256 * 100), 200, 255};
  }
  static DVec3 place(std::size_t number) { return {number % 20, number / 20, 0}; }

  /// 32 texels on 8 pixels, so that it is a mip that shows.
  void add_tiles(std::size_t count) {
    for (std::size_t added = 0; added < count; ++added) {
      textures.push_back(scene.add_texture(Image::filled({32, 32}, shade(textures.size()))));
      add_square(scene.add_material({.unlit = true, .base_color_map = {textures.back()}}), place(textures.size() - 1));
    }
  }
  void expect_own_shades(std::size_t first = 0) {
    const Image picture = frame();
    for (std::size_t number = first; number < textures.size(); ++number) {
      ASSERT_EQ(at(picture, place(number)), shade(number)) << number;
    }
  }

  std::vector<Texture> textures;
};

TEST_F(TextureArrays, FourHundredTexturesAreTwoBatches) {
  add_tiles(400);
  EXPECT_EQ(counted_frame().batches, 2U);
  expect_own_shades();
}

TEST_F(TextureArrays, TexturesThatComeOneByOneFoldToo) {
  for (int step = 0; step < 100; ++step) {
    add_tiles(1);
    frame();
  }
  EXPECT_EQ(counted_frame().batches, 15U + 3U);  // the first stay alone; then arrays of 16, 32 and 64
  expect_own_shades();
}

TEST_F(TextureArrays, NeighbouringLayersDoNotMixInAnyMip) {
  for (const Size texels : {Size{256, 256}, Size{64, 128}, Size{96, 96}}) {
    for (int count = 0; count < 35; ++count) {  // more than a strip holds, and an odd number
      textures.push_back(scene.add_texture(Image::filled(texels, shade(7 * textures.size()))));
      const MaterialDesc desc{.unlit = true, .base_color_map = {.texture = textures.back(), .scale = Vec2{999}}};
      add_square(scene.add_material(desc), place(textures.size() - 1));
    }
  }
  const Image picture = frame();
  for (std::size_t number = 0; number < textures.size(); ++number) {
    ASSERT_EQ(at(picture, place(number)), shade(7 * number)) << number;
  }
}

TEST_F(TextureArrays, LayerCanBeRewrittenResizedRemovedAndDrawnInto) {
  add_tiles(40);
  frame();
  textures[0].set(Image::filled({32, 32}, encoded(red)));
  textures[1].set(Image::filled({5, 3}, encoded(green)));
  scene.remove(textures[2]);
  const Scene empty;
  View painter{{.background = blue}};
  renderer->render(empty, camera, painter, textures[3]);
  const Image picture = frame();
  for (const auto& [number, color] : {std::pair{0U, red}, {1U, green}, {2U, white}, {3U, blue}}) {
    EXPECT_TRUE(shows(at(picture, place(number)), color)) << number;
  }
  expect_own_shades(4);
}

TEST_F(TextureArrays, ArrayGoesWithItsLastTexture) {
  const std::uint64_t before = counted_frame().memory.textures;
  add_tiles(32);
  EXPECT_NEAR(static_cast<double>(counted_frame().memory.textures - before), 32 * 32 * 32 * 4 * 4 / 3.0, 10);
  for (const Texture texture : textures) {
    scene.remove(texture);
  }
  EXPECT_EQ(counted_frame().memory.textures, before);
}

TEST_F(TextureArrays, LitMaskedAndShadowedPictureIsThatOfSeparateTextures) {
  const auto picture_with = [&](int spare_textures) {
    Scene own;
    for (int count = 0; count < spare_textures; ++count) {
      own.add_texture(Image::filled({2, 2}));
    }
    const Texture holes = own.add_texture({2, 2, {{255, 0, 0, 255}, {}, {}, {0, 255, 0, 255}}});
    const Texture bumps = own.add_texture({2, 2, {{200, 128, 200}, {60, 128, 200}, {128, 60, 200}, {128, 128, 255}}});
    const Mesh quad = own.add_mesh(square_data());
    const Material leaf =
        own.add_material({.alpha_mode = AlphaMode::masked, .base_color_map = {holes}, .normal_map = {bumps}});
    own.add({.mesh = quad, .material = leaf, .position = {10, 10, 2}, .scale = Vec3{10}});
    own.add({.mesh = quad, .position = {10, 10, 0}, .scale = Vec3{20}});
    own.add().set_light(DirectionalLight{.toward_light = {1, 1, 1}, .intensity = 3, .casts_shadows = true});
    return renderer->capture(own, camera, size, {.view = {.shadows = {.map_size = 256}}}).color;
  };
  EXPECT_TRUE(same(picture_with(20), picture_with(0)));
}

}  // namespace
}  // namespace myriad::test
