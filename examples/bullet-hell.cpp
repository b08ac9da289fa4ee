// 200,000 bullets in an EnTT registry, simulated 30 times a second and drawn in between. They flash when fired and
// when they graze the ship, and dissolve at the rim: ./run example bullet-hell [FRAMES]
#include <myriad/ecs.hpp>

#include "example.hpp"

using namespace myriad;

namespace {

constexpr float steps_a_second = 30;
constexpr int life_steps = 250;
constexpr int bullets_a_step = 800;  // so 200,000 live
constexpr int arms = 10;
constexpr float lifetime = life_steps / steps_a_second;

struct Bullet {
  Vec3 position;
  Vec3 velocity;
  float age;
  float flash;
};

class Game {
 public:
  explicit Game(Scene& scene) {
    const Material glow = scene.add_material({.roughness = 0.3F, .object_effects = true});
    shot_ = {scene.add_mesh(shapes::sphere({.radius = 0.09F, .segments = 4, .rings = 2})), glow};
    const Material steel = scene.add_material({.metallic = 0.6F, .roughness = 0.3F});
    boss_ = scene.add({.mesh = scene.add_mesh(shapes::torus()), .material = steel, .scale = Vec3{6}});
    ship_ = scene.add({.mesh = scene.add_mesh(shapes::cone()), .material = steel, .scale = {2, 3, 2}});

    bridge_.mirror_part<Part>();
    bridge_.mirror_color<Color>();
    bridge_.mirror_position<Bullet>(&Bullet::position);
    bridge_.mirror_custom<Bullet>(
        [](const Bullet& bullet) { return Vec4{bullet.flash, std::min(1.0F, (lifetime - bullet.age) / 1.5F), 0, 0}; });
    for (int index = 0; index < life_steps; ++index) {  // start with a full field
      simulate(1 / steps_a_second);
    }
    bridge_.sync(scene);
  }

  void update(const Tick& tick) {
    clock_.advance(tick.scene, tick.seconds, [&](double seconds) {
      simulate(static_cast<float>(seconds));
      bridge_.sync(tick.scene);
    });
  }

 private:
  void simulate(float seconds) {
    time_ += seconds;
    const Vec3 ship{22 * std::sin(time_ * 0.4), 0, 16 + (7 * std::cos(time_ * 0.7))};
    ship_.set_position(ship);
    boss_.rotate_x(seconds);
    for (auto [entity, bullet] : registry_.view<Bullet>().each()) {
      bullet.position += bullet.velocity * seconds;
      bullet.age += seconds;
      bullet.flash = glm::distance(bullet.position, ship) < 3 ? 6 : std::max(0.25F, bullet.flash - (6 * seconds));
      if (bullet.age > lifetime - (seconds / 2)) {
        registry_.destroy(entity);
      }
    }
    bridge_.changed<Bullet>();  // written in place, which raises no signal
    fire();
  }

  void fire() {
    const std::array colors{Color::srgb(0xff4d6d), Color::srgb(0x2ec4ff), Color::srgb(0xffb52e), Color::srgb(0x9b6bff),
                            Color::srgb(0x3ddc97)};
    const auto sway = static_cast<float>(1.1 * std::sin(time_ * 0.55));
    for (int index = 0; index < bullets_a_step; ++index) {
      const int arm = index % arms;
      const float across = static_cast<float>(index) / bullets_a_step;
      const float angle = degrees((360.0F * static_cast<float>(arm) / arms) + (13 * across)) + sway;
      const Vec3 heading{std::cos(angle), 0, std::sin(angle)};
      const entt::entity entity = registry_.create();
      registry_.emplace<Part>(entity, shot_);
      registry_.emplace<Color>(entity, colors.at(arm % colors.size()));
      registry_.emplace<Bullet>(entity, heading * 3.0F, heading * (5.5F + std::sin(across * 3.14F)), 0.0F, 4.0F);
    }
  }

  entt::registry registry_;
  EcsBridge<> bridge_{registry_};
  FixedStep clock_{{.rate = steps_a_second}};
  Part shot_;
  Node boss_;
  Node ship_;
  double time_ = 0;
};

Example make() {
  Scene scene;
  scene.add().set_light(DirectionalLight{.toward_light = {1, 3, 2}, .intensity = 2});
  const auto game = std::make_shared<Game>(scene);
  return {{.title = "Bullet hell", .view = {.background = Color::srgb(0x07080f), .effects = {.bloom = Bloom{}}}},
          std::move(scene),
          Camera::perspective({.eye = {0, 62, 66}, .target = {0, 0, 10}}),
          [game](const Tick& tick) { game->update(tick); }};
}

}  // namespace

int main(int argc, char** argv) { return run_example(argc, argv, make); }
