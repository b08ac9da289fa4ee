// With no multi-draw, many meshes are drawn by pulling their vertices.
#include "render/render_fixture.hpp"
#include "render/renderer_resources.hpp"

namespace myriad::test {
namespace {

class Pulling : public RenderTest {
 protected:
  Pulling() {
    use(Gpu::portable);
    size = {96, 96};
    camera = Camera::perspective({.eye = {3, 5, 30}});
    scene.set_ambient({0.3F, 0.3F, 0.3F});
  }

  /// Each with a mesh of its own, of a size that ends anywhere in a chunk. Returns their triangles.
  std::uint64_t add_unique(std::uint32_t count, Material material, const std::function<void(MeshData&)>& edit = {}) {
    std::uint64_t triangles = 0;
    for (std::uint32_t number = 0; number < count; ++number, ++added_) {
      MeshData data = shapes::sphere({.radius = 0.45F, .segments = 12, .rings = 6});
      data.indices.resize(data.indices.size() - (std::size_t{3} * (added_ % 67)));
      triangles += data.indices.size() / 3;
      if (edit) {
        edit(data);
      }
      const DVec3 cell{added_ % 20, added_ / 20 % 20, added_ / 400};
      nodes.push_back(
          scene.add({.mesh = scene.add_mesh(std::move(data)), .material = material, .position = cell - 10.0}));
    }
    return triangles;
  }

  /// How many records the CPU would go through in a pass.
  std::uint32_t calls() {
    render::RendererResources shared{gpu::Context::of(renderer->device())};
    return shared.record(detail::Access::state(scene), nullptr, false, [](auto& resources, auto&, auto& commands) {
      commands.submit();
      const render::Batches& batches = resources.mirror.appearances.batches();
      std::uint32_t count = 0;
      for (const auto& [batch, draws] : batches.on_gpu()) {
        count += batches.key(batch).pipeline.pulled ? 1 : draws.count;
      }
      return count;
    });
  }

  /// Within rounding of the picture that a device with multi-draws gives.
  void expect_native_picture() {
    const CaptureOptions options{.view = view.settings, .depth = true, .ids = true};
    const Capture pulled = renderer->capture(scene, camera, size, options);
    const Capture native = shared_renderer().capture(scene, camera, size, options);
    EXPECT_TRUE(pulled.ids == native.ids);
    EXPECT_TRUE(pulled.depth == native.depth);
    EXPECT_GT(std::ranges::count_if(pulled.ids.pixels, [](std::uint32_t id) { return id != 0; }), 1000);
    for (std::size_t index = 0; index < native.color.pixels.size(); ++index) {
      for (const auto channel : {&Rgba8::r, &Rgba8::g, &Rgba8::b}) {
        ASSERT_NEAR(pulled.color.pixels[index].*channel, native.color.pixels[index].*channel, 1) << index;
      }
    }
  }

  std::vector<Node> nodes;

 private:
  std::uint32_t added_ = 0;
};

TEST_F(Pulling, ManyMeshesAreOneCallAndAreCountedExactly) {
  view.settings.culling = false;
  view.settings.levels = false;
  const std::uint64_t triangles = add_unique(1500, matte);
  EXPECT_EQ(calls(), 1U);
  const FrameStats stats = counted_frame();
  EXPECT_EQ(stats.triangles, triangles);
  EXPECT_EQ(stats.folded_parts, 1500U);
  EXPECT_TRUE(frame_is_plain());
}

TEST_F(Pulling, EveryAttributeAndShadowsComeOutAsFromVertexBuffers) {
  Image image = Image::filled({2, 2}, {250, 100, 220, 255});
  image.at(1, 0) = {30, 200, 250, 0};
  const Texture texture = scene.add_texture(image);
  const auto decorate = [](MeshData& data) {
    for (const Vec2 uv : data.uv0) {
      data.uv1.emplace_back(uv.y * 3, uv.x);
      data.colors.push_back({uv.x, 1, uv.y});
      data.tangents.emplace_back(1, 0, uv.x, -1);
    }
  };
  add_unique(200, scene.add_material({.base_color_map = {texture}, .normal_map = {.texture = texture, .uv_set = 1}}),
             decorate);
  add_unique(200, scene.add_material({.alpha_mode = AlphaMode::masked, .base_color_map = {texture}}));
  add_unique(200, matte, [](MeshData& data) {
    data.normals.clear();
    data.uv0.clear();
  });
  add_unique(200, matte, [&](MeshData& data) {
    decorate(data);
    data.uv0.clear();
  });
  add_unique(50, scene.add_material({.base_color = {1, 0, 0, 0.5F}, .alpha_mode = AlphaMode::blended}));
  scene.add().set_light(DirectionalLight{.toward_light = {1, 1, 2}, .casts_shadows = true});
  EXPECT_EQ(calls(), 4U);
  expect_native_picture();
}

TEST_F(Pulling, MeshWithManyCopiesKeepsItsRecordsBesideThePulledOnes) {
  add_unique(600, matte);
  const Mesh ball = scene.add_mesh(shapes::sphere());
  for (int copy = 0; copy < 100; ++copy) {
    scene.add({.mesh = ball, .material = matte, .position = DVec3{copy % 10, copy / 10, 0}});
  }
  add_sun({0, 1, 1});
  EXPECT_EQ(calls(), 1U + 8U);
  expect_native_picture();
}

TEST_F(Pulling, StartsAndStopsWithTheNumberOfMeshesAndFollowsEdits) {
  add_sun({0, 1, 1});
  add_unique(300, matte);
  EXPECT_EQ(calls(), 300U);
  EXPECT_TRUE(frame_is_plain());
  add_unique(900, matte);
  for (int round = 0; round < 4; ++round) {  // through both phases of occlusion
    nodes[100].translate({0, 0, 3});
    scene.add({.mesh = nodes[7].parts().front().mesh, .material = matte, .position = DVec3{round, 0, 5}});
    EXPECT_TRUE(frame_is_plain());
  }
  for (; nodes.size() > 100; nodes.pop_back()) {
    scene.remove(nodes.back().parts().front().mesh);
    scene.remove(nodes.back());
  }
  EXPECT_TRUE(frame_is_plain());
}

}  // namespace
}  // namespace myriad::test
