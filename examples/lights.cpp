// A spot light and a lamp that cast shadows, and 200 small lamps that wander: ./run example lights [FRAMES]
#include "example.hpp"

using namespace myriad;

namespace {

Example make() {
  Scene scene;
  scene.set_ambient(Color::grey(0.02F));
  scene.add({.mesh = scene.add_mesh(shapes::plane({.size = {80, 80}}))});
  const Mesh pillar = scene.add_mesh(shapes::cylinder({.radius = 0.2F, .height = 2}));
  for (int index = 0; index < 12; ++index) {
    const double angle = index * std::numbers::pi / 6;
    scene.add({.mesh = pillar, .position = {2.5 * std::cos(angle), 1, 2.5 * std::sin(angle)}});
  }

  scene.add({.position = {0, 1.4, 0}})
      .set_light(PointLight{.color = Color::srgb(0xffc080), .intensity = 14, .range = 12, .casts_shadows = true});
  scene.add({.position = {-6, 7, 4}})
      .set_light(SpotLight{.direction = {5, -7, -3},
                           .color = Color::srgb(0x80b0ff),
                           .intensity = 120,
                           .inner_angle = degrees(12),
                           .outer_angle = degrees(16),
                           .casts_shadows = true});

  // A lamp with a range costs only the pixels that it reaches.
  const Node ring = scene.add();
  const Mesh bulb = scene.add_mesh(shapes::sphere({.radius = 0.05F}));
  const Material glow = scene.add_material({.unlit = true});
  for (int index = 0; index < 200; ++index) {
    const double angle = index * 2.4;
    const double radius = 6 + (index / 30.0);
    const Color color = rainbow(index / 17.0);
    const DVec3 place{radius * std::cos(angle), 0.3, radius * std::sin(angle)};
    const Node lamp = scene.add({.mesh = bulb, .material = glow, .position = place, .parent = ring, .color = color});
    lamp.set_light(PointLight{.color = color, .intensity = 0.5F, .range = 1.5F});
    lamp.set_casts_shadows(false);
  }

  return {{.title = "Lights", .controls = CameraControls{}},
          std::move(scene),
          Camera::perspective({.eye = {0, 9, 13}, .fov = degrees(42)}),
          [ring](const Tick& tick) { ring.rotate_y(tick.seconds / 8); }};
}

}  // namespace

int main(int argc, char** argv) { return run_example(argc, argv, make); }
