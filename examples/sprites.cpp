// Billboards that play a sprite sheet. They move five times a second, and glide in between:
// ./run example sprites [FRAMES]
#include "example.hpp"

using namespace myriad;

namespace {

constexpr std::uint32_t cells = 8;
constexpr std::uint32_t side = 64;

/// A coin that turns, in cells side by side.
Image coin_sheet() {
  Image sheet = Image::filled({cells * side, side}, {240, 190, 60, 0});
  for (std::uint32_t y = 0; y < side; ++y) {
    for (std::uint32_t x = 0; x < cells * side; ++x) {
      const std::uint32_t cell = x / side;
      const double width = 0.15 + (0.85 * std::abs(std::cos(std::numbers::pi * cell / cells)));
      const double radius = std::hypot((((x % side) * 2.0 / side) - 1) / width, (y * 2.0 / side) - 1);
      if (radius < 0.9) {
        sheet.at(x, y) = radius < 0.65 ? Rgba8{255, 220, 90, 255} : Rgba8{220, 150, 30, 255};
      }
    }
  }
  return sheet;
}

Example make() {
  Scene scene;
  add_stage(scene);
  const Mesh card = scene.add_mesh({.positions = {{-0.5, -0.5, 0}, {0.5, -0.5, 0}, {0.5, 0.5, 0}, {-0.5, 0.5, 0}},
                                    .uv0 = {{0, 1}, {1, 1}, {1, 0}, {0, 0}},
                                    .indices = {0, 1, 2, 0, 2, 3}});
  const Material gold = scene.add_material(
      {.unlit = true, .alpha_mode = AlphaMode::masked, .base_color_map = {.texture = scene.add_texture(coin_sheet())}});

  const Node wheel = scene.add();
  for (int index = 1; index < 120; ++index) {
    const double radius = 0.7 * std::sqrt(index);
    const DVec3 place{radius * std::cos(index * 2.4), 0.7, radius * std::sin(index * 2.4)};
    const Node coin =
        scene.add({.mesh = card, .material = gold, .position = place, .scale = Vec3{0.8F}, .parent = wheel});
    coin.set_billboard(true);
    coin.set_sprite_sheet(SpriteSheet{.columns = cells, .frame_rate = static_cast<float>(6 + (index % 9))});
  }

  return {{.title = "Sprites", .controls = CameraControls{}},
          std::move(scene),
          Camera::perspective({.eye = {0, 8, 13}, .fov = degrees(36)}),
          [wheel, clock = FixedStep{{.rate = 5}}](const Tick& tick) mutable {
            clock.advance(tick.scene, tick.seconds, [&](double step) { wheel.rotate_y(static_cast<float>(step) / 3); });
          }};
}

}  // namespace

int main(int argc, char** argv) { return run_example(argc, argv, make); }
