// One scene through four lenses, in four viewports of one target. Writes cameras.png: ./run example cameras
#include <cstdio>

#include "scenery.hpp"

int main() try {
  using namespace myriad;
  Scene scene;
  add_stage(scene);
  const Node group = scene.add();
  double x = -2.4;
  for (const MeshData& shape :
       {shapes::box(), shapes::sphere(), shapes::cone(), shapes::cylinder(), shapes::capsule()}) {
    scene.add({.mesh = scene.add_mesh(shape), .position = {x, 0.5, 0}, .parent = group, .color = rainbow(x / 6)});
    x += 1.2;
  }

  const Size pane{640, 360};
  std::array cameras{Camera::perspective({.eye = {4, 2, 3}, .fov = degrees(75)}),
                     Camera::perspective({.eye = {4, 2, 3}, .fov = degrees(12)}),
                     Camera::orthographic({.eye = {0, 9, 0}, .up = {0, 0, -1}}),
                     Camera::perspective({.eye = {0, 3, 7}})};
  for (Camera& camera : std::span{cameras}.first(3)) {
    camera.frame(group.world_bounds(), pane);
  }
  cameras[3].lens = PinholeLens{.focal_length = {620, 620}, .principal_point = {320, 220}, .size = pane};

  Renderer renderer{Device::create()};
  const RenderTexture target{renderer.device(), {2 * pane.width, 2 * pane.height}};
  for (std::uint32_t index = 0; index < cameras.size(); ++index) {
    View view{{.viewport = Rect{index % 2 * pane.width, index / 2 * pane.height, pane.width, pane.height}}};
    renderer.render(scene, cameras[index], view, target);
  }
  save_png(target.read(), "cameras.png");
  std::puts("wrote cameras.png");
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
