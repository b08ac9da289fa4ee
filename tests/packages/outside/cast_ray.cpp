// Uses the scene with no GPU, and exits with 0 if a ray hits a cube where it should.
#include <myriad/scene.hpp>
#include <myriad/shapes.hpp>

int main() {
  myriad::Scene scene;
  scene.add({.mesh = scene.add_mesh(myriad::shapes::box()), .position = {0, 0, -3}});
  const auto hit = scene.cast_ray({});
  return hit && hit->distance == 2.5 ? 0 : 1;
}
