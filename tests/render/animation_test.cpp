// Skins and morph targets, mostly against rigid objects in the same pose.
#include <glm/gtc/quaternion.hpp>
#include <numeric>

#include "render/render_fixture.hpp"
#include "scene/rigged_models.hpp"

namespace myriad::test {
namespace {

/// Rounding may move a few pixels across an edge.
testing::AssertionResult alike(const Image& actual, const Image& expected) {
  std::size_t different = 0;
  for (std::size_t index = 0; index < expected.pixels.size(); ++index) {
    const Rgba8 a = actual.pixels[index];
    const Rgba8 b = expected.pixels[index];
    different += std::max({std::abs(a.r - b.r), std::abs(a.g - b.g), std::abs(a.b - b.b)}) > 3 ? 1 : 0;
  }
  return testing::AssertionResult{different <= 2} << different << " pixels differ";
}

class Animation : public RenderTest {
 protected:
  Node spawn(const ModelData& data, Material material, DVec3 position = DVec3{0}) {
    const Node copy = scene.spawn(scene.add_model(data), {.position = position});
    copy.set_material(material, Reach::subtree);
    return copy;
  }
  /// All of the mesh follows the shoulder.
  Node spawn_arm(MeshData mesh, Material material, DVec3 position = DVec3{0}) {
    return spawn(arm_model(bound_to(std::move(mesh), 0)), material, position);
  }
  static void hold(Node copy, const Pose& pose) { copy.player().set_joint_pose("shoulder", pose); }
};

TEST_F(Animation, AMeshWhoseJointMovesFarIsDrawnWhereItIsNow) {
  for (const Gpu kind : {Gpu::native, Gpu::portable}) {
    use(kind);
    const Node copy = spawn_arm(square_data(), unlit(red), {-100, 0, 0});
    EXPECT_EQ(count_of(frame(), red), 0);
    copy.play("Leap", {.loop = false});
    scene.advance(1);
    EXPECT_EQ(count_of(frame(), red), 64);
    hold(copy, {.position = {101, 1, 0}});
    EXPECT_TRUE(shows(at(frame(), {1, 1, 0}), red));
    EXPECT_TRUE(frame_is_plain());
    scene.remove(copy);
    EXPECT_EQ(count_of(frame(), red), 0);
  }
}

TEST_F(Animation, AMorphThatLeavesTheRestBoundsIsDrawnWhereItIsNow) {
  const Node node = add_square(unlit(red), {0, -100, 0});
  node.set_mesh(scene.add_mesh(with_shift(square_data(), {0, 50, 0})));
  EXPECT_EQ(count_of(frame(), red), 0);
  node.set_morph_weights({2});
  EXPECT_TRUE(shows(at(frame()), red));
  node.set_morph_weights({2.02F});
  EXPECT_TRUE(shows(at(frame(), {0, 1, 0}), red));
  node.set_morph_weights({});
  node.set_position({1, 0, 0});
  EXPECT_TRUE(shows(at(frame(), {1, 0, 0}), red));
}

TEST_F(Animation, EightWeightsAllCount) {
  spawn(eight_joint_model(square_data()), unlit(red), {-168.0 / 36, 0, 0}).play("Spread", {.loop = false});
  scene.advance(1);
  const Image skinned = frame();
  scene.clear();
  square = scene.add_mesh(square_data());
  add_square(unlit(red));
  EXPECT_TRUE(same(skinned, frame()));
}

TEST_F(Animation, MorphTargetsMayHaveDifferentAttributes) {
  MeshData mesh = with_shift(square_data(), {1, 0, 0});
  const auto everywhere = [&](Vec3 offset) { return std::vector<Vec3>(mesh.positions.size(), offset); };
  mesh.morph_targets.push_back({.normals = everywhere({0, 2, 0})});
  mesh.morph_targets.push_back({});
  mesh.morph_targets.push_back({.positions = everywhere({0, 0, 3}), .tangents = everywhere({0, 1, 0})});
  const Node node = scene.add({.mesh = scene.add_mesh(mesh), .material = matte});
  node.add_part({scene.add_mesh(with_shift(square_data(), {-1, 0, 0})), matte});
  node.set_morph_weights({1, 0.5, 1, 1});
  const Capture seen = capture({.depth = true, .normals = true});
  EXPECT_NEAR(at(seen.depth, {1, 0, 0}), 7, 1e-3);
  EXPECT_TRUE(close_to(at(seen.normals, {1, 0, 0}), glm::normalize(DVec3{0, 1, 1}), 0.01));
  EXPECT_NEAR(at(seen.depth, {-1, 0, 0}), 10, 1e-3);
  EXPECT_TRUE(close_to(at(seen.normals, {-1, 0, 0}), {0, 0, 1}, 0.01));
}

TEST_F(Animation, EveryKindOfMaterialLooksAsOnARigidObject) {
  add_sun({1, 2, 3}, 3);
  add_square(unlit(blue), {0, 0, -5}, 3);
  const TextureMap bumps{scene.add_texture(Image::filled({1, 1}, {200, 128, 220, 255}))};
  const Shader shader = scene.add_shader(
      {.wgsl = "fn surface(in: SurfaceInput, given: Surface) -> Surface { var out = given; out.base_color = "
               "in.parameters[0]; return out; }"});
  const Pose pose{{0.3, -0.2, 1}, from_euler({0.4F, 0.7F, 0.2F}), {2, 1.5, 1}};
  // The morph target moves it part of the way, and the joint the rest.
  const Node copy = spawn_arm(with_shift(shapes::box(), {0, 0, 1}), matte);
  copy.find("skin").set_morph_weights({1});
  hold(copy, {pose.position - DVec3{pose.rotation * Vec3{0, 0, 1}}, pose.rotation, pose.scale});
  const Node rigid =
      scene.add({.mesh = box, .position = pose.position, .rotation = pose.rotation, .scale = pose.scale});
  for (const MaterialDesc& desc :
       std::vector<MaterialDesc>{{.name = "lit"},
                                 {.name = "unlit", .unlit = true},
                                 {.name = "masked", .alpha_mode = AlphaMode::masked},
                                 {.name = "blended", .base_color = {1, 0, 0, 0.5F}, .alpha_mode = AlphaMode::blended},
                                 {.name = "additive", .base_color = green, .alpha_mode = AlphaMode::additive},
                                 {.name = "layered", .normal_map = bumps, .clearcoat = 1, .sheen_color = red},
                                 {.name = "glass", .transmission = 0.7F},
                                 {.name = "own shader", .shader = shader, .parameters = {Vec4{0, 1, 0, 1}}}}) {
    const Material material = scene.add_material(desc);
    const auto picture_of = [&](Node shown, Node hidden) {
      shown.set_material(material, Reach::subtree);
      shown.set_visible(true);
      hidden.set_visible(false);
      return frame();
    };
    const Image expected = picture_of(rigid, copy);
    EXPECT_FALSE(shows(at(expected), blue)) << desc.name;
    EXPECT_TRUE(alike(picture_of(copy, rigid), expected)) << desc.name;
  }
}

TEST_F(Animation, TheShadowOfACasterOutOfViewFollowsItsPose) {
  add_square(matte, DVec3{0}, 4);
  const Node light = scene.add({.position = {0, 12, 12}});
  // Half way from the lamp to the wall. Its clip moves it 1 along X in each hundredth of a second.
  const Node copy = spawn_arm(shapes::box(Vec3{0.6F}), matte, {-0.5, 6, 6});
  for (const auto& [kind, x] :
       {std::pair<Light, double>{DirectionalLight{.toward_light = {0, 1, 1}, .casts_shadows = true}, 0.5},
        {SpotLight{.direction = {0, -1, -1}, .intensity = 900, .range = 40, .casts_shadows = true}, 1},
        {PointLight{.intensity = 900, .range = 40, .casts_shadows = true}, 1}}) {
    view.settings.shadows.map_size = 512;
    light.set_light(kind);
    copy.play("Leap");
    const auto is_dark = [&](double where) { return at(frame(), {where, 0, 0}).g < 20; };
    EXPECT_TRUE(is_dark(-x) && !is_dark(x)) << kind.index();
    scene.advance(0.01);
    EXPECT_TRUE(is_dark(x) && !is_dark(-x)) << kind.index();
    copy.player().set_paused(true);
    frame();
    scene.advance(0.01);
    const std::vector<std::uint64_t> draws = counted_frame().draws.shadow;
    if (!std::holds_alternative<DirectionalLight>(kind)) {
      EXPECT_EQ(std::accumulate(draws.begin(), draws.end(), std::uint64_t{0}), 0) << kind.index();
    }
    copy.player().seek(0);
    EXPECT_TRUE(is_dark(-x) && !is_dark(x)) << kind.index();
  }
}

TEST_F(Animation, APickFindsThePosedSurface) {
  const Node copy = spawn_arm(square_data(), matte, {-49, 0, 2}).play("Leap", {.time = 0.5});
  std::vector<PickHit> hits;
  renderer->pick(scene, camera, view.settings, size, {24, 16, 1, 1},
                 [&](Result<std::vector<PickHit>> result) { hits = result.get(); });
  renderer->device().wait();
  ASSERT_EQ(hits.size(), 1);
  EXPECT_EQ(hits[0].node, copy.find("skin"));
  EXPECT_TRUE(close_to(hits[0].point, scene.cast_ray(camera.ray({24.5, 16.5}, size)).value_or(RayHit{}).point, 2e-3));
}

TEST_F(Animation, AutomaticLevelsAreSkinnedToo) {
  const MeshData ball = shapes::sphere({.segments = 96, .rings = 48});
  const Node copy = spawn_arm(ball, unlit(red));
  hold(copy, {.position = {1, 1, 0}});
  renderer->prepare(scene, view.settings);
  EXPECT_LT(counted_frame().triangles, ball.indices.size() / 3 / 4);
  EXPECT_GT(view.status(copy.find("skin")).level, 0);
  EXPECT_TRUE(shows(at(frame(), {1, 1, 0}), red));
  EXPECT_TRUE(shows(at(frame()), black));
}

TEST_F(Animation, ASkinnedSurfaceHidesOnlyWhatItCovers) {
  const Node wall = spawn_arm(shapes::box({8, 8, 0.1F}), unlit(red), {0, 0, 2}).play("Leap");
  const Node behind = add_square(unlit(green));
  for (int settling = 0; settling < 3; ++settling) {
    counted_frame();
  }
  EXPECT_EQ(outcome(behind), Outcome::occluded);
  wall.player().seek(0.05);
  EXPECT_EQ(count_of(frame(), green), 64);
  EXPECT_TRUE(frame_is_plain());
}

TEST_F(Animation, CopiesInDifferentPosesShareOneDraw) {
  view.settings.occlusion = false;
  const Model model = scene.add_model(arm_model(bound_to(square_data(), 1)));
  for (int index = 0; index < 30; ++index) {
    const Node copy = scene.spawn(model, {.position = {-1, 0, -index}}).play(index % 3, {.time = index * 0.001});
    if (index % 5 == 0) {
      hold(copy, {.position = {0, index * 0.05, 0}});
    }
  }
  const FrameStats stats = counted_frame();
  EXPECT_EQ(stats.drawn, 30);
  EXPECT_EQ(stats.batches, 1);
  EXPECT_EQ(stats.draws.opaque, 1);
  EXPECT_TRUE(frame_is_plain());
}

TEST_F(Animation, PosesOutOfSightAreNotUploadedAndAreRightOnceSeen) {
  const Node copy = spawn_arm(square_data(), unlit(red), {0, 50, 0}).play("Leap", {.loop = false});
  counted_frame();
  counted_frame();
  const std::uint64_t still = counted_frame().upload_bytes;
  scene.advance(0.5);
  EXPECT_EQ(counted_frame().upload_bytes, still);
  copy.player().set_paused(true);
  frame();
  camera.position += DVec3{50, 50, 0};
  EXPECT_EQ(count_of(frame(), red), 64);
  EXPECT_TRUE(shows(at(frame(), {50, 50, 0}), red));
}

TEST_F(Animation, APartIsDrawnRightAsItsMeshAndItsSlotChange) {
  const Node copy = spawn_arm(square_data(), unlit(red));
  hold(copy, {.position = {1, 0, 0}});
  const Node skin = copy.find("skin");
  EXPECT_TRUE(shows(at(frame(), {1, 0, 0}), red));
  skin.mesh().set(with_shift(bound_to(square_data(), 1), {0, 1, 0}));
  skin.set_morph_weights({1});
  EXPECT_TRUE(shows(at(frame(), {1, 1, 0}), red));
  skin.set_mesh(scene.add_mesh(bound_to(square_data(), 7)));
  EXPECT_TRUE(shows(at(frame()), red));
  scene.remove(copy);
  spawn(eight_joint_model(square_data()), unlit(green), {-1, -1, 0});
  EXPECT_TRUE(shows(at(frame(), {-1, -1, 0}), green));
  EXPECT_EQ(count_of(frame(), red), 0);
}

TEST_F(Animation, TaaFollowsSkinsMorphsAndDisplacementAsItDoesARigidMove) {
  Image stripes = Image::filled({8, 1}, {255, 255, 255, 255});
  for (std::uint32_t x = 0; x < stripes.width; x += 2) {
    stripes.at(x, 0) = {0, 0, 0, 255};
  }
  MaterialDesc desc{.unlit = true, .base_color_map = {scene.add_texture(stripes)}};
  const Material striped = scene.add_material(desc);
  desc.shader = scene.add_shader({.wgsl = "fn displace(in: VertexInput) -> Displaced {"
                                          "  return Displaced(vec3f(in.time, 0.0, 0.0), in.normal); }",
                                  .max_displacement = 2});
  view.settings.effects.taa = true;
  size = {96, 64};
  const auto after_moving = [&](Node node, const auto& move_to) {
    restart_view();
    Image picture;
    for (int step = 0; step < 12; ++step) {
      move_to(node, 0.125F * static_cast<float>(step));
      picture = frame();
    }
    scene.remove(node);
    return picture;
  };
  const Image rigid = after_moving(add_square(striped), [](Node node, float x) { node.set_position({x, 0, 0}); });
  EXPECT_TRUE(alike(
      after_moving(spawn_arm(square_data(), striped), [](Node node, float x) { hold(node, {.position = {x, 0, 0}}); }),
      rigid));
  const Node morphed = scene.add({.mesh = scene.add_mesh(with_shift(square_data(), {1, 0, 0})), .material = striped});
  EXPECT_TRUE(alike(after_moving(morphed, [](Node node, float x) { node.set_morph_weights({x}); }), rigid));
  EXPECT_TRUE(
      alike(after_moving(add_square(scene.add_material(desc)), [&](Node, float x) { scene.advance(x - scene.time()); }),
            rigid));
}

}  // namespace
}  // namespace myriad::test
