// Poses, batches, edits and blend order.
#include "render/render_fixture.hpp"

namespace myriad::test {
namespace {

using Objects = RenderTest;

constexpr DVec3 left{-1, 0, 0};
constexpr DVec3 right{1, 0, 0};

TEST_F(Objects, EmptySceneShowsItsBackground) {
  view.settings.background = Color::srgb(0x336699);
  EXPECT_TRUE(same(frame(), Image::filled(size, {0x33, 0x66, 0x99, 255})));
  EXPECT_EQ(counted_frame().objects, 0U);
}

TEST_F(Objects, SquareCoversExactlyItsPixels) {
  add_square(unlit(red), {1, 0.5, 0});
  Image expected = Image::filled(size, encoded(black));
  for (std::uint32_t index = 0; index < 64; ++index) {
    expected.at(20 + (index % 8), 8 + (index / 8)) = encoded(red);
  }
  EXPECT_TRUE(same(frame(), expected));
}

TEST_F(Objects, MirroredCopyKeepsItsFrontFacesAndItsLight) {
  MeshData leaning = square_data();
  leaning.normals.assign(4, {0.6F, 0, 0.8F});
  square.set(leaning);
  const Vec3 toward_light{1, 0, 2};
  add_sun(toward_light, 2);
  add_square(matte, left);
  add_square(matte, right).set_scale({-1, 1, 1});
  for (const CullMode cull : {CullMode::back, CullMode::none}) {
    matte.edit([&](MaterialDesc& desc) { desc.cull = cull; });
    const Image picture = frame();
    EXPECT_TRUE(shows(at(picture, left), Color::grey(2 * matte_under_one_lux(toward_light, {0.6F, 0, 0.8F}))));
    EXPECT_TRUE(shows(at(picture, right), Color::grey(2 * matte_under_one_lux(toward_light, {-0.6F, 0, 0.8F}))));
  }
}

TEST_F(Objects, BackOfAMirroredCopyIsCulledOrLitFromItsOwnSide) {
  add_sun({0, 0, 1});
  add_square(matte).set_scale({1, 1, -1});
  EXPECT_TRUE(shows(at(frame()), black));
  matte.edit([](MaterialDesc& desc) { desc.cull = CullMode::none; });
  EXPECT_TRUE(shows(at(frame()), Color::grey(matte_under_one_lux({0, 0, 1}))));
}

TEST_F(Objects, MirroringAParentBetweenFramesKeepsItsChildsFrontFaces) {
  const Node parent = scene.add();
  add_square(unlit(red), left).set_parent(parent);
  frame();
  parent.set_scale({-1, 1, 1});
  EXPECT_TRUE(shows(at(frame(), right), red));
}

TEST_F(Objects, ShearedChildHasRightNormals) {
  const Node child = add_square(matte);
  child.set_parent(scene.add({.scale = {3, 1, 1}}));
  child.rotate_y(degrees(45));
  EXPECT_TRUE(close_to(at(capture({.normals = true}).normals), glm::normalize(DVec3{1, 0, 3}), 1e-3));
}

TEST_F(Objects, ShearedChildIsCulledByItsShearedBounds) {
  // A diamond that reaches 8 * sqrt(1/2) = 5.66 from its centre, where the view ends at 2.
  const Node parent = scene.add({.position = {6.5, 0, 0}, .scale = {8, 1, 1}});
  const Node child = add_square(unlit(red));
  child.set_parent(parent);
  child.rotate_z(degrees(45));
  EXPECT_TRUE(shows(at(frame(), {1.9, 0, 0}), red));
  parent.set_position({7.8, 0, 0});
  EXPECT_EQ(counted_frame().frustum_culled, 1U);
}

TEST_F(Objects, ZeroScaleDrawsNothingAndSpreadsNoNan) {
  add_sun({0, 0, 1});
  add_square(matte, left);
  const Image alone = frame();
  const Node collapsed = add_box(matte, right, Vec3{0});
  add_box(matte, right).set_parent(collapsed);
  add_box(matte, right, {1, 0, 0});
  add_box(unlit(red, AlphaMode::blended), right, Vec3{0});
  scene.add({.mesh = scene.add_mesh({.topology = Topology::points, .positions = {{1, 1, 1}}}), .scale = Vec3{0}});
  EXPECT_TRUE(same(frame(), alone));
  EXPECT_EQ(counted_frame().too_small, 5U);
}

TEST_F(Objects, BoxFlattenedOnOneAxisIsStillLit) {
  add_sun({0, 0, 1});
  add_box(matte, DVec3{0}, {1, 1, 0});
  EXPECT_TRUE(shows(at(frame()), Color::grey(matte_under_one_lux({0, 0, 1}))));
}

TEST_F(Objects, EditedObjectIsCulledByItsNewBounds) {
  MeshData reaching = square_data();
  for (Vec3& position : reaching.positions) {
    position.x -= 50;
  }
  const Mesh far_reaching = scene.add_mesh(reaching);
  const std::vector<std::function<void(Node)>> edits{
      [](Node node) { node.set_position(DVec3{0}); },
      [](Node node) { node.parent().set_position({-50, 0, 0}); },
      [](Node node) { node.set_scale({110, 1, 1}); },
      [&](Node node) { node.set_mesh(far_reaching); },
      [&](Node node) { node.add_part({far_reaching, node.material()}); },
      [&](Node node) { node.set_levels(scene.add_levels({{{far_reaching}}})); },
      [&](Node node) { node.mesh().set(reaching); },
      [&](Node node) { node.mesh().update_vertices({.positions = reaching.positions}); }};
  for (const AlphaMode mode : {AlphaMode::opaque, AlphaMode::blended}) {
    for (std::size_t index = 0; index < edits.size(); ++index) {
      const Node parent = scene.add();
      const Node node = scene.add({.mesh = scene.add_mesh(square_data()),
                                   .material = unlit(red, mode),
                                   .position = {50, 0, 0},
                                   .parent = parent});
      EXPECT_EQ(count_of(frame(), red), 0U);
      edits[index](node);
      EXPECT_TRUE(shows(at(frame()), red)) << "edit " << index;
      scene.remove(parent);
    }
  }
}

TEST_F(Objects, LastObjectOfABatchLeavesNoGhost) {
  for (const Gpu kind : {Gpu::native, Gpu::portable}) {
    use(kind);
    const Node other = add_square(unlit(green), left);
    const Material two_sided = scene.add_material({.base_color = red, .unlit = true, .cull = CullMode::none});
    const Node node = add_square(two_sided, right);
    EXPECT_EQ(count_of(frame(), red), 64U);
    node.set_material(other.material());
    node.translate({0, 1, 0});
    EXPECT_EQ(count_of(frame(), black), 1024U - 128);
    node.set_material(two_sided);
    EXPECT_EQ(count_of(frame(), green), 64U);
    scene.remove(node);
    EXPECT_EQ(count_of(frame(), black), 1024U - 64);
    scene.remove(other);
    EXPECT_EQ(count_of(frame(), black), 1024U);
  }
}

TEST_F(Objects, CoplanarCopiesDoNotFlicker) {
  const Material paint = unlit(white);
  for (std::uint32_t index = 0; index < 700; ++index) {
    add_square(paint, {(index % 7) * 0.25, (index % 5) * 0.25, 0}).set_color(Color::srgb(index * 23971));
  }
  const Image first = frame();
  EXPECT_LT(count_of(first, black), 1024U - 64);
  for (int count = 0; count < 50; ++count) {  // through occlusion's rest, and its next trial
    ASSERT_TRUE(same(frame(), first)) << "frame " << count;
  }
}

TEST_F(Objects, HiddenNodesAndOtherLayersAreNotDrawn) {
  const Node parent = scene.add();
  add_square(unlit(red), left).set_parent(parent);
  add_square(unlit(green), right).set_layers(2);
  EXPECT_EQ(count_of(frame(), black), 1024U - 128);
  view.settings.layers = default_layer;
  EXPECT_EQ(count_of(frame(), green), 0U);
  parent.set_visible(false);
  EXPECT_EQ(count_of(frame(), black), 1024U);
  parent.set_visible(true);
  EXPECT_EQ(count_of(frame(), red), 64U);
}

TEST_F(Objects, ObjectOfARemovedMeshOrMaterialStopsDrawing) {
  const Material doomed = unlit(red);
  add_square(doomed, left);
  add_box(unlit(green, AlphaMode::blended), right);
  frame();
  scene.remove(doomed);
  scene.remove(box);
  // These take over the places of the removed ones.
  unlit(blue);
  scene.add_mesh(square_data());
  EXPECT_EQ(count_of(frame(), black), 1024U);
  EXPECT_EQ(counted_frame().unresolved, 2U);
}

TEST_F(Objects, ClearedSceneStartsAfresh) {
  add_square(unlit(red), left);
  frame();
  scene.clear();
  square = scene.add_mesh(square_data());
  add_square(unlit(green), right);
  const Image picture = frame();
  EXPECT_EQ(count_of(picture, green), 64U);
  EXPECT_EQ(count_of(picture, red), 0U);
}

TEST_F(Objects, OneViewDrawsTwoScenesInTurn) {
  add_square(unlit(red));
  Scene other;
  other.add({.mesh = other.add_mesh(square_data()), .material = other.add_material({.unlit = true})});
  for (const Color color : {red, white, red, white}) {
    EXPECT_EQ(count_of(frame(), color), 64U);
    std::swap(scene, other);
  }
}

TEST_F(Objects, HierarchyAHundredThousandDeepIsDrawn) {
  const Node root = scene.add();
  Node last = root;
  for (int depth = 0; depth < 100'000; ++depth) {
    last = scene.add({.position = {1e-5, 0, 0}, .parent = last});
  }
  add_square(unlit(red)).set_parent(last);
  EXPECT_TRUE(shows(at(frame(), right), red));
  EXPECT_THROW(root.set_parent(last), Error);
  root.translate({-2, 0, 0});
  EXPECT_TRUE(shows(at(frame(), left), red));
}

TEST_F(Objects, CentimetrePartIsSteadyAtTheEarthsRadius) {
  const Node site = scene.add();
  const Node part = add_box(matte, DVec3{0}, Vec3{0.01F});
  part.set_parent(site);
  part.set_euler({0.4F, 0.7F, 0});
  scene.add({.position = {0.02, 0.02, 0.03}, .parent = site}).set_light(PointLight{.intensity = 0.004F});
  camera = Camera::perspective({.eye = {0, 0, 0.03}, .near_plane = 0.001});
  camera.node = site;
  const Capture at_home = capture({.depth = true});
  ASSERT_LT(count_of(at_home.color, black), 1024U - 100);

  for (int step = 0; step < 4; ++step) {  // floats are half a metre apart here, so this crosses from one to the next
    site.set_position(DVec3{3'678'297.23, -3'678'298.11, 3'678'299.37} + (step * 0.125));
    const Capture away = capture({.depth = true});
    for (std::size_t index = 0; index < away.depth.pixels.size(); ++index) {
      ASSERT_NEAR(away.depth.pixels[index], at_home.depth.pixels[index], 1e-6);
      ASSERT_NEAR(away.color.pixels[index].g, at_home.color.pixels[index].g, 1);
    }
  }
}

TEST_F(Objects, LinesAndPointsAreOnePixelWideAndUnlit) {
  constexpr float centre = 1.0F / 16;
  scene.add({.mesh = scene.add_mesh({.topology = Topology::lines, .positions = {{-1, centre, 0}, {1, centre, 0}}}),
             .color = red});
  scene.add({.mesh = scene.add_mesh({.topology = Topology::points,
                                     .positions = {{centre, 1 + centre, 0}, {centre, centre - 1, 0}},
                                     .colors = {green, blue}})});
  const Image picture = frame();
  EXPECT_NEAR(static_cast<double>(count_of(picture, red)), 16, 1);  // an end pixel is the rasteriser's choice
  EXPECT_EQ(count_of(picture, green), 1U);
  EXPECT_TRUE(shows(at(picture, {centre, centre - 1, 0}), blue));
}

TEST_F(Objects, MeshEditsShowInTheNextFrame) {
  scene.add({.mesh = box, .material = unlit(blue), .position = {0, 1.5, 0}});
  add_square(unlit(white));
  frame();
  const std::array<Vec3, 2> wider{Vec3{1.5F, -0.5F, 0}, Vec3{1.5F, 0.5F, 0}};
  square.update_vertices({.first = 1, .positions = wider});
  EXPECT_EQ(count_of(frame(), white), 128U);
  square.set_draw_count(3);
  EXPECT_EQ(count_of(frame(), white), 64U);
  square.update_indices(0, std::array<std::uint32_t, 3>{0, 2, 3});
  Image picture = frame();
  EXPECT_TRUE(shows(at(picture, {-0.3, 0.3, 0}), white));
  EXPECT_TRUE(shows(at(picture, {1.3, -0.3, 0}), black));

  MeshData painted = square_data();
  painted.colors.assign(4, red);
  square.set(painted);
  EXPECT_EQ(count_of(frame(), red), 64U);
  square.update_vertices({.colors = std::vector<Color>(4, green)});
  picture = frame();
  EXPECT_EQ(count_of(picture, green), 64U);
  EXPECT_EQ(count_of(picture, blue), 64U);
}

TEST_F(Objects, BlendedObjectsSortByTheCentreOfTheirBounds) {
  MeshData pushed_back = square_data();
  for (Vec3& position : pushed_back.positions) {
    position.z = -5;
  }
  add_square(unlit({0, 1, 0, 0.5F}, AlphaMode::blended));
  scene.add({.mesh = scene.add_mesh(pushed_back),
             .material = unlit({1, 0, 0, 0.5F}, AlphaMode::blended),
             .position = {0, 0, 2}});
  EXPECT_TRUE(shows(at(frame()), {0.25F, 0.5F, 0}));
}

TEST_F(Objects, BlendedObjectsOfSeveralMeshesAreAllDrawnAfterAnEmptyBatch) {
  add_square(matte, {50, 0, 0});
  const Material glass = unlit(red, AlphaMode::blended);
  add_square(glass, left);
  add_box(glass, right);
  EXPECT_EQ(count_of(frame(), red), 128U);
}

TEST_F(Objects, BlendedCopiesWithinOneBatchSortAsTheCameraMoves) {
  const Material glass = scene.add_material(
      {.base_color = {1, 1, 1, 0.5F}, .unlit = true, .alpha_mode = AlphaMode::blended, .cull = CullMode::none});
  add_square(glass, {0, 0, 0}).set_color(green);
  add_square(glass, {0, 0, 1}).set_color(red);
  add_square(glass, {0, 0, -1}).set_color(blue);
  EXPECT_TRUE(shows(at(frame()), {0.5F, 0.25F, 0.125F}));
  camera = Camera::orthographic({.eye = {0, 0, -10}, .height = 4});
  EXPECT_TRUE(shows(at(frame()), {0.125F, 0.25F, 0.5F}));
  EXPECT_EQ(counted_frame().draws.transparent, 1U);
}

}  // namespace
}  // namespace myriad::test
