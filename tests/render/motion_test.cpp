// Fixed steps, custom data, sprites and billboards, as they are drawn.
#include <myriad/fixed_step.hpp>

#include "render/alike.hpp"
#include "scene/scene_fixture.hpp"

namespace myriad::test {
namespace {

class Motion : public RenderTest {
 protected:
  /// A wall, lit from the right at 45 degrees: what stands 3 in front of it throws its shadow 3 to the left.
  void add_wall_and_sun() {
    add_square(matte, {0, 0, -3}, 20);
    scene.add().set_light(DirectionalLight{.toward_light = {1, 0, 1}, .casts_shadows = true});
    view.settings.shadows = {.cascades = 1, .distance = 20, .map_size = 512};
  }
  bool shadow_at(DVec3 point) { return shows(at(frame(), point), black); }

  /// Unlit, with the left half of a 2x2 texture red over blue, and the right half green over a clear white.
  MaterialDesc four_cells(AlphaMode mode = AlphaMode::opaque) {
    const Image cells{2, 2, {encoded(red), encoded(green), encoded(blue), {255, 255, 255, 0}}};
    const Sampler sharp{Filter::nearest, Filter::nearest, MipFilter::none};
    return {.unlit = true, .alpha_mode = mode, .base_color_map = {scene.add_texture(cells), sharp}};
  }
  std::uint64_t resting_upload() {
    for (int index = 0; index < 3; ++index) {
      counted_frame();
    }
    return counted_frame().upload_bytes;
  }
};

/// A step a second, with the picture a quarter of the way into it.
class BetweenSteps : public Motion {
 protected:
  BetweenSteps() { pass(0.25); }
  void pass(double seconds, const std::function<void()>& step = [] {}) {
    clock.advance(scene, seconds, [&](double) { step(); });
  }

