#include "render/render_fixture.hpp"

namespace myriad::test {
namespace {

class Mipmaps : public RenderTest {
 protected:
  /// Solid red in the columns that `is_solid` picks, and clear green in the rest.
  Texture add_columns(std::uint32_t side, bool (*is_solid)(std::uint32_t)) {
    Image image = Image::filled({side, side}, {0, 255, 0, 0});
    for (std::uint32_t index = 0; index < side * side; ++index) {
      image.pixels[index] = is_solid(index % side) ? Rgba8{255, 0, 0, 255} : image.pixels[index];
    }
    return scene.add_texture(std::move(image));
  }
  Node add_card(Texture texture, AlphaMode mode, DVec3 position) {
    const Material material = unlit(white, mode);
    material.edit([&](MaterialDesc& desc) { desc.base_color_map.texture = texture; });
    return add_square(material, position);
  }
};

TEST_F(Mipmaps, ClearTexelsCountOnlyWhereAlphaIsIgnored) {
  for (const std::uint32_t side : {64U, 255U}) {
    const Texture stripes = add_columns(side, [](std::uint32_t x) { return x % 2 == 0; });
    const double y = side == 64 ? -1 : 1;
    add_card(stripes, AlphaMode::blended, {-1, y, 0});
    add_card(stripes, AlphaMode::opaque, {1, y, 0});
    EXPECT_TRUE(shows(at(frame(), {-1, y, 0}), {0.5F, 0, 0}, 3));
    EXPECT_TRUE(shows(at(frame(), {1, y, 0}), {0.5F, 0.5F, 0}, 3));
  }
}

TEST_F(Mipmaps, AnObjectThatOverridesTheAlphaModeGetsTheMipsOfThatMode) {
  const Texture stripes = add_columns(64, [](std::uint32_t x) { return x % 2 == 0; });
  const Node turned_on = add_card(stripes, AlphaMode::opaque, {-1, 0, 0});
  turned_on.set_material_override({.alpha_mode = AlphaMode::blended});
  add_card(stripes, AlphaMode::blended, {1, 0, 0}).set_material_override({.alpha_mode = AlphaMode::opaque});
  add_square(turned_on.material(), {-1, 1.5, 0});
  const Image picture = frame();
  EXPECT_TRUE(shows(at(picture, {-1, 0, 0}), {0.5F, 0, 0}, 3));
  EXPECT_TRUE(shows(at(picture, {1, 0, 0}), {0.5F, 0.5F, 0}, 3));
  EXPECT_TRUE(shows(at(picture, {-1, 1.5, 0}), {0.5F, 0.5F, 0}, 3));

  turned_on.material().edit([](MaterialDesc& desc) { desc.base_color = {0.5F, 1, 1}; });
  EXPECT_TRUE(shows(at(frame(), {-1, 0, 0}), {0.25F, 0, 0}, 3));
  scene.remove(stripes);
  EXPECT_TRUE(shows(at(frame(), {-1, 0, 0}), {0.5F, 1, 1}, 3));
}

TEST_F(Mipmaps, ClearTexelsTintNothingInAnArrayEither) {
  Texture stripes;
  for (int count = 0; count < 16; ++count) {
    stripes = add_columns(64, [](std::uint32_t x) { return x % 2 == 0; });
  }
  add_card(stripes, AlphaMode::blended, {0, 0, 0});
  EXPECT_TRUE(shows(at(frame()), {0.5F, 0, 0}, 3));
}

TEST_F(Mipmaps, EdgeOfACutOutKeepsItsColour) {
  add_card(add_columns(64, [](std::uint32_t x) { return x < 32; }), AlphaMode::masked, {0.04, 0, 0});
  const Image picture = frame();
  EXPECT_EQ(count_of(picture, red), 32);
  EXPECT_EQ(count_of(picture, black), picture.pixels.size() - 32);
}

}  // namespace
}  // namespace myriad::test
