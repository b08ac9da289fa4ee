// A CAD-style viewer of a pipe joint, in millimetres with Z up. It draws only when something changes.
// Click selects a part, H hides it, U shows all again, F frames it, and C cuts the joint open:
// ./run example cad-viewer [FRAMES]
#include "example.hpp"

using namespace myriad;

namespace {

/// A closed ring about Y, with a rectangular section.
MeshData ring(float inner, float outer, float height) {
  MeshData mesh;
  const std::array<Vec2, 5> outline{{{outer, 0}, {outer, height}, {inner, height}, {inner, 0}, {outer, 0}}};
  for (std::size_t edge = 0; edge < 4; ++edge) {
    const Vec2 along = outline[edge + 1] - outline[edge];
    const Vec2 normal = Vec2{along.y, -along.x} / std::hypot(along.x, along.y);
    for (int step = 0; step <= 64; ++step) {
      const Quat turn = from_euler({0, degrees(360) * static_cast<float>(step % 64) / 64, 0});
      const auto next = static_cast<std::uint32_t>(mesh.positions.size());
      for (const Vec2 corner : {outline[edge], outline[edge + 1]}) {
        mesh.positions.push_back(turn * Vec3{corner, 0});
        mesh.normals.push_back(turn * Vec3{normal, 0});
      }
      if (step != 0) {
        mesh.indices.insert(mesh.indices.end(), {next - 2, next, next + 1, next - 2, next + 1, next - 1});
      }
    }
  }
  return mesh;
}

void add_joint(Scene& scene) {
  const Material steel = scene.add_material({.metallic = 0.4F, .roughness = 0.45F});
  const auto add = [&](const std::string& name, Mesh mesh, DVec3 at, std::uint32_t color) {
    scene.add({.name = name, .mesh = mesh, .material = steel, .position = at, .color = Color::srgb(color)});
  };
  const Mesh pipe = scene.add_mesh(ring(40, 48, 110));
  const Mesh flange = scene.add_mesh(ring(40, 100, 18));
  add("inlet pipe", pipe, {0, -130, 0}, 0x9fb0c4);
  add("inlet flange", flange, {0, -20, 0}, 0x4f86c6);
  add("gasket", scene.add_mesh(ring(40, 66, 4)), {0, -2, 0}, 0xe0533d);
  add("outlet flange", flange, {0, 2, 0}, 0x5fa878);
  add("outlet pipe", pipe, {0, 20, 0}, 0x9fb0c4);
  const Mesh bolt = scene.add_mesh(shapes::cylinder({.radius = 7, .height = 76}));
  const Mesh nut = scene.add_mesh(shapes::cylinder({.radius = 13, .height = 11, .segments = 6}));
  for (int index = 0; index < 8; ++index) {
    const std::string number = std::to_string(index + 1);
    const DVec3 at{80 * std::cos(index * std::numbers::pi / 4), 0, 80 * std::sin(index * std::numbers::pi / 4)};
    add("stud " + number, bolt, at, 0xd0d0d0);
    add("inlet nut " + number, nut, at - DVec3{0, 25.5, 0}, 0xd9b04c);
    add("outlet nut " + number, nut, at + DVec3{0, 25.5, 0}, 0xd9b04c);
  }
}

void update(const Tick& tick, const std::shared_ptr<Node>& selected) {
  const Input& input = tick.input;
  const DVec2 at = input.pointer();
  if (input.clicked()) {
    // A pick finds what really shows, also in a cut. Its answer comes a frame or two later.
    const Rect pixel{static_cast<std::uint32_t>(at.x), static_cast<std::uint32_t>(at.y), 1, 1};
    tick.renderer.pick(tick.scene, tick.camera, tick.view.settings, tick.size, pixel,
                       [selected, wake = tick.wake](Result<std::vector<PickHit>> hits) {
                         if (selected->alive()) {
                           selected->set_selected(false);
                         }
                         *selected = hits.get().empty() ? Node{} : hits.get().front().node;
                         if (selected->alive()) {
                           selected->set_selected(true);
                         }
                         wake();
                       });
  }
  tick.title = selected->alive() ? selected->name() : "CAD viewer";

  if (input.pressed(Key::h) && selected->alive()) {
    selected->set_visible(false);
  }
  if (input.pressed(Key::u)) {
    for (const Node& node : tick.scene.nodes()) {
      node.set_visible(true);
    }
  }
  if (input.pressed(Key::f) || tick.frame == 0) {
    tick.controls.frame(tick.camera, selected->alive() ? selected->world_bounds() : tick.scene.bounds(), tick.size);
  }
  if (input.pressed(Key::c)) {
    std::vector<SectionPlane>& cuts = tick.view.settings.sections;
    cuts.resize(1 - cuts.size(), {.normal = {1, 0, 0}});
  }
}

Example make() {
  Scene scene{{.up = UpAxis::z, .metres_per_unit = 0.001}};
  scene.set_environment(Environment{.intensity = 0.8F});
  add_joint(scene);
  return {{.title = "CAD viewer",
           .view = {.background = Color::srgb(0xe8ebf0), .effects = {.outline = Outline{.width = 3}}},
           .controls = CameraControls{.find_surface = nearest_surface},
           .on_demand = true},
          std::move(scene),
          Camera::orthographic({.eye = {500, -400, 260}, .up = {0, 0, 1}}),
          [selected = std::make_shared<Node>()](const Tick& tick) { update(tick, selected); }};
}

}  // namespace

int main(int argc, char** argv) { return run_example(argc, argv, make); }
