#pragma once

#include "scene/scene_fixture.hpp"

namespace myriad::test {

/// A seeded scene with some of everything, and edits to it. No two of its surfaces lie in one plane.
class RandomScene {
 public:
  /// `spare_slots` empty nodes lie among the objects.
  RandomScene(std::uint32_t seed, std::uint32_t spare_slots);

  void edit();
  /// Mostly a small step, and sometimes a cut to another place and lens.
  void move_camera(Size picture);

  Scene scene;
  Camera camera;

 private:
  float between(double low, double high) { return static_cast<float>(dice_.between(low, high)); }
  bool one_in(std::size_t count) { return dice_.below(count) == 0; }
  Color color() { return {between(0.1, 1), between(0.1, 1), between(0.1, 1)}; }
  MeshData mesh_data();
  MaterialDesc material_desc();
  Image image();
  LevelGroup add_group();
  Part part();
  DVec3 place() { return centre_ + dice_.point(12); }
  void add_object();
  void add_wall();
  void edit_pose(Node node);
  void edit_look(Node node);
  void edit_asset();
  void cut(Size picture);

  Dice dice_;
  DVec3 centre_;
  std::vector<Texture> textures_;
  std::vector<Mesh> meshes_;
  std::vector<Material> materials_;
  std::vector<LevelGroup> groups_;
  std::vector<Node> nodes_;
  Mesh wall_ = scene.add_mesh(shapes::box({14, 12, 0.7F}));
  Material stone_ = scene.add_material({.unlit = true});
  bool has_cut_ = false;
};

}  // namespace myriad::test
