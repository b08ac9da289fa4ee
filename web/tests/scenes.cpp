#include "scenes.hpp"

#include <cmath>
#include <myriad/shapes.hpp>

namespace myriad::test {
namespace {

/// 0 to 1, and the same with every standard library.
float noise(int seed) {
  auto bits = static_cast<std::uint32_t>(seed) * 2654435761U;
  bits = (bits ^ (bits >> 15U)) * 2246822519U;
  return static_cast<float>(bits >> 20U) / 4096;
}

Color paint(int seed) { return Color::srgb(noise(3 * seed), noise((3 * seed) + 1), noise((3 * seed) + 2)); }

/// The middle of a cell in a square grid around the origin.
DVec3 cell(int index, int side, double spacing) {
  const int row = index / side;
  return spacing * DVec3{(index % side) - ((side - 1) / 2.0), 0, row - ((side - 1) / 2.0)};
}

void add_floor(Scene& scene, float side) {
  Image tiles = Image::filled({32, 32}, {220, 215, 205, 255});
  for (std::uint32_t index = 0; index < tiles.pixels.size(); ++index) {
    if ((index % 32 < 16) != (index / 32 < 16)) {
      tiles.pixels[index] = {150, 155, 165, 255};
    }
  }
  const TextureMap map{.texture = scene.add_texture(tiles), .sampler = {.anisotropy = 4}, .scale = {8, 8}};
  scene.add({.mesh = scene.add_mesh(shapes::plane({.size = {side, side}})),
             .material = scene.add_material({.roughness = 0.8F, .base_color_map = map})});
}

/// Frustum and occlusion culling, and the sun's shadows.
void city(Sample& sample) {
  Scene& scene = sample.scene;
  add_floor(scene, 300);
  scene.set_sky(GradientSky{});
  scene.add().set_light(DirectionalLight{.toward_light = {1, 1.2F, 0.6F}, .casts_shadows = true});
  const Mesh box = scene.add_mesh(shapes::box());
  for (int index = 0; index < 48 * 48; ++index) {
    const float height = 3 + (9 * noise(index));
    scene.add({.mesh = box,
               .position = cell(index, 48, 6) + DVec3{0, height / 2, 0},
               .scale = {3.6F, height, 3.6F},
               .color = paint(index)});
  }
  sample.camera = Camera::perspective({.eye = {0, 10, 60}, .target = {-3, 4, 30}});
}

/// Levels made by hand, with a colour each, and a cooked mesh's; and fog.
void levels(Sample& sample) {
  Scene& scene = sample.scene;
  scene.set_fog(Fog{.color = sample.view.background, .density = 0.015F});
  scene.add().set_light(DirectionalLight{.toward_light = {-1, 2, 1}});
  const auto level = [&](const MeshData& shape, std::uint32_t color, float limit) {
    return Level{scene.add_mesh(shape), scene.add_material({.base_color = Color::srgb(color)}), limit};
  };
  const LevelGroup group = scene.add_levels(
      {{level(shapes::torus({.segments = 16, .tube_segments = 8}), 0xe0533d, 9),
        level(shapes::cone({.segments = 8}), 0x3dc060, 18), level(shapes::box(Vec3{0.6F}), 0x3d70e0, 0)}});
  // Its coarse level is half of it, which shows.
  const MeshData ball = shapes::sphere({.segments = 12, .rings = 8});
  DetailLevel half{.error = 0.1F};
  for (auto corner = ball.indices.begin(); corner != ball.indices.end(); corner += 3) {
    if (ball.positions[corner[0]].x + ball.positions[corner[1]].x + ball.positions[corner[2]].x > 0) {
      half.indices.insert(half.indices.end(), corner, corner + 3);
    }
  }
  const Model cooked = scene.add_model({.meshes = {{.data = ball, .levels = MeshLevels{.coarser = {half}}}}});
  for (int index = 0; index < 25 * 25; ++index) {
    const DVec3 position = cell(index, 25, 1.6);
    scene.add(index % 2 == 0 ? NodeDesc{.levels = group, .position = position}
                             : NodeDesc{.mesh = cooked.meshes()[0], .position = position});
  }
  sample.camera = Camera::perspective({.eye = {0, 4, 22}, .target = {0, 0, 12}});
}

/// An environment on every kind of material, glass and blending among them.
void materials(Sample& sample) {
  Scene& scene = sample.scene;
  scene.set_environment(Environment{});
  scene.set_sky(EnvironmentSky{.blur = 0.3F});
  add_floor(scene, 5);
  const std::array<MaterialDesc, 9> descs{{
      {.base_color = Color::srgb(0xd9d2c5), .roughness = 1},
      {.base_color = Color::srgb(0x1f6fd0), .roughness = 0.25F},
      {.metallic = 1, .roughness = 0.1F},
      {.base_color = {0.5F, 0.01F, 0.02F}, .metallic = 0.8F, .clearcoat = 1},
      {.base_color = {0.06F, 0.01F, 0.14F}, .roughness = 1, .sheen_color = {0.8F, 0.5F, 1}, .sheen_roughness = 0.4F},
      {.base_color = Color::grey(0.25F), .metallic = 1, .roughness = 0.15F, .iridescence = 1},
      {.base_color = {1, 0.7F, 0.3F}, .metallic = 1, .roughness = 0.3F, .anisotropy = 0.8F},
      {.roughness = 0.1F, .transmission = 1, .thickness = 0.4F},
      {.base_color = {0.1F, 0.8F, 0.3F, 0.5F}, .alpha_mode = AlphaMode::blended},
  }};
  const Mesh ball = scene.add_mesh(shapes::sphere());
  for (int index = 0; index < 9; ++index) {
    scene.add({.mesh = ball,
               .material = scene.add_material(descs.at(index)),
               .position = cell(index, 3, 1.3) + DVec3{0, 0.5, 0}});
  }
  sample.camera = Camera::perspective({.eye = {0, 3, 4.2}, .target = {0, 0.3, 0}});
}

/// A worm that bends at its middle, and swells by a morph target.
ModelData worm() {
  MeshData mesh = shapes::sphere({.segments = 10, .rings = 10});
  MorphTarget swollen;
  for (Vec3& point : mesh.positions) {
    const float upper = point.y + 0.5F;
    point *= Vec3{0.5F, 2, 0.5F};
    mesh.skin0.push_back({{0, 1}, {1 - upper, upper, 0, 0}});
    swollen.positions.emplace_back(point.x, 0, point.z);
  }
  mesh.morph_targets = {swollen};
  const Track bend{0, Property::rotation, {}, {0, 1}, {0, 0, -0.6F, 0.8F, 0, 0, 0.6F, 0.8F}};
  const Track swell{2, Property::weights, {}, {0, 1}, {0, 1}};
  return {.meshes = {{.data = mesh}},
          .materials = {{.desc = {.base_color = Color::srgb(0xd9822b)}}},
          .nodes = {{.name = "top"}, {.name = "foot"}, {.parts = {{.mesh = 0, .material = 0}}, .skin = 0}},
          .skins = {{.joints = {1, 0}}},
          .clips = {{"Bend", {bend, swell}}},
          .scenes = {{.roots = {0, 1, 2}}}};
}

/// Skinning and morphing, under lamps that cast shadows and many that do not.
void crowd(Sample& sample) {
  Scene& scene = sample.scene;
  add_floor(scene, 14);
  const Model model = scene.add_model(worm());
  for (int index = 0; index < 25; ++index) {
    scene.spawn(model, {.position = cell(index, 5, 2) + DVec3{0, 1, 0}}).play("Bend", {.time = noise(index)});
    scene.add({.position = cell(index, 5, 2) + DVec3{1, 0.4, 1}})
        .set_light(PointLight{.color = paint(index), .intensity = 2, .range = 2});
  }
  scene.add({.position = {3, 4, 3}}).set_light(PointLight{.intensity = 40, .range = 20, .casts_shadows = true});
  scene.add({.position = {-4, 6, 0}})
      .set_light(SpotLight{.direction = {0.4F, -1, 0}, .intensity = 80, .range = 20, .casts_shadows = true});
  scene.advance(0.1);
  sample.view.shadows.map_size = 1024;
  sample.camera = Camera::perspective({.eye = {1, 6, 9}});
}

/// Post effects, particles, a section, and shaders and a pass of the user's own.
void effects(Sample& sample) {
  Scene& scene = sample.scene;
  add_floor(scene, 8);
  scene.set_ambient(Color::grey(0.4F));
  scene.add().set_light(DirectionalLight{.toward_light = {1, 2, 1}, .intensity = 1.5F});
  const Mesh box = scene.add_mesh(shapes::box());
  const Shader stripes = scene.add_shader({"stripes", R"(
    fn surface(in: SurfaceInput, given: Surface) -> Surface {
      var out = given;
      out.base_color = vec4f(0.5 + 0.5 * sin(in.position * 9.0), 1.0);
      return out;
    })"});
  scene.add({.mesh = box, .material = scene.add_material({.shader = stripes}), .position = {-1.5, 0.5, 0}});
  scene.add({.mesh = box, .position = {1.5, 0.5, 0}, .color = paint(1)}).set_selected(true);
  scene.add({.mesh = box, .material = scene.add_material({.emissive = {9, 3, 1}}), .scale = Vec3{0.5F}});
  scene.add({.position = {0, 0.3, -1}})
      .set_emitter(ParticleEmitter{.rate = 200, .color = {0.2F, 0.6F, 1}, .velocity = {0, 2, 0}, .velocity_jitter = 1});
  scene.advance(1);
  sample.view.sections = {{.point = {1.5, 0.8, 0.2}, .normal = {1, 1, 1}}};
  const EffectPass vignette{.name = "vignette", .wgsl = R"(
    fn shade(pixel: Pixel) -> vec4f {
      let seen = load(color, pixel.at);
      return vec4f(seen.rgb * (1.0 - distance(pixel.uv, vec2f(0.5))), seen.a);
    })"};
  sample.view.effects = {.ambient_occlusion = AmbientOcclusion{},
                         .bloom = Bloom{},
                         .grade = ColorGrade{.temperature = 0.3F, .saturation = 1.2F},
                         .outline = Outline{},
                         .taa = true,
                         .fxaa = true,
                         .passes = {vignette}};
  sample.camera = Camera::perspective({.eye = {0.5, 2.2, 4}, .target = {0, 0.6, 0}});
}

/// So many different meshes that a browser pulls their vertices, which the native side does not.
void unique(Sample& sample) {
  Scene& scene = sample.scene;
  scene.add().set_light(DirectionalLight{.toward_light = {1, 2, 1}});
  for (int index = 0; index < 70 * 70; ++index) {
    const Mesh mesh = scene.add_mesh(shapes::box({0.8F, 0.5F + (3 * noise(index)), 0.8F}));
    scene.add({.mesh = mesh, .position = cell(index, 70, 1), .color = paint(index)});
  }
  sample.camera = Camera::perspective({.eye = {0, 9, 12}});
}

}  // namespace

Sample make_sample(std::string_view name) {
  constexpr std::string_view prefix = "computed_";
  const bool computed = name.starts_with(prefix);
  name.remove_prefix(computed ? prefix.size() : 0);
  using Entry = std::pair<std::string_view, void (*)(Sample&)>;
  for (const auto& [known, build] : {Entry{"city", city},
                                     {"levels", levels},
                                     {"materials", materials},
                                     {"crowd", crowd},
                                     {"effects", effects},
                                     {"unique", unique}}) {
    if (name == known) {
      Sample sample;
      sample.view.shadows.map_size = 512;
      sample.view.levels = name == "levels";  // automatic ones would arrive in no certain frame
      sample.view.rasteriser = computed ? Rasteriser::compute : Rasteriser::hardware;
      build(sample);
      return sample;
    }
  }
  throw Error{ErrorCode::invalid_argument, "there is no sample called " + std::string{name}};
}

}  // namespace myriad::test
