// Worlds, and many views from one call.
#include <gmock/gmock.h>

#include <myriad/interrupt.hpp>
#include <numeric>

#include "math/expect.hpp"
#include "render/render_fixture.hpp"
#include "scene/rigged_models.hpp"
#include "scene/scene_fixture.hpp"

namespace myriad::test {
namespace {

class ManyViews : public RenderTest {
 protected:
  ManyViews() { view.settings.rasteriser = Rasteriser::compute; }

  /// Each has its own things on a shared floor, and a camera. Some have lights and surroundings of their own.
  void add_worlds(std::size_t count) {
    scene.set_ambient(Color::grey(0.1F));
    add_box(matte, {0, -0.6, 0}, {9, 0.2F, 9});
    scene.add().set_light(DirectionalLight{.toward_light = {1, 2, 1}, .casts_shadows = true});
    const World first = scene.add_world();
    const Mesh ball = scene.add_mesh(shapes::sphere());
    const Image chequers{2, 2, {encoded(red), {}, encoded(blue), encoded(white)}};
    const Material masked =
        scene.add_material({.alpha_mode = AlphaMode::masked, .base_color_map = {scene.add_texture(chequers)}});
    for (std::uint32_t label = 1; label <= 4; ++label) {
      scene.add({.mesh = label % 2 == 0 ? ball : box,
                 .material = label == 1 ? masked : matte,
                 .label = label,
                 .world = first});
    }
    for (const World world : scene.copy_world(first, count)) {
      for (const Node node : world.nodes()) {
        node.set_position(dice.point(1.5) * DVec3{1, 0.2, 1});
        node.set_rotation(dice.rotation());
        node.set_color({static_cast<float>(dice.between(0, 1)), 0.5F, 0.5F});
      }
      const DVec3 eye = dice.point(1) + DVec3{0, 3, 4};
      cameras.push_back(cameras.size() % 3 == 2 ? Camera::orthographic({.eye = eye, .height = 5, .far_plane = 20})
                                                : Camera::perspective({.eye = eye}));
      cameras.back().world = world;
    }
    cameras[1].world.set({.ambient = Color::grey(0.4F), .background = blue});
    scene.add({.position = {0, 2, 0}, .world = cameras[2].world}).set_light(PointLight{.casts_shadows = true});
    cameras[3].world.set({.environment = Environment{}});
    view.settings.shadows.map_size = 128;
  }

  Captures draw(CaptureOptions options = {}, const ViewsOptions& how = {}) {
    options.view = view.settings;
    return renderer->render_views(scene, cameras, size, options, how);
  }

  void expect_tiles_to_be_captures() {
    const CaptureOptions options{.depth = true, .normals = true, .ids = true, .labels = true};
    const Captures tiles = draw(options);
    for (std::size_t index = 0; index < cameras.size(); ++index) {
      SCOPED_TRACE(index);
      camera = cameras[index];
      const Capture alone = capture(options);
      const Capture tile = tiles.capture(index);
      EXPECT_GT(std::ranges::max(alone.labels.pixels), 0);
      EXPECT_TRUE(same(tile.color, alone.color));
      EXPECT_TRUE(tile.depth == alone.depth && tile.ids == alone.ids && tile.labels == alone.labels);
      EXPECT_TRUE(std::ranges::equal(tile.normals.pixels, alone.normals.pixels,
                                     [](Vec3 one, Vec3 other) { return glm::distance(one, other) < 1e-6F; }));
    }
  }

