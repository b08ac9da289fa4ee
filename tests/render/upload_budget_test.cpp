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
