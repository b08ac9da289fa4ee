// Captures, picks, preparing, and errors.
#include "render/render_fixture.hpp"

namespace myriad::test {
namespace {

const CaptureOptions every_channel{.depth = true, .normals = true, .ids = true, .labels = true};

class Captures : public RenderTest {
 protected:
  /// `meanwhile` runs before the answer comes.
  std::vector<PickHit> pick(Rect area, const std::function<void()>& meanwhile = [] {}) {
    std::optional<std::vector<PickHit>> hits;
    renderer->pick(scene, camera, view.settings, size, area,
                   [&](Result<std::vector<PickHit>> result) { hits = result.get(); });
    EXPECT_FALSE(hits);
    meanwhile();
    renderer->device().wait();
    return hits.value();
  }
};
using Errors = RenderTest;

TEST_F(Captures, EachChannelHoldsItsValueAndZeroForTheBackground) {
  use_perspective();
  const Node node = add_square(unlit(red), {0, 0, -5}, 4);
  node.set_label(0xfedcba98);
  node.rotate_y(degrees(45));
  const Capture all = capture(every_channel);
  EXPECT_TRUE(shows(all.color.at(18, 16), red));
  EXPECT_EQ(all.ids.at(18, 16), node.id());
  EXPECT_EQ(all.labels.at(18, 16), 0xfedcba98);
  EXPECT_NEAR(all.depth.at(18, 16), 5 / (1 - (2.5 / 16)), 2e-3);  // where x = depth - 5
  EXPECT_TRUE(close_to(all.normals.at(18, 16), glm::normalize(DVec3{1, 0, 1}), 1e-3));
  EXPECT_EQ(all.ids.at(0, 0), 0U);
  EXPECT_EQ(all.labels.at(0, 0), 0U);
  EXPECT_EQ(all.depth.at(0, 0), 0);
  EXPECT_EQ(all.normals.at(0, 0), Vec3{0});
}

TEST_F(Captures, ChannelsThatWereNotAskedForAreEmpty) {
  const Capture labels = capture({.color = false, .labels = true});
  EXPECT_EQ(labels.labels.pixels.size(), 1024U);
  EXPECT_TRUE(labels.color.empty() && labels.depth.empty() && labels.normals.empty() && labels.ids.empty());
  EXPECT_FALSE(labels.stats);
}

TEST_F(Captures, NormalsAreInWorldSpaceOnEverySide) {
  const Node node = add_square(matte);
  for (const DVec3 side : {DVec3{1, 2, 3}, DVec3{-3, 1, -2}, DVec3{2, -3, -1}, DVec3{0, 0, -1}, DVec3{-1, 0, 0}}) {
    node.look_at(-side);
    camera = Camera::perspective({.eye = side * 2.0});
    EXPECT_TRUE(close_to(at(capture(every_channel).normals), glm::normalize(side), 1e-3));
  }
}

TEST_F(Captures, LabelsAreNeverMixedByAntiAliasing) {
  view.settings.msaa = true;
  add_square(matte, DVec3{0}, 4).set_label(1000);
  const Node tilted = add_square(matte, {0, 0, 1}, 2);
  tilted.rotate_z(0.3F);
  tilted.set_label(3000);
  const std::vector<std::uint32_t> labels = capture(every_channel).labels.pixels;
  EXPECT_NEAR(static_cast<double>(std::ranges::count(labels, 3000U)), 256, 8);
  EXPECT_EQ(std::ranges::count(labels, 1000U) + std::ranges::count(labels, 3000U), 1024);
}

TEST_F(Captures, SurfaceCountsUnlessItIsClearCutOutOrAdditive) {
  const Node behind = add_square(matte);
  const Node before = add_square(matte, {0, 0, 1});
  for (const auto& [mode, alpha, counts] : {std::tuple{AlphaMode::blended, 0.1F, true},
                                            {AlphaMode::blended, 0, false},
                                            {AlphaMode::masked, 0.1F, false},
                                            {AlphaMode::additive, 1, false}}) {
    before.set_material(unlit({1, 1, 1, alpha}, mode));
    EXPECT_EQ(at(capture(every_channel).ids), (counts ? before : behind).id()) << static_cast<int>(mode);
  }
}

TEST_F(Captures, EveryPartShowsItsNodesId) {
  const Node node = add_square(matte);
  node.add_part({scene.add_mesh(shapes::box({3, 0.5F, 1})), matte});
  node.set_label(7);
  const Capture all = capture(every_channel);
  EXPECT_EQ(at(all.ids, {1.2, 0, 0}), node.id());
  EXPECT_EQ(at(all.labels, {1.2, 0, 0}), 7U);
}

TEST_F(Captures, CaptureDependsOnNoEarlierFrame) {
  const Node node = scene.add(
      {.levels = scene.add_levels({{{square, unlit(red), 10}, {square, unlit(green)}}}), .position = {0, 0, 1}});
  view.settings.freeze_culling = true;
  EXPECT_TRUE(shows(at(capture().color), red));
  frame();
  node.set_position({0, 0, -0.5});  // past the limit, and inside a view's hysteresis
  EXPECT_TRUE(shows(at(capture().color), green));
}

TEST_F(Captures, CaptureThatDoesNotBlockShowsTheSceneAsItWas) {
  const Node node = add_square(unlit(red));
  const Capture blocking = capture(every_channel);
  CaptureOptions options = every_channel;
  options.view = view.settings;
  std::vector<Capture> arrived;
  for (int count = 0; count < 2; ++count) {
    renderer->capture(scene, camera, size, options, [&](Result<Capture> result) { arrived.push_back(result.get()); });
    node.set_visible(false);
  }
  scene = Scene{};
  EXPECT_TRUE(arrived.empty());
  renderer->device().wait();
  ASSERT_EQ(arrived.size(), 2U);
  EXPECT_TRUE(same(arrived[0].color, blocking.color));
  EXPECT_TRUE(arrived[0].ids == blocking.ids && arrived[0].depth == blocking.depth);
  EXPECT_EQ(count_of(arrived[1].color, black), 1024U);
}

TEST_F(Captures, CallbackMayOutliveItsRendererAndDrawAgain) {
  add_square(unlit(red));
  std::size_t covered = 0;
  Renderer{shared_device()}.capture(scene, camera, size, {.view = view.settings}, [&](Result<Capture> result) {
    covered = count_of(result.get().color, red) + count_of(frame(), red);
  });
  shared_device().wait();
  EXPECT_EQ(covered, 128U);
}

TEST_F(Captures, CallbackInAFrameMayResizeTheTargetAndDestroyTheViewSceneAndRenderer) {
  auto own_scene = std::make_unique<Scene>();
  own_scene->add({.mesh = own_scene->add_mesh(square_data()), .material = own_scene->add_material({.unlit = true})});
  auto own_view = std::make_unique<View>(view.settings);
  auto own_renderer = std::make_unique<Renderer>(renderer->device());
  RenderTexture target{renderer->device(), size};
  std::size_t drawn_before = 0;
  own_renderer->pick(*own_scene, camera, {}, size, {}, [&](const auto&) {
    drawn_before = count_of(target.read(), white);
    target = RenderTexture{renderer->device(), {8, 8}};
    own_view.reset();
    own_scene.reset();
    own_renderer.reset();
  });
  own_renderer->render(*own_scene, camera, *own_view, target);
  EXPECT_EQ(drawn_before, 64U);
  EXPECT_FALSE(own_renderer);
}

TEST_F(Captures, CallbackMayDestroyTheLastHolderOfItsDevice) {
  auto own = std::make_unique<Renderer>(Device::create(device_options()));
  int called = 0;
  for (int count = 0; count < 2; ++count) {
    own->pick(scene, camera, {}, size, {}, [&](const auto&) {
      own.reset();
      ++called;
    });
  }
  own->device().wait();
  EXPECT_EQ(called, 2);
}

TEST_F(Captures, PickPassesThroughGhostsOnRequest) {
  const Node solid = add_square(matte);
  const Node tinted = add_square(unlit({1, 1, 1, 0.6F}, AlphaMode::blended), {0, 0, 1});
  const Node ghost = add_square(matte, {0, 0, 2});
  ghost.set_opacity(0.3F);
  for (const auto& [least, expected] : {std::pair{0.0F, ghost}, {0.5F, tinted}, {1, solid}}) {
    Node picked;
    renderer->pick(scene, camera, view.settings, size, {16, 16, 1, 1}, {.min_opacity = least},
                   [&](auto result) { picked = result.get().at(0).node; });
    renderer->device().wait();
    EXPECT_EQ(picked, expected) << least;
    EXPECT_EQ(scene.cast_ray(camera.ray({16.5, 16.5}, size), {.min_opacity = least}).value().node, expected) << least;
  }
  EXPECT_TRUE(
      refuses([&] { renderer->pick(scene, camera, {}, size, {}, {.min_opacity = 2}, [](auto) {}); }, "min_opacity"));
}

TEST_F(Captures, StatisticsAreOfTheSettledThirdFrame) {
  add_square(unlit(red), {0, 0, 1}, 3);
  add_square(matte);
  view.settings.statistics = true;
  const Capture counted = capture();
  EXPECT_EQ(counted.stats.value().frame, 3U);
  EXPECT_EQ(counted.stats->occluded, 1U);
  EXPECT_EQ(count_of(counted.color, red), 24U * 24);
}

TEST_F(Captures, PickedPixelGivesWhatARayHits) {
  const Node node = add_box(matte, {5000, 1, -4}, Vec3{3});
  node.set_euler({0.3F, 0.5F, 0});
  node.set_label(42);
  size = {47, 31};
  for (const Lens& lens : {Lens{PerspectiveLens{}}, Lens{OrthographicLens{.height = 8}}}) {
    camera = {.lens = lens, .position = {4999, 0, 3}};
    const std::vector<PickHit> hits = pick({27, 10, 1, 1});
    const RayHit expected = scene.cast_ray(camera.ray({27.5, 10.5}, size)).value();
    ASSERT_EQ(hits.size(), 1U);
    EXPECT_EQ(hits[0].node, node);
    EXPECT_EQ(hits[0].label, 42U);
    EXPECT_EQ(hits[0].pixels, 1U);
    EXPECT_TRUE(close_to(hits[0].point, expected.point, 2e-3));
    EXPECT_TRUE(close_to(hits[0].normal, expected.normal, 1e-3));
  }
}

TEST_F(Captures, PickedRectangleListsWhatShowsNearestFirst) {
  const Node far_one = add_square(matte, {1, 1, 0});
  const Node near_one = add_square(matte, {0, 0, 2});
  add_square(matte, {0, 0, 1}, 0.5F);
  add_square(matte, {-1, 1, 0});
  const std::vector<PickHit> hits = pick({16, 0, 100, 100});
  ASSERT_EQ(hits.size(), 2U);
  EXPECT_EQ(hits[0].node, near_one);
  EXPECT_EQ(hits[0].pixels, 32U);
  EXPECT_EQ(hits[1].node, far_one);
  EXPECT_EQ(hits[1].pixels, 64U);
  EXPECT_TRUE(pick({0, 30, 2, 2}).empty());
  EXPECT_TRUE(pick({40, 0, 1, 1}).empty());
}

TEST_F(Captures, PickLeavesOutObjectsThatAreGoneWhenItArrives) {
  const Node node = add_square(matte);
  EXPECT_TRUE(pick({16, 16, 1, 1}, [&] {
                scene.remove(node);
                add_square(matte);  // with the same id
              }).empty());
  EXPECT_EQ(pick({16, 16, 1, 1}).size(), 1U);
  EXPECT_TRUE(pick({16, 16, 1, 1}, [&] { scene = Scene{}; }).empty());
}

TEST_F(Captures, PreparedSceneUploadsNothingInItsFirstFrame) {
  scene.add_copies({.mesh = scene.add_mesh(shapes::torus()), .material = unlit(red)}, std::vector<Mat4>(300, Mat4{1}));
  renderer->prepare(scene, view.settings);
  EXPECT_LT(counted_frame().upload_bytes, 4096U);
  EXPECT_GT(count_of(frame(), red), 0U);
}

TEST_F(Errors, SettingsOutOfRangeAreNamed) {
  add_square(unlit(red));
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  const ViewSettings good = view.settings;
  for (const auto& [bad, name] : std::vector<std::pair<ViewSettings, std::string>>{
           {{.background = {nan, 0, 0}}, "background"},
           {{.background = {0, 0, 0, 2}}, "background alpha"},
           {{.exposure = -1}, "exposure"},
           {{.level_error = nan}, "level_error"},
           {{.level_bias = 0}, "level_bias"},
           {{.level_hysteresis = 1}, "level_hysteresis"},
           {{.min_pixels = -1}, "min_pixels"},
           {{.culling_volume = Frustum{{glm::dvec4{0, 0, 1, nan}}}}, "culling_volume"},
           {{.level_point = DVec3{nan}}, "level_point"}}) {
    view.settings = bad;
    EXPECT_TRUE(refuses([&] { return frame(); }, name)) << name;
    EXPECT_TRUE(refuses([&] { renderer->prepare(scene, view.settings); }, name)) << name;
  }
  EXPECT_TRUE(refuses([&] { return capture(); }, "level_point"));
  view.settings = good;
  EXPECT_EQ(count_of(frame(), red), 64U);
}

TEST_F(Errors, CallsThatCannotWorkAreRefused) {
  EXPECT_TRUE(refuses([&] { return renderer->capture(scene, camera, {0, 5}); }, "0x5"));
  EXPECT_TRUE(refuses([&] { renderer->capture(scene, camera, size, {}, {}); }, "callback"));
  EXPECT_TRUE(refuses([&] { renderer->pick(scene, camera, {}, size, {0, 0, 1, 1}, {}); }, "callback"));
  const View taken{std::move(view)};
  EXPECT_TRUE(refuses([&] { return frame(); }, "moved from"));
}

TEST_F(Errors, PictureTooLargeIsRefusedAndTheRendererGoesOn) {
  use(Gpu::adopted);
  add_square(unlit(red));
  EXPECT_TRUE(refuses([&] { return renderer->capture(scene, camera, {100'000, 2}); }, "100000x2", ErrorCode::limit));
  EXPECT_TRUE(refuses([&] { return RenderTexture{renderer->device(), {2, 100'000}}; }, "2x100000", ErrorCode::limit));
  EXPECT_TRUE(refuses([&] { return renderer->capture(scene, camera, {1024, 1024}); }, "MiB", ErrorCode::limit));
  EXPECT_EQ(count_of(capture().color, red), 64U);
}

TEST_F(Errors, AssetTooLargeIsNamedAndTheSceneDrawsOnceItIsGone) {
  use(Gpu::adopted);
  const Node node = add_square(unlit(red));
  frame();
  node.set_position({1, 0, 0});  // an edit that the failed frame must not lose
  const Mesh mesh = scene.add_mesh({.topology = Topology::points, .positions = std::vector<Vec3>(200'000)}, "cloud");
  EXPECT_TRUE(refuses([&] { return frame(); }, "mesh \"cloud\"", ErrorCode::limit));
  scene.remove(mesh);
  EXPECT_TRUE(shows(at(frame(), {1, 0, 0}), red));

  const Texture texture = scene.add_texture(Image::filled({100'000, 1}), "banner");
  node.set_material(scene.add_material({.unlit = true, .base_color_map = {texture}}));
  EXPECT_TRUE(refuses([&] { return frame(); }, "texture \"banner\"", ErrorCode::limit));
  scene.remove(texture);
  EXPECT_EQ(count_of(frame(), white), 64U);
}

}  // namespace
}  // namespace myriad::test
