// 500,000 boxes, added one by one and all moved in every frame: ./run example many-objects [FRAMES]
#include "example.hpp"

using namespace myriad;

namespace {

constexpr int columns = 1000;
constexpr int rows = 500;

Example make() {
  Scene scene;
  scene.add().set_light(DirectionalLight{.toward_light = {-1, 2, 0.6F}});
  const Mesh box = scene.add_mesh(shapes::box({0.8F, 2, 0.8F}));
  std::vector<Node> boxes;
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      const DVec3 place{column - (columns / 2.0), 0, row - (rows / 2.0)};
      boxes.push_back(
          scene.add({.mesh = box, .position = place, .color = rainbow(std::hypot(place.x, place.z) / 150)}));
    }
  }

  return {{.title = "Many objects", .controls = CameraControls{}},
          std::move(scene),
          Camera::perspective({.eye = {0, 60, 110}, .fov = degrees(40)}),
          [boxes](const Tick& tick) {
            // It runs on all cores. `Node::set_position` on each box would do the same on one.
            tick.scene.edit_positions(boxes, [time = tick.elapsed](std::size_t, std::span<DVec3> positions) {
              for (DVec3& at : positions) {
                at.y = 4 * std::sin((std::sqrt((at.x * at.x) + (at.z * at.z)) / 6) - (2 * time));
              }
            });
          }};
}

}  // namespace

int main(int argc, char** argv) { return run_example(argc, argv, make); }
