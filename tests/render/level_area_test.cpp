// Automatic levels keep the area that objects cover, and their colour, at every size.
#include "render/render_fixture.hpp"
#include "scene/scene_fixture.hpp"

namespace myriad::test {
namespace {

Vec3 direction(Dice& dice) { return glm::normalize(Vec3{dice.point(1)}); }

/// Loose cards in a cube of side 1.
MeshData cards(std::uint32_t count, Vec2 size, bool upright) {
  MeshData mesh;
  Dice dice{5};
  for (std::uint32_t card = 0; card < count; ++card) {
    const Vec3 center{dice.point(0.4)};
    const Vec3 along = upright ? Vec3{0, 1, 0} : direction(dice);
    const Vec3 across = glm::normalize(glm::cross(along, direction(dice)));
    for (const Vec2 corner : {Vec2{-1, -1}, Vec2{1, -1}, Vec2{1, 1}, Vec2{-1, 1}}) {
      mesh.positions.push_back(center + (0.5F * ((corner.x * size.x * across) + (corner.y * size.y * along))));
    }
    for (const std::uint32_t corner : {0U, 1U, 2U, 0U, 2U, 3U}) {
      mesh.indices.push_back((4 * card) + corner);
    }
  }
  return mesh;
}

class LevelArea : public RenderTest {
 protected:
  LevelArea() {
    size = {400, 400};
    camera = Camera::orthographic({.eye = {0, 0, 500}, .height = 400, .far_plane = 1000});
    view.settings.msaa = true;
    view.settings.background = Color::transparent();
    view.settings.shadows.enabled = false;
    scene.set_ambient(Color::grey(0.2F));
    add_sun({0.5F, 0.7F, 1}, 2);
  }

  /// Of alpha, and of the light.
  DVec2 sums(bool levels) {
    view.settings.levels = levels;
    DVec2 total{0};
    for (const Rgba8 pixel : frame().pixels) {
      total += DVec2{1, linear_from_srgb(static_cast<float>(pixel.g) / 255)} * (pixel.a / 255.0);
    }
    return total;
  }

