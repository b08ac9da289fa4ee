// Draws the pictures of docs/gallery.md: ./run example gallery FOLDER [NAME]
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <filesystem>
#include <glm/geometric.hpp>
#include <myriad/myriad.hpp>
#include <random>

#include "scenery.hpp"

namespace {

using namespace myriad;

constexpr float turn = degrees(360);

struct Shot {
  Scene scene;
  Camera camera;
  ViewSettings view{.effects = {.taa = true}};
  std::minstd_rand random{1};  // NOLINT(bugprone-random-generator-seed): the same picture every time

  float between(float low, float high) { return std::lerp(low, high, static_cast<float>(random() % 4096) / 4096); }
  void look(DVec3 eye, DVec3 target, float fov) {
    camera = Camera::perspective({.eye = eye, .target = target, .fov = degrees(fov)});
  }
  void add_sun(Vec3 toward_light, float lux, Color color = {}) {
    scene.add().set_light(DirectionalLight{toward_light, color, lux, true});
  }
  void add_ground(const MaterialDesc& desc) {
    scene.add({.mesh = scene.add_mesh(shapes::plane({.size = {2000, 2000}})), .material = scene.add_material(desc)});
  }
  /// Soft light, and a floor that fades into the background.
  void add_studio(Color backdrop, const MaterialDesc& floor) {
    scene.set_ambient(Color::black());
    scene.set_environment(Environment{.intensity = 0.8F});
    scene.set_fog(Fog{.color = backdrop, .mode = FogMode::linear, .start = 12, .end = 24});
    add_sun({-0.6F, 1, 0.5F}, 1.6F);
    add_ground(floor);
    view.background = backdrop;
    view.shadows = {.distance = 24, .softness = 3};
    view.effects.ambient_occlusion = AmbientOcclusion{};
  }
  Mesh add_ball() { return scene.add_mesh(shapes::sphere({.segments = 96, .rings = 48})); }
};

void materials(Shot& shot) {
  shot.add_studio(Color::srgb(0x23262c), {.base_color = Color::srgb(0x4a4e57), .roughness = 0.8F});
  const std::array<MaterialDesc, 9> descs{{
      {.base_color = Color::srgb(0xd9d2c5), .roughness = 1},
      {.base_color = Color::srgb(0x1f6fd0), .roughness = 0.25F},
      {.base_color = {0.95F, 0.95F, 0.97F}, .metallic = 1, .roughness = 0.04F},
      {.base_color = {1, 0.71F, 0.29F}, .metallic = 1, .roughness = 0.3F},
      {.base_color = Color::srgb(0x1d8a5a), .roughness = 0.6F},
      {.base_color = {0.55F, 0.01F, 0.02F}, .metallic = 0.8F, .roughness = 0.45F, .clearcoat = 1},
      {.base_color = {0.06F, 0.01F, 0.14F}, .roughness = 1, .sheen_color = {0.8F, 0.5F, 1}, .sheen_roughness = 0.4F},
      {.base_color = Color::grey(0.25F), .metallic = 1, .roughness = 0.15F, .iridescence = 1, .iridescence_ior = 1.6F},
      {.base_color = {0.95F, 0.55F, 0.4F}, .metallic = 1, .roughness = 0.25F, .anisotropy = 0.8F},
  }};
  const Mesh ball = shot.add_ball();
  for (std::size_t index = 0; index < descs.size(); ++index) {
    const auto place = static_cast<double>(index);
    const DVec3 position = index < 5 ? DVec3{1.25 * (place - 2), 0.5, -1} : DVec3{1.25 * (place - 6.5), 0.5, 0.9};
    shot.scene.add({.mesh = ball, .material = shot.scene.add_material(descs.at(index)), .position = position});
  }
  shot.look({0, 6.2, 7.6}, {0, 0.5, 0.05}, 20.5F);
}

void glass(Shot& shot) {
  Scene& scene = shot.scene;
  Image tiles = Image::filled({128, 128}, {225, 222, 215, 255});
  for (std::uint32_t index = 0; index < tiles.pixels.size(); ++index) {
    if ((index % 128 < 64) != (index / 128 < 64)) {
      tiles.pixels[index] = {120, 126, 138, 255};
    }
  }
  const TextureMap map{.texture = scene.add_texture(tiles), .sampler = {.anisotropy = 8}, .scale = {2500, 2500}};
  shot.add_studio(Color::srgb(0xb9bdc6), {.roughness = 0.7F, .base_color_map = map});
  const Mesh rod = scene.add_mesh(shapes::capsule({.radius = 0.055F, .height = 2}));
  for (int index = -20; index <= 20; ++index) {
    scene.add({.mesh = rod, .position = {0.19 * index, 0.6, -1.3}, .color = rainbow(static_cast<float>(index) / 32)});
  }
  const MaterialDesc clear{.roughness = 0, .transmission = 1, .thickness = 0.4F};
  std::array descs{clear, clear, clear, clear};
  descs[1].roughness = 0.3F;
  descs[2].attenuation_color = {1, 0.55F, 0.12F};
  descs[2].attenuation_distance = 0.4F;
  descs[3].ior = 1.8F;
  descs[3].dispersion = 6;
  const Mesh ball = shot.add_ball();
  double x = -1.8;
  for (const MaterialDesc& desc : descs) {
    scene.add({.mesh = ball, .material = scene.add_material(desc), .position = {x, 0.5, 0.3}});
    x += 1.2;
  }
  shot.look({0, 1.5, 7.5}, {0, 0.68, 0}, 22);
}

void town(Shot& shot) {
  Scene& scene = shot.scene;
  const Color haze = Color::srgb(0xf0d5b8);
  scene.set_ambient({0.16F, 0.2F, 0.3F});
  scene.set_sky(GradientSky{.horizon = haze, .zenith = Color::srgb(0x3f79c4)});
  scene.set_fog(Fog{.color = haze, .mode = FogMode::linear, .start = 70, .end = 800});
  shot.add_sun({1, 0.5F, 0.45F}, 4.5F, {1, 0.82F, 0.6F});
  shot.add_ground({.base_color = Color::srgb(0x8a9468), .roughness = 1});

  Image facade = Image::filled({48, 32}, {255, 255, 255, 255});
  for (std::uint32_t index = 0; index < facade.pixels.size(); ++index) {
    if ((index + 10) % 16 < 4 && ((index / 48) + 11) % 16 < 6) {
      facade.pixels[index] = {80, 90, 110, 255};
    }
  }
  const Material plaster = scene.add_material({.roughness = 1, .base_color_map = {scene.add_texture(facade)}});
  const Material matte = scene.add_material({.roughness = 0.9F});
  const Mesh box = scene.add_mesh(shapes::box());
  const Mesh crown = scene.add_mesh(shapes::sphere({.segments = 12, .rings = 8}));
  const Mesh roof =
      scene.add_mesh({.positions = {{-1, 0, -1}, {1, 0, -1}, {1, 0, 1}, {-1, 0, 1}, {0, 1, -0.7F}, {0, 1, 0.7F}},
                      .indices = {0, 4, 1, 2, 5, 3, 1, 4, 5, 1, 5, 2, 3, 5, 4, 3, 4, 0}});
  const auto add = [&](Mesh mesh, Material material, DVec3 position, Vec3 scale, Color color) {
    scene.add({.mesh = mesh, .material = material, .position = position, .scale = scale, .color = color});
  };
  constexpr std::array<std::uint32_t, 5> paints{0xf2e6d0, 0xe8c48a, 0xe0a98f, 0xf5f0e6, 0xbcc9cf};
  for (int lot = 0; lot < 80 * 70; ++lot) {
    const int row = lot / 80;
    const DVec3 at{14.0 * ((lot % 80) - 40), 0, 14.0 * (4 - row)};
    if (lot % 5 == 0 || row % 4 == 0) {
      add(box, matte, at, {14, 0.1F, 14}, Color::srgb(0xb0a698));
    } else if (shot.between(0, 1) < 0.22F) {
      const float width = shot.between(5, 8);
      add(box, matte, at, {0.6F, 6, 0.6F}, Color::srgb(0x54402e));
      add(crown, matte, at + DVec3{0, 2 + (width / 2), 0}, Vec3{width}, {0.08F, shot.between(0.16F, 0.26F), 0.04F});
    } else {
      const bool tower = shot.between(0, 1) < 0.015F;
      const Vec3 size = tower ? Vec3{7, 22, 7} : Vec3{shot.between(8, 12), shot.between(5, 10), shot.between(9, 12)};
      const float tile = shot.between(0.7F, 1.2F);
      add(box, plaster, at + DVec3{0, size.y / 2, 0}, size, Color::srgb(paints.at(shot.random() % paints.size())));
      add(roof, matte, at + DVec3{0, size.y, 0}, {0.55F * size.x, tower ? 9 : 3.5F, 0.55F * size.z},
          {0.42F * tile, 0.13F * tile, 0.07F * tile});
    }
  }
  shot.view.shadows.distance = 600;
  shot.view.effects.ambient_occlusion = AmbientOcclusion{.radius = 4};
  shot.look({34, 44, 60}, {-8, 12, -60}, 42);
}

void lamps(Shot& shot) {
  Scene& scene = shot.scene;
  const Color night = Color::srgb(0x080a16);
  scene.set_ambient({0.04F, 0.045F, 0.08F});
  scene.set_fog(Fog{.color = night, .density = 0.02F});
  shot.add_ground({.base_color = Color::grey(0.3F), .roughness = 0.35F});
  const Mesh pillar = scene.add_mesh(shapes::cylinder({.radius = 0.3F}));
  const Mesh bulb = scene.add_mesh(shapes::sphere({.radius = 0.08F, .segments = 12, .rings = 8}));
  const Material stone = scene.add_material({.base_color = Color::grey(0.6F)});
  for (int index = 0; index < 64 * 64; ++index) {
    const int row = index / 64;
    const DVec3 at{1.8 * ((index % 64) - 32), 0, 1.8 * (4 - row)};
    scene.add({.mesh = pillar, .material = stone, .position = at, .scale = {1, shot.between(0.4F, 3), 1}});
    const Color color = rainbow(static_cast<float>((at.x / 30) + (at.z / 45)) + shot.between(0, 0.25F));
    const Material glow = scene.add_material({.emissive = {24 * color.r, 24 * color.g, 24 * color.b}});
    scene.add({.mesh = bulb, .material = glow, .position = at + DVec3{0.9, shot.between(0.3F, 0.9F), 0.9}})
        .set_light(PointLight{.color = color, .intensity = 2.4F, .range = 2.6F});
  }
  shot.view.background = night;
  shot.view.effects.bloom = Bloom{.intensity = 1, .radius = 0.08F};
  shot.look({3, 5.5, 8}, {-2, 0, -7}, 45);
}

/// A closed solid: the outline, of radii and heights and anticlockwise, turned about Y.
MeshData turned(const std::vector<Vec2>& outline) {
  constexpr std::uint32_t steps = 96;
  MeshData mesh;
  for (std::size_t edge = 0; edge < outline.size(); ++edge) {
    const std::array ends{outline[edge], outline[(edge + 1) % outline.size()]};
    const Vec2 along = glm::normalize(ends[1] - ends[0]);
    const auto first = static_cast<std::uint32_t>(mesh.positions.size());
    for (std::uint32_t step = 0; step < steps; ++step) {
      const Quat around = from_euler({0, turn * static_cast<float>(step) / steps, 0});
      for (const Vec2 end : ends) {
        mesh.positions.push_back(around * Vec3{end, 0});
        mesh.normals.push_back(around * Vec3{along.y, -along.x, 0});
      }
      for (const std::uint32_t corner : {0, 2, 1, 1, 2, 3}) {
        mesh.indices.push_back(first + (((2 * step) + corner) % (2 * steps)));
      }
    }
  }
  return mesh;
}

void section(Shot& shot) {
  Scene& scene = shot.scene;
  shot.add_studio(Color::srgb(0x23262c), {.base_color = Color::srgb(0x4a4e57), .roughness = 0.8F});
  const Node bearing = scene.add({.position = {0, 1.7, 0}, .rotation = from_euler({0, 0, -turn / 4})});
  const auto add = [&](const MeshData& data, std::uint32_t color, float metallic, Vec3 position = Vec3{0}) {
    const Material material =
        scene.add_material({.base_color = Color::srgb(color), .metallic = metallic, .roughness = 0.35F});
    return scene.add({.mesh = scene.add_mesh(data), .material = material, .position = position, .parent = bearing});
  };
  add(turned({{1.1F, -1.4F},
              {1.7F, -1.4F},
              {1.7F, -1.1F},
              {1.45F, -1.1F},
              {1.35F, -1},
              {1.35F, 1},
              {1.2F, 1.15F},
              {0.8F, 1.15F},
              {0.8F, 0.95F},
              {1.1F, 0.95F}}),
      0x2f6db5, 0);
  add(turned({{0, -2.2F},
              {0.4F, -2.2F},
              {0.4F, -0.4F},
              {0.6F, -0.4F},
              {0.6F, 0.2F},
              {0.4F, 0.2F},
              {0.4F, 2.3F},
              {0.3F, 2.4F},
              {0, 2.4F}}),
      0x9aa0ab, 0.8F);
  for (const float height : {-0.7F, 0.5F}) {
    add(turned({{0.4F, -0.3F}, {0.56F, -0.3F}, {0.56F, 0.3F}, {0.4F, 0.3F}}), 0xd9a441, 1, {0, height, 0});
    add(turned({{0.96F, -0.3F}, {1.1F, -0.3F}, {1.1F, 0.3F}, {0.96F, 0.3F}}), 0xd9a441, 1, {0, height, 0});
    for (int ball = 0; ball < 8; ++ball) {
      const Vec3 position =
          from_euler({0, (turn * static_cast<float>(ball) / 8) + std::atan(0.45F), 0}) * Vec3{0.76F, height, 0};
      add(shapes::sphere({.radius = 0.2F}), 0xd8483a, 0.3F, position).set_selected(height > 0);
    }
  }
  shot.view.sections = {{.point = bearing.position(), .normal = {0, 1, 0.45F}}};
  shot.view.effects.outline = Outline{.color = Color::srgb(0xffe14a)};
  shot.look({4.2, 6.6, 6.8}, {0.15, 1.6, 0}, 25);
}

constexpr const char* planet_wgsl = R"(
fn height(at: vec3f) -> f32 {
  var point = at * 5.0;
  var sum = 0.0;
  for (var weight = 0.3; weight > 0.01; weight *= 0.5) {
    sum += weight * dot(sin(point), cos(point.yzx * 1.3));
    point = mat3x3f(0.0, 1.6, 1.2, -1.6, 0.72, -0.96, -1.2, -0.96, 1.28) * point + 1.0;
  }
  return clamp(sum, -1.0, 1.0);
}

fn land(at: vec3f) -> f32 {
  return 0.13 * max(height(at), 0.0);
}

fn displace(in: VertexInput) -> Displaced {
  let step = vec2f(0.004, 0.0);
  let here = land(in.position);
  let slope = (vec3f(land(in.position + step.xyy), land(in.position + step.yxy), land(in.position + step.yyx)) - here) / step.x;
  return Displaced(in.normal * here, in.normal * (1.0 + dot(slope, in.normal)) - slope);
}

fn surface(in: SurfaceInput, given: Surface) -> Surface {
  let level = height(in.position);
  var color = mix(vec3f(0.005, 0.03, 0.18), vec3f(0.02, 0.3, 0.42), smoothstep(-0.3, 0.0, level));
  color = mix(color, vec3f(0.7, 0.58, 0.33), smoothstep(-0.01, 0.01, level));
  color = mix(color, vec3f(0.07, 0.24, 0.04), smoothstep(0.03, 0.08, level));
  color = mix(color, vec3f(0.22, 0.16, 0.11), smoothstep(0.2, 0.35, level));
  color = mix(color, vec3f(0.9), smoothstep(0.42, 0.48, level));
  var out = given;
  out.base_color = vec4f(color, 1.0);
  out.roughness = select(0.9, 0.2, level < 0.0);
  return out;
})";

