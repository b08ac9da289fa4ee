// Rows of plastic, metal, lacquer and glass, from smooth to rough, on a texture: ./run example materials [FRAMES]
#include "example.hpp"

using namespace myriad;

namespace {

Example make() {
  Scene scene;
  scene.set_environment(Environment{});

  Image checks = Image::filled({2, 2}, {70, 74, 84, 255});
  checks.at(0, 0) = checks.at(1, 1) = {150, 154, 164, 255};
  const TextureMap tiles{
      .texture = scene.add_texture(checks), .sampler = {.magnify = Filter::nearest}, .scale = {30, 30}};
  scene.add({.mesh = scene.add_mesh(shapes::plane({.size = {30, 30}})),
             .material = scene.add_material({.roughness = 1, .base_color_map = tiles})});

  const Mesh ball = scene.add_mesh(shapes::sphere({.segments = 64, .rings = 32}));
  const auto add_row = [&](double z, MaterialDesc desc) {
    for (int column = 0; column < 7; ++column) {
      desc.roughness = static_cast<float>(column) / 7;
      scene.add({.mesh = ball, .material = scene.add_material(desc), .position = {1.25 * (column - 3), 0.5, z}});
    }
  };
  add_row(-2.1, {.base_color = Color::srgb(0x1f6fd0)});
  add_row(-0.7, {.base_color = {1, 0.71F, 0.29F}, .metallic = 1});
  add_row(0.7, {.base_color = Color::srgb(0xb01820), .metallic = 0.8F, .clearcoat = 1});
  add_row(2.1, {.transmission = 1, .thickness = 1});

  return {{.title = "Materials", .controls = CameraControls{}, .on_demand = true},
          std::move(scene),
          Camera::perspective({.eye = {0, 7.5, 8}, .target = {0, 0, 0.2}, .fov = degrees(32)})};
}

}  // namespace

int main(int argc, char** argv) { return run_example(argc, argv, make); }
