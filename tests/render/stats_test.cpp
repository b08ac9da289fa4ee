// What a frame says about itself: statistics and debug views.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "gpu/context.hpp"
#include "render/render_fixture.hpp"

namespace myriad::test {
namespace {

using testing::ElementsAre;
using testing::UnorderedElementsAre;

class Statistics : public RenderTest {
 protected:
  /// Objects three apart around the camera, each with the part that `part_of` gives for its index.
  template <class PartOf>
  std::vector<Node> add_field(int side, const PartOf& part_of) {
    use_perspective();
    add_sun({1, 2, 3});
    std::vector<Node> nodes;
    for (int index = 0; index < side * side * side; ++index) {
      const DVec3 cell{index % side, index / side % side, index / side / side};
      const Part part = part_of(index);
      nodes.push_back(
          scene.add({.mesh = part.mesh, .material = part.material, .position = (cell - ((side - 1) / 2.0)) * 3.0}));
    }
    return nodes;
  }
  Material shade(int index) { return scene.add_material({.base_color = Color::srgb(index * 0x0f1f2f % 0xffffff)}); }
  std::vector<Node> add_boxes() {
    std::vector<Material> materials(16);
    std::ranges::generate(materials, [&, index = 0]() mutable { return shade(++index); });
    return add_field(20, [&](int index) { return Part{box, materials[index % 16]}; });
  }

