// Saves a scene as a document, opens that in a new scene, changes it and saves it again.
// Writes stairs.scene.json, which `myriad view` opens too, and stairs.png: ./run example scene-document
#include <cstdio>
#include <myriad/document.hpp>
#include <string>

#include "scenery.hpp"

using namespace myriad;

namespace {

constexpr auto file = "stairs.scene.json";

Scene make_stairs() {
  Scene scene;
  add_stage(scene);
  const Node stairs = scene.add({.name = "stairs"});
  const Mesh tread = scene.add_mesh(shapes::box({2, 0.15F, 0.6F}), "tread");
  for (int step = 0; step < 16; ++step) {
    const float angle = static_cast<float>(step) * degrees(24);
    scene.add({.name = "step " + std::to_string(step),
               .mesh = tread,
               .material = scene.add_material({.base_color = rainbow(step / 16.0)}),
               .position = {1.4 * std::cos(angle), 0.1 + (0.22 * step), -1.4 * std::sin(angle)},
               .rotation = from_euler({0, angle, 0}),
               .parent = stairs});
  }
  const Node eye = scene.add({.name = "eye", .position = {5, 6, 8}});
  eye.look_at({0, 1.4, 0});
  eye.set_lens(PerspectiveLens{.fov = degrees(32)});
  return scene;
}

void print(const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) {
    std::printf("note: %s\n", warning.c_str());
  }
}

}  // namespace

int main() try {
  print(save_document(make_stairs(), file).warnings);

  Scene scene;
  const Opened opened = open_file(scene, file);
  print(opened.warnings);
  scene.add({.name = "post",
             .mesh = scene.add_mesh(shapes::cylinder({.radius = 0.4F, .height = 3.6F})),
             .position = {0, 1.8, 0},
             .parent = scene.find("stairs")});
  print(save_document(scene, file).warnings);

  Renderer renderer{Device::create()};
  const Size size{1280, 720};
  save_png(renderer.capture(scene, opened.camera_for(size).value(), size, {.view = opened.view}).color, "stairs.png");
  std::printf("wrote %s and stairs.png\n", file);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
