// A million points of the Lorenz attractor, coloured by speed, in a gridded box: ./run example data-plot [FRAMES]
// Points are one pixel wide. For markers with a size, that can be picked, add an object for each, as many-objects does.
#include "example.hpp"

using namespace myriad;

namespace {

MeshData samples(std::size_t count) {
  MeshData points{.topology = Topology::points};
  DVec3 at{1, 1, 20};
  while (points.positions.size() < count) {
    const DVec3 velocity{10 * (at.y - at.x), (at.x * (28 - at.z)) - at.y, (at.x * at.y) - (at.z * 8 / 3)};
    at += velocity * 0.002;
    points.positions.emplace_back(at);
    points.colors.push_back(rainbow(0.3 + (std::hypot(velocity.x, velocity.y, velocity.z) / 330)));
  }
  return points;
}

/// Lines every `step` on the three faces of the box that meet at its lowest corner.
MeshData grid(Vec3 low, Vec3 high, float step) {
  MeshData lines{.topology = Topology::lines};
  for (int across = 0; across < 3; ++across) {
    for (const int along : {(across + 1) % 3, (across + 2) % 3}) {
      for (Vec3 from = low; from[across] <= high[across]; from[across] += step) {
        Vec3 to = from;
        to[along] = high[along];
        lines.positions.insert(lines.positions.end(), {from, to});
      }
    }
  }
  return lines;
}

Example make() {
  Scene scene{{.up = UpAxis::z}};
  scene.add({.mesh = scene.add_mesh(samples(1'000'000))});
  scene.add({.mesh = scene.add_mesh(grid({-30, -30, 0}, {30, 30, 50}, 10)),
             .rotation = from_euler({0, 0, degrees(-90)}),
             .color = Color::srgb(0x59616e)});
  return {{.title = "Data plot", .controls = CameraControls{}, .on_demand = true},
          std::move(scene),
          Camera::perspective({.eye = {110, -125, 65}, .target = {0, 0, 22}, .up = {0, 0, 1}, .fov = degrees(26)})};
}

}  // namespace

int main(int argc, char** argv) { return run_example(argc, argv, make); }
