#include "bench/creature.hpp"

#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <myriad/shapes.hpp>
#include <numbers>

namespace myriad::cli {
namespace {

using Index = ModelData::Index;

/// A spindle with a joint at its start and one in its middle. The first limb is the trunk, and carries the others.
struct Limb {
  const char* name;
  Vec3 start;
  Vec3 end;
  float radius;
  float swing;  ///< Its share of a gait's angle.
  float phase;  ///< In turns.
};

constexpr std::array<Limb, 7> limbs{{
    {"trunk", {0, 0.62F, -0.55F}, {0, 0.66F, 0.6F}, 0.22F, 0.05F, 0},
    {"head", {0, 0.7F, 0.4F}, {0, 0.9F, 0.95F}, 0.14F, 0.3F, 0.25F},
    {"tail", {0, 0.66F, -0.45F}, {0, 0.5F, -1.05F}, 0.09F, 0.5F, 0.75F},
    {"front left", {0.11F, 0.7F, 0.3F}, {0.11F, 0, 0.3F}, 0.07F, 1, 0},
    {"front right", {-0.11F, 0.7F, 0.3F}, {-0.11F, 0, 0.3F}, 0.07F, 1, 0.5F},
    {"hind left", {0.11F, 0.7F, -0.3F}, {0.11F, 0, -0.3F}, 0.08F, 1, 0.5F},
    {"hind right", {-0.11F, 0.7F, -0.3F}, {-0.11F, 0, -0.3F}, 0.08F, 1, 0},
}};

/// Joints are the model's first nodes, so each has one index in both lists.
Index add_joint(ModelData& model, std::string name, Vec3 place, std::optional<Index> parent) {
  ModelData::Skin& skin = model.skins[0];
  const auto index = static_cast<Index>(model.nodes.size());
  const Vec3 from_parent = parent ? Vec3{skin.joint_from_mesh[*parent] * Vec4{place, 1}} : place;
  model.nodes.push_back({.name = std::move(name), .position = DVec3{from_parent}});
  (parent ? model.nodes[*parent].children : model.scenes[0].roots).push_back(index);
  skin.joints.push_back(index);
  skin.joint_from_mesh.push_back(glm::translate(Mat4{1}, -place));
  return index;
}

void add_limb(ModelData& model, const Limb& limb) {
  const Vec3 middle = (limb.start + limb.end) / 2.F;
  const Index upper = add_joint(model, limb.name, limb.start, model.nodes.empty() ? std::nullopt : std::optional{0U});
  const Index lower = add_joint(model, limb.name + std::string{" middle"}, middle, upper);

  MeshData& mesh = model.meshes[0].data;
  const MeshData ball = shapes::sphere({.radius = 1, .segments = 7, .rings = 6});
  const Quat turn{Vec3{0, 1, 0}, glm::normalize(limb.end - limb.start)};
  const Vec3 stretch{limb.radius, glm::distance(middle, limb.end), limb.radius};
  for (const std::uint32_t index : ball.indices) {
    mesh.indices.push_back(static_cast<std::uint32_t>(mesh.positions.size()) + index);
  }
  for (const Vec3& point : ball.positions) {
    const float share = glm::smoothstep(-0.5F, 0.5F, point.y);
    mesh.positions.push_back(middle + turn * (stretch * point));
    mesh.normals.push_back(turn * glm::normalize(point / stretch));
    mesh.skin0.push_back(
        {{static_cast<std::uint16_t>(upper), static_cast<std::uint16_t>(lower)}, {1 - share, share, 0, 0}});
  }
}

/// Each joint swings to and fro once, a limb's second a quarter of a turn after its first.
Clip gait(std::string name, float seconds, float angle) {
  constexpr int steps = 16;
  Clip clip{.name = std::move(name)};
  for (Index joint = 0; joint < 2 * limbs.size(); ++joint) {
    const Limb& limb = limbs.at(joint / 2);
    Track track{.node = joint, .property = Property::rotation};
    for (int step = 0; step <= steps; ++step) {
      const float done = static_cast<float>(step) / steps;
      const float turns = done + limb.phase - (joint % 2 == 1 ? 0.25F : 0);
      const Quat pitch = from_euler({angle * limb.swing * std::sin(2 * std::numbers::pi * turns), 0, 0});
      track.times.push_back(done * seconds);
      track.values.insert(track.values.end(), {pitch.x, pitch.y, pitch.z, pitch.w});
    }
    clip.tracks.push_back(std::move(track));
  }
  return clip;
}

}  // namespace

ModelData creature() {
  ModelData model{.name = "creature",
                  .meshes = {{.name = "creature"}},
                  .materials = {{.desc = {.base_color = Color::srgb(0xd9822b)}}},
                  .skins = {ModelData::Skin{}},
                  .clips = {gait("Stand", 3, 0.1F), gait("Walk", 1.1F, 0.35F), gait("Run", 0.6F, 0.7F)},
                  .scenes = {ModelData::Scene{}}};
  for (const Limb& limb : limbs) {
    add_limb(model, limb);
  }
  model.scenes[0].roots.push_back(static_cast<Index>(model.nodes.size()));
  model.nodes.push_back({.name = "body", .parts = {{.mesh = 0, .material = 0}}, .skin = 0});
  return model;
}

}  // namespace myriad::cli
