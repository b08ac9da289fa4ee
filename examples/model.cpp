// Reads a model in any format, draws five copies of it into model.png, and converts it to model.glb:
// ./run example model assets/sample.glb
#include <algorithm>
#include <cstdio>
#include <myriad/export.hpp>
#include <myriad/myriad.hpp>

int main(int count, char** arguments) try {
  using namespace myriad;
  if (count != 2) {
    std::fputs("usage: model FILE\n", stderr);
    return 2;
  }
  ModelData data = read_model(arguments[1]);  // plain data, so any thread may read it
  for (const std::string& warning : data.warnings) {
    std::fprintf(stderr, "%s\n", warning.c_str());
  }
  save_model(data, "model.glb");

  Scene scene;
  scene.set_environment(Environment{});
  const Model model = scene.add_model(std::move(data));
  scene.spawn(model);
  const DVec3 size = scene.bounds().size();
  for (const double place : {-2.0, -1.0, 1.0, 2.0}) {  // copies share its meshes and materials
    scene.spawn(model, {.position = {place * 1.1 * size.x, 0, -std::abs(place) * size.z}});
  }

  Camera camera = Camera::perspective({.eye = {0, 2, 5}, .fov = degrees(30)});
  camera.frame(scene.bounds(), {1280, 720});
  save_png(Renderer{Device::create()}.capture(scene, camera, {1280, 720}).color, "model.png");
  std::puts("wrote model.png and model.glb");
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
