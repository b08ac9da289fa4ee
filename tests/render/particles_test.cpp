#include <glm/geometric.hpp>
#include <myriad/fixed_step.hpp>

#include "render/render_fixture.hpp"

namespace myriad::test {
namespace {

/// The view is 8 units high and wide, at 8 pixels a unit.
class ParticleTest : public RenderTest {
 protected:
  ParticleTest() {
    size = {64, 64};
    camera = Camera::orthographic({.eye = {0, 0, 10}, .height = 8, .far_plane = 100});
  }

  Texture texture_of(Size texels, std::initializer_list<Color> colors) {
    Image image = Image::filled(texels);
    std::ranges::transform(colors, image.pixels.begin(), encoded);
    return scene.add_texture(std::move(image));
  }
  /// Solid squares of 4 by 4 pixels that stand still for 10 seconds, born one a second.
  ParticleEmitter squares() {
    return {.texture = solid, .rate = 1, .lifetime = 10, .size = 0.5F, .fade_out_start = 1, .velocity = Vec3{0}};
  }
  ParticleEmitter one_square(float side = 0.5F) {
    ParticleEmitter desc = squares();
    desc.burst_count = 1;
    desc.size = side;
    return desc;
  }
  /// A burst of squares of one pixel.
  ParticleEmitter specks(std::uint32_t count) {
    ParticleEmitter desc = one_square(0.125F);
    desc.burst_count = count;
    desc.rate = all_at_once;
    return desc;
  }
  Node emit(const ParticleEmitter& desc, DVec3 position = DVec3{0}) {
    const Node node = scene.add({.position = position});
    node.set_emitter(desc);
    return node;
  }
  Image after(double seconds) {
    scene.advance(seconds);
    return frame();
  }

  /// The centres of the pixels that are not black, in the picture's units.
  static std::vector<DVec3> lit_points(const Image& image) {
    std::vector<DVec3> points;
    for (std::uint32_t y = 0; y < image.height; ++y) {
      for (std::uint32_t x = 0; x < image.width; ++x) {
        if (image.at(x, y) != encoded(black)) {
          points.emplace_back((x - 31.5) / 8, (31.5 - y) / 8, 0);
        }
      }
    }
    return points;
  }
  static Bounds lit_bounds(const Image& image) {
    Bounds bounds;
    for (const DVec3& point : lit_points(image)) {
      bounds.include(Bounds{point - DVec3{0.0625, 0.0625, 0}, point + DVec3{0.0625, 0.0625, 0}});
    }
    return bounds;
  }
  static testing::AssertionResult spans(const Image& image, DVec2 low, DVec2 high, double tolerance = 1e-6) {
    const Bounds bounds = lit_bounds(image);
    const testing::AssertionResult lower = close_to(bounds.min, {low, 0}, tolerance);
    return lower ? close_to(bounds.max, {high, 0}, tolerance) : lower;
  }
  static testing::AssertionResult is_circle(const Image& image, double radius) {
    for (const DVec3& point : lit_points(image)) {
      if (std::abs(glm::length(point) - radius) > 0.1) {
        return testing::AssertionFailure() << "a pixel is " << glm::length(point) << " from the centre";
      }
    }
    return spans(image, DVec2{-radius}, DVec2{radius}, 0.2);
  }
  /// Shows +X to the right, and -Z up.
  void look_down() { camera = Camera::orthographic({.eye = {0, 10, 0}, .up = {0, 0, -1}, .height = 8}); }
  std::uint64_t draws() { return counted_frame().draws.transparent; }

