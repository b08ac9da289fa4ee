// A fountain of 40,000 drops. A click on the floor sets off a burst of sparks: ./run example particles [FRAMES]
#include "example.hpp"

using namespace myriad;

namespace {

const ParticleEmitter fountain{.rate = 20'000,
                               .lifetime = 2,
                               .head_start = 2,
                               .size = 0.04F,
                               .color = Color::srgb(0xffffff),
                               .end_color = Color::srgb(0x3d9be0),
                               .fade_out_start = 0.8F,
                               .velocity = {0, 10, 0},
                               .cone_half_angle = degrees(10),
                               .acceleration = {0, -9.8F, 0}};

const ParticleEmitter sparks{.additive = true,
                             .rate = all_at_once,
                             .burst_count = 500,
                             .size = 0.05F,
                             .color = {4, 1.5F, 0.3F},
                             .velocity = {0, 5, 0},
                             .cone_half_angle = degrees(70),
                             .acceleration = {0, -6, 0},
                             .stretch = 0.05F};

Example make() {
  Scene scene;
  add_stage(scene);
  scene.add({.mesh = scene.add_mesh(shapes::torus({.radius = 3.6F, .tube_radius = 0.25F}))});
  scene.add().set_emitter(fountain);

  return {{.title = "Particles", .controls = CameraControls{}},
          std::move(scene),
          Camera::perspective({.eye = {0, 7, 12}, .target = {0, 1.8, 0}, .fov = degrees(36)}),
          [burst = Node{}](const Tick& tick) mutable {
            if (!tick.input.clicked()) {
              return;
            }
            if (const auto hit = tick.scene.cast_ray(tick.camera.ray(tick.input.pointer(), tick.size))) {
              burst = burst.alive() ? burst : tick.scene.add();
              burst.set_position(hit->point);
              burst.set_emitter(sparks);
            }
          }};
}

}  // namespace

int main(int argc, char** argv) { return run_example(argc, argv, make); }