  void expect_kept(MeshData data, TextureMap map = {}) {
    const std::size_t triangles = data.indices.size() / 3;
    const Mesh mesh = scene.add_mesh(std::move(data));
    const Material material = scene.add_material({.roughness = 1, .cull = CullMode::none, .base_color_map = map});
    Dice dice{9};
    for (const float pixels : {200.0F, 30.0F, 4.0F, 0.7F}) {
      const Node group = scene.add();
      const int across = static_cast<int>(
          std::min<double>(300 / pixels, std::sqrt((pixels < 1 ? 1e6 : 2e5) / static_cast<double>(triangles))));
      for (int index = 0; index < across * across; ++index) {
        const int row = index / across;
        const DVec3 place = (DVec3{index % across, row, 0} + 0.5) * (400.0 / across) - DVec3{200, 200, 0};
        scene.add({.mesh = mesh,
                   .material = material,
                   .position = place + dice.point(0.5),
                   .rotation = dice.rotation(),
                   .scale = Vec3{pixels},
                   .parent = group});
      }
      view.settings.levels = true;
      renderer->prepare(scene, view.settings);
      const DVec2 coarse = sums(true);
      if (pixels < 1) {
        EXPECT_LT(counted_frame().triangles, triangles * across * across * 3 / 4);
      }
      const DVec2 full = sums(false);
      EXPECT_NEAR(coarse.x / full.x, 1, 0.03) << "the area, at " << pixels << " pixels";
      EXPECT_NEAR(coarse.y / full.y, 1, 0.03) << "the light, at " << pixels << " pixels";
      scene.remove(group);
    }
  }
};

TEST_F(LevelArea, OfBalls) { expect_kept(shapes::sphere({.segments = 16, .rings = 11})); }
TEST_F(LevelArea, OfRings) { expect_kept(shapes::torus({.segments = 24, .tube_segments = 8})); }
TEST_F(LevelArea, OfThinRods) { expect_kept(shapes::cylinder({.radius = 0.06F, .height = 1.4F, .segments = 48})); }
TEST_F(LevelArea, OfLeaves) { expect_kept(cards(1000, {0.06F, 0.06F}, false)); }
TEST_F(LevelArea, OfBoxes) {
  MeshData rounded = shapes::sphere({.segments = 24, .rings = 12});
  for (Vec3& position : rounded.positions) {
    position = glm::clamp(2.0F * position, -0.45F, 0.45F);
  }
  rounded.normals.clear();
  expect_kept(std::move(rounded));
}
TEST_F(LevelArea, OfTexturedBalls) {
  Image map = Image::filled({16, 16});
  for (std::uint32_t texel = 0; texel < map.pixels.size(); ++texel) {
    map.pixels[texel] = {255, static_cast<std::uint8_t>(((texel / 4) + (texel / 64)) % 2 == 0 ? 255 : texel), 255, 255};
  }
  expect_kept(shapes::sphere({.segments = 24, .rings = 12}), {scene.add_texture(map)});
}
TEST_F(LevelArea, OfBlades) { expect_kept(cards(300, {0.02F, 0.3F}, true)); }

TEST_F(LevelArea, OfFoliageThatIsDrawnInPieces) {
  scene.add({.mesh = scene.add_mesh(cards(40000, {0.003F, 0.003F}, false)),
             .material = scene.add_material({.roughness = 1, .cull = CullMode::none}),
             .scale = Vec3{300}});
  camera = Camera::perspective({.eye = {0, 0, 125}, .fov = degrees(100), .near_plane = 2});
  view.settings.level_error = 40;
  renderer->prepare(scene, view.settings);
  const DVec2 coarse = sums(true);
  const FrameStats stats = counted_frame();
  EXPECT_GT(stats.pieces, 0U);
  const DVec2 full = sums(false);
  EXPECT_LT(stats.triangles, counted_frame().triangles * 3 / 4);
  EXPECT_NEAR(coarse.x / full.x, 1, 0.03);
  EXPECT_NEAR(coarse.y / full.y, 1, 0.03);
}

TEST_F(LevelArea, OfShadowsAndAStillPictureNeverFlickers) {
  view.settings.shadows = {.map_size = 512};
  scene.set_ambient(black);
  scene.nodes().front().set_light(DirectionalLight{.toward_light = {1, 0, 1}, .intensity = 2, .casts_shadows = true});
  add_square(matte, DVec3{0}, 400);
  const double unshadowed = sums(true).y;
  Dice dice{4};
  // A texture keeps the camera from the coarsest level, and the shadow still takes it.
  const Material textured =
      scene.add_material({.base_color_map = {scene.add_texture(Image::filled({4, 4}, encoded(red)))}});
  for (const MeshData& data : {shapes::sphere({.segments = 16, .rings = 11}), cards(200, {0.15F, 0.15F}, false)}) {
    const Mesh mesh = scene.add_mesh(data);
    const Node group = scene.add({.position = {450, 0, 450}});  // out of the picture
    for (int index = 0; index < 1500; ++index) {
      scene.add({.mesh = mesh,
                 .material = index % 2 == 0 || data.uv0.empty() ? matte : textured,
                 .position = dice.point(1) * DVec3{40, 40, 5},
                 .rotation = dice.rotation(),
                 .scale = Vec3{1.6F},
                 .parent = group});
    }
    renderer->prepare(scene, view.settings);
    const double coarse = unshadowed - sums(true).y;
    EXPECT_GT(coarse, unshadowed / 200);
    EXPECT_NEAR(coarse / (unshadowed - sums(false).y), 1, 0.03);
    view.settings.levels = true;
    group.set_position({0, 0, 20});
    frame();  // it draws in another order, having no history
    const Image first = frame();
    for (int again = 0; again < 3; ++again) {
      EXPECT_TRUE(same(frame(), first));
    }
    scene.remove(group);
  }
}

}  // namespace
}  // namespace myriad::test