void shader(Shot& shot) {
  Scene& scene = shot.scene;
  shot.add_studio(Color::srgb(0x1b1e26), {.base_color = Color::srgb(0x3d424e), .roughness = 0.9F});
  const Material planet = scene.add_material({.shader = scene.add_shader({"planet", planet_wgsl, 0.13F})});
  const Mesh ball = scene.add_mesh(shapes::sphere({.segments = 320, .rings = 160}));
  for (const float strength : {0.0F, 0.5F, 1.0F}) {
    scene.add({.mesh = ball, .material = planet, .position = {2.5 * (strength - 0.52), 0.58, 0}})
        .set_displacement(strength);
  }
  shot.look({0, 2.4, 6.4}, {0, 0.52, 0}, 19.5F);
}

void field(Shot& shot) {
  Scene& scene = shot.scene;
  const Color haze = Color::srgb(0xd5e0ee);
  scene.set_ambient({0.25F, 0.29F, 0.38F});
  scene.set_sky(GradientSky{.horizon = haze});
  scene.set_fog(Fog{.color = haze, .mode = FogMode::linear, .start = 40, .end = 520});
  shot.add_sun({1, 0.8F, -0.1F}, 3.5F, {1, 0.93F, 0.82F});
  const Mesh box = scene.add_mesh(shapes::box({1.05F, 5, 1.05F}));
  for (int index = 0; index < 500 * 500; ++index) {
    const int row = index / 500;
    const Vec2 at{(index % 500) - 250, 10 - row};
    const float hills = std::sin((at.x / 17) + std::sin(at.y / 23)) * std::cos(at.y / 19);
    const float height = (8 * hills) + (2 * std::sin((at.x + at.y) / 7)) + shot.between(0, 1.2F);
    const float rise = std::clamp((height + shot.between(5, 7)) / 15, 0.0F, 1.0F);
    const Color color = Color::srgb(0.08F + (0.95F * rise * rise), 0.36F + (0.42F * rise), 0.62F - (0.17F * rise));
    scene.add({.mesh = box, .position = {at.x, height, at.y}, .color = color});
  }
  shot.view.shadows.distance = 200;
  shot.look({22, 20, -4}, {-4, 3, -50}, 45);
}

}  // namespace

int main(int count, char** arguments) try {
  if (count < 2 || count > 3) {
    std::fputs("usage: gallery FOLDER [NAME]\n", stderr);
    return 2;
  }
  const std::filesystem::path folder{arguments[1]};
  std::filesystem::create_directories(folder);
  Renderer renderer{Device::create()};
  bool drew = false;
  using Entry = std::pair<std::string, void (*)(Shot&)>;
  for (const auto& [name, build] : {Entry{"materials", materials},
                                    {"glass", glass},
                                    {"town", town},
                                    {"lamps", lamps},
                                    {"section", section},
                                    {"shader", shader},
                                    {"field", field}}) {
    if (count == 2 || name == arguments[2]) {
      Shot shot;
      build(shot);
      save_png(renderer.capture(shot.scene, shot.camera, {640, 360}, {.view = shot.view}).color,
               folder / (name + ".png"));
      drew = true;
    }
  }
  if (!drew) {
    std::fprintf(stderr, "there is no picture called %s\n", arguments[2]);
    return 2;
  }
  for (const std::string& warning : renderer.take_warnings()) {
    std::fprintf(stderr, "%s\n", warning.c_str());
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