  FixedStep clock{{.rate = 1}};
};

TEST_F(BetweenSteps, PositionRotationAndScaleBlendAlsoFarFromTheOrigin) {
  for (const Gpu kind : {Gpu::native, Gpu::portable}) {
    for (const float opacity : {1.0F, 0.5F}) {
      use(kind);
      const DVec3 origin{opacity < 1 ? 0 : 6'371'000.125, 0, 0};
      camera.position = origin + DVec3{0, 0, 10};
      const Node node = add_square(unlit(white), origin + DVec3{0.5, 0.25, 0});
      node.set_opacity(opacity);
      node.set_scale({2, 0.5F, 1});
      node.rotate_z(degrees(90));
      const Image expected = frame();
      node.set_position(origin + DVec3{-1, 0, 0});
      node.set_scale({1, 0.25F, 1});
      node.set_euler({0, 0, degrees(30)});
      pass(1.25, [&] {
        node.translate({3, 0.5, 0});
        node.set_scale({3, 0.75F, 1});
        node.rotate_z(degrees(120));
      });
      EXPECT_TRUE(same(frame(), expected)) << opacity;
      EXPECT_TRUE(frame_is_plain());
      scene.remove(node);
      pass(0.75);
    }
  }
}

TEST_F(BetweenSteps, CullingAndPicksUseTheDrawnPose) {
  const Node solid = add_square(unlit(red), {-10, 1, 0});
  const Node clear = add_square(unlit(green, AlphaMode::blended), {-10, -1, 0});
  pass(1, [&] {
    solid.translate({40, 0, 0});
    clear.translate({40, 0, 0});
  });
  EXPECT_EQ(counted_frame().drawn, 2U);
  const ImageOf<std::uint32_t> ids = capture({.ids = true}).ids;
  EXPECT_EQ(at(ids, {0, 1, 0}), solid.id());
  EXPECT_EQ(at(ids, {0, -1, 0}), clear.id());
  std::vector<PickHit> hits;
  renderer->pick(scene, camera, view.settings, size, {16, 8, 1, 1}, [&](auto result) { hits = result.get(); });
  renderer->device().wait();
  ASSERT_EQ(hits.size(), 1U);
  EXPECT_EQ(hits[0].node, solid);
  pass(0.25);
  EXPECT_EQ(counted_frame().frustum_culled, 2U);
}

TEST_F(BetweenSteps, BlendedObjectsSortByTheirDrawnDepth) {
  add_square(unlit(red, AlphaMode::blended));
  const Node rising = add_square(unlit(green, AlphaMode::blended), {0, 0, -2});
  pass(1, [&] { rising.translate({0, 0, 4}); });
  EXPECT_TRUE(shows(at(frame()), red));
  pass(0.5);
  EXPECT_TRUE(shows(at(frame()), green));
}

TEST_F(BetweenSteps, LightsGlide) {
  add_square(matte, DVec3{0}, 4);
  const Node lamp = scene.add({.position = {0, 0, 1}});
  lamp.set_light(PointLight{.intensity = 2, .range = 3});
  const Image expected = frame();
  lamp.set_position({-2, 0, 1});
  pass(1, [&] { lamp.translate({4, 0, 0}); });
  EXPECT_FALSE(alike(frame(), expected));
  pass(0.25);
  EXPECT_TRUE(alike(frame(), expected));
}

TEST_F(BetweenSteps, ShadowsGlideAndKeptMapsFollow) {
  add_wall_and_sun();
  const Node caster = add_square(matte, {3, -2, 0}, 0.75F);
  pass(1, [&] { caster.translate({0, 4, 0}); });
  for (const double y : {-1, 0, 1}) {
    EXPECT_TRUE(shadow_at({0, y, 0})) << y;
    EXPECT_FALSE(shadow_at({0, y == -1 ? 1 : y - 1, 0})) << y;
    pass(0.25);  // the last of these is a step in which nothing moves
  }
  EXPECT_TRUE(shadow_at({0, 1.8, 0}));
  EXPECT_FALSE(shadow_at({0, 1, 0}));
  pass(0.25);
  EXPECT_EQ(counted_frame().draws.shadow, std::vector<std::uint64_t>{0});
}

TEST_F(BetweenSteps, ALampsKeptMapLosesTheShadowOfWhatJumpsAway) {
  add_square(matte, {0, 0, -3}, 20);
  scene.add({.position = {6, 0, 3}})
      .set_light(SpotLight{.direction = {-1, 0, -1}, .intensity = 300, .range = 20, .casts_shadows = true});
  view.settings.shadows.map_size = 512;
  const Node caster = add_square(matte, {3, -50, 0}, 0.75F);
  EXPECT_FALSE(shadow_at({}));
  pass(1, [&] { caster.translate({0, 200, 0}); });
  EXPECT_TRUE(shadow_at({}));
  caster.teleport();
  EXPECT_FALSE(shadow_at({}));
}

TEST_F(BetweenSteps, AFrameWithoutAStepUploadsNoPoses) {
  const std::vector<Node> nodes = scene.add_copies({.mesh = square}, std::vector<Mat4>(5000, Mat4{Mat3{0.1F}}));
  const std::uint64_t resting = resting_upload();
  pass(1, [&] { std::ranges::for_each(nodes, [](Node node) { node.translate({1, 0, 0}); }); });
  EXPECT_GT(counted_frame().upload_bytes, 5000U * 12);
  pass(0.25);
  EXPECT_LE(counted_frame().upload_bytes, resting + 256);  // the blend, and a list of chunks
}

TEST_F(BetweenSteps, SeveralStepsInAFrameAndALateRendererShowTheLastTwo) {
  const Node node = add_square(unlit(red), {-8.5, 0, 0});
  frame();
  pass(3, [&] { node.translate({4, 0, 0}); });
  const Image picture = frame();
  EXPECT_EQ(count_of(picture, red), 64U);
  EXPECT_TRUE(shows(at(picture, {0.1, 0, 0}), red) && shows(at(picture, {0.9, 0, 0}), red));
  renderer = &shared_renderer(Gpu::native, 1);
  restart_view();
  EXPECT_TRUE(same(frame(), picture));
}

TEST_F(BetweenSteps, TeleportedOrNewObjectsDoNotStreak) {
  const Node jumper = add_square(unlit(red), {-1, 1, 0});
  const Node doomed = add_square(unlit(red), {-1, -1, 0});
  pass(1);
  frame();
  pass(1, [&] {
    jumper.translate({2, 0, 0});
    jumper.teleport();
    scene.remove(doomed);
    add_square(unlit(green), {1, -1, 0});
    for (int index = 0; index < 600; ++index) {  // the buffers grow
      add_square(jumper.material(), {50, 0, 0});
    }
    add_square(unlit(blue), {-1, 0, 0});
  });
  const Image between = frame();
  pass(1);
  EXPECT_TRUE(same(between, frame()));
  EXPECT_TRUE(shows(at(between, {1, 1, 0}), red) && shows(at(between, {1, -1, 0}), green));
  EXPECT_TRUE(shows(at(between, {-1, 0, 0}), blue));
}

TEST_F(BetweenSteps, RandomEditsAcrossPagesLookLikeAStillSceneAtTheDrawnPoses) {
  use(Gpu::adopted);
  Dice dice{7};
  const Material paint = unlit(white);
  std::vector<Node> nodes;
  const auto edit = [&] {
    std::erase_if(nodes, [](Node node) { return !node.alive(); });
    nodes.push_back(add_box(paint, dice.point(1.5), Vec3{0.7F}));
    nodes.back().set_color({static_cast<float>(dice.between(0, 1)), static_cast<float>(dice.between(0, 1)), 1});
    nodes.back().set_parent(dice.below(3) == 0 && nodes.size() > 1 ? nodes[dice.below(nodes.size() - 1)] : Node{});
    dice.one_of(nodes).set_position(dice.point(1.5));
    dice.one_of(nodes).set_rotation(dice.rotation());
    dice.one_of(nodes).set_scale(dice.scale() * 0.7F);
    dice.below(2) == 0 ? dice.one_of(nodes).teleport() : scene.remove(dice.one_of(nodes));
  };
  for (int round = 0; round < 60; ++round) {
    if (round == 20) {
      scene.add_copies({}, std::vector<Mat4>(adopted_page_slots, Mat4{1}));
    }
    pass(dice.between(0, 1.5), [&] { edit(), edit(); });
    if (round % 3 == 0) {
      edit();
    }
    Scene still;
    const Mesh cube = still.add_mesh(shapes::box());
    const Material plain = still.add_material({.unlit = true});
    for (const Node& node : nodes) {
      if (node.alive()) {
        still.add({.mesh = cube, .material = plain, .color = node.color()}).set_matrix(node.drawn_world_from_local());
      }
    }
    ASSERT_TRUE(same(frame(), renderer->capture(still, camera, size, {.view = view.settings}).color)) << round;
  }
}

TEST_F(Motion, AFlashAddsTheObjectsOwnColour) {
  for (const bool unlit : {false, true}) {
    const Node node =
        add_square(scene.add_material({.base_color = {0.2F, 0.1F, 0.2F}, .unlit = unlit, .object_effects = true}));
    node.set_color({1, 1, 0});
    const float own = unlit ? 1 : 0;
    EXPECT_TRUE(shows(at(frame()), {0.2F * own, 0.1F * own, 0}));
    node.set_custom({2, 1, 0, 0});
    EXPECT_TRUE(shows(at(frame()), {0.2F * (own + 2), 0.1F * (own + 2), 0}));
    scene.remove(node);
  }
}

TEST_F(Motion, ADissolveRunsDownAndHidesOnlyWhatItStillCovers) {
  const Node front = add_square(scene.add_material({.unlit = true, .object_effects = true}), DVec3{0}, 4);
  const Node high = add_square(unlit(red), {0, 1, -5});
  for (const float left : {1.0F, 0.5F, 0.25F, 0.0F, 1.0F}) {
    front.set_custom({0, left, 0, 0});
    const Image picture = frame();
    EXPECT_EQ(count_of(picture, white), 32 * 32 * left);
    EXPECT_EQ(count_of(picture, red), left < 1 ? 64 : 0);
    EXPECT_EQ(at(capture({.ids = true}).ids, {0, 1, 0}), left < 1 ? high.id() : front.id());
    EXPECT_TRUE(frame_is_plain());
  }
}

TEST_F(Motion, AShadowDissolvesToo) {
  add_wall_and_sun();
  const Node caster = add_square(scene.add_material({.object_effects = true}), {3.5, 0, 0}, 2);
  EXPECT_TRUE(shadow_at({0.5, 0.5, 0}));
  caster.set_custom({0, 0.5F, 0, 0});
  EXPECT_FALSE(shadow_at({0.5, 0.5, 0}));
  EXPECT_TRUE(shadow_at({0.5, -0.5, 0}));
}

TEST_F(Motion, CustomDataMovesUvsSplitsNoBatchAndCostsNothingUntilSet) {
  MaterialDesc desc = four_cells();
  desc.object_effects = true;
  const Material material = scene.add_material(desc);
  const std::array nodes{add_square(material, {-1, 0, 0}), add_square(material, {1, 0, 0}), add_square(material)};
  const FrameStats before = counted_frame();
  nodes[0].set_custom(default_custom);
  EXPECT_EQ(counted_frame().memory.objects, before.memory.objects);
  scene.set_customs(nodes, std::vector<Vec4>{{0, 1, 0.5F, 0}, {0, 1, 0, 0.5F}, {1, 0.5F, 0, 0}});
  const FrameStats after = counted_frame();
  EXPECT_GT(after.memory.objects, before.memory.objects);
  EXPECT_EQ(after.batches, 1U);
  EXPECT_EQ(after.draws.opaque, before.draws.opaque);
  EXPECT_TRUE(shows(at(frame(), {-1.25, 0.25, 0}), green));
  EXPECT_TRUE(shows(at(frame(), {0.75, 0.25, 0}), blue));
}

TEST_F(Motion, CustomDataReachesBothStagesOfAUsersShader) {
  const Shader shader = scene.add_shader({"mine", R"(
    fn displace(in: VertexInput) -> Displaced { return Displaced(vec3f(in.custom.w, 0.0, 0.0), in.normal); }
    fn surface(in: SurfaceInput, given: Surface) -> Surface {
      var out = given;
      out.base_color = vec4f(in.custom.xyz, 1.0);
      return out;
    })",
                                          1});
  const Material material = scene.add_material({.unlit = true, .shader = shader});
  const Node node = add_square(material);
  add_square(material, {-1, 1, 0});
  EXPECT_TRUE(shows(at(frame()), green));
  node.set_custom({0.5F, 0, 0.25F, 1});
  EXPECT_TRUE(shows(at(frame(), {1, 0, 0}), {0.5F, 0, 0.25F}));
  EXPECT_TRUE(shows(at(frame(), {-1, 1, 0}), green));
  scene.remove(node);
  add_square(material);
  EXPECT_TRUE(shows(at(frame()), green));
}

TEST_F(Motion, ASheetPlaysThroughAPauseWithNoUploads) {
  const Node node = add_square(scene.add_material(four_cells()));
  node.set_sprite_sheet(SpriteSheet{.columns = 2, .rows = 2, .first_frame = 1, .frame_rate = 4});
  scene.set_paused(true);
  const std::uint64_t resting = resting_upload();
  for (const double start : {0.0, 86'400.0 * 3, 1'800'000'000.0}) {
    scene.set_real_time(start + 0.125);
    frame();  // a leap of the clock uploads the sprite once
    for (const Color cell : {green, blue, white, green}) {
      EXPECT_EQ(counted_frame().upload_bytes, resting);
      EXPECT_EQ(count_of(frame(), cell), 64U) << scene.real_time();
      scene.advance(0.25);
    }
  }
  node.set_sprite_sheet(SpriteSheet{.scroll = {0.25F, 0}});
  for (const double seconds : {2.0, 1'800'000'002.0}) {
    scene.set_real_time(seconds);
    EXPECT_TRUE(shows(at(frame(), {-0.25, 0.25, 0}), green));
  }
}

TEST_F(Motion, AClipKeepsItsPaceAfterYears) {
  const Node node = add_square(scene.add_material(four_cells()));
  scene.advance((1024.0 * 100'000) - 0.75);
  node.set_sprite_clips(SpriteClips{2, 2, {{"walk", 0, 3, 2}}});
  for (const Color cell : {red, green, blue, red}) {
    EXPECT_EQ(count_of(frame(), cell), 64U);
    scene.advance(0.5);
  }
}

TEST_F(Motion, AClipPausesWithTheSceneAndHoldsItsLastCell) {
  const Node node = add_square(scene.add_material(four_cells()));
  node.set_sprite_clips(SpriteClips{2, 2, {{"idle", 3}, {"die", 0, 3, 2, false}}});
  EXPECT_EQ(count_of(frame(), white), 64U);
  scene.advance(7.3);
  node.play_sprite("die");
  const std::uint64_t resting = resting_upload();
  for (const Color cell : {red, green, blue, blue}) {
    scene.set_paused(true);
    scene.advance(0.5);
    EXPECT_EQ(counted_frame().upload_bytes, resting);
    EXPECT_EQ(count_of(frame(), cell), 64U) << scene.time();
    scene.set_paused(false);
    scene.advance(0.51);
  }
}

TEST_F(Motion, AMaskedSpritesShadowFollowsItsCell) {
  add_wall_and_sun();
  const Node sprite = add_square(scene.add_material(four_cells(AlphaMode::masked)), {3, 0, 0});
  sprite.set_sprite_sheet(SpriteSheet{.columns = 2, .rows = 2, .first_frame = 2, .frame_rate = 1});
  scene.set_paused(true);
  for (const bool solid : {true, false, true}) {
    EXPECT_EQ(shadow_at({0.25, -0.25, 0}), solid);
    scene.advance(1);
  }
}

TEST_F(Motion, ABillboardLooksTheSameToEveryCamera) {
  for (const AlphaMode mode : {AlphaMode::opaque, AlphaMode::blended}) {
    const Node node = add_square(scene.add_material(four_cells(mode)));
    node.set_scale({2, 1, 1});
    const Camera front = camera;
    const Image expected = frame();
    node.set_billboard(true);
    node.set_euler({1, 2, 3});
    for (const DVec3 eye : {DVec3{0, 0, -10}, DVec3{10, 0, 0}, DVec3{3, 8, -4}}) {
      camera.position = eye;
      camera.look_at({}, {1, 2, 0});
      EXPECT_TRUE(same(frame(), expected)) << eye.x;
    }
    scene.remove(node);
    camera = front;
  }
}

TEST_F(Motion, ABillboardStaysUprightInThePicturesCorners) {
  size = {96, 96};
  use_perspective();
  const Node node = add_square(scene.add_material(four_cells()), {-3, 3, -4});
  const Image expected = frame();
  node.set_billboard(true);
  node.set_euler({1, 2, 3});
  EXPECT_TRUE(same(frame(), expected));
}

TEST_F(Motion, ABillboardIsCulledByWhatItTurnsTo) {
  for (const AlphaMode mode : {AlphaMode::opaque, AlphaMode::blended}) {
    const Node node = add_square(unlit(red, mode), {3.5, 0, 0}, 4);
    node.rotate_y(degrees(90));  // unturned, it is a sliver outside the view
    node.set_billboard(true);
    EXPECT_EQ(count_of(frame(), red), 4U * 32);
    node.set_position({9, 0, 0});
    EXPECT_EQ(counted_frame().frustum_culled, 1U);
    scene.remove(node);
  }
}

TEST_F(Motion, ABillboardsShadowTurnsWithTheCamera) {
  add_square(matte, {0, 0, -3}, 20);
  scene.add({.position = {6, 0, 3}})
      .set_light(SpotLight{.direction = {-1, 0, -1}, .intensity = 300, .range = 20, .casts_shadows = true});
  const Node bar = add_square(matte, {3, 0, 0});
  bar.set_scale({0.25F, 1.5F, 1});
  bar.set_billboard(true);
  EXPECT_TRUE(shadow_at({0, 1, 0}));
  camera.look_at({}, {1, 0, 0});
  EXPECT_FALSE(shadow_at({0, 1, 0}));
  EXPECT_TRUE(shadow_at({1, 0, 0}));
}

TEST_F(Motion, AllPartsOfANodeShareItsCustomDataSpriteAndFacing) {
  MaterialDesc desc = four_cells();
  desc.object_effects = true;
  const Node node = add_square(unlit(white), DVec3{0}, 2);
  node.set_parts({{scene.add_mesh(shapes::box(Vec3{0.01F}))}, {square, scene.add_material(desc)}});
  node.rotate_y(2);
  frame();
  node.set_billboard(true);
  node.set_sprite_sheet(SpriteSheet{.columns = 2, .rows = 2, .first_frame = 1});
  node.set_custom({0, 0.25F, 0, 0});
  EXPECT_EQ(count_of(frame(), green), 16U * 4);
}

TEST_F(BetweenSteps, AClearedSceneGlidesAgain) {
  const Node node = add_square(unlit(red), {-1, 0, 0});
  pass(1, [&] { node.translate({4, 0, 0}); });
  const Image expected = frame();
  scene.clear();
  square = scene.add_mesh(square_data());
  const Node next = add_square(unlit(red));
  EXPECT_TRUE(same(frame(), expected));
  next.translate({-1, 0, 0});
  pass(1, [&] { next.translate({4, 0, 0}); });
  EXPECT_TRUE(same(frame(), expected));
}

TEST_F(Motion, NegativeScaleFlipsABillboard) {
  const Node node = add_square(scene.add_material(four_cells()));
  for (const Vec3 scale : {Vec3{-2, 1, 1}, Vec3{2, -1, 1}}) {
    node.set_scale(scale);
    node.set_billboard(false);
    const Image expected = frame();
    const Ray ray{{0.25, 0.125, 5}, {0, 0, -1}};
    const std::uint32_t triangle = scene.cast_ray(ray).value().triangle;
    node.set_billboard(true);
    EXPECT_TRUE(same(frame(), expected));
    EXPECT_EQ(scene.cast_ray(ray).value().triangle, triangle);
  }
}

}  // namespace
}  // namespace myriad::test
