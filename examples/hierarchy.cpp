// Moons ride on planets, which ride on arms that turn about a sun: ./run example hierarchy [FRAMES]
#include "example.hpp"

using namespace myriad;

namespace {

Example make() {
  Scene scene;
  scene.set_ambient(Color::grey(0.08F));
  const Mesh ball = scene.add_mesh(shapes::sphere());
  const Node sun =
      scene.add({.mesh = ball, .material = scene.add_material({.base_color = Color::srgb(0xffd060), .unlit = true})});
  sun.set_light(PointLight{.intensity = 60});

  // An arm is a node with no mesh. Turning it carries everything below it round.
  std::vector<std::pair<Node, float>> arms;
  const auto add_satellite = [&](Node centre, float radius, float size, Color color) {
    const Node arm = scene.add({.rotation = from_euler({0, 40 * radius, 0}), .parent = centre});
    const Node hub = scene.add({.position = {radius, 0, 0}, .parent = arm});
    scene.add({.mesh = ball, .scale = Vec3{size}, .parent = hub, .color = color});
    scene.add({.mesh = scene.add_mesh(shapes::torus({.radius = radius, .tube_radius = 0.008F, .segments = 128})),
               .parent = centre});
    arms.emplace_back(arm, 1.5F * std::pow(radius, -1.5F));
    return hub;
  };
  for (int planet = 0; planet < 4; ++planet) {
    const Node hub = add_satellite(sun, 1.4F * static_cast<float>(planet + 1), 0.5F, rainbow(planet / 4.0));
    for (int moon = 0; moon < planet; ++moon) {
      add_satellite(hub, 0.4F + (0.15F * static_cast<float>(moon)), 0.13F, Color{});
    }
  }

  return {{.title = "Hierarchy", .controls = CameraControls{}},
          std::move(scene),
          Camera::perspective({.eye = {0, 7, 11}, .target = {0, -0.7, 0}, .fov = degrees(40)}),
          [arms](const Tick& tick) {
            for (const auto& [arm, speed] : arms) {
              arm.rotate_y(speed * tick.seconds);
            }
          }};
}

}  // namespace

int main(int argc, char** argv) { return run_example(argc, argv, make); }
