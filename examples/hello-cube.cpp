// A window with a turning cube: ./run example hello-cube
#include <cstdio>
#include <myriad/app.hpp>
#include <myriad/myriad.hpp>

int main() try {
  using namespace myriad;
  Scene scene;
  Mesh box = scene.add_mesh(shapes::box());
  Material red = scene.add_material({.base_color = Color::srgb(0xe0533d), .roughness = 0.4F});
  Node cube = scene.add({.mesh = box, .material = red});
  scene.add().set_light(DirectionalLight{.toward_light = {1, 2, 1}});

  Camera camera = Camera::perspective({.eye = {2, 2, 3}});
  return run({.title = "Hello"}, std::move(scene), camera, [=](const Tick& tick) { cube.rotate_y(tick.seconds); });
} catch (const myriad::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
