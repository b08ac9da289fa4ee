// With no multi-draw, many meshes are drawn by pulling their vertices.
#include "render/render_fixture.hpp"
#include "render/renderer_resources.hpp"
#include "scene/rigged_models.hpp"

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
    std::uint32_t count = 0;
    const auto add_up = [&](const render::SceneMirror& mirror, auto&, gpu::Commands& commands) {
      commands.submit();
      const render::Batches& batches = mirror.appearances.batches();
      for (const auto& [batch, draws] : batches.on_gpu()) {
        count += batches.key(batch).pipeline.pulled ? 1 : draws.count;
      }
    };
    shared.record(render::id_of(scene), render::UploadBudget::unlimited, nullptr, false, add_up);
    return count;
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

TEST_F(Pulling, SkinsMorphsSpritesAndOwnShadersArePulledToo) {
  const Shader shader = scene.add_shader(
      {.wgsl = "fn displace(in: VertexInput) -> Displaced { return Displaced(in.custom0.xyz, vec3f(0.0)); }"
               "fn surface(in: SurfaceInput, given: Surface) -> Surface {"
               "  var out = given; out.base_color = in.custom1; return out; }",
       .max_displacement = 1});
  add_unique(300, scene.add_material({.shader = shader}), [](MeshData& data) {
    for (const Vec2 uv : data.uv0) {
      data.custom0.emplace_back(0.3F * uv, 0, 0);
      data.custom1.emplace_back(uv, 1, 1);
    }
  });
  add_unique(300, matte, [](MeshData& data) { data = with_shift(std::move(data), {0, 0.5F, 0}); });
  for (const Node node : std::span{nodes}.subspan(300)) {
    node.set_morph_weights({0.7F});
  }
  Image cells = Image::filled({2, 1}, encoded(red));
  cells.at(1, 0) = encoded(green);
  add_unique(20, scene.add_material({.base_color_map = {scene.add_texture(cells)}}));
  for (const Node node : std::span{nodes}.subspan(600)) {
    node.set_sprite_sheet(SpriteSheet{.columns = 2, .first_frame = 1, .frame_count = 1});
  }
  const Node skinned = scene.spawn(scene.add_model(eight_joint_model(shapes::sphere())), {.position = {-4, 0, 12}});
  skinned.play("Spread", {.loop = false});
  scene.advance(1);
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