  Texture solid = texture_of({1, 1}, {white});
};

TEST_F(ParticleTest, TheLivingAreThoseBornWithinALifetime) {
  ParticleEmitter desc = squares();
  desc.lifetime = 3.5F;
  desc.velocity = {1, 0, 0};
  emit(desc);
  EXPECT_EQ(count_of(frame(), white), 16);
  EXPECT_EQ(count_of(after(2.25), white), 3 * 16);
  EXPECT_EQ(count_of(after(1), white), 4 * 16);
  EXPECT_TRUE(spans(after(0.5), {0.5, -0.25}, {3, 0.25}));
  EXPECT_TRUE(spans(after(1e10), {0.5, -0.25}, {3, 0.25}));
  EXPECT_EQ(count_of(after(-2e10), white), 0);
}

TEST_F(ParticleTest, BirthsWaitWhileTheEmitterIsFull) {
  ParticleEmitter desc = squares();
  desc.lifetime = 4;
  desc.max_particles = 2;  // born at 0, 1, 4, 5, 8...
  desc.velocity = {1, 0, 0};
  emit(desc);
  EXPECT_TRUE(spans(after(3.5), {2.25, -0.25}, {3.75, 0.25}));
  const Image picture = after(1);
  EXPECT_EQ(count_of(picture, white), 2 * 16);
  EXPECT_TRUE(spans(picture, {0.25, -0.25}, {3.75, 0.25}));
}

TEST_F(ParticleTest, ABurstFinishesWhenItsLastParticleDiesAndKeepsItsNode) {
  scene.advance(100);
  ParticleEmitter desc = squares();
  desc.burst_count = 3;
  const Node node = emit(desc);
  EXPECT_FALSE(node.emitter_finished());
  EXPECT_EQ(count_of(after(11.5), white), 16);
  EXPECT_FALSE(node.emitter_finished());
  EXPECT_EQ(count_of(after(0.5), white), 0);
  EXPECT_TRUE(node.emitter_finished());
  EXPECT_EQ(node.emitter(), desc);
  node.set_emitter(desc);
  EXPECT_FALSE(node.emitter_finished());
}

TEST_F(ParticleTest, AStoppedEmittersParticlesFlyOn) {
  ParticleEmitter desc = squares();
  desc.velocity = {1, 0, 0};
  desc.head_start = 1.5F;
  const Node node = emit(desc);
  node.stop_emitter();
  EXPECT_TRUE(spans(after(2), {2.25, -0.25}, {3.75, 0.25}));
  scene.advance(7.5);
  EXPECT_TRUE(node.emitter_finished());
}

TEST_F(ParticleTest, FlightIsBallisticAndFollowsTheScenesClock) {
  ParticleEmitter desc = one_square();
  desc.velocity = {2, 4, 0};
  desc.acceleration = {0, -3, 0};
  emit(desc, {-2, 0, 0});
  EXPECT_TRUE(spans(after(2), {1.75, 1.75}, {2.25, 2.25}));
  scene.set_paused(true);
  EXPECT_TRUE(spans(after(1), {1.75, 1.75}, {2.25, 2.25}));
}

TEST_F(ParticleTest, SizeAndColourRunLinearlyAndTheNodeTints) {
  ParticleEmitter desc = one_square(1);
  desc.end_size = 5;
  desc.color = red;
  desc.end_color = blue;
  const Node node = emit(desc);
  const Image picture = after(2.5);
  EXPECT_TRUE(spans(picture, {-1, -1}, {1, 1}));
  EXPECT_TRUE(shows(at(picture), {0.75F, 0, 0.25F}));
  node.set_color({1, 1, 0, 0.5F});
  EXPECT_TRUE(shows(at(frame()), {0.375F, 0, 0}));
}

TEST_F(ParticleTest, AlphaFadesInAndOut) {
  ParticleEmitter desc = one_square();
  desc.color.a = 0.8F;
  desc.fade_in_end = 0.2F;
  desc.fade_out_start = 0.6F;
  emit(desc);
  desc.fade_in_end = desc.fade_out_start = 0;
  emit(desc, {2, 0, 0});
  EXPECT_TRUE(shows(at(after(1)), Color::grey(0.4F)));
  EXPECT_TRUE(shows(at(after(3)), Color::grey(0.8F)));
  EXPECT_TRUE(shows(at(after(5)), Color::grey(0.2F)));
  EXPECT_TRUE(shows(at(frame(), {2, 0, 0}), Color::grey(0.08F)));
}

TEST_F(ParticleTest, WithNoTextureOrARemovedOneItIsASoftDot) {
  const Node node = emit(one_square(4), {0.0625, -0.0625, 0});
  frame();
  scene.remove(solid);
  const Image dot = frame();
  EXPECT_TRUE(shows(dot.at(32, 32), white));
  for (const Rgba8 half_way : {dot.at(40, 32), dot.at(24, 32), dot.at(32, 40), dot.at(32, 24)}) {
    EXPECT_TRUE(shows(half_way, Color::grey(0.75F * 0.75F)));
  }
  EXPECT_TRUE(shows(dot.at(44, 44), black));
  solid = {};
  node.set_emitter(one_square(4));
  EXPECT_TRUE(same(frame(), dot));
}

TEST_F(ParticleTest, AStripLoopsFromEachBirthAndCellsDoNotBleed) {
  ParticleEmitter desc = one_square(1);
  desc.texture = texture_of({3, 1}, {red, green, blue});
  desc.frame_count = 3;
  desc.frame_rate = 2;
  emit(desc);
  EXPECT_EQ(count_of(after(0.25), red), 64);
  EXPECT_EQ(count_of(after(0.5), green), 64);
  EXPECT_EQ(count_of(after(0.5), blue), 64);
  EXPECT_EQ(count_of(after(0.5), red), 64);
}

TEST_F(ParticleTest, JitterFillsABox) {
  ParticleEmitter desc = specks(4000);
  desc.velocity = {1, 0, 0};
  desc.velocity_jitter = 0.48F;  // at 0.5, the outermost edges would run through pixels' centres
  emit(desc);
  const Image picture = after(2);
  EXPECT_TRUE(spans(picture, {1, -1}, {3, 1}));
  EXPECT_EQ(count_of(picture, white), 256);
}

TEST_F(ParticleTest, AConeKeepsTheSpeed) {
  ParticleEmitter desc = specks(20000);
  desc.velocity = {0, 3, 0};
  desc.cone_half_angle = degrees(30);
  const Node node = emit(desc);
  EXPECT_TRUE(spans(after(1), {-1.5, 1.5 * std::numbers::sqrt3}, {1.5, 3}, 0.125));
  desc.cone_half_angle = degrees(180);
  node.set_emitter(desc);
  EXPECT_TRUE(spans(after(1), {-3, -3}, {3, 3}, 0.125));
}

TEST_F(ParticleTest, ARingIsLevelAndSpreadsOrConverges) {
  ParticleEmitter desc = specks(500);
  desc.ring_radius = 2;
  desc.radial_speed = 1;
  const Node node = emit(desc);
  look_down();
  EXPECT_TRUE(is_circle(frame(), 2));
  EXPECT_TRUE(is_circle(after(1), 3));
  desc.converge = true;
  desc.velocity = {0, 0.5F, 0};
  node.set_emitter(desc);
  EXPECT_TRUE(is_circle(after(2), 1));
}

TEST_F(ParticleTest, InASceneWhoseUpIsZTheRingLiesInXY) {
  scene = Scene{{.up = UpAxis::z}};
  solid = texture_of({1, 1}, {white});
  ParticleEmitter desc = specks(500);
  desc.ring_radius = 2;
  desc.facing = ParticleFacing::flat;
  emit(desc);
  camera = Camera::orthographic({.eye = {0, 0, 10}, .up = {0, 1, 0}, .height = 8});
  EXPECT_TRUE(is_circle(frame(), 2));
}

TEST_F(ParticleTest, TheNodeTurnsOnlyWhatItIsAskedTo) {
  ParticleEmitter desc = specks(1000);
  desc.ring_radius = 1;
  desc.radial_speed = 1;
  desc.size = 0.25F;
  const Node node = emit(desc);
  node.rotate_x(degrees(90));  // +Y to +Z, and +Z to -Y
  const auto flown = [&] {
    node.set_emitter(desc);
    return after(1);
  };
  EXPECT_TRUE(spans(flown(), {-2.125, -0.125}, {2.125, 0.125}));
  desc.orient_ring = true;
  EXPECT_TRUE(spans(flown(), {-2.125, -1.125}, {2.125, 1.125}));
  desc.radial_in_ring_plane = true;
  desc.velocity = {0, 0, 1};
  EXPECT_TRUE(spans(flown(), {-2.125, -2.125}, {2.125, 2.125}));
  desc.inherit_orientation = true;
  EXPECT_TRUE(spans(flown(), {-2.125, -3.125}, {2.125, 1.125}));
}

TEST_F(ParticleTest, LocalParticlesFollowTheNodeAndWorldOnesStay) {
  ParticleEmitter desc = one_square();
  desc.velocity = {1, 0, 0};
  desc.acceleration = {0, -1, 0};
  for (const ParticleSpace space : {ParticleSpace::world, ParticleSpace::local}) {
    desc.space = space;
    const Node node = emit(desc);
    scene.advance(1);
    node.set_position(-2, 0, 0);
    node.set_scale(Vec3{2});
    node.rotate_z(degrees(90));
    EXPECT_TRUE(space == ParticleSpace::world ? spans(frame(), {0.75, -0.75}, {1.25, -0.25})
                                              : spans(frame(), {-2.5, 1}, {-1.5, 2}));
    scene.remove(node);
  }
}

TEST_F(ParticleTest, AMovingEmitterLeavesEachParticleWhereItWasBorn) {
  const Node carrier = scene.add({.position = {-3, 0, 0}});
  emit(squares()).set_parent(carrier);
  for (const DVec3 position : {DVec3{1, 0, 0}, DVec3{1, 3, 0}}) {  // and no frame is drawn
    scene.advance(2);
    carrier.set_position(position);
  }
  const Image picture = frame();
  EXPECT_EQ(count_of(picture, white), 5 * 16);
  for (const DVec2 birth : {DVec2{-3, 0}, DVec2{-1, 0}, DVec2{1, 0}, DVec2{1, 1.5}, DVec2{1, 3}}) {
    EXPECT_TRUE(shows(at(picture, {birth, 0}), white));
  }
}

TEST_F(ParticleTest, NoneIsBornAlongATeleport) {
  ParticleEmitter desc = squares();
  desc.rate = 20;
  const Node node = emit(desc, {-3, 0, 0});
  scene.advance(1.01);
  node.set_position({3, 0, 0});
  node.teleport();
  for (const double seconds : {0.0, 0.001, 0.001}) {
    EXPECT_TRUE(spans(after(seconds), {-3.25, -0.25}, {-2.75, 0.25}));
  }
  EXPECT_EQ(count_of(after(1), white), 2 * 16);
}

TEST_F(ParticleTest, ATrailStaysShortHoweverSmallTheSteps) {
  const Node node = emit(squares(), {-12, 0, 0});
  for (int step = 0; step < 15 * 1024; ++step) {
    scene.advance(1.0 / 1024);
    node.translate({1.0 / 1024, 0, 0});
  }
  EXPECT_EQ(count_of(frame(), white), (7 * 16) + 8);  // born at -4, which is half in view, to 3
  EXPECT_LT(counted_frame().upload_bytes, 20000);
}

TEST_F(ParticleTest, UnderAFixedStepParticlesStartAtTheDrawnPose) {
  const Node node = emit(squares());
  FixedStep{{.rate = 1}}.advance(scene, 1.5, [&](double) { node.set_position(4, 0, 0); });
  EXPECT_TRUE(spans(frame(), {1.75, -0.25}, {2.25, 0.25}));
}

TEST_F(ParticleTest, SpinIsCounterClockwiseAndStretchFollowsTheVelocity) {
  ParticleEmitter desc = one_square(2);
  desc.texture = texture_of({1, 2}, {red, green});
  desc.min_spin = desc.max_spin = degrees(90);
  const Node node = emit(desc);
  EXPECT_TRUE(shows(at(frame(), {0, 0.9, 0}), red));
  EXPECT_TRUE(shows(at(after(1), {-0.9, 0, 0}), red));

  desc.velocity = {2, 0, 5};
  desc.stretch = 1;
  node.set_emitter(desc);
  const Image picture = after(0.5);
  EXPECT_TRUE(spans(picture, {-1, -1}, {3, 1}));
  EXPECT_TRUE(shows(at(picture, {2.9, 0, 0}), red));
}

TEST_F(ParticleTest, FlatParticlesLieAcrossTheNodesUpAxis) {
  ParticleEmitter desc = one_square(2);
  desc.texture = texture_of({2, 2}, {red, green, blue, white});
  desc.facing = ParticleFacing::flat;
  emit(desc);
  EXPECT_TRUE(lit_points(frame()).empty());
  look_down();
  EXPECT_TRUE(shows(at(frame(), {-0.9, 0, -0.9}), red));
  EXPECT_TRUE(shows(at(frame(), {0.9, 0, -0.9}), green));
}

TEST_F(ParticleTest, BlendedParticlesAreDrawnBackToFrontOnEveryDevice) {
  ParticleEmitter desc = squares();
  desc.rate = 500;
  desc.color = red;
  desc.end_color = blue;
  desc.head_start = 7.5F;
  for (const int side : {-1, 1}) {  // the oldest is the farthest, or the nearest
    desc.velocity.z = static_cast<float>(side);
    emit(desc, {side, 0, 0});
  }
  for (const Gpu kind : {Gpu::native, Gpu::portable, Gpu::adopted}) {
    use(kind);
    restart_view();
    const Image picture = frame();
    EXPECT_TRUE(shows(at(picture, {-1, 0, 0}), red));
    EXPECT_TRUE(shows(at(picture, {1, 0, 0}), {0.25F, 0, 0.75F}));
  }
}

TEST_F(ParticleTest, EmittersSortAmongBlendedObjectsAndHideBehindOpaqueOnes) {
  ParticleEmitter desc = one_square(4);
  desc.color = {1, 0, 0, 0.5F};
  emit(desc, {0, 0, 1});
  desc.color = {0, 0, 1, 0.5F};
  emit(desc, {0, 0, -1});
  add_square(unlit({0, 1, 0, 0.5F}, AlphaMode::blended));
  add_square(unlit(white), {1.5, 0, 2});
  const Image picture = frame();
  EXPECT_TRUE(shows(at(picture), {0.5F, 0.25F, 0.125F}));
  EXPECT_TRUE(shows(at(picture, {1.5, 0, 0}), white));
  EXPECT_EQ(at(capture({.ids = true}).ids, {-1.5, 0, 0}), 0);
}

TEST_F(ParticleTest, AdditiveParticlesAddUpInEveryKindOfFrame) {
  ParticleEmitter desc = specks(3);
  desc.size = 1;
  desc.additive = true;
  desc.color = {0.5F, 0, 0, 0.5F};
  emit(desc);
  view.settings.background = blue;
  const Color sum{0.75F, 0, 1};
  EXPECT_TRUE(shows(at(frame()), sum, 2));
  view.settings.msaa = true;
  EXPECT_TRUE(shows(at(frame()), sum, 2));
  view.settings.order_independent = true;
  add_square(unlit({1, 1, 1, 0.5F}, AlphaMode::blended), {3, 0, 0});
  EXPECT_TRUE(shows(at(frame()), sum, 2));
  view.settings.effects.hdr = true;
  EXPECT_TRUE(shows(at(frame()), sum, 2));
  view.settings.effects.outline.emplace();
  EXPECT_TRUE(shows(at(frame()), sum, 2));
}

TEST_F(ParticleTest, FogTintsBlendedParticlesAndFadesAdditiveOnes) {
  scene.set_fog(Fog{.color = green, .mode = FogMode::linear, .end = 20});
  ParticleEmitter desc = one_square();
  desc.color = red;
  const Node node = emit(desc);
  EXPECT_TRUE(shows(at(frame()), {0.5F, 0.5F, 0}));
  desc.additive = true;
  node.set_emitter(desc);
  EXPECT_TRUE(shows(at(frame()), {0.5F, 0, 0}));
}

TEST_F(ParticleTest, SectionPlanesCutThem) {
  emit(one_square(2));
  view.settings.sections = {{.normal = {1, 0, 0}}};
  EXPECT_TRUE(spans(frame(), {-1, -1}, {0, 1}));
}

TEST_F(ParticleTest, TheSameSeedAndTimeGiveTheSamePictureFarFromTheOriginToo) {
  use_perspective();
  ParticleEmitter desc{.rate = 300, .lifetime = 2, .seed = 7, .size = 1, .end_color = red, .velocity_jitter = 2};
  const Node node = emit(desc, {0, 0, -5});
  for (int step = 0; step < 10; ++step) {
    after(0.25);
  }
  const Image stepped = frame();
  EXPECT_GT(lit_points(stepped).size(), 500);
  EXPECT_TRUE(same(capture().color, stepped));

  const DVec3 away{6.4e6, -3e7, 1e8};
  camera = Camera::perspective({.eye = away, .target = away - DVec3{0, 0, 1}, .fov = degrees(90), .near_plane = 0.1});
  node.translate(away);
  node.set_emitter(desc);
  use(Gpu::portable);
  restart_view();
  EXPECT_TRUE(same(after(2.5), stepped));
  desc.seed = 8;
  node.set_emitter(desc);
  EXPECT_FALSE(same(after(2.5), stepped));
}

TEST_F(ParticleTest, AnEmitterIsDrawnOnlyWhileItsParticlesMayShow) {
  ParticleEmitter desc = one_square();
  desc.velocity = {10, 0, 0};
  const Node node = emit(desc, {-20, 0, 0});
  EXPECT_EQ(draws(), 0);
  EXPECT_EQ(count_of(after(2), white), 16);
  EXPECT_EQ(draws(), 1);
  view.settings.layers = 2;
  EXPECT_EQ(draws(), 0);
  node.set_layers(2);
  EXPECT_EQ(draws(), 1);
  node.set_visible(false);
  EXPECT_EQ(draws(), 0);
  scene.remove(node);
  EXPECT_FALSE(scene.add().emitter());
  EXPECT_EQ(std::ranges::count(counted_frame().passes, "particles", &PassTime::name), 0);
}

TEST_F(ParticleTest, CullingChangesNoPixel) {
  use_perspective();
  for (std::uint32_t index = 0; index < 300; ++index) {
    const auto pick = [&](std::uint32_t prime) {
      return static_cast<float>((index * 7919 / 3) % prime) / static_cast<float>(prime);
    };
    const Node node = emit({.texture = index % 2 == 0 ? solid : Texture{},
                            .additive = index % 7 == 0,
                            .facing = index % 5 == 0 ? ParticleFacing::flat : ParticleFacing::camera,
                            .rate = 20,
                            .seed = index,
                            .end_size = 2 * pick(11),
                            .color = {pick(13), pick(17), 1, 0.5F},
                            .velocity = {8 * pick(19), 3, 0},
                            .velocity_jitter = pick(23),
                            .cone_half_angle = index % 3 == 0 ? std::optional{pick(29)} : std::nullopt,
                            .ring_radius = 2 * pick(31),
                            .radial_speed = pick(37),
                            .converge = index % 11 == 0,
                            .acceleration = {0, -12 * pick(41), 0},
                            .stretch = index % 4 == 0 ? 0.3F : 0,
                            .random_angle = true,
                            .space = index % 6 < 2 ? ParticleSpace::local : ParticleSpace::world,
                            .inherit_orientation = index % 8 < 4},
                           {(60 * pick(43)) - 30, (60 * pick(47)) - 30, -12 * pick(53)});
    node.set_euler({6 * pick(59), 6 * pick(61), 6 * pick(67)});
    node.set_scale({1, 0.5F + pick(71), 1});
  }
  const Image culled = after(1.5);
  EXPECT_GT(lit_points(culled).size(), 500);
  EXPECT_LT(draws(), 200);
  view.settings.culling = false;
  EXPECT_EQ(draws(), 300);
  EXPECT_TRUE(same(frame(), culled));
}

TEST_F(ParticleTest, MoreThanTheDeviceHoldsIsAnErrorThatLosesNothing) {
  use(Gpu::adopted);
  const Node node = emit(specks(100000));
  EXPECT_TRUE(refuses([&] { return frame(); }, "100000 particles", ErrorCode::limit));
  node.set_emitter(one_square());
  EXPECT_EQ(count_of(frame(), white), 16);
}

TEST_F(ParticleTest, ABadFieldIsNamedAndTheEmitterIsKept) {
  const Node node = emit(squares());
  const float nan = std::numeric_limits<float>::quiet_NaN();
  const std::vector<std::pair<std::string, ParticleEmitter>> cases{{"frame_count", {.frame_count = 0}},
                                                                   {"rate", {.rate = 0}},
                                                                   {"lifetime", {.lifetime = all_at_once}},
                                                                   {"max_particles", {.max_particles = 0}},
                                                                   {"end_size", {.end_size = -1}},
                                                                   {"end_color", {.end_color = Color{1, 1, 1, 2}}},
                                                                   {"fade_in_end", {.fade_in_end = 2}},
                                                                   {"velocity", {.velocity = Vec3{nan}}},
                                                                   {"cone_half_angle", {.cone_half_angle = 30}},
                                                                   {"max_spin", {.min_spin = 1}}};
  for (const auto& bad : cases) {
    EXPECT_TRUE(refuses([&] { node.set_emitter(bad.second); }, bad.first));
  }
  EXPECT_TRUE(refuses([&] { Scene{}.add().set_emitter(squares()); }, "texture", ErrorCode::stale_handle));
  EXPECT_EQ(node.emitter(), squares());
}

TEST_F(ParticleTest, EqualEmittersDifferByTheirPlacesUnlessTheyHaveASeed) {
  ParticleEmitter desc = specks(20);
  desc.velocity_jitter = 2;
  const auto picture_at = [&](double x, double moved = 0) {
    const Node node = emit(desc, {x, 0, 0});
    scene.advance(1);
    node.translate({moved, 0, 0});
    camera.position.x = x;
    Image picture = frame();
    scene.remove(node);
    return picture;
  };
  EXPECT_FALSE(same(picture_at(1), picture_at(2)));
  EXPECT_TRUE(same(picture_at(1), picture_at(1 - 1e-9)));
  EXPECT_TRUE(same(picture_at(1), picture_at(1, 5)));
  desc.seed = 3;
  EXPECT_TRUE(same(picture_at(1), picture_at(2)));
}

TEST_F(ParticleTest, SmallAdditiveOnesLookTheSameWhenKernelsAddThem) {
  size = {160, 96};
  camera = Camera::perspective({.eye = {0, 1, 7}});
  view.settings.viewport = Rect{8, 4, 144, 88};
  view.settings.sections = {{.point = {2, 0, 0}, .normal = {1, 0, 0}}};
  scene.set_fog(Fog{.color = black, .density = 0.1F});
  add_square(unlit(Color::grey(0.05F)), {-1, 0, 0}, 2);
  add_square(unlit({0, 0.2F, 0, 0.5F}, AlphaMode::blended), {1, 1, 6}, 0.3F);
  ParticleEmitter desc{.additive = true,
                       .rate = 150,
                       .lifetime = 2,
                       .head_start = 2,
                       .size = 0.08F,
                       .end_size = 0.9F,
                       .color = {0.1F, 0.05F, 0.02F},
                       .velocity = Vec3{0},
                       .velocity_jitter = 2,
                       .random_angle = true};
  emit(desc);
  desc.texture = texture_of({2, 2}, {red, green, blue, white});
  desc.facing = ParticleFacing::flat;
  emit(desc, {0, -1, 0});
  for (const bool msaa : {false, true}) {
    view.settings.msaa = msaa;
    view.settings.rasteriser = Rasteriser::hardware;
    const Image drawn = frame();
    view.settings.rasteriser = Rasteriser::compute;
    const Image added = frame();
    const bool can = device_options().backend != Backend::opengl;
    EXPECT_EQ(std::ranges::count(counted_frame().passes, "splat", &PassTime::name), can ? 1 : 0);
    EXPECT_GT(lit_points(drawn).size(), 3000U);
    std::size_t different = 0;
    for (std::size_t index = 0; index < drawn.pixels.size(); ++index) {
      different += steps_between(drawn.pixels[index], added.pixels[index]) > 3 ? 1 : 0;
    }
    EXPECT_LT(different, drawn.pixels.size() / 200) << msaa;
    EXPECT_TRUE(same(frame(), added));
  }
}

TEST_F(ParticleTest, SumsOfVeryBrightOnesDoNotWrapAround) {
  view.settings.rasteriser = Rasteriser::compute;
  ParticleEmitter desc = one_square();
  desc.additive = true;
  desc.burst_count = 64;
  desc.rate = all_at_once;
  desc.color = {4096, 0, 1.0F / 128};
  emit(desc);
  EXPECT_TRUE(shows(at(after(1)), {1, 0, 0.5F}, 8));
}

}  // namespace
}  // namespace myriad::test
