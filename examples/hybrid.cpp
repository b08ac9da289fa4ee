// Skinned heroes dance round a fire, among 20,000 plain onlookers and particles: ./run example hybrid [FRAMES]
#include "example.hpp"

using namespace myriad;

namespace {

constexpr int heroes = 9;
constexpr int onlookers = 20'000;
constexpr float turn = degrees(360);

/// A figure of capsules on six joints, with two clips.
ModelData make_hero() {
  enum Joint : std::uint8_t { hips, chest, left_arm, right_arm, left_leg, right_leg };
  ModelData hero{.name = "hero"};
  hero.nodes = {{.name = "hips", .position = {0, 0.9, 0}, .children = {chest, left_leg, right_leg}},
                {.name = "chest", .position = {0, 0.3, 0}, .children = {left_arm, right_arm}},
                {.name = "left arm", .position = {0.3, 0.25, 0}},
                {.name = "right arm", .position = {-0.3, 0.25, 0}},
                {.name = "left leg", .position = {0.13, 0, 0}},
                {.name = "right leg", .position = {-0.13, 0, 0}},
                {.name = "body", .parts = {{.mesh = 0, .material = 0}}, .skin = 0}};
  hero.scenes = {{.roots = {hips, 6}}};
  hero.materials = {{.desc = {.roughness = 0.35F}}};

  // Each shape lies in its joint's own space, so the skin needs no bind matrices.
  hero.skins = {{.joints = {hips, chest, left_arm, right_arm, left_leg, right_leg}}};
  MeshData body;
  const auto add_limb = [&](Joint joint, float y, float radius, float height) {
    const MeshData limb = shapes::capsule({.radius = radius, .height = height, .segments = 16, .rings = 4});
    for (const std::uint32_t index : limb.indices) {
      body.indices.push_back(index + static_cast<std::uint32_t>(body.positions.size()));
    }
    for (const Vec3& position : limb.positions) {
      body.positions.push_back(position + Vec3{0, y, 0});
    }
    body.normals.insert(body.normals.end(), limb.normals.begin(), limb.normals.end());
    body.skin0.resize(body.positions.size(), {{joint}, {1, 0, 0, 0}});
  };
  add_limb(hips, 0.1F, 0.21F, 0.5F);
  add_limb(chest, 0.08F, 0.23F, 0.62F);
  add_limb(chest, 0.58F, 0.16F, 0.38F);
  for (const Joint limb : {left_arm, right_arm, left_leg, right_leg}) {
    limb < left_leg ? add_limb(limb, -0.3F, 0.075F, 0.75F) : add_limb(limb, -0.42F, 0.1F, 0.96F);
  }
  hero.meshes = {{.data = std::move(body)}};

  const auto swing = [](Joint joint, Vec3 from, Vec3 to) {
    Track track{.node = joint, .property = Property::rotation, .times = {0, 0.45F, 0.9F}};
    for (const Quat key : {from_euler(from), from_euler(to), from_euler(from)}) {
      track.values.insert(track.values.end(), {key.x, key.y, key.z, key.w});
    }
    return track;
  };
  const Vec3 stride{0.6F, 0, 0};
  const Track left_step = swing(left_leg, stride, -stride);
  const Track right_step = swing(right_leg, -stride, stride);
  hero.clips = {{"walk", {left_step, right_step, swing(left_arm, -stride, stride), swing(right_arm, stride, -stride)}},
                {"cheer",
                 {left_step, right_step, swing(chest, {0, 0, 0.25F}, {0, 0, -0.25F}),
                  swing(left_arm, {0, 0, 1.8F}, {0, 0, 2.8F}), swing(right_arm, {0, 0, -2.8F}, {0, 0, -1.8F})}}};
  return hero;
}

Color hue(float angle, float brightness) {
  const auto channel = [&](float shift) { return brightness * (0.55F + (0.45F * std::cos(angle + shift))); };
  return Color::srgb(channel(0), channel(turn / 3), channel(-turn / 3));
}

void add_fire(Scene& scene) {
  scene.add({.position = {0, 1.2, 0}})
      .set_light(PointLight{.color = Color::srgb(0xffa050), .intensity = 70, .range = 25, .casts_shadows = true});
  const auto burn = [&](ParticleEmitter emitter) {
    emitter.additive = true;
    emitter.head_start = emitter.lifetime;
    emitter.color = Color::srgb(0xff9a30, 0.6F);
    emitter.end_color = Color::srgb(0xff2a10, 0.6F);
    scene.add({.position = {0, 0.2, 0}}).set_emitter(emitter);
  };
  burn({.rate = 300,
        .lifetime = 1.1F,
        .size = 0.6F,
        .end_size = 0.1F,
        .velocity = {0, 2, 0},
        .velocity_jitter = 0.3F,
        .ring_radius = 0.5F,
        .radial_speed = -0.4F});
  burn({.rate = 400,
        .lifetime = 3,
        .size = 0.04F,
        .velocity = {0, 3, 0},
        .velocity_jitter = 1.2F,
        .acceleration = {0.3F, -0.8F, 0},
        .stretch = 0.04F});
}

Example make() {
  Scene scene;
  const Color night = Color::srgb(0x101528);
  scene.set_ambient({0.05F, 0.06F, 0.12F});
  scene.set_fog(Fog{.color = night, .density = 0.02F});
  scene.add().set_light(
      DirectionalLight{.toward_light = {-1, 2, 1}, .color = Color::srgb(0x9db4ff), .intensity = 0.8F});
  const Material matte = scene.add_material({.roughness = 0.9F});
  scene.add(
      {.mesh = scene.add_mesh(shapes::plane({.size = {900, 900}})), .material = matte, .color = Color::grey(0.2F)});
  add_fire(scene);

  const Mesh pawn = scene.add_mesh(shapes::capsule({.radius = 0.2F, .segments = 8, .rings = 3}));
  std::vector<Node> crowd;
  for (int index = 0; index < onlookers; ++index) {
    const auto count = static_cast<float>(index);
    const float angle = count * degrees(137.508F);  // as in a sunflower
    const float radius = std::sqrt(42 + (count * 0.2F));
    crowd.push_back(scene.add({.mesh = pawn,
                               .material = matte,
                               .position = {radius * std::cos(angle), 0.5, radius * std::sin(angle)},
                               .color = hue(count, 0.7F)}));
  }

  const Model hero = scene.add_model(make_hero());
  const Node ring = scene.add();
  std::vector<Player> dancers;
  for (int index = 0; index < heroes; ++index) {
    const float angle = turn * static_cast<float>(index) / heroes;
    const Quat facing = from_euler({0, angle, 0});
    const Node dancer = scene.spawn(
        hero, {.position = {-3.6 * std::cos(angle), 0, 3.6 * std::sin(angle)}, .rotation = facing, .parent = ring});
    dancer.set_color(hue(angle, 1), Reach::subtree);
    dancers.push_back(dancer.play("walk", {.time = index * 0.2}).player());
  }

  return {{.title = "Hybrid", .view = {.background = night, .effects = {.bloom = Bloom{}}}},
          std::move(scene),
          Camera::perspective({.eye = {0, 5, 11}, .target = {0, 1.2, 0}}),
          [=](const Tick& tick) {
            ring.rotate_y(0.45F * tick.seconds);
            double phase = tick.elapsed;
            for (const Player& dancer : dancers) {
              const auto joy = static_cast<float>(std::clamp(0.5 + (2 * std::sin(phase += 2)), 0.0, 1.0));
              dancer.blend({{"walk", 1 - joy}, {"cheer", joy}});
            }
            tick.scene.edit_positions(crowd, [&](std::size_t, std::span<DVec3> places) {
              for (DVec3& place : places) {  // a wave runs outward
                place.y =
                    0.5 + (0.4 * std::max(0.0, std::sin((0.5 * std::hypot(place.x, place.z)) - (4 * tick.elapsed))));
              }
            });
          }};
}

}  // namespace

int main(int argc, char** argv) { return run_example(argc, argv, make); }
