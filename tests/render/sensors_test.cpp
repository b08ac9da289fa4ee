// The channels of a sensor against closed forms, and curved lenses against their own rays.
#include <gmock/gmock.h>

#include "render/render_fixture.hpp"
#include "scene/rigged_models.hpp"
#include "scene/scene_fixture.hpp"

namespace myriad::test {
namespace {

class Sensors : public RenderTest, public testing::WithParamInterface<Rasteriser> {
 protected:
  Sensors() {
    view.settings.rasteriser = GetParam();
    size = {48, 32};
    use_perspective();
  }

  /// Calls `check(index, centre)` for each pixel, until one fails.
  template <class Check>
  void for_each_pixel(const Check& check) const {
    for (std::uint32_t index = 0; index < size.width * size.height && !HasFailure(); ++index) {
      check(index, DVec2{index % size.width, index / size.width} + 0.5);
    }
  }

  [[nodiscard]] std::vector<Lens> curved_lenses() const {
    return {PinholeLens{{30, 29}, {24.3, 15.6}, size, 0.05, no_far_plane, {-0.25, 0.07, 0.004, -0.003}},
            FisheyeLens{{12, 12.2}, {24.3, 15.6}, size, 0.05, no_far_plane, {-0.02, 0.003}}, EquirectangularLens{}};
  }

  /// Around the camera.
  Node add_room() {
    return add_box(scene.add_material({.unlit = true, .cull = CullMode::none}), {0.3, 0.2, 0.1}, Vec3{9});
  }

