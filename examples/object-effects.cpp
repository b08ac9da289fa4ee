// A flash, a dissolve and a UV offset as three shaders of your own, each reading its objects' custom data. Every row
// is one batch: ./run example object-effects [FRAMES]
#include "example.hpp"

using namespace myriad;

namespace {

constexpr auto flash = R"(
fn surface(in: SurfaceInput, given: Surface) -> Surface {
  var out = given;
  out.emissive += given.base_color.rgb * in.custom.x;
  return out;
})";

// For a masked material, on a mesh from -0.5 to 0.5. The cut is wavy, and glows.
constexpr auto dissolve = R"(
fn surface(in: SurfaceInput, given: Surface) -> Surface {
  let height = in.position.y + 0.55 + 0.04 * sin(30.0 * in.position.x) * sin(30.0 * in.position.z);
  let below_cut = in.custom.y * 1.2 - height;
  var out = given;
  out.base_color.a = step(0.0, below_cut);
  out.emissive += vec3f(6.0, 2.0, 0.4) * (1.0 - smoothstep(0.0, 0.06, below_cut));
  return out;
})";

constexpr auto uv_offset = R"(
fn surface(in: SurfaceInput, given: Surface) -> Surface {
  let uv = in.uv0 + in.custom.zw;
  var out = given;
  out.base_color *= mix(vec4f(0.1, 0.1, 0.1, 1.0), vec4f(1.0), smoothstep(-0.1, 0.1, sin(25.1327 * (uv.x + uv.y))));
  return out;
})";

Example make() {
  Scene scene;
  add_stage(scene);

  const Mesh ball = scene.add_mesh(shapes::sphere());
  std::vector<Node> nodes;
  const auto add_row = [&](const char* wgsl, double z, MaterialDesc desc) {
    desc.shader = scene.add_shader({.name = desc.name, .wgsl = wgsl});
    const Material material = scene.add_material(desc);
    for (int column = -3; column <= 3; ++column) {
      nodes.push_back(scene.add({.mesh = ball, .material = material, .position = {column * 1.3, 0.5, z}}));
    }
  };
  add_row(flash, -2, {.name = "flash", .base_color = Color::srgb(0xe0533d)});
  add_row(dissolve, 0,
          {.name = "dissolve",
           .base_color = Color::srgb(0x3d9be0),
           .alpha_mode = AlphaMode::masked,
           .cull = CullMode::none});
  add_row(uv_offset, 2, {.name = "UV offset", .base_color = Color::srgb(0xf2c94c)});

  return {{.title = "Object effects", .view = {.effects = {.bloom = Bloom{}}}},
          std::move(scene),
          Camera::perspective({.eye = {0, 6.5, 8}, .target = {0, 0, 0.3}, .fov = degrees(34)}),
          [nodes](const Tick& tick) {
            for (const Node& node : nodes) {
              const double phase = (tick.elapsed / 3) + (node.position().x / 9) + 1;
              const auto cycle = static_cast<float>(phase - std::floor(phase));
              node.set_custom({4 * std::pow(1 - cycle, 6.0F), std::abs((2 * cycle) - 1), cycle, 0});
            }
          }};
}

}  // namespace

int main(int argc, char** argv) { return run_example(argc, argv, make); }
