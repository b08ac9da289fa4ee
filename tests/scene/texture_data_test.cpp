#include "scene/scene_fixture.hpp"
#include "scene/texels.hpp"

namespace myriad::test {
namespace {

using enum TextureFormat;
using TextureDatas = SceneTest;

TEST_F(TextureDatas, LevelsHaveTheSizesThatGpusExpect) {
  EXPECT_EQ(mip_count({300, 7}), 9);
  EXPECT_EQ(mip_size({300, 7}, 3), (Size{37, 1}));
  EXPECT_EQ(mip_size({300, 7}, 40), (Size{1, 1}));
  EXPECT_EQ(level_bytes(rgb16, {3, 5}), 90);
  EXPECT_EQ(level_bytes(bc1, {5, 1}), 16);
  EXPECT_EQ(level_bytes(astc_10x6, {1024, 1024}), 103 * 171 * 16);
  EXPECT_EQ(to_string(astc_10x6), "astc_10x6");
}

TEST_F(TextureDatas, ATextureGivesBackWhatItWasGiven) {
  TextureData data = filled<std::uint16_t>(rg16, {2, 1}, {1, 65535});
  data.levels.push_back(repeated<std::uint16_t>({3, 4}));
  const Texture texture = scene.add_texture(data, "pair");
  EXPECT_EQ(texture.data(), data);
  EXPECT_EQ(texture.format(), rg16);
  EXPECT_EQ(texture.size(), (Size{2, 1}));
  EXPECT_TRUE(refuses([&] { return texture.image(); }, "\"pair\" was given as a TextureData in rg16"));

  texture.set(Image::filled({1, 3}, {1, 2, 3, 4}));
  EXPECT_EQ(texture.image().height, 3);
  EXPECT_EQ(texture.data(), filled(rgba8, {1, 3}, {1, 2, 3, 4}));
  EXPECT_EQ(texture.name(), "pair");
}

TEST_F(TextureDatas, BadDataIsRefusedAndChangesNothing) {
  const TextureData good = filled(r8, {2, 2}, {7});
  const Texture texture = scene.add_texture(good);
  const auto refused = [&](const TextureData& data, const std::string& words) {
    return refuses([&] { texture.set(data); }, words) && refuses([&] { return scene.add_texture(data); }, words) &&
           refuses([&] { return scene.add_model({.textures = {{.data = data}}}); }, words);
  };
  const std::vector<std::byte> one(1);
  EXPECT_TRUE(refused({r8, {0, 2}, {{}}}, "0 x 2"));
  EXPECT_TRUE(refused({rgba32_float, {1U << 31, 1U << 31}, {{}}}, "each side must be"));
  EXPECT_TRUE(refused({r8, {2, 2}}, "has 0 levels"));
  EXPECT_TRUE(refused({r8, {1, 1}, {one, one}}, "has 2 levels"));
  EXPECT_TRUE(
      refused({bc7, {4, 4}, {std::vector<std::byte>(16), one}}, "levels[1] has 1 bytes, but 2 x 2 in bc7 takes 16"));
  EXPECT_TRUE(refused({static_cast<TextureFormat>(200), {1, 1}, {one}}, "200 is not a TextureFormat"));
  EXPECT_TRUE(
      refused(filled<float>(rg32_float, {1, 2}, {0, 0, 0, std::nanf("")}), "(0, 1) of levels[0] is not finite"));
  EXPECT_TRUE(refused(filled<std::uint16_t>(r16_float, {2, 1}, {0, 0xfc00}), "(1, 0) of levels[0] is not finite"));
  EXPECT_TRUE(refuses([&] { return scene.add_model({.textures = {{.image = Image::filled({1, 1}), .data = good}}}); },
                      "textures[0]: it has data"));
  EXPECT_EQ(texture.data(), good);
  EXPECT_EQ(scene.textures().size(), 1);
}

TEST_F(TextureDatas, RaysReadTheAlphaOfEachFormatOrSayThatTheyCannot) {
  const Texture mask = scene.add_texture(filled(r8, {1, 1}, {0}), "leaf");
  paint.set({.alpha_mode = AlphaMode::masked, .base_color_map = {mask}});
  add_box();
  const auto hits = [&](TextureData data) {
    mask.set(std::move(data));
    return scene.cast_ray({{0, 0, 5}, {0, 0, -1}}).has_value();
  };
  EXPECT_TRUE(hits(filled(r8, {1, 1}, {0})));
  EXPECT_FALSE(hits(filled(rg8, {2, 2}, {255, 100})));
  EXPECT_TRUE(hits(filled<std::uint16_t>(rg16, {2, 2}, {0, 33000})));
  EXPECT_FALSE(hits(filled<float>(rgba32_float, {2, 2}, {1, 1, 1, 0.4F})));
  EXPECT_TRUE(hits(filled(etc2_rgb, {4, 4}, {0})));
  EXPECT_TRUE(
      refuses([&] { return hits(filled(bc3, {4, 4}, {0})); }, "\"leaf\", which is bc3", ErrorCode::unsupported));
}

}  // namespace
}  // namespace myriad::test
