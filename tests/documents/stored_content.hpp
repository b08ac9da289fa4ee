#pragma once

#include <myriad/document.hpp>

#include "scene/rigged_models.hpp"

// What the files of tests/stored were written from. Change how it is spelled if the API changes, and never its values.
namespace myriad::test::stored {

/// A bowl of `2 * side * side` triangles. Its numbers are exact in floats.
inline MeshData bowl(std::uint32_t side) {
  MeshData mesh;
  for (std::uint32_t row = 0; row <= side; ++row) {
    for (std::uint32_t column = 0; column <= side; ++column) {
      const Vec2 uv = Vec2{column, row} / static_cast<float>(side);
      const Vec2 place = uv - 0.5F;
      mesh.positions.emplace_back(place.x, glm::dot(place, place), place.y);
      mesh.uv0.push_back(uv);
      if (const std::uint32_t at = (row * (side + 1)) + column; row < side && column < side) {
        mesh.indices.insert(mesh.indices.end(), {at, at + side + 1, at + 1, at + 1, at + side + 1, at + side + 2});
      }
    }
  }
  return mesh;
}

inline MeshData with_every_attribute(MeshData mesh) {
  const std::size_t count = mesh.positions.size();
  mesh.normals.assign(count, {0, 1, 0});
  mesh.tangents.assign(count, {1, 0, 0, -1});
  mesh.uv1.assign(count, {0.25F, 0.75F});
  mesh.colors.assign(count, {1, 0.5F, 0.25F, 1});
  mesh.custom0.assign(count, {1, 2, 3, 4});
  mesh.custom1.assign(count, {-1, -2, -3, -4});
  return mesh;
}

inline Image swatch(std::uint8_t red) {
  Image image = Image::filled({4, 2}, {red, 128, 64, 255});
  image.at(3, 1) = {1, 2, 3, 4};
  return image;
}

inline Panorama dusk() {
  HdrImage image = HdrImage::filled({4, 2}, Vec3{0.5F});
  image.at(1, 0) = {40, 2, 0.25F};
  return Panorama::equirectangular(image);
}

/// A skinned, morphing arm with three clips and a variant.
inline ModelData arm() {
  ModelData model = arm_model(with_shift(bound_to(bowl(16), 1), {0, 2, 0}));
  model.meshes[0].name = "hand";
  model.meshes[0].data.morph_targets[0].name = "Lift";
  model.clips = {{"Leap", {moves(0, Vec3{0}, {100, 0, 0})}},
                 {"Flip", {{1, Property::rotation, Interpolation::step, {0, 1}, {0, 0, 0, 1, 0, 0, 1, 0}}}},
                 {"Swell", {{2, Property::weights, Interpolation::cubic, {0, 2}, {0, 0, 1, 1, 1, 0}}}}};
  model.textures = {{"skin", swatch(200)}};
  model.materials = {{.desc = {.name = "Bare", .roughness = 0.75F}, .textures = {0}},
                     {.desc = {.name = "Gloved", .base_color = {0, 0, 1}, .metallic = 1}}};
  model.variants = {"Winter"};
  model.swaps = {{{0, 1}}};
  model.nodes[2].parts = {{.mesh = 0, .material = 0, .swaps = 0}};
  model.nodes[2].weights = {0.25F};
  model.scenes = {{"Main", {0, 2}}};
  return model;
}

inline std::vector<Lens> lenses() {
  return {PerspectiveLens{0.5F, 0.05, no_far_plane}, OrthographicLens{4000, 0, 1000}, OrthographicLens{4000, -1, 1000},
          PinholeLens{{525, 500}, {320, 240}, {640, 480}, 0.05, 80},
          MatrixLens{DMat4{2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 0, -1, 0, 0, 0.5, 0}, ClipDepth::one_to_zero}};
}

/// The arm, with all that needs MYRIAD_model.
inline ModelData workshop() {
  ModelData model = arm();
  model.up = UpAxis::z;
  model.metres_per_unit = 0.001;
  const std::vector<std::uint32_t> corners{0, 6, 2, 2, 6, 8};
  const MeshPiece piece{{{-0.5, 0, -0.5}, {0.5, 0.5, 0.5}}, {{bowl(2).indices, 0}, {corners, 0.25F}}};
  model.meshes.push_back({"dish", with_every_attribute(bowl(2)), MeshLevels{{{corners, 0.5F}}, {piece}}});
  model.meshes.push_back({"wire", {.topology = Topology::lines, .positions = {{0, 0, 0}, {1, 2, 3}}}});
  model.meshes.push_back({"spare", {.topology = Topology::points, .positions = {{4, 5, 6}}}});
  model.textures.push_back({"mask", swatch(10)});
  ModelData::Material glass{.desc = {.name = "Glass", .emissive = {4, 2, 1}, .cull = CullMode::front}};
  glass.desc.transmission = 0.5F;
  glass.desc.thickness = 2;
  glass.desc.attenuation_distance = 8;
  glass.desc.clearcoat = 0.25F;
  glass.desc.sheen_color = {0.5F, 0, 0};
  glass.desc.parameters[1] = {1, 2, 3, 4};
  glass.desc.normal_map = {.sampler = {Filter::nearest, Filter::linear, MipFilter::none, Wrap::clamp, Wrap::mirror, 4},
                           .uv_set = 1,
                           .offset = {0.5F, 0},
                           .rotation = 1,
                           .scale = {2, 3}};
  glass.textures[2] = glass.textures.back() = 1;
  model.materials.push_back(glass);
  model.materials.push_back({.desc = {.name = "Glow", .alpha_mode = AlphaMode::additive, .object_effects = true}});
  model.level_groups = {{{{1, 2, 10}, {2, 3, 0}}, LevelMetric::distance, 0.25F}};
  Mat4 aside{1};
  aside[3].x = 3;
  model.nodes.insert(
      model.nodes.end(),
      {{.name = "far", .position = {431250.125, 12, -6581400.5}, .parts = {{.mesh = 1, .material = 2}, {.mesh = 2}}},
       {.name = "sheared", .matrix = DMat4{1, 0, 0, 0, 0.5, 1, 0, 0, 0, 0, 1, 0, 1, 2, 3, 1}, .parts = {{.levels = 0}}},
       {.name = "row", .parts = {{.mesh = 1, .material = 3}}, .copies = {Mat4{1}, aside}},
       {.name = "sun", .light = DirectionalLight{{0, 1, 0}, {1, 0.5F, 0}, 3, true}},
       {.name = "bulb", .light = PointLight{{}, 10, 0, false}},
       {.name = "spot", .light = SpotLight{{1, 0, 0}, {}, 20, 500, 0.25F, 0.5F, true}}});
  for (const Lens& lens : lenses()) {
    model.nodes.push_back({.name = "camera", .lens = lens});
  }
  model.scenes.push_back({"All", {3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13}});
  model.default_scene = 1;
  return model;
}

inline void build_fair(Scene& scene) {
  const Assets assets;
  const Mesh fine = scene.add_mesh(with_every_attribute(bowl(2)), "fine");
  const Mesh coarse = scene.add_mesh(bowl(1), "coarse");
  const Texture cloth = scene.add_texture(swatch(90), "cloth");
  const Material woven = scene.add_material(
      {.name = "woven", .alpha_mode = AlphaMode::masked, .cull = CullMode::none, .base_color_map = {cloth}});
  const Shader still =
      scene.add_shader({"still", "fn surface(in: SurfaceInput, given: Surface) -> Surface { return given; }"});
  const Material shaded = scene.add_material({.name = "shaded", .shader = still, .parameters = {Vec4{1, 2, 3, 4}}});
  const LevelGroup levels = scene.add_levels({{{fine, woven, 0.5F}, {coarse}}, LevelMetric::screen_size, 0.25F});

  for (const Lens& lens : lenses()) {
    scene.add_tree({.name = "camera", .position = {0, 2, 8}, .lens = lens});
  }
  scene.add_tree({.name = "sun", .light = DirectionalLight{{0, 1, 0}, {1, 0.5F, 0}, 3, true}});
  scene.add_tree(
      {.name = "stall \"é\"",
       .mesh = fine,
       .material = woven,
       .more_parts = {{coarse, shaded}},
       .position = {431250.125, 12, -6581400.5},
       .scale = {1, 2, -3},
       .shear = {0.5F, 0, 0},
       .color = {1, 0.5F, 0.25F, 0.5F},
       .layers = 6,
       .label = 4'000'000'000,
       .custom = {1, 2, 3, 4},
       .receives_shadows = false,
       .draw_distance = 90,
       .material_override = {.metallic = 0.25F},
       .custom_bounds = Bounds{DVec3{-2}, DVec3{2}},
       .occluder = Bounds{DVec3{-1}, DVec3{1}},
       .children = {{.name = "bulb", .light = PointLight{{}, 10, 0, false}},
                    {.name = "spot", .visible = false, .light = SpotLight{{1, 0, 0}, {}, 20, 5, 0.25F, 0.5F, true}},
                    {.name = "far stall", .levels = levels, .inherits_rotation = false, .detail_pinned = true}}});
  scene.add_tree({.name = "wheel",
                  .mesh = assets.mesh(scene, "cube"),
                  .material = assets.material(scene, "lit-shadow"),
                  .spin = Spin{0.5F, 2}});
  scene.add_tree({.name = "flag",
                  .mesh = coarse,
                  .material = woven,
                  .billboard = true,
                  .sprite_sheet = SpriteSheet{4, 2, 1, 3, 12, {0.5F, 0}},
                  .keyframes = Keyframes{.duration = 2, .position = {{0, DVec3{0}}, {2, DVec3{0, 4, 0}}}}});
  scene.add_tree({.name = "juggler",
                  .mesh = coarse,
                  .sprite_clips = SpriteClips{4, 2, {{"idle", 0, 2, 6, true}, {"throw", 2, 4, 12, false}}},
                  .sprite_clip = "throw"});
  scene.add_tree({.name = "sparks",
                  .emitter = ParticleEmitter{.texture = cloth,
                                             .additive = true,
                                             .rate = 40,
                                             .burst_count = 100,
                                             .seed = 7,
                                             .size = 0.2F,
                                             .end_size = 0.5F,
                                             .velocity = {0, 1, 0},
                                             .ring_radius = 2,
                                             .acceleration = {0, -9, 0}}});
  const Model model = scene.add_model(arm());
  scene.spawn(model, {.name = "plain arm"}).play("Leap", {.time = 0.25});
  const Node gloved = scene.spawn(model, {.name = "gloved arm", .variant = "Winter"});
  gloved.player().blend({{"Flip", 0.5F}, {"Swell", 0.25F, {.loop = false, .speed = 0.5}}});
  scene.add({.name = "owner"}).add_player({{"Go", {moves(0, Vec3{0}, {8, 0, 0})}}}).play("Go");
  scene.set_ambient({0.25F, 0.5F, 0.125F});
  scene.set_sky(GradientSky{Color::grey(0.5F), {0, 0, 1}, {1, 1, 0}, 0.125F});
  scene.set_fog(Fog{Color::grey(0.25F), FogMode::linear, 0.01F, 5, 1000});
  scene.set_environment(Environment{dusk(), 2, 1});
}

}  // namespace myriad::test::stored
