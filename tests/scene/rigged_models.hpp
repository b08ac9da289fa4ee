#pragma once

#include <myriad/model.hpp>

// Small animated models whose poses can be worked out by hand.
namespace myriad::test {

inline Track moves(std::uint32_t node, Vec3 from, Vec3 to, float seconds = 1) {
  return {node, Property::position, Interpolation::linear, {0, seconds}, {from.x, from.y, from.z, to.x, to.y, to.z}};
}

/// From no turn, about Z, in a second.
inline Track turns(std::uint32_t node, float angle) {
  return {node,
          Property::rotation,
          Interpolation::linear,
          {0, 1},
          {0, 0, 0, 1, 0, 0, std::sin(angle / 2), std::cos(angle / 2)}};
}

inline MeshData bound_to(MeshData mesh, std::uint16_t joint) {
  mesh.skin0.assign(mesh.positions.size(), {{joint}, {1, 0, 0, 0}});
  return mesh;
}

/// With one more target, which moves all of it.
inline MeshData with_shift(MeshData mesh, Vec3 offset) {
  mesh.morph_targets.push_back({.positions = std::vector<Vec3>(mesh.positions.size(), offset)});
  return mesh;
}

/// Nodes 0 and 1 are the joints: a shoulder at the origin, and below it an elbow at (1, 0, 0). Node 2 has the mesh.
/// "Bend" turns the elbow a quarter, "Swing" turns the shoulder nearly a half, and "Leap" moves it 100 along X.
inline ModelData arm_model(MeshData mesh) {
  Mat4 elbow_from_mesh{1};
  elbow_from_mesh[3].x = -1;
  return {.name = "arm",
          .meshes = {{.data = std::move(mesh)}},
          .nodes = {{.name = "shoulder", .children = {1}},
                    {.name = "elbow", .position = {1, 0, 0}},
                    {.name = "skin", .parts = {{.mesh = 0}}, .skin = 0}},
          .skins = {{{0, 1}, {Mat4{1}, elbow_from_mesh}}},
          .clips = {{"Bend", {turns(1, degrees(90))}},
                    {"Swing", {turns(0, degrees(170))}},
                    {"Leap", {moves(0, Vec3{0}, {100, 0, 0})}}}};
}

/// Eight joints, which "Spread" moves by 0 to 7 along X. Joint n has n + 1 shares in each vertex, so the mesh moves by
/// 168 / 36.
inline ModelData eight_joint_model(MeshData mesh) {
  mesh.skin0.assign(mesh.positions.size(), {{0, 1, 2, 3}, {1, 2, 3, 4}});
  mesh.skin1.assign(mesh.positions.size(), {{4, 5, 6, 7}, {5, 6, 7, 8}});
  ModelData data{.meshes = {{.data = std::move(mesh)}}, .skins = {{}}, .clips = {{"Spread"}}};
  for (std::uint32_t joint = 0; joint < 8; ++joint) {
    data.nodes.emplace_back();
    data.skins[0].joints.push_back(joint);
    data.clips[0].tracks.push_back(moves(joint, Vec3{0}, {joint, 0, 0}));
  }
  data.nodes.push_back({.name = "skin", .parts = {{.mesh = 0}}, .skin = 0});
  return data;
}

}  // namespace myriad::test
