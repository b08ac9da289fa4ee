// Bloom, ambient occlusion, a colour grade, and a vignette of your own. Space turns them off and on:
// ./run example effects [FRAMES]
#include "example.hpp"

using namespace myriad;

namespace {

constexpr auto vignette = R"(
fn shade(pixel: Pixel) -> vec4f {
  let dimming = effect.parameters[0].x * smoothstep(0.25, 0.7, distance(pixel.uv, vec2f(0.5)));
  return load(color, pixel.at) * vec4f(vec3f(1.0 - dimming), 1.0);
})";

Example make() {
  Scene scene;
  scene.set_environment(Environment{.intensity = 0.5F});
  const Mesh box = scene.add_mesh(shapes::box());
  const Mesh ball = scene.add_mesh(shapes::sphere({.radius = 0.25F}));
  const Material ember = scene.add_material({.emissive = {14, 4, 1}});
  for (int z = -20; z <= 20; ++z) {
    for (int x = -20; x <= 20; ++x) {
      const double height = 0.5 * std::sin((x * 12.9) + (z * z * 7.3));
      scene.add({.mesh = box, .position = {x, height - 1, z}, .scale = {0.96F, 2, 0.96F}});
      if (((x * 7) + (z * 3)) % 19 == 0) {
        scene.add({.mesh = ball, .material = ember, .position = {x, height + 0.25, z}});
      }
    }
  }

  const Effects effects{.ambient_occlusion = AmbientOcclusion{.radius = 1},
                        .bloom = Bloom{},
                        .grade = ColorGrade{.temperature = -0.3F, .contrast = 1.15F},
                        .passes = {{.name = "vignette", .wgsl = vignette, .parameters = {Vec4{0.85F}}}}};
  return {{.title = "Effects", .view = {.effects = effects}, .controls = CameraControls{}, .on_demand = true},
          std::move(scene),
          Camera::perspective({.eye = {6, 8, 9}, .fov = degrees(35)}),
          [effects](const Tick& tick) {
            Effects& shown = tick.view.settings.effects;
            if (tick.input.pressed(Key::space)) {
              shown = shown.bloom ? Effects{} : effects;
            }
          }};
}

}  // namespace

int main(int argc, char** argv) { return run_example(argc, argv, make); }
