// How much of a card an alpha mask covers, at every size.
#include "render/render_fixture.hpp"
#include "scene/scene_fixture.hpp"

namespace myriad::test {
namespace {

class Masks : public RenderTest {
 protected:
  Masks() {
    size = {256, 256};
    camera = Camera::orthographic({.eye = {0, 0, 10}, .height = 256, .far_plane = 100});
  }

  template <class Alpha>
  static Image mask_of(const Alpha& alpha_at) {
    Image image = Image::filled({192, 256});
    for (std::uint32_t index = 0; index < image.pixels.size(); ++index) {
      image.pixels[index] = {255, 255, 255, static_cast<std::uint8_t>(alpha_at(index % 192, index / 192))};
    }
    return image;
  }

  /// The share of their area that cards of this many pixels cover, over a grid of them.
  double coverage(const Image& mask, float pixels, float cutoff, bool on_whole_pixels) {
    const Material material = scene.add_material({.unlit = true,
                                                  .alpha_mode = AlphaMode::masked,
                                                  .alpha_cutoff = cutoff,
                                                  .base_color_map = {scene.add_texture(mask)}});
    const Node cards = scene.add();
    const double pitch = std::ceil(pixels) + 2;
    const int across = static_cast<int>(256 / pitch);
    Dice dice{7};
    for (int index = 0; index < across * across; ++index) {
      const int row = index / across;
      const DVec3 corner = (DVec3{index % across, row, 0} * pitch) - DVec3{127, 127, 0};
      const DVec3 position = corner + DVec3{pixels / 2, pixels / 2, 0} + dice.point(on_whole_pixels ? 0 : 0.5);
      scene.add({.mesh = square, .material = material, .position = position, .scale = Vec3{pixels}, .parent = cards});
    }
    const auto covered = static_cast<double>(count_of(frame(), white));
    material.edit([](MaterialDesc& desc) { desc.alpha_cutoff = 0; });
    const auto whole = static_cast<double>(count_of(frame(), white));
    scene.remove(cards);
    return covered / whole;
  }
};

TEST_F(Masks, ThinBladesKeepTheirCoverageAtEverySize) {
  for (const std::uint32_t period : {3U, 12U, 24U}) {
    const Image blades = mask_of([&](std::uint32_t x, std::uint32_t) { return x % period < period / 3 ? 255 : 0; });
    for (const float pixels : {250.0F, 100.0F, 50.0F, 23.0F, 8.0F, 4.0F, 1.0F, 0.5F}) {
      EXPECT_NEAR(coverage(blades, pixels, 0.5F, false), 1.0 / 3, 0.03) << period << " " << pixels;
    }
    EXPECT_NEAR(coverage(blades, 8, 0.5F, true), 1.0 / 3, 0.03) << period;
  }
}

TEST_F(Masks, ThinGapsStayOpenAndSoftAlphaKeepsItsCutoff) {
  const Image net = mask_of([](std::uint32_t x, std::uint32_t y) { return x % 16 < 8 && y % 16 < 8 ? 0 : 255; });
  const Image ramp = mask_of([](std::uint32_t, std::uint32_t y) { return y; });
  for (const float pixels : {60.0F, 8.0F, 1.0F}) {
    EXPECT_NEAR(coverage(net, pixels, 0.5F, false), 0.75, 0.03) << pixels;
    EXPECT_NEAR(coverage(ramp, pixels, 0.8F, false), 0.2, 0.03) << pixels;
  }
}

TEST_F(Masks, MsaaSmoothsTheCutEdgeOfAMapOrOfVertexColours) {
  Image halves = Image::filled({2, 1}, {255, 255, 255, 255});
  halves.at(1, 0).a = 0;
  MeshData fading = square_data();
  for (const Vec3 corner : fading.positions) {
    fading.colors.push_back({1, 1, 1, 0.5F - corner.x});
  }
  MaterialDesc desc{.unlit = true, .alpha_mode = AlphaMode::masked};
  const std::pair<Mesh, Material> by_color{scene.add_mesh(fading), scene.add_material(desc)};
  desc.base_color_map = {scene.add_texture(halves)};
  view.settings.msaa = true;
  size = {32, 32};
  camera = Camera::orthographic({.eye = {0, 0, 10}, .height = 4, .far_plane = 100});
  for (const auto& [mesh, material] : {by_color, std::pair{square, scene.add_material(desc)}}) {
    // Its edge goes through the middle of a column of pixels.
    const Node node = scene.add({.mesh = mesh, .material = material, .position = {1.0 / 16, 0, 0}, .scale = Vec3{3}});
    const Image picture = frame();
    EXPECT_TRUE(shows(picture.at(15, 9), white));
    EXPECT_TRUE(shows(picture.at(16, 9), Color::grey(0.5F)));
    EXPECT_TRUE(shows(picture.at(17, 9), black));
    scene.remove(node);
  }
}

}  // namespace
}  // namespace myriad::test