  FlowHistory history;
};

INSTANTIATE_TEST_SUITE_P(, Sensors, testing::Values(Rasteriser::compute, Rasteriser::hardware));

TEST_P(Sensors, DepthAndPositionsAreThoseOfAPlane) {
  camera.position = {100, 0, 0};
  add_square(matte, {100, 0, -3}, 50).rotate_y(degrees(20));
  const Capture axial = capture({.depth = true, .positions = true});
  const Capture radial = capture({.depth = true, .depth_along_ray = true});
  const DVec3 normal{std::sin(degrees(20)), 0, std::cos(degrees(20))};
  for_each_pixel([&](std::size_t index, DVec2 pixel) {
    const DVec3 along{(pixel.x - 24) / 16, (16 - pixel.y) / 16, -1};
    const double depth = -3 * normal.z / glm::dot(normal, along);
    EXPECT_NEAR(axial.depth.pixels[index], depth, 1e-4 * depth);
    EXPECT_NEAR(radial.depth.pixels[index], depth * glm::length(along), 1e-4 * depth);
    EXPECT_TRUE(close_to(axial.positions.pixels[index], camera.position + (depth * along), 1e-3));
  });
}

TEST_P(Sensors, LinearColourPassesOneAndBaseColourIsUnlit) {
  add_square(scene.add_material({.base_color = {0.5F, 0.2F, 0}, .roughness = 1}), {-1, 0, -2});
  add_square(scene.add_material({.base_color = black, .emissive = {4, 0.5F, 0}}), {1, 0, -2});
  const Capture seen = capture({.linear_color = true, .base_color = true});
  EXPECT_TRUE(seen.color.pixels.empty());
  EXPECT_TRUE(close_to(at(seen.linear_color, {1, 0, -2}), {4, 0.5, 0}, 1e-3));
  EXPECT_EQ(at(seen.linear_color, {-1, 0, -2}), (Vec4{0, 0, 0, 1}));
  EXPECT_TRUE(shows(at(seen.base_color, {-1, 0, -2}), {0.5F, 0.2F, 0}));
  EXPECT_EQ(at(seen.base_color, {0, 0, -2}), Rgba8{});
}

TEST_P(Sensors, EachObjectHasItsCountOfPixelsAndItsBox) {
  const Node behind = add_square(matte, {0, 0, -4}, 4);
  const Node before = add_square(matte, {1, 0.5, -2}, 1);
  add_square(matte, {0, 0, -9});
  EXPECT_THAT(capture({.objects = true}).objects,
              testing::ElementsAre(SeenObject{behind.id(), 256 - 32, {16, 8, 16, 16}},
                                   SeenObject{before.id(), 64, {28, 8, 8, 8}}));
}

TEST_P(Sensors, FlowIsHowFarEachPointHasComeThroughAnyLens) {
  const Node room = add_room();
  std::vector<Lens> lenses = curved_lenses();
  lenses.push_back(camera.lens);
  for (const Lens& lens : lenses) {
    SCOPED_TRACE(lens.index());
    camera.lens = lens;
    history.reset();
    for (const Vec2 flow : capture({.color = false, .flow = &history}).flow.pixels) {
      ASSERT_LT(glm::length(flow), 0.01F);
    }
    const Camera earlier = camera;
    const DMat4 placed = room.world_from_local();
    room.rotate_y(0.05F);
    room.translate({0.2, 0, 0.1});
    camera.position += DVec3{-0.1, 0.15, 0};
    camera.rotation *= from_euler({0.02F, 0.03F, 0});
    const Capture seen = capture({.color = false, .positions = true, .flow = &history});
    const DMat4 back = placed * glm::inverse(room.world_from_local());
    for_each_pixel([&](std::size_t index, DVec2 pixel) {
      DVec2 come = pixel - DVec2{earlier.project(back * glm::dvec4{seen.positions.pixels[index], 1}, size)};
      come.x = std::remainder(come.x, size.width);
      EXPECT_LT(glm::distance(DVec2{seen.flow.pixels[index]}, come), 0.1) << index;
    });
  }
}

TEST_P(Sensors, FlowFollowsSkinsAndMorphsWhateverIsDrawnBetween) {
  const Node arm = scene.spawn(scene.add_model(arm_model(bound_to(square_data(), 0))), {.position = {-1.5, 0, -2}});
  const Node card = scene.add({.mesh = scene.add_mesh(with_shift(square_data(), {0, 1, 0})), .position = {1.5, 0, -2}});
  arm.play("Leap");
  std::ignore = capture({.flow = &history});
  scene.advance(0.005);
  card.set_morph_weights({0.25F});
  frame();
  const Node added = add_square(matte, {0, -1, -2});
  for (int count = 0; count < 5000; ++count) {
    add_square(matte, {0, 0, 9});  // the objects' buffer grows
  }
  const Capture seen = capture({.flow = &history});
  EXPECT_LT(glm::distance(at(seen.flow, {-1, 0, -2}), {4, 0}), 0.01F);
  EXPECT_LT(glm::distance(at(seen.flow, {1.5, 0.25, -2}), {0, -2}), 0.01F);
  EXPECT_LT(glm::length(at(seen.flow, added.position())), 0.01F);
  EXPECT_EQ(at(seen.flow, {0, 1.5, -2}), Vec2{0});
}

TEST_P(Sensors, ACurvedLensShowsWhatItsRaysHitToATenthOfAPixel) {
  // The others take the nearest pixel of a cube's face.
  const bool tests_rays = GetParam() == Rasteriser::compute && renderer->device().adapter().backend != Backend::opengl;
  Dice dice{5};
  add_room().set_color(blue);
  for (int count = 0; count < 40; ++count) {
    add_box(unlit(red), glm::normalize(dice.point(1)) * dice.between(1.5, 3), Vec3{0.7F}).set_rotation(dice.rotation());
  }
  camera.rotation = dice.rotation();
  for (const Lens& lens : curved_lenses()) {
    SCOPED_TRACE(lens.index());
    camera.lens = lens;
    const Capture seen = capture({.depth = true, .normals = true, .ids = true});
    std::size_t sure = 0;
    for_each_pixel([&](std::size_t index, DVec2 pixel) {
      const RayHit hit = scene.cast_ray(camera.ray(pixel, size)).value();
      std::array<std::uint32_t, 9> near{};
      bool is_flat = true;
      for (int step = 0; step < 9; ++step) {
        const DVec2 offset = step == 8 ? DVec2{0} : 0.1 * DVec2{std::cos(step * 0.785), std::sin(step * 0.785)};
        const RayHit beside = scene.cast_ray(camera.ray(pixel + offset, size)).value();
        near.at(step) = beside.node.id();
        is_flat = is_flat && beside.node == hit.node && glm::distance(beside.normal, hit.normal) < 0.01F;
      }
      EXPECT_THAT(near, testing::Contains(seen.ids.pixels[index])) << index;
      if (is_flat) {
        ++sure;
        const DVec3 point = camera.unproject({pixel, seen.depth.pixels[index]}, size);
        EXPECT_NEAR(glm::dot(point - hit.point, DVec3{hit.normal}), 0, tests_rays ? 1e-4 : 0.04);
        EXPECT_TRUE(close_to(seen.normals.pixels[index], hit.normal, 1e-3));
      }
    });
    EXPECT_GT(sure, seen.ids.pixels.size() * 3 / 4);
    std::size_t agreeing = 0;
    for_each_pixel([&](std::size_t index, DVec2) {
      const Rgba8 color = seen.color.pixels[index];
      agreeing += (color.b > color.r) == (seen.ids.pixels[index] == 1) ? 1 : 0;
    });
    EXPECT_GT(agreeing, seen.ids.pixels.size() * 97 / 100);
  }
}

TEST_P(Sensors, ACurvedLensKeepsToATexturesFineMipsAtTheEdgesOfTriangles) {
  view.settings.msaa = true;
  Image map = Image::filled({64, 64}, encoded(blue));
  std::fill_n(map.pixels.begin(), map.pixels.size() / 2, encoded(red));
  MeshData ball = shapes::sphere({.radius = 1});
  for (Vec2& uv : ball.uv0) {
    uv = 0.2F + (0.1F * uv);
  }
  scene.add({.mesh = scene.add_mesh(ball),
             .material = scene.add_material({.unlit = true, .base_color_map = {scene.add_texture(map)}}),
             .position = {0, 0, -2}});
  camera.lens = curved_lenses().front();
  const Image picture = capture().color;
  EXPECT_GT(count_of(picture, red), 500);
  EXPECT_EQ(std::ranges::max(picture.pixels, {}, &Rgba8::b).b, 0);
}

TEST_P(Sensors, AFisheyeHasNoPinholesAndNothingOutsideItsCircleInAFrameToo) {
  view.settings.msaa = true;
  scene.add({.mesh = scene.add_mesh(shapes::sphere({.radius = 3, .segments = 150, .rings = 90})),
             .material = scene.add_material({.base_color = green, .unlit = true, .cull = CullMode::none})});
  camera.lens = FisheyeLens{DVec2{7}, {24, 16}, size, 0.05, no_far_plane, {}, degrees(240)};
  const Capture seen = capture({.ids = true});
  for_each_pixel([&](std::size_t index, DVec2 pixel) {
    const bool is_inside = glm::distance(pixel, {24, 16}) < 7 * degrees(120);
    EXPECT_EQ(seen.ids.pixels[index] != 0, is_inside) << index;
    EXPECT_TRUE(shows(seen.color.pixels[index], is_inside ? green : black)) << index;
  });
  EXPECT_TRUE(same(frame(), seen.color));
  std::vector<PickHit> hits;
  renderer->pick(scene, camera, view.settings, size, {37, 16, 1, 1}, [&](auto found) { hits = found.get(); });
  renderer->device().wait();
  ASSERT_EQ(hits.size(), 1);
  EXPECT_TRUE(close_to(hits[0].point, camera.unproject({37.5, 16.5, 3}, size), 0.01));
}

}  // namespace
}  // namespace myriad::test
