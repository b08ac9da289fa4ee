// Meshes and textures whose copy in the scene is given up.
#include <myriad/flatten.hpp>
#include <myriad/staging.hpp>

#include "base/heap_bytes.hpp"
#include "render/render_fixture.hpp"
#include "scene/scene_state.hpp"
#include "scene/texels.hpp"

namespace myriad::test {
namespace {

class Release : public RenderTest {
 protected:
  void release_both() const {
    square.release_after_upload();
    texture.release_after_upload();
  }
  template <class Call>
  static testing::AssertionResult needs(const std::string& asset, Call call) {
    return refuses(call, "needs the data of the " + asset);
  }
  [[nodiscard]] Image picture_by(Renderer& other) const {
    return other.capture(scene, camera, size, {.view = view.settings}).color;
  }

  Texture texture = scene.add_texture(Image::filled({4, 4}, encoded(green)), "paint");
  Material material = scene.add_material({.unlit = true, .base_color_map = {texture}});
  Node card = add_square(material);
};

TEST_F(Release, TheCopyGoesAfterTheUploadAndThePictureStays) {
  const Texture unused = scene.add_texture(Image::filled({1, 1}));
  unused.release_after_upload();
  release_both();
  EXPECT_TRUE(square.has_data() && texture.has_data());
  EXPECT_EQ(count_of(frame(), green), 64);
  EXPECT_FALSE(square.has_data() || texture.has_data());
  EXPECT_TRUE(box.has_data() && unused.has_data());

  add_square(material, {1.5, 0, 0});
  material.edit([](MaterialDesc& desc) { desc.roughness = 0.1F; });
  EXPECT_EQ(count_of(frame(), green), 128);
  EXPECT_TRUE(frame_is_plain());
  EXPECT_EQ(at(capture({.ids = true}).ids), card.id());
}

TEST_F(Release, TheMemoryIsReturnedWithThatOfTheDetailLevels) {
  const Mesh ground = scene.add_mesh(shapes::sphere({.segments = 256, .rings = 128}));
  scene.add({.mesh = ground});
  texture.set(Image::filled({1024, 1024}, encoded(green)));
  const auto settled_bytes = [&] {
    renderer->prepare(scene);
    for (int count = 0; count < 80; ++count) {  // until the upload's staging memory has gone
      frame();
    }
    return static_cast<double>(heap_bytes());
  };
  const double before = settled_bytes();
  const MeshData& data = ground.data();
  std::size_t held = (4 << 20) + (data.positions.size() * 32) + (data.indices.size() * 4);
  const auto levels = detail::Access::state(scene).meshes[detail::Access::ref(ground).index].levels;
  for (const DetailLevel& level : levels->coarser) {
    held += level.indices.size() * 4;
  }
  ASSERT_GT(levels->coarser.size(), 2);
  const FrameStats full = counted_frame();

  ground.release_after_upload();
  texture.release_after_upload();
  EXPECT_GE(before - settled_bytes(), before > 0 ? 0.97 * static_cast<double>(held) : 0);
  EXPECT_EQ(levels->coarser[0].indices.capacity(), 0);
  EXPECT_EQ(counted_frame().triangles, full.triangles);
}

TEST_F(Release, AMeshWaitsForItsDetailLevelsAndKeepsThem) {
  scene = Scene{{.jobs = serial_jobs()}};
  const Mesh ball = scene.add_mesh(shapes::sphere({.segments = 64, .rings = 32}));
  ball.release_after_upload();
  frame();
  EXPECT_TRUE(ball.has_data());
  frame();
  EXPECT_FALSE(ball.has_data());
  scene.add({.mesh = ball});
  const FrameStats stats = counted_frame();
  EXPECT_GT(stats.triangles, 0);
  EXPECT_LT(stats.triangles, ball.draw_count() / 3 / 4);
}

TEST_F(Release, WhatNeedsTheDataSaysSoAndTheRestGoesOn) {
  const std::vector<Vec3> moved{{-0.25F, -0.25F, 0}};
  const std::vector<std::uint32_t> first{0};
  release_both();
  frame();
  EXPECT_TRUE(needs("mesh \"square\"", [&] { return square.data(); }));
  EXPECT_TRUE(needs("mesh", [&] { square.update_vertices({.positions = moved}); }));
  EXPECT_TRUE(needs("mesh", [&] { square.update_indices(0, first); }));
  EXPECT_TRUE(needs("mesh", [&] { square.set_draw_count(0); }));
  EXPECT_TRUE(needs("mesh", [&] { square.set_attribute("heat", std::nullopt); }));
  EXPECT_TRUE(needs("mesh", [&] { return scene.cast_ray({{0, 0, 5}, {0, 0, -1}}); }));
  EXPECT_TRUE(needs("mesh", [&] { return flatten(scene); }));
  EXPECT_TRUE(needs("texture \"paint\"", [&] { return texture.image(); }));
  EXPECT_TRUE(needs("texture", [&] { return texture.data(); }));

  EXPECT_FALSE(scene.cast_ray({{3, 0, 5}, {0, 0, -1}}));
  EXPECT_EQ(scene.query(Bounds{DVec3{0.4, 0.4, -1}, DVec3{1}}), std::vector{card});
  EXPECT_EQ(scene.bounds(), (Bounds{{-0.5, -0.5, 0}, {0.5, 0.5, 0}}));
  EXPECT_EQ(texture.size(), (Size{4, 4}));
  EXPECT_EQ(count_of(frame(), green), 64);
  camera = frame_scene(scene, size);
  EXPECT_GT(count_of(frame(), green), 64);

  square.set(square_data());
  EXPECT_TRUE(needs("texture", [&] { return flatten(scene); }));
}

TEST_F(Release, SetGivesACopyThatStays) {
  release_both();
  frame();
  square.set(square_data());
  texture.set(Image::filled({4, 4}, encoded(red)));
  EXPECT_EQ(count_of(frame(), red), 64);
  EXPECT_TRUE(square.has_data() && texture.has_data());

  release_both();
  scene.remove(texture);
  texture = scene.add_texture(Image::filled({4, 4}, encoded(blue)));  // in the same slot
  material.set({.unlit = true, .base_color_map = {texture}});
  square.set(square_data());
  EXPECT_EQ(count_of(frame(), blue), 64);
  EXPECT_TRUE(square.has_data() && texture.has_data());
}

TEST_F(Release, ItWaitsForEachRendererOfTheSceneAndALaterOneIsRefused) {
  Renderer& second = shared_renderer(Gpu::native, 1);
  second.prepare(scene);
  std::ignore = scene.query(Bounds{DVec3{0}, DVec3{1}});  // a reader that never catches up
  const std::vector<Vec2> uvs(4);
  square.update_vertices({.uv0 = uvs});
  texture.set(Image::filled({4, 4}, encoded(red)));
  release_both();
  frame();
  EXPECT_TRUE(square.has_data() && texture.has_data());
  EXPECT_EQ(count_of(picture_by(second), red), 64);
  EXPECT_FALSE(square.has_data() || texture.has_data());

  EXPECT_TRUE(needs("texture \"paint\"", [&] { return picture_by(shared_renderer(Gpu::portable)); }));
  texture.set(Image::filled({4, 4}, encoded(red)));
  EXPECT_TRUE(needs("mesh \"square\"", [&] { return picture_by(shared_renderer(Gpu::portable)); }));
  EXPECT_EQ(count_of(frame(), red), 64);
}

TEST_F(Release, ItWaitsForTheUploadBudget) {
  Renderer slow{shared_device()};
  renderer = &slow;
  slow.set_upload_budget(64);
  release_both();
  frame();
  EXPECT_TRUE(square.has_data());
  for (int count = 0; count < 40; ++count) {
    frame();
  }
  EXPECT_FALSE(square.has_data() || texture.has_data());
  EXPECT_EQ(count_of(frame(), green), 64);
}

TEST_F(Release, AFailedFrameReleasesNothingAndOneThatFollowsAReleaseIsReported) {
  const auto fail_a_frame = [&] {
    const Texture wide = scene.add_texture(filled(TextureFormat::r8, {65536, 1}, {0}));
    const Material broken = scene.add_material({.base_color_map = {wide}});
    EXPECT_TRUE(refuses([&] { return frame(); }, "65536x1", ErrorCode::limit));
    scene.remove(broken);
  };
  release_both();
  fail_a_frame();
  EXPECT_EQ(count_of(frame(), green), 64);
  fail_a_frame();
  EXPECT_TRUE(needs("texture", [&] { return frame(); }));
  square.set(square_data());
  texture.set(Image::filled({1, 1}, encoded(blue)));
  EXPECT_EQ(count_of(frame(), blue), 64);
}

TEST_F(Release, ANewUseOfATextureIsCopiedOnTheGpu) {
  for (const int others : {0, 16}) {  // alone, and in an array
    for (int count = 0; count < others; ++count) {
      scene.add_texture(filled(TextureFormat::rgba8, {64, 64}, {0}));
    }
    texture = scene.add_texture(filled(TextureFormat::rgba8, {64, 64}, {188, 0, 0, 255, 0, 255, 0, 0}));
    material.set({.occlusion_map = {texture}});
    texture.release_after_upload();
    frame();
    ASSERT_FALSE(texture.has_data());
    material.set({.unlit = true, .base_color_map = {texture}});
    EXPECT_TRUE(shows(at(frame()), {0.25F, 0.5F, 0}));
    card.set_material_override({.alpha_mode = AlphaMode::blended});
    EXPECT_TRUE(shows(at(frame()), {0.25F, 0, 0}));
    card.set_material_override({});
  }
}

TEST_F(Release, BlocksKeepTheirMipsInANewUseAndGreyDataCannotBecomeColour) {
  const auto block = [](Rgba8 color) { return solid_block(TextureFormat::bc1, color); };
  texture.set({TextureFormat::bc1, {4, 4}, {repeated(block(encoded(red))), repeated(block(encoded(blue)))}});
  material.set({.occlusion_map = {texture}});
  texture.release_after_upload();
  frame();
  material.set({.unlit = true, .base_color_map = {.texture = texture, .scale = Vec2{64}}});
  if (renderer->device().adapter().backend == Backend::opengl) {
    EXPECT_TRUE(needs("texture", [&] { return frame(); }));
  } else {
    EXPECT_EQ(count_of(frame(), blue), 64);
  }

  texture.set(filled(TextureFormat::r8, {4, 4}, {9}));
  material.set({.occlusion_map = {texture}});
  texture.release_after_upload();
  frame();
  material.set({.base_color_map = {texture}});
  EXPECT_TRUE(needs("texture", [&] { return frame(); }));
}

TEST_F(Release, ClosedMeshesStillGetSectionCaps) {
  scene.remove(card);
  scene.set_ambient(white);
  add_box(matte, DVec3{0});
  box.release_after_upload();
  frame();
  ASSERT_FALSE(box.has_data());
  view.settings.sections = {{}};
  EXPECT_EQ(count_of(frame(), black), (32 * 32) - 64);
}

TEST_F(Release, AMeshThatCanDeformKeepsItsData) {
  MeshData data = square_data();
  data.morph_targets = {{.positions = std::vector<Vec3>(4, {1.5F, 0, 0})}};
  square.set(std::move(data));
  square.release_after_upload();
  frame();
  EXPECT_TRUE(square.has_data());
}

}  // namespace
}  // namespace myriad::test
