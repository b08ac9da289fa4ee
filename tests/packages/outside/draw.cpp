// draw PICTURE.png [MODEL]: exits with 0 if the picture that it saves of a cube is right, and the model has meshes.
#include <myriad/myriad.hpp>

int main(int count, char** arguments) {
  using namespace myriad;
  Scene scene;
  scene.add({.mesh = scene.add_mesh(shapes::box()),
             .material = scene.add_material({.base_color = Color::srgb(0xe0533d), .unlit = true})});
  if (count > 2 && read_model(arguments[2]).meshes.empty()) {
    return 1;
  }

  Renderer renderer{Device::create()};
  const CaptureOptions options{.view = {.background = Color::srgb(0x102030)}};
  save_png(renderer.capture(scene, Camera::perspective({.eye = {2, 2, 3}}), {64, 64}, options).color, arguments[1]);

  const Image saved = read_image(arguments[1]);
  return saved.at(32, 32) == Rgba8{0xe0, 0x53, 0x3d, 255} && saved.at(0, 0) == Rgba8{0x10, 0x20, 0x30, 255} ? 0 : 1;
}
