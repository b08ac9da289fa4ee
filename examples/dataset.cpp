// Colour, depth and labels from eight poses, with no display. Writes pose-N.png, pose-N.pfm and pose-N_labels.png:
// ./run example dataset
#include <cstdio>
#include <string>

#include "scenery.hpp"

int main() try {
  using namespace myriad;
  Scene scene;
  add_stage(scene);
  const std::array kinds{scene.add_mesh(shapes::box()), scene.add_mesh(shapes::sphere()),
                         scene.add_mesh(shapes::cone())};
  for (std::uint32_t index = 0; index < 20; ++index) {
    const double radius = 0.95 * std::sqrt(index + 0.5);
    scene.add({.mesh = kinds[index % 3],
               .position = {radius * std::cos(index * 2.4), 0.5, radius * std::sin(index * 2.4)},
               .color = rainbow(index / 20.0),
               .label = 1 + (index % 3)});  // its kind; the floor and the background are 0
  }

  Renderer renderer{Device::create()};
  for (int pose = 0; pose < 8; ++pose) {
    const double angle = pose * std::numbers::pi / 4;
    const Camera camera = Camera::perspective({.eye = {8 * std::cos(angle), 5, 8 * std::sin(angle)}});
    // With a callback, the next pose is drawn while this one comes back.
    renderer.capture(scene, camera, {640, 360}, {.depth = true, .labels = true}, [pose](Result<Capture> result) {
      const std::string stem = "pose-" + std::to_string(pose);
      save_png(result.get().color, stem + ".png");
      save_pfm(result.get().depth, stem + ".pfm");
      save_png(result.get().labels, stem + "_labels.png");
    });
  }
  renderer.device().wait();
  std::puts("wrote pose-0.png to pose-7.png, with their depths and labels");
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
