// A shared library that has all of Myriad's libraries inside it.
#include <myriad/myriad.hpp>

/// Draws a cube whose front is 4.5 m away, and gives the depth in the middle of the picture.
extern "C" float depth_of_cube() {
  using namespace myriad;
  Scene scene;
  scene.add({.mesh = scene.add_mesh(shapes::box())});
  Renderer renderer{Device::create()};
  const Camera camera = Camera::perspective({.eye = {0, 0, 5}});
  return renderer.capture(scene, camera, {16, 16}, {.color = false, .depth = true}).depth.at(8, 8);
}