  Dice dice{17};
  std::vector<Camera> cameras;
};

TEST_F(ManyViews, EachTileIsTheCaptureOfItsView) {
  size = {45, 31};
  add_worlds(5);
  expect_tiles_to_be_captures();
  view.settings.msaa = true;
  view.settings.tone_map = ToneMap::neutral;
  view.settings.background = {0.2F, 0.1F, 0, 0.5F};
  expect_tiles_to_be_captures();
}

TEST_F(ManyViews, AnInterruptStopsThemAndTheRendererGoesOn) {
  add_worlds(4);
  view.settings.rasteriser = Rasteriser::hardware;
  const Image whole = draw().capture(3).color;
  {
    int asked = 0;
    const InterruptScope scope{[&] { return ++asked == 3; }};
    EXPECT_TRUE(refuses([&] { return draw(); }, "cancelled", ErrorCode::cancelled));
  }
  EXPECT_TRUE(same(draw().capture(3).color, whole));
}

TEST_F(ManyViews, SoItIsWithSkinsBlendingAndEditsAndOnOtherDevices) {
  add_worlds(4);
  scene.spawn(scene.add_model(arm_model(bound_to(shapes::box(), 1))), {.world = cameras[0].world}).play("Bend");
  add_box(unlit({1, 0, 0, 0.5F}, AlphaMode::blended), {0, 1, 0}).set_world(cameras[1].world);
  std::ignore = draw();
  scene.advance(0.5);
  cameras[0].world.nodes()[1].set_world(cameras[3].world);
  scene.remove(cameras[2].world.nodes()[0]);
  expect_tiles_to_be_captures();
  use(Gpu::portable);
  view.settings.shadows.enabled = false;
  expect_tiles_to_be_captures();
  view.settings.rasteriser = Rasteriser::hardware;
  expect_tiles_to_be_captures();
}

TEST_F(ManyViews, AWorldHasItsOwnObjectsLightsAndSurroundings) {
  add_square(matte);
  cameras.assign(3, camera);
  cameras[1].world = scene.add_world({.ambient = green, .background = blue});
  cameras[2].world = scene.add_world();
  add_sun({0, 0, 1}).set_world(cameras[2].world);
  add_square(unlit(red), {1.5, 0, 0}).set_world(cameras[2].world);
  const Captures all = draw();
  const auto seen = [&](std::size_t index, DVec3 point) { return at(all.capture(index).color, point); };
  EXPECT_EQ(count_of(all.capture(0).color, black), 32 * 32);
  EXPECT_TRUE(shows(seen(1, DVec3{0}), green, 8));
  EXPECT_TRUE(shows(seen(1, {1.5, 0, 0}), blue));
  EXPECT_TRUE(shows(seen(2, DVec3{0}), Color::grey(matte_under_one_lux({0, 0, 1}))));
  EXPECT_TRUE(shows(seen(2, {1.5, 0, 0}), red));
  camera = cameras[2];
  EXPECT_TRUE(shows(at(frame(), {1.5, 0, 0}), red));
  EXPECT_TRUE(frame_is_plain());
}

TEST_F(ManyViews, AShadowStaysInItsWorld) {
  add_square(matte, {0, 0, -1}, 20);
  scene.add().set_light(DirectionalLight{.toward_light = {1, 0, 1}, .casts_shadows = true});
  cameras.assign(2, camera);
  for (double x = 1; Camera& each : cameras) {
    add_square(matte, {std::exchange(x, 0), 0, 0}).set_world(each.world = scene.add_world());
  }
  const Captures all = draw();
  EXPECT_TRUE(shows(at(all.capture(0).color, {0, 0, -1}), black));
  EXPECT_FALSE(shows(at(all.capture(0).color, {-1, 0, -1}), black));
  EXPECT_TRUE(shows(at(all.capture(1).color, {-1, 0, -1}), black));
  EXPECT_FALSE(shows(at(all.capture(1).color, {1, 0, -1}), black));
}

TEST_F(ManyViews, ALightShinesOnItsLayersAndAViewMayHaveNoFog) {
  add_square(matte, {-1, 0, 0}).set_layers(1);
  add_square(matte, {1, 0, 0}).set_layers(2);
  const Node lamp = scene.add({.position = {0, 0, 2}});
  for (const Rasteriser rasteriser : {Rasteriser::compute, Rasteriser::hardware}) {
    view.settings.rasteriser = rasteriser;
    for (const Light& light : {Light{DirectionalLight{.layers = 2}}, Light{PointLight{.layers = 2}}}) {
      lamp.set_light(light);
      const Image picture = frame();
      EXPECT_TRUE(shows(at(picture, {-1, 0, 0}), black));
      EXPECT_GT(at(picture, {1, 0, 0}).r, 100);
    }
  }
  scene.set_fog(Fog{.color = red, .density = 9});
  EXPECT_TRUE(shows(at(frame(), {-1, 0, 0}), red));
  view.settings.fog = false;
  EXPECT_TRUE(shows(at(frame(), {-1, 0, 0}), black));
}

TEST_F(ManyViews, MoreThanTheDevicesBuffersHoldAreSplit) {
  use(Gpu::adopted);
  cameras.assign(300, camera);
  for (std::uint32_t label = 0; Camera& each : cameras) {
    each.world = scene.add_world();
    scene.add({.mesh = square, .label = ++label, .world = each.world});
  }
  const Captures all = draw({.color = false, .labels = true, .objects = true});
  ASSERT_GT(all.bytes(Channel::labels).size(), 1U << 20U);
  for (std::uint32_t index = 0; index < cameras.size(); ++index) {
    ASSERT_EQ(std::ranges::count(all.labels()[index], index + 1), 64) << index;
    ASSERT_EQ(all.objects(index).at(0).id, cameras[index].world.nodes()[0].id());
  }
  EXPECT_TRUE(refuses([&] { return draw({}, {.on_gpu = true}); }, "read them back", ErrorCode::limit));
}

TEST_F(ManyViews, ResultsOutliveEditsAndLaterCallsAndMayStayOnTheGpu) {
  const Node node = add_square(unlit(white));
  cameras.assign(2, camera);
  std::vector<Captures> steps;
  for (const Color color : {red, green, blue, white, red}) {
    node.set_color(color);
    steps.push_back(draw({}, {.on_gpu = steps.size() == 1}));
  }
  EXPECT_TRUE(shows(steps[0].color().at(1, 16, 16), red));
  EXPECT_TRUE(shows(steps[2].color().at(1, 16, 16), blue));
  EXPECT_TRUE(steps[0].ready() && steps[0].depth().empty() && steps[1].color().empty());
  EXPECT_EQ(steps[0].buffer(Channel::color), nullptr);
  const std::vector<Rgba8> pixels = read_pixels(renderer->device(), steps[1].buffer(Channel::color), 2048);
  EXPECT_EQ(std::ranges::count(pixels, encoded(green)), 2 * 64);

  std::size_t called = 0;
  renderer->render_views(scene, cameras, size, {.view = view.settings}, {},
                         [&](Result<Captures> done) { called = count_of(done.get().capture(1).color, red); });
  renderer->device().wait();
  EXPECT_EQ(called, 64);
}

TEST_F(ManyViews, NoCamerasGiveNothingAndABadOneIsNamed) {
  EXPECT_EQ(draw().count(), 0);
  EXPECT_TRUE(draw().color().empty());
  cameras.assign(3, camera);
  cameras[2].world = scene.add_world();
  scene.remove(cameras[2].world);
  EXPECT_TRUE(refuses([&] { return draw(); }, "cameras[2]", ErrorCode::stale_handle));
}

}  // namespace
}  // namespace myriad::test
