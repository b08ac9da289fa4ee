#include "bench/worlds.hpp"

#include <glm/geometric.hpp>
#include <glm/gtc/quaternion.hpp>
#include <myriad/document.hpp>
#include <myriad/shapes.hpp>

namespace myriad::cli {
namespace {

constexpr float full_turn = degrees(360);
constexpr float fov = degrees(45);

float random(std::size_t index, std::uint32_t stream) {
  return static_cast<float>(hash((static_cast<std::uint32_t>(index) * 8) + stream));
}

/// Gives each camera a world like `first`, and a place around `target`. Returns the nodes of each world in turn.
std::vector<Node> fill_worlds(Scene& scene, World first, std::span<Camera> cameras, DVec3 target,
                              DVec2 reach_and_height) {
  std::vector<World> worlds = scene.copy_world(first, cameras.size() - 1);
  worlds.insert(worlds.begin(), first);
  std::vector<Node> nodes;
  for (std::size_t view = 0; view < cameras.size(); ++view) {
    const double angle = full_turn * random(view, 0);
    const DVec3 offset{reach_and_height.x * std::sin(angle), reach_and_height.y, reach_and_height.x * std::cos(angle)};
    cameras[view] = Camera::perspective({.eye = target + offset, .target = target, .fov = fov});
    cameras[view].world = worlds[view];
    std::ranges::copy(worlds[view].nodes(), std::back_inserter(nodes));
  }
  return nodes;
}

}  // namespace

Step tables(Scene& scene, std::span<Camera> cameras) {
  constexpr std::uint32_t things = 20;
  const std::array meshes{scene.add_mesh(shapes::box()), scene.add_mesh(shapes::sphere()),
                          scene.add_mesh(shapes::cylinder()), scene.add_mesh(shapes::capsule())};
  const Material paint = scene.add_material({.roughness = 0.5F});
  const World first = scene.add_world();
  const Node table = scene.add({.mesh = meshes[0],
                                .material = paint,
                                .position = {0, -0.025, 0},
                                .scale = {1.6F, 0.05F, 1.6F},
                                .color = Color::srgb(0xa9845c),
                                .world = first});
  for (std::uint32_t thing = 0; thing < things; ++thing) {
    scene.add({.mesh = meshes.at(thing % meshes.size()),
               .material = paint,
               .scale = Vec3{0.12F + (0.1F * random(thing, 1))},
               .color = {random(thing, 2), random(thing, 3), random(thing, 4)},
               .label = thing + 1,
               .world = first});
  }
  std::vector<Node> nodes = fill_worlds(scene, first, cameras, {0, 0.05, 0}, {1.3, 1.1});
  std::erase_if(nodes, [color = table.color()](Node node) { return node.color() == color; });
  return [&scene, nodes = std::move(nodes)](std::uint32_t frame) {
    scene.edit_poses(nodes, [&](std::size_t first_index, std::span<Pose> poses) {
      for (std::size_t index = first_index; Pose& pose : poses) {
        const float angle = (full_turn * random(index, 5)) + (0.02F * static_cast<float>(frame));
        const float sine = std::sin(angle);
        const float cosine = std::cos(angle);
        const float radius = 0.7F * std::sqrt(random(index++, 6));
        pose.position = {radius * sine, 0.12F, radius * cosine};
        pose.rotation = Quat::wxyz(cosine, 0.6F * sine, 0.8F * sine, 0);
      }
    });
  };
}

Step robots(Scene& scene, std::span<Camera> cameras, const std::filesystem::path& model) {
  struct Joint {
    Quat rest;
    Vec3 axis;
  };
  const World first = scene.add_world();
  const Node root = scene.add({.world = first});
  std::ignore = open_file(scene, model, {.parent = root, .surroundings = false});
  const Bounds bounds = first.bounds();
  if (bounds.empty()) {
    throw UsageError{"--model: it has nothing to draw"};
  }
  const double size = glm::length(bounds.size());
  scene.add({.mesh = scene.add_mesh(shapes::plane({.size = Vec2{static_cast<float>(8 * size)}})),
             .position = {0, bounds.min.y, 0},
             .color = Color::grey(0.3F)});

  const bool has_joints = !scene.find_by_property("axis").empty();
  std::vector<Node> nodes = fill_worlds(scene, first, cameras, bounds.center(), {1.2 * size, 0.3 * size});
  std::erase_if(nodes, [&](Node node) {
    return has_joints ? node.property("axis").list().size() != 3 : static_cast<bool>(node.parent());
  });
  std::vector<Joint> joints;
  for (const Node node : std::span{nodes}.first(nodes.size() / cameras.size())) {
    const PropertyValue::List axis = has_joints ? node.property("axis").list() : PropertyValue::List{0, 1, 0};
    joints.push_back({node.rotation(), glm::normalize(Vec3{axis[0].number().value_or(0), axis[1].number().value_or(1),
                                                           axis[2].number().value_or(0)})});
  }
  return [&scene, nodes = std::move(nodes), joints = std::move(joints)](std::uint32_t frame) {
    scene.edit_poses(nodes, [&](std::size_t first_index, std::span<Pose> poses) {
      for (std::size_t index = first_index; Pose& pose : poses) {
        const Joint& joint = joints[index % joints.size()];
        const float angle = 0.4F * std::sin((full_turn * random(index++, 5)) + (0.05F * static_cast<float>(frame)));
        pose.rotation = joint.rest * glm::angleAxis(angle, joint.axis);
      }
    });
  };
}

Step one_world(Scene& scene, std::span<Camera> cameras, DrawArguments& draw) {
  const WorkloadKind& field = *std::ranges::find(workload_kinds(), "field", &WorkloadKind::name);
  Camera inside;
  const WorkloadArguments flags;
  std::ignore = field.add_objects({scene, inside, field.default_count, flags, draw});
  return [cameras, bounds = scene.bounds()](std::uint32_t frame) {
    for (std::size_t view = 0; view < cameras.size(); ++view) {
      const float turn = (full_turn * random(view, 0)) + (0.01F * static_cast<float>(frame));
      cameras[view].position = bounds.min + (bounds.size() * DVec3{random(view, 1), random(view, 2), random(view, 3)});
      cameras[view].rotation = from_euler({0, turn, 0});
    }
  };
}

}  // namespace myriad::cli
