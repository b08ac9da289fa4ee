// A sky, fog, and a sun that sweeps round. Space shows the environment instead: ./run example surroundings [FRAMES]
#include "example.hpp"

using namespace myriad;

namespace {

Example make() {
  Scene scene;
  scene.set_sky(GradientSky{});
  scene.set_fog(Fog{.density = 0.005F});
  scene.set_environment(Environment{.intensity = 0.3F});  // or {.panorama = read_panorama("street.hdr")}
  const Node sun = scene.add();
  sun.set_light(DirectionalLight{.toward_light = {0.45F, 0.28F, -1}, .intensity = 5, .casts_shadows = true});

  scene.add({.mesh = scene.add_mesh(shapes::plane({.size = {4000, 4000}})),
             .material = scene.add_material({.base_color = Color::srgb(0x8a9a55), .roughness = 1})});
  const Mesh fir = scene.add_mesh(shapes::cone({.radius = 1.2F, .height = 5, .segments = 12}));
  for (int index = 20; index < 3000; ++index) {
    const double radius = 5 * std::sqrt(index);
    const DVec3 place{radius * std::cos(index * 2.4), 2.5, radius * std::sin(index * 2.4)};
    scene.add({.mesh = fir, .position = place, .color = Color::srgb(0x2f6040)});
  }

  return {{.title = "Surroundings", .controls = CameraControls{}},
          std::move(scene),
          Camera::perspective({.eye = {0, 7, 12}, .target = {0, 5, -10}}),
          [sun, indoors = false](const Tick& tick) mutable {
            sun.rotate_y(tick.seconds / 20);
            if (tick.input.pressed(Key::space)) {
              indoors = !indoors;
              tick.scene.set_sky(indoors ? Sky{EnvironmentSky{.blur = 0.1F}} : Sky{GradientSky{}});
            }
          }};
}

}  // namespace

int main(int argc, char** argv) { return run_example(argc, argv, make); }
