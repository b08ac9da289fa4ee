#pragma once

#include <myriad/assets.hpp>
#include <numbers>

// One scene twice: as a document, and in C++.
namespace myriad::test {

inline constexpr float pi = std::numbers::pi_v<float>;

inline constexpr std::string_view yard_document = R"({
  "version": 1,
  "nodes": [
    { "name": "camera", "components": [
      { "component": "camera", "eye": { "y": 4, "z": 8 }, "fovYDegrees": 45, "far": 50 },
      { "component": "fog", "density": 0.02, "color": "#c8d2dc" } ] },
    { "name": "sun", "components": [
      { "component": "light", "type": "Directional", "direction": { "x": 1, "y": 2, "z": 1 }, "ambient": 0.25 } ] },
    { "name": "ground", "components": [
      { "component": "mesh_renderer", "mesh": "ground", "material": "lit-shadow", "cullMode": "Back" },
      { "component": "pbr_material", "roughness": 0.9, "baseColorFactor": [0.2, 0.5, 0.2] } ] },
    { "name": "mill",
      "transform": { "position": { "x": -1, "y": 1 }, "scale": { "x": 1, "y": 2, "z": 1 } },
      "components": [
        { "component": "mesh_renderer", "mesh": "cube", "material": "lit-shadow" },
        { "component": "spin_control", "radians": 0.5, "speed": 2 } ],
      "children": [
        { "name": "ball",
          "transform": { "position": { "x": 2 }, "rotation": { "z": 0.25 } },
          "components": [
            { "component": "mesh_renderer", "mesh": "sphere", "material": "lit-shadow", "castsShadows": false } ] },
        { "name": "lamp",
          "transform": { "position": { "z": 2 } },
          "components": [ { "component": "light", "color": [1, 0.5, 0], "intensity": 2, "range": 6 } ] } ] }
  ]
})";

inline void build_yard(Scene& scene) {
  const Assets assets;
  const Material lit = assets.material(scene, "lit-shadow");
  scene.add_tree({.name = "camera",
                  .position = {0, 4, 8},
                  .rotation = look_rotation({0, -4, -8}),
                  .lens = PerspectiveLens{.fov = pi / 4, .near_plane = 0.1, .far_plane = 50}});
  scene.add_tree(
      {.name = "sun", .light = DirectionalLight{.toward_light = {1, 2, 1}, .intensity = pi, .casts_shadows = true}});
  scene.add_tree({.name = "ground",
                  .mesh = assets.mesh(scene, "ground"),
                  .material = scene.add_material({.roughness = 0.9F}),
                  .color = {0.2F, 0.5F, 0.2F}});
  scene.add_tree(
      {.name = "mill",
       .mesh = assets.mesh(scene, "cube"),
       .material = lit,
       .position = {-1, 1, 0},
       .scale = {1, 2, 1},
       .spin = Spin{.angle = 0.5F, .speed = 2},
       .children = {{.name = "ball",
                     .mesh = assets.mesh(scene, "sphere"),
                     .material = lit,
                     .position = {2, 0, 0},
                     .rotation = from_euler({0, 0, 0.25F}),
                     .casts_shadows = false},
                    {.name = "lamp", .position = {0, 0, 2}, .light = PointLight{{1, 0.5F, 0}, 2 * pi, 6, true}}}});
  scene.set_ambient(Color::grey(0.25F));
  scene.set_fog(Fog{.color = Color::srgb(0xc8d2dc), .density = 0.02F});
}

}  // namespace myriad::test
