// A walk through a city of 40,000 objects, most of them hidden behind others. The overlay (F2) counts what was culled.
// L colours the detail levels, and F freezes the culling, to fly up (E) and see it: ./run example culling [FRAMES]
#include "example.hpp"

using namespace myriad;

namespace {

Example make() {
  Scene scene;
  scene.set_sky(GradientSky{});
  scene.set_ambient(Color::grey(0.4F));
  scene.add().set_light(DirectionalLight{.toward_light = {-1, 2, 1.5F}, .intensity = 2});
  const Mesh box = scene.add_mesh(shapes::box());
  scene.add({.mesh = box, .position = {0, -0.5, 0}, .scale = {4000, 1, 4000}, .color = Color::srgb(0x555c69)});

  // Nothing here is marked as an occluder, and the sphere's coarser levels are made in the background.
  const Mesh crown = scene.add_mesh(shapes::sphere({.radius = 1.2F, .segments = 48, .rings = 24}));
  for (int row = -50; row < 50; ++row) {
    for (int column = -50; column < 50; ++column) {
      const DVec3 plot{(column * 20) + 10, 0, row * 20};
      const double height = 14 + (8 * std::sin((row * 12.9) + (column * 78.2)));
      scene.add({.mesh = box,
                 .position = plot + DVec3{0, height / 2, 0},
                 .scale = {11, height, 14},
                 .color = Color::srgb(0.85F, 0.6F + static_cast<float>(height / 100), 0.62F)});
      for (const double along : {-5.0, 0.0, 5.0}) {
        scene.add({.mesh = crown, .position = plot + DVec3{-7, 1, along}, .color = Color::srgb(0x4f8a3d)});
      }
    }
  }

  return {{.title = "Culling", .controls = CameraControls{.mode = ControlMode::fly, .speed = 20}, .overlay = true},
          std::move(scene),
          Camera::perspective({.eye = {-1, 3, 12}, .target = {6, 4, -20}}),
          [](const Tick& tick) {
            ViewSettings& view = tick.view.settings;
            if (tick.frame == 0) {
              tick.renderer.prepare(tick.scene, view);  // waits for those levels, so that the first frames have them
            }
            if (tick.input.pressed(Key::l)) {
              view.debug = view.debug == DebugView::level ? DebugView::none : DebugView::level;
            }
            if (tick.input.pressed(Key::f)) {
              view.freeze_culling = !view.freeze_culling;
            }
          }};
}

}  // namespace

int main(int argc, char** argv) { return run_example(argc, argv, make); }
