#include "render/mirror/upload_budget.hpp"

#include <myriad/particles.hpp>
#include <thread>

#include "geometry/level_builder.hpp"
#include "gpu/context.hpp"
#include "render/render_fixture.hpp"
#include "scene/scene_fixture.hpp"

namespace myriad::test {
namespace {

constexpr std::uint64_t budget = 100'000;
/// The table of views, and the rows of objects and assets.
constexpr std::uint64_t overhead = 8'000;

class Budget : public RenderTest {
 protected:
  Budget() {
    view.settings.levels = false;
    // The renderer's own tables, and the pipelines.
    const std::array warm{add_bulky(red, 0), add_bulky(red, 1'000'000), add_square(textured(red)),
                          add_square(unlit(red))};
    frame();
    scene.remove(warm);
    frame();
    renderer->set_upload_budget(budget);
  }
  void TearDown() override {
    renderer->set_upload_budget(0);
    RenderTest::TearDown();
  }

  gpu::BackgroundCompiler& compiler() { return gpu::Context::of(renderer->device()).background(); }

  /// By another renderer, which has no budget.
  Image captured_afresh() {
    return shared_renderer(Gpu::native, 1)
        .capture(scene, camera, size, {.view = view.settings, .automatic_levels = true})
        .color;
  }

  /// A square whose own vertices come after about that many bytes of unused ones.
  static MeshData bulky_square(std::size_t bytes) {
    const MeshData small = square_data();
    MeshData data{.positions = std::vector<Vec3>(bytes / sizeof(Vec3))};
    for (const std::uint32_t index : small.indices) {
      data.indices.push_back(static_cast<std::uint32_t>(data.positions.size()));
      data.positions.push_back(small.positions[index]);
    }
    return data;
  }
  Node add_bulky(Color color, std::size_t bytes, DVec3 position = DVec3{0}) {
    return scene.add({.mesh = scene.add_mesh(bulky_square(bytes)), .material = unlit(color), .position = position});
  }
  /// Its two textures take 120 KB each.
  Material textured(Color color) {
    const auto map = [&](Color of) { return TextureMap{scene.add_texture(Image::filled({200, 150}, encoded(of)))}; };
    return scene.add_material(
        {.base_color = black, .emissive = white, .base_color_map = map(white), .emissive_map = map(color)});
  }
};

TEST_F(Budget, ALargeMeshArrivesOverSeveralFramesAndShowsOnlyWhole) {
  const Node node = add_bulky(red, 450'000);
  for (int waited = 0; waited < 4; ++waited) {
    EXPECT_TRUE(renderer->needs_frame(scene, camera, view));
    const FrameStats stats = counted_frame();
    EXPECT_NEAR(static_cast<double>(stats.upload_bytes), budget, overhead);
    EXPECT_EQ(stats.unresolved, 1U);
    EXPECT_TRUE(renderer->busy(scene));
  }
  EXPECT_EQ(counted_frame().drawn, 1U);
  EXPECT_EQ(outcome(node), Outcome::drawn);
  EXPECT_EQ(count_of(frame(), red), 64U);
  EXPECT_FALSE(renderer->needs_frame(scene, camera, view));
}

TEST_F(Budget, SmallMeshesAndEditsDoNotWaitBehindALargeOne) {
  const Node moved = add_square(unlit(green), {-100, 0, 0});
  const Node remeshed = add_square(unlit(blue), {-100, 0, 0});
  const Node repainted = add_square(unlit(black), {1, 1, 0});
  const Mesh replaced = scene.add_mesh({});
  scene.add({.mesh = replaced, .material = unlit(white), .position = {-1, 1, 0}});
  frame();
  add_bulky(red, 5'000'000);
  frame();

  add_bulky({1, 1, 0}, 100, {0, 1, 0});
  moved.set_position({-1, 0, 0});
  remeshed.set_position({1, 0, 0});
  remeshed.set_mesh(scene.add_mesh(bulky_square(500'000)));
  replaced.set(bulky_square(500'000));
  repainted.set_material(textured({0, 1, 1}));
  const Image picture = frame();
  EXPECT_EQ(count_of(picture, red), 0U);
  for (const Color color : {Color{1, 1, 0}, green, blue, white}) {
    EXPECT_EQ(count_of(picture, color), 64U);
  }
  EXPECT_TRUE(shows(at(picture, {1, 1, 0}), {0, 1, 1}, 30));
}

TEST_F(Budget, TexturesArriveOneAFrameAndNoObjectShowsWithoutItsOwn) {
  scene.set_ambient(black);
  add_square(textured(red), {-1, 0, 0});
  add_square(textured(green), {1, 0, 0});
  for (const std::size_t shown : {0, 1, 1, 2}) {
    const Image picture = frame();
    EXPECT_EQ(count_of(picture, red), shown > 0 ? 64U : 0U);
    EXPECT_EQ(count_of(picture, green), shown > 1 ? 64U : 0U);
    EXPECT_EQ(count_of(picture, black), picture.pixels.size() - (64 * shown));
  }
}

TEST_F(Budget, ANewKindOfObjectWaitsForItsPipelinesWithItsShadowAndAnEditDoesNot) {
  for (const Rasteriser rasteriser : {Rasteriser::hardware, Rasteriser::compute}) {
    Renderer fresh{shared_device()};
    renderer = &fresh;
    fresh.set_upload_budget(100 * budget);
    view.settings.rasteriser = rasteriser;
    const Node group = scene.add();
    scene.add({.parent = group}).set_light(DirectionalLight{.toward_light = {1, 0, 1}, .casts_shadows = true});
    scene.add({.mesh = square, .material = matte, .position = {0, 0, -1}, .scale = Vec3{4}, .parent = group});
    const Image before = frame();
    EXPECT_EQ(count_of(before, black), 0U);  // the first objects never wait

    const Node added = scene.add({.mesh = square, .material = unlit(red, AlphaMode::masked), .parent = group});
    EXPECT_EQ(static_cast<bool>(same(frame(), before)), compiler().available());
    EXPECT_EQ(fresh.needs_frame(scene, camera, view), compiler().available());
    compiler().wait();
    const Image arrived = frame();
    EXPECT_EQ(count_of(arrived, red), 64U);
    EXPECT_TRUE(shows(at(arrived, {-1, 0, 0}), black));
    EXPECT_FALSE(fresh.needs_frame(scene, camera, view));

    added.set_material(scene.add_material({.base_color = green, .unlit = true, .cull = CullMode::none}));
    EXPECT_EQ(count_of(frame(), green), 64U);
    scene.add({.mesh = box, .material = unlit(blue, AlphaMode::blended), .position = {1, 1, 0}, .parent = group});
    frame();
    EXPECT_EQ(count_of(capture().color, blue), 64U);
    scene.remove(group);
    renderer = &shared_renderer();
  }
}

TEST_F(Budget, NewSettingsAndASkyWaitForTheirPipelinesAndObjectsGoOnMoving) {
  Renderer fresh{shared_device()};
  renderer = &fresh;
  fresh.set_upload_budget(100 * budget);
  const Node marker = scene.add({.mesh = square, .material = unlit(red)});
  frame();
  const auto expect_to_wait_once = [&](DVec3 place) {
    const Image before = frame();
    EXPECT_EQ(static_cast<bool>(shows(at(before, {-1, -1, 0}), black)), compiler().available());
    marker.set_position(place);
    EXPECT_TRUE(shows(at(frame(), place), red));
    for (int frames = 0; frames < 5 && fresh.needs_frame(scene, camera, view); ++frames) {
      compiler().wait();
      frame();
    }
    EXPECT_FALSE(shows(at(frame(), {-1, -1, 0}), black));
    EXPECT_TRUE(same(frame(), captured_afresh()));
  };
  scene.set_sky(GradientSky{});
  expect_to_wait_once({1, 1, 0});
  scene.set_sky({});
  frame();
  compiler().wait();
  view.settings.msaa = !view.settings.msaa;
  view.settings.effects.fxaa = true;
  view.settings.background = blue;
  expect_to_wait_once({1, -1, 0});

  view.settings.background = green;  // which needs no pipeline
  EXPECT_TRUE(shows(at(frame(), {-1, -1, 0}), green));
  renderer = &shared_renderer();
}

TEST_F(Budget, NewKindsOfLightWaitForTheirPipelinesOnceAndObjectsGoOnMoving) {
  for (const Rasteriser rasteriser : {Rasteriser::hardware, Rasteriser::compute}) {
    Renderer fresh{shared_device()};
    renderer = &fresh;
    fresh.set_upload_budget(100 * budget);
    view.settings.rasteriser = rasteriser;
    const Node group = scene.add();
    scene.add({.mesh = square, .material = matte, .scale = Vec3{4}, .parent = group});
    const Node marker = scene.add({.mesh = square, .material = unlit(red), .position = {-1, -1, 1}, .parent = group});
    frame();
    const auto settle = [&] {
      for (int frames = 0; frames < 5 && fresh.needs_frame(scene, camera, view); ++frames) {
        compiler().wait();
        frame();
      }
      compiler().wait();
      EXPECT_FALSE(fresh.needs_frame(scene, camera, view));
      EXPECT_TRUE(same(frame(), captured_afresh()));
    };
    const Node lamps = scene.add({.parent = group});
    const auto add_lamp = [&] {
      scene.add({.position = {0, 0, 2}, .parent = lamps}).set_light(PointLight{.range = 5});
    };
    add_lamp();
    marker.set_position({1, 1, 1});
    const Image waiting = frame();
    EXPECT_EQ(static_cast<bool>(shows(at(waiting), black)), compiler().available());
    EXPECT_TRUE(shows(at(waiting, {1, 1, 1}), red));
    EXPECT_EQ(fresh.needs_frame(scene, camera, view), compiler().available());
    settle();
    for (const bool shines : {false, true}) {  // both have their pipelines now
      lamps.set_visible(shines);
      EXPECT_NE(static_cast<bool>(shows(at(frame()), black)), shines);
      compiler().wait();
    }
    for (int count = 0; count < 8; ++count) {  // so many are clustered
      add_lamp();
    }
    scene.add({.parent = group}).set_light(DirectionalLight{.toward_light = {1, 1, 1}, .casts_shadows = true});
    scene.add(
        {.mesh = box, .material = scene.add_material({.transmission = 1}), .position = {-1, 1, 1}, .parent = group});
    EXPECT_FALSE(shows(at(frame()), black));
    settle();
    scene.remove(lamps);
    settle();
    scene.remove(group);
    renderer = &shared_renderer();
  }
}

TEST_F(Budget, ANewKindOfObjectArrivesThroughACurvedLens) {
  Renderer fresh{shared_device()};
  renderer = &fresh;
  fresh.set_upload_budget(100 * budget);
  camera = {EquirectangularLens{}};
  view.settings.rasteriser = Rasteriser::compute;  // which draws it in an atlas
  add_square(unlit(red), {-1, 0, -2});
  frame();
  add_square(unlit(green, AlphaMode::masked), {1, 0, -2});
  frame();
  compiler().wait();
  EXPECT_GT(count_of(frame(), green), 0U);
  renderer = &shared_renderer();
}

TEST_F(Budget, AFrameWhoseJobsAreSlowStopsShortOfItsBytes) {
  struct SlowJobs final : JobRunner {
    void run(std::size_t count, const std::function<void(std::size_t)>& job) override {
      std::this_thread::sleep_for(std::chrono::milliseconds{11});
      serial_jobs()->run(count, job);
    }
    void run_in_background(std::function<void()> job) override { job(); }
  };
  scene = Scene{{.jobs = std::make_shared<SlowJobs>()}};
  renderer->set_upload_budget(32 << 20);
  add_bulky(red, 10 << 20);
  for (int frames = 0; frames < 100 && renderer->needs_frame(scene, camera, view); ++frames) {
    EXPECT_LE(counted_frame().upload_bytes, render::UploadBudget::least_bytes * 4 + overhead);
  }
  EXPECT_EQ(count_of(frame(), red), 64U);
}

TEST_F(Budget, TheFirstEmitterWaitsForItsPipelines) {
  scene.add().set_emitter(ParticleEmitter{});
  scene.advance(1);
  EXPECT_EQ(count_of(frame(), black) == std::size_t{size.width} * size.height, compiler().available());
  EXPECT_EQ(renderer->needs_frame(scene, camera, view), compiler().available());
  compiler().wait();
  const Image arrived = frame();
  EXPECT_LT(count_of(arrived, black), std::size_t{size.width} * size.height);
  EXPECT_TRUE(same(arrived, captured_afresh()));
}

TEST_F(Budget, ALargeTextureArrivesInBandsWithItsMips) {
  Dice dice{16};
  const auto noise = [&](TextureFormat format, std::size_t block_bytes, std::uint32_t block_side,
                         std::uint32_t levels) {
    TextureData data{format, {2048, format == TextureFormat::bc7 ? 4400U : 1100U}};
    for (std::uint32_t level = 0; level < levels; ++level) {
      const auto blocks = [&](std::uint32_t side) { return ((side >> level) + block_side - 1) / block_side; };
      std::vector<std::byte>& bytes = data.levels.emplace_back();
      for (std::uint32_t row = 0; row < blocks(data.size.height); ++row) {  // stripes, which show in any mip
        const auto shade = static_cast<std::byte>(
            row % 16 == 0 || bytes.empty() ? dice.below(256) | 64U : std::to_integer<std::size_t>(bytes.back()));
        bytes.insert(bytes.end(), block_bytes * blocks(data.size.width), shade);
      }
    }
    return data;
  };
  for (const TextureData& data :
       {noise(TextureFormat::rgba8, 4, 1, 1), noise(TextureFormat::r8, 1, 1, 3), noise(TextureFormat::bc7, 16, 4, 2)}) {
    if (!renderer->device().supports(data.format)) {
      continue;
    }
    SCOPED_TRACE(to_string(data.format));
    const Node node =
        add_square(scene.add_material({.unlit = true, .base_color_map = {scene.add_texture(data)}}), {}, 4);
    int frames = 0;
    for (; frames < 20 && renderer->needs_frame(scene, camera, view); ++frames) {
      EXPECT_LE(counted_frame().upload_bytes, render::UploadBudget::band_bytes + overhead);
      compiler().wait();
    }
    EXPECT_GE(frames, 3);
    EXPECT_EQ(outcome(node), Outcome::drawn);
    EXPECT_TRUE(same(frame(), captured_afresh()));
    scene.remove(node);
  }
}

TEST_F(Budget, ATextureThatHasPartlyArrivedCanBeReplacedReleasedOrNeededAtOnce) {
  const auto image = [](Color color) { return Image::filled({2048, 1100}, encoded(color)); };
  const auto begin_upload = [&](const Texture& texture) {
    const Material material = scene.add_material({.unlit = true, .base_color_map = {texture}});
    frame();
    return material;
  };
  const Node node = add_square(unlit(white));
  frame();
  const Texture replaced = scene.add_texture(image(red));
  const Material first = begin_upload(replaced);
  replaced.set(image(green));
  node.set_material(first);
  EXPECT_EQ(count_of(frame(), green), 64U);

  node.set_material(begin_upload(scene.add_texture(image(blue))));
  EXPECT_EQ(count_of(frame(), blue), 64U);

  const Texture released = scene.add_texture(image(red));
  released.release_after_upload();
  scene.remove(begin_upload(released));
  frame();
  EXPECT_TRUE(released.has_data());
  node.set_material(begin_upload(released));
  EXPECT_EQ(count_of(frame(), red), 64U);
  frame();
  EXPECT_FALSE(released.has_data());
}

TEST_F(Budget, LevelsArriveOverFramesAndCanBeDroppedMeanwhile) {
  view.settings.levels = true;
  view.settings.level_hysteresis = 0;
  const MeshData ball = shapes::sphere({.segments = 300, .rings = 150});
  const ModelData cooked{.meshes = {{.data = ball, .levels = geometry::build_levels(ball, *default_jobs(), false)}},
                         .nodes = {{.parts = {{.mesh = 0}}}},
                         .scenes = {{.roots = {0}}}};
  const std::uint64_t all = ball.indices.size() / 3;
  for (const bool is_edited : {true, false}) {
    scene.clear();
    scene.set_ambient(white);
    const Model model = scene.add_model(cooked);
    scene.spawn(model);
    int frames_at_full_detail = 0;
    for (int frames = 0; frames < 200 && renderer->needs_frame(scene, camera, view); ++frames) {
      if (counted_frame().triangles == all && ++frames_at_full_detail == 2 && is_edited) {
        model.meshes().front().update_vertices({.positions = std::array{Vec3{0}}});
      }
      compiler().wait();
    }
    EXPECT_GE(frames_at_full_detail, 3);
    EXPECT_EQ(counted_frame().triangles == all, is_edited);
    EXPECT_TRUE(same(frame(), captured_afresh()));
  }
}

TEST_F(Budget, ACaptureAndPrepareWaitForAll) {
  scene.set_ambient(black);
  add_bulky(red, 1'000'000);
  add_square(textured(green), {1, 0, 0});
  frame();
  const Image captured = capture().color;
  EXPECT_EQ(count_of(captured, red), 64U);
  EXPECT_EQ(count_of(captured, green), 64U);
  add_bulky(blue, 1'000'000, {-1, 0, 0});
  renderer->prepare(scene, view.settings);
  EXPECT_EQ(count_of(frame(), blue), 64U);
}

TEST_F(Budget, WaitingAssetsCanBeEditedReplacedAndRemovedAndThenCastShadows) {
  scene.add().set_light(DirectionalLight{.toward_light = {1, 0, 1}, .casts_shadows = true});
  add_square(matte, {0, 0, -1}, 4);
  view.settings.levels = true;
  Dice dice{14};
  std::vector<Node> nodes;
  for (int step = 0; step < 60; ++step) {
    const Part part = nodes.empty() ? Part{} : nodes[dice.below(nodes.size())].parts().front();
    const std::size_t choice = part.mesh.alive() ? dice.below(6) : 0;
    if (choice < 2) {
      nodes.push_back(add_bulky(red, 50'000 * dice.below(12), DVec3{(step % 5) - 2, (step / 5 % 5) - 2, 0} * 0.6));
      nodes.back().set_material(step % 2 == 0 ? matte : textured(green));
    } else if (choice == 2) {
      part.mesh.set(bulky_square(50'000 * dice.below(12)));
    } else if (choice == 3) {
      part.mesh.update_vertices({.first = part.mesh.data().positions.size() - 1, .positions = std::array{Vec3{0}}});
    } else if (choice == 4) {
      scene.remove(part.mesh);
    } else if (part.material.alive() && part.material != matte) {
      scene.remove(part.material);
    }
    frame();
  }
  int frames = 0;
  for (; renderer->needs_frame(scene, camera, view) && frames < 200; ++frames) {
    compiler().wait();
    frame();
  }
  EXPECT_GT(frames, 0);
  EXPECT_LT(frames, 200);
  const Image streamed = frame();
  EXPECT_TRUE(
      same(streamed, shared_renderer(Gpu::native, 1).capture(scene, camera, size, {.view = view.settings}).color));
}

}  // namespace
}  // namespace myriad::test
