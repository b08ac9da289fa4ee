// A cube of cubes, as many as the page's slider says.
#include <emscripten/val.h>

#include <array>
#include <cmath>
#include <myriad/app.hpp>
#include <myriad/myriad.hpp>

using namespace myriad;
using emscripten::val;

namespace {

constexpr double pitch = 3;
constexpr double seconds_between_stats = 0.25;
constexpr double radians_a_second = 0.06;
constexpr Vec3 coral{1, 0.52F, 0.35F};
constexpr Vec3 violet{0.6F, 0.36F, 0.78F};
constexpr Vec3 sky{0.2F, 0.7F, 0.95F};
const Color night = Color::srgb(0x0d0f14);

void fill(Scene& scene, int side) {
  scene.clear();
  scene.add().set_light(DirectionalLight{.toward_light = {0.6, 1, 0.8}});
  scene.set_ambient(Color::grey(0.3F));
  scene.set_fog(Fog{.color = night, .density = 0.003F});
  const Mesh box = scene.add_mesh(shapes::box());
  std::array<Material, 16> paints;
  for (std::size_t index = 0; index < paints.size(); ++index) {
    const float wave = std::cos(degrees(360.0F / paints.size()) * static_cast<float>(index));
    const Vec3 rgb = glm::mix(violet, wave > 0 ? coral : sky, std::abs(wave));
    paints[index] = scene.add_material({.base_color = Color::srgb(rgb.x, rgb.y, rgb.z)});
  }
  // The origin lies between two layers, so the camera can circle it without meeting a cube.
  const double middle = std::floor(side / 2.0) - 0.5;
  for (int index = 0; index < side * side * side; ++index) {
    const glm::ivec3 cell{index % side, index / side % side, index / side / side};
    scene.add({.mesh = box,
               .material = paints[static_cast<std::size_t>(cell.x + cell.y + cell.z) % paints.size()],
               .position = (DVec3{cell} - middle) * pitch});
  }
}

}  // namespace

int main() {
  const auto update = [page = val::module_property("page"), side = 0, shown_at = 0.0](const Tick& tick) mutable {
    if (const int wanted = page["side"].as<int>(); wanted != side) {
      fill(tick.scene, side = wanted);
    }
    tick.view.settings.occlusion = page["occlusion"].as<bool>();
    if (page["turn"].as<bool>()) {
      tick.controls.orbit(tick.scene, tick.camera, {radians_a_second * tick.seconds, 0});
    }
    if (tick.elapsed - shown_at >= seconds_between_stats) {
      if (const std::optional<FrameStats> stats = tick.view.stats()) {
        page.call<void>("showStats", to_json(*stats));
        shown_at = tick.elapsed;
      }
    }
  };
  return run({.view = {.background = night, .statistics = true},
              .controls = CameraControls{.target = DVec3{0}, .min_distance = 1, .max_distance = 700}},
             Scene{}, Camera::perspective({.eye = {3, 0.2, 12.5}, .fov = degrees(60), .near_plane = 0.1}), update);
}