  /// Two copies, so that the mesh is not a single one.
  void add_pair(Mesh mesh, MaterialDesc desc, double z = 0) {
    const Material material = scene.add_material(std::move(desc));
    for (const double x : {-1.0, 1.0}) {
      scene.add({.mesh = mesh, .material = material, .position = {x, 0, z}});
    }
  }
  void expect_only(UnfoldedReason reason) {
    view.settings.culling = false;
    const FrameStats stats = counted_frame();
    ASSERT_EQ(stats.unfolded.size(), 1U) << to_json(stats);
    EXPECT_EQ(to_string(stats.unfolded[0].reason), to_string(reason));
    EXPECT_EQ(stats.unfolded[0].count, 1U);
    EXPECT_THAT(stats.unfolded[0].materials, UnorderedElementsAre("one", "other"));
    EXPECT_EQ(stats.batches, 2U);
    EXPECT_EQ(stats.draws.opaque, 2U);
  }
  void expect_apart(MaterialDesc other, UnfoldedReason reason) {
    other.name = "other";
    add_pair(square, {.name = "one"});
    add_pair(square, other);
    expect_only(reason);
  }
};

TEST_F(Statistics, AreOffByDefault) {
  const Node node = add_square(matte);
  frame();
  EXPECT_FALSE(view.stats());
  EXPECT_EQ(outcome(node), Outcome::absent);
}

TEST_F(Statistics, EachObjectHasOneOutcomeAndTheyAddUp) {
  const Material doomed = unlit(red);
  const std::vector<std::pair<Node, Outcome>> expected{
      {add_square(matte, {0, 0, 1}, 3), Outcome::drawn},
      {add_box(unlit(red, AlphaMode::blended), {0, 0, 3}), Outcome::drawn},
      {add_square(matte), Outcome::occluded},
      {add_square(matte, {9, 0, 0}), Outcome::frustum_culled},
      {add_square(unlit(red, AlphaMode::blended), {9, 0, 0}), Outcome::frustum_culled},
      {add_square(matte, DVec3{0}, 0), Outcome::too_small},
      {add_square(doomed), Outcome::unresolved},
      {scene.add(), Outcome::absent},
      {scene.add({.mesh = square, .visible = false}), Outcome::absent},
      {scene.add({.mesh = square, .layers = 2}), Outcome::absent}};
  scene.remove(doomed);
  view.settings.layers = 1;
  frame();
  frame();
  const FrameStats stats = counted_frame();
  for (const auto& [node, wanted] : expected) {
    EXPECT_EQ(outcome(node), wanted) << "node " << node.id();
  }
  EXPECT_THAT((std::array{stats.objects, stats.drawn, stats.occluded, stats.frustum_culled, stats.too_small,
                          stats.unresolved, stats.triangles, stats.frame}),
              ElementsAre(7, 2, 1, 2, 1, 1, 14, 3));
}

TEST_F(Statistics, StatusIsAbsentForANodeNewerThanTheFrameOrOfAnotherScene) {
  const Node earlier = add_square(matte);
  counted_frame();
  scene.remove(earlier);
  EXPECT_EQ(outcome(add_square(matte)), Outcome::absent);
  EXPECT_EQ(outcome(add_square(matte)), Outcome::absent);
  EXPECT_EQ(outcome(Scene{}.add()), Outcome::absent);
  EXPECT_EQ(outcome(Node{}), Outcome::absent);
}

TEST_F(Statistics, NodeOfSeveralPartsCountsOnceAndIsDrawnIfAnyIs) {
  const Mesh far_off = scene.add_mesh({.positions = {{50, 0, 0}, {51, 0, 0}, {50, 1, 0}}});
  const Node node = scene.add();
  node.set_parts({{far_off, matte}, {box, matte}, {square, unlit(red, AlphaMode::blended)}});
  for (const bool plain : {false, true}) {
    view.settings.plain = plain;
    const FrameStats stats = counted_frame();
    EXPECT_THAT((std::array{stats.objects, stats.drawn, stats.triangles}), ElementsAre(1, 1, plain ? 15 : 14));
    EXPECT_EQ(outcome(node), Outcome::drawn);
  }
}

TEST_F(Statistics, FieldFoldsIntoAtMostTwoDrawsWhereThePlainPathHasOneEach) {
  size = {160, 160};  // so that no box lies between the samples
  add_boxes();
  for (const Gpu kind : {Gpu::native, Gpu::portable}) {
    use(kind);
    frame();
    frame();
    const FrameStats stats = counted_frame();
    EXPECT_LE(stats.draws.opaque, 2U);
    EXPECT_EQ(stats.batches, 1U);
    EXPECT_EQ(stats.triangles, 12 * stats.drawn);
    EXPECT_EQ(stats.folded_parts, stats.drawn);
    EXPECT_GT(stats.frustum_culled, 6000U);
    EXPECT_TRUE(stats.unfolded.empty());
    view.settings.statistics = false;
  }
  view.settings.plain = true;
  EXPECT_EQ(counted_frame().draws.opaque, 8000U);
}

TEST_F(Statistics, UniqueMeshesAndMaterialsFoldIntoAtMostTwoDraws) {
  add_field(10, [&](int index) {
    return Part{scene.add_mesh(shapes::box({1, 1, 1 + (static_cast<float>(index) / 1000)})), shade(index)};
  });
  for (const Gpu kind : {Gpu::native, Gpu::portable}) {
    use(kind);
    const FrameStats stats = counted_frame();
    EXPECT_LE(stats.draws.opaque, 2U);
    ASSERT_EQ(stats.unfolded.size(), 1U);
    EXPECT_EQ(stats.unfolded[0].reason, UnfoldedReason::single_copy);
    EXPECT_EQ(stats.unfolded[0].count, stats.drawn);
    EXPECT_FALSE(stats.unfolded[0].materials.empty());
    EXPECT_TRUE(frame_is_plain());
  }
}

TEST_F(Statistics, StillSceneUploadsUnderFourKilobytesAFrame) {
  const std::vector<Node> nodes = add_boxes();
  for (std::size_t index = 0; index < nodes.size(); index += 2) {
    nodes[index].set_opacity(0.5F);
  }
  EXPECT_GT(counted_frame().upload_bytes, 8000U * 12);
  EXPECT_LT(counted_frame().upload_bytes, 4096U);
}

TEST_F(Statistics, EditsUploadLittleMoreThanWhatChanged) {
  const std::vector<Node> nodes = add_boxes();
  const Mesh cloud = scene.add_mesh({.topology = Topology::points, .positions = std::vector<Vec3>(100'000)});
  frame();
  camera.position.x += 1;
  const std::uint64_t still = counted_frame().upload_bytes;
  for (std::size_t index = 0; index < nodes.size(); index += 80) {
    nodes[index].translate({0, 1, 0});
  }
  EXPECT_LT(counted_frame().upload_bytes, still + (100UL * 64));
  nodes[0].material().edit([](MaterialDesc& desc) { desc.roughness = 1; });
  EXPECT_LT(counted_frame().upload_bytes, still + 256);
  cloud.update_vertices({5000, std::vector<Vec3>(100)});
  EXPECT_LT(counted_frame().upload_bytes, still + (100 * sizeof(Vec3)) + 256);
}

TEST_F(Statistics, OtherTexturesAreNamed) {
  const auto map = [&] { return TextureMap{scene.add_texture(Image::filled({1, 1}))}; };
  add_pair(square, {.name = "one", .base_color_map = map()});
  add_pair(square, {.name = "other", .base_color_map = map()});
  expect_only(UnfoldedReason::textures);
}

TEST_F(Statistics, OtherCullModeIsNamed) { expect_apart({.cull = CullMode::none}, UnfoldedReason::cull_or_alpha); }

TEST_F(Statistics, OtherAlphaModeIsNamed) {
  expect_apart({.alpha_mode = AlphaMode::masked}, UnfoldedReason::cull_or_alpha);
}

TEST_F(Statistics, OtherShaderIsNamed) { expect_apart({.unlit = true}, UnfoldedReason::shader); }

TEST_F(Statistics, OtherVertexFormatIsNamed) {
  MeshData bare = square_data();
  bare.uv0.clear();
  add_pair(square, {.name = "one"});
  add_pair(scene.add_mesh(bare), {.name = "other"});
  expect_only(UnfoldedReason::vertex_format);
}

TEST_F(Statistics, GeometryInAnotherSlabIsNamedAndDrawn) {
  use(Gpu::adopted);
  MeshData bulky{.positions = square_data().positions, .indices = square_data().indices};
  bulky.positions.resize(60'000);
  add_pair(scene.add_mesh(bulky), {.name = "one", .base_color = red, .unlit = true}, 1);
  for (Vec3& position : bulky.positions) {
    position.y += 1;
  }
  add_pair(scene.add_mesh(bulky), {.name = "other", .base_color = green, .unlit = true});
  expect_only(UnfoldedReason::slab);
  EXPECT_EQ(count_of(frame(), red), 128U);
  EXPECT_EQ(count_of(frame(), green), 128U);
}

TEST_F(Statistics, ObjectsOnAnotherPageAreNamed) {
  use(Gpu::adopted);
  add_square(matte, {-1, 0, 0});
  scene.add_copies({}, std::vector<Mat4>(adopted_page_slots, Mat4{1}));
  add_square(matte, {1, 0, 0});
  const FrameStats stats = counted_frame();
  ASSERT_EQ(stats.unfolded.size(), 1U);
  EXPECT_EQ(stats.unfolded[0].reason, UnfoldedReason::page);
  EXPECT_THAT(stats.unfolded[0].materials, ElementsAre("matte"));
}

TEST_F(Statistics, BlendOrderIsNamedWhereBatchesAlternate) {
  add_pair(square, {.name = "glass", .alpha_mode = AlphaMode::blended}, 0);
  add_pair(square, {.name = "glow", .alpha_mode = AlphaMode::additive}, 1);
  add_pair(square, {.name = "glass", .alpha_mode = AlphaMode::blended}, 2);
  const FrameStats stats = counted_frame();
  EXPECT_EQ(stats.draws.transparent, 3U);
  const auto entry = std::ranges::find(stats.unfolded, UnfoldedReason::blend_order, &Unfolded::reason);
  ASSERT_NE(entry, stats.unfolded.end());
  EXPECT_EQ(entry->count, 1U);
  EXPECT_THAT(entry->materials, ElementsAre("glass"));
}

TEST_F(Statistics, JsonHoldsTheCountsAndTheAdvice) {
  add_pair(box, {.name = "not UTF-8: \xff"});
  add_pair(box, {.unlit = true}, 2);
  const std::string text = to_json(counted_frame());
  EXPECT_EQ(text.find('\n'), std::string::npos);
  const auto json = nlohmann::json::parse(text);
  const auto expected = nlohmann::json::parse(R"({"objects": 4, "frustum_culled": 0, "occluded": 0, "drawn": 4,
    "unresolved": 0, "triangles": 48, "batches": 2, "draws": {"opaque": 4, "transparent": 0, "shadow": []},
    "unfolded": {"shader": 1}})");
  for (const auto& [key, value] : expected.items()) {
    EXPECT_EQ(json.at(key).dump(), value.dump()) << key;
  }
  EXPECT_EQ(json.at("unfolded_details").at("shader").at("advice").get<std::string>(), advice(UnfoldedReason::shader));
  EXPECT_EQ(json.at("memory").at("targets").get<int>(), 32 * 32 * 4);
}

TEST_F(Statistics, TraceHasEachPassOfEachFrameWithoutOverlaps) {
  add_square(matte);
  const std::array frames{counted_frame(), counted_frame()};
  std::map<int, double> track_ends;
  std::vector<std::string> cpu_names;
  const auto trace = nlohmann::json::parse(to_trace(frames));
  for (const auto& event : trace.at("traceEvents")) {
    if (event.at("ph") == "X") {
      const int track = event.at("tid");
      const double start = event.at("ts");
      EXPECT_GE(start, track_ends[track] - 0.01);
      track_ends[track] = start + event.at("dur").get<double>();
      if (track == 1) {
        cpu_names.push_back(event.at("name"));
      }
    }
  }
  EXPECT_EQ(cpu_names.size(), frames[0].passes.size() + frames[1].passes.size());
  EXPECT_EQ(std::ranges::count(cpu_names, "forward"), 2);
}

class DebugViews : public RenderTest {
 protected:
  Image in(DebugView debug) {
    view.settings.debug = debug;
    return frame();
  }
};

TEST_F(DebugViews, LevelIsWhiteThenGreenYellowRedAndBlue) {
  LevelGroupDesc desc;
  for (int level = 0; level < 8; ++level) {
    desc.levels.push_back({square, {}, static_cast<float>(10 * (level + 1))});
  }
  const Node node = scene.add({.levels = scene.add_levels(desc)});
  std::string seen;
  for (int level = 0; level < 8; ++level) {
    node.set_position({0, 0, 5 - (10 * level)});
    restart_view();
    const Rgba8 pixel = at(in(DebugView::level));
    const char nearest = ".RGYBMCW"[(pixel.r > 200 ? 1 : 0) + (pixel.g > 200 ? 2 : 0) + (pixel.b > 200 ? 4 : 0)];
    seen += seen.ends_with(nearest) || nearest == 'M' ? std::string{} : std::string{nearest};
  }
  EXPECT_EQ(seen, "WGYRB");
}

TEST_F(DebugViews, BatchGivesOneColourToObjectsThatDrawTogether) {
  add_square(matte, {-1, 0, 0});
  add_box(scene.add_material({.base_color = red}), {0, 0, 0});
  add_square(unlit(white), {1, 0, 0});
  const Image picture = in(DebugView::batch);
  EXPECT_EQ(at(picture, {-1, 0, 0}), at(picture));
  EXPECT_NE(at(picture, {1, 0, 0}), at(picture));
  EXPECT_EQ(count_of(picture, black), 1024U - 192);
}

TEST_F(DebugViews, OverdrawBrightensWithEachLayer) {
  view.settings.background = white;
  for (int layer = 1; layer <= 3; ++layer) {
    add_square(unlit(red, AlphaMode::blended), {0, 0, layer}, static_cast<float>(layer));
  }
  const Image picture = in(DebugView::overdraw);
  const auto heat = [&](double x) { return linear_from_srgb(static_cast<float>(at(picture, {x, 0, 0}).r) / 255); };
  EXPECT_EQ(heat(1.8), 0);
  EXPECT_GT(heat(1.2), 0.05);
  EXPECT_NEAR(heat(0.7), 2 * heat(1.2), 0.01);
  EXPECT_NEAR(heat(0), 3 * heat(1.2), 0.01);
}

TEST_F(DebugViews, BoundsOutlineEachDrawnObject) {
  const Bounds wide{{-0.94, -0.94, -1}, {0.94, 0.94, 1}};
  add_square(unlit(red), {-1, 1, 0}).set_custom_bounds(wide);
  add_square(unlit(red, AlphaMode::blended), {1, -1, 0}).set_custom_bounds(wide);
  add_square(unlit(red, AlphaMode::masked), {50, 0, 0});
  const Image picture = in(DebugView::bounds);
  EXPECT_EQ(count_of(picture, red), 128U);
  EXPECT_NEAR(static_cast<double>(count_of(picture, {1, 1, 0})), 2 * 60, 8);
  for (const DVec3 side : {DVec3{-1.94, 1, 0}, DVec3{-1, 0.06, 0}, DVec3{1.94, -1, 0}, DVec3{1, -0.06, 0}}) {
    EXPECT_TRUE(shows(at(picture, side), {1, 1, 0}));
  }
}

TEST_F(DebugViews, WireframeShowsEdgesAloneOrSaysThatTheDeviceCannot) {
  add_square(unlit(white), DVec3{0}, 2.9F);
  for (const Gpu kind : {Gpu::portable, Gpu::native}) {
    use(kind);
    if (!gpu::Context::of(renderer->device()).capabilities().wireframe) {
      EXPECT_TRUE(refuses([&] { return in(DebugView::wireframe); }, "wireframe", ErrorCode::unsupported));
      EXPECT_EQ(count_of(in(DebugView::none), white), 24U * 24);
      continue;
    }
    const Image picture = in(DebugView::wireframe);
    EXPECT_NEAR(static_cast<double>(count_of(picture, white)), 5 * 23, 6);
    EXPECT_TRUE(shows(at(picture, {1.45, 0, 0}), white));
    EXPECT_TRUE(shows(at(picture, {0.8, -0.5, 0}), black));
  }
}

}  // namespace
}  // namespace myriad::test
