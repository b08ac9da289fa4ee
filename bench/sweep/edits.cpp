// Changing many objects, through the setters, the bulk calls and the ECS bridge.
#include <algorithm>
#include <entt/entity/registry.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <myriad/ecs.hpp>

#include "trial.hpp"

namespace myriad::sweep {
namespace {

void setters(Trial& trial) {
  std::vector<Node> nodes;
  trial.time_and_show("add", [&] { nodes = trial.add_boxes(); });
  const auto for_all = [&](std::string_view measure, const auto& edit) {
    trial.time_and_show(measure, [&] { std::ranges::for_each(nodes, edit); });
  };
  for_all("move", [](Node node) { node.translate({0, 0.5, 0}); });
  for_all("recolour", [](Node node) { node.set_color({0.2F, 0.4F, 0.9F}); });
  for_all("hide", [](Node node) { node.set_visible(false); });
  for_all("show", [](Node node) { node.set_visible(true); });
  const Material other = trial.scene.add_material({.metallic = 1});
  for_all("change material", [&](Node node) { node.set_material(other); });
  std::vector<Node> groups(100);
  std::ranges::generate(groups, [&] { return trial.scene.add(); });
  for_all("reparent", [&](Node node) { node.set_parent(groups[trial.random_index() % groups.size()]); });
  trial.time_and_show("hide a group", [&] { groups.front().set_visible(false); });
  for_all("remove", [&](Node node) { trial.scene.remove(node); });
}

void bulk(Trial& trial) {
  std::vector<DVec3> positions(trial.count);
  std::ranges::generate(positions, [&] { return trial.random_place(); });
  std::vector<Mat4> matrices(trial.count);
  std::ranges::transform(positions, matrices.begin(), [](DVec3 place) { return glm::translate(Mat4{1}, Vec3{place}); });
  const std::vector<Quat> rotations(trial.count, from_euler({0.1F, 0.2F, 0.3F}));
  const std::vector<Color> colors(trial.count, {0.2F, 0.4F, 0.9F});
  std::vector<Node> nodes;
  trial.time_and_show("add", [&] { nodes = trial.scene.add_copies({.mesh = trial.box}, matrices); });
  trial.time_and_show("recolour", [&] { trial.scene.set_colors(nodes, colors); });
  trial.time_frames("pose all", [&](std::uint32_t) { trial.scene.set_poses(nodes, positions, rotations); });
  trial.time_and_show("remove", [&] { trial.scene.remove(nodes); });
}

void ecs(Trial& trial) {
  entt::basic_registry<std::uint64_t> registry;
  EcsBridge bridge{registry};
  bridge.mirror_part<Part>();
  bridge.mirror_position<DVec3>();
  const auto spawn = [&] {
    const std::uint64_t entity = registry.create();
    registry.emplace<Part>(entity, trial.box, trial.paint);
    registry.emplace<DVec3>(entity, trial.random_place());
    return entity;
  };
  std::vector<std::uint64_t> entities(trial.count);
  std::ranges::generate(entities, spawn);
  trial.time_and_show("first sync", [&] { bridge.sync(trial.scene); });
  trial.time_frames("all move", [&](std::uint32_t) {
    bridge.changed<DVec3>();
    bridge.sync(trial.scene);
  });
  trial.time_frames("1% respawn", [&](std::uint32_t) {
    for (std::uint32_t done = 0; done < trial.count / 100; ++done) {
      std::uint64_t& entity = entities[trial.random_index()];
      registry.destroy(entity);
      entity = spawn();
    }
    bridge.sync(trial.scene);
  });
}

void scattered(Trial& trial) {
  const std::vector<Node> nodes = trial.add_boxes();
  trial.time_frames("still", [](std::uint32_t) {});
  trial.time_frames("1% move", [&](std::uint32_t) {
    for (std::uint32_t done = 0; done < trial.count / 100; ++done) {
      nodes[trial.random_index()].set_position(trial.random_place());
    }
  });
}

void wide(Trial& trial) {
  const Node root = trial.scene.add();
  trial.add_boxes({.parent = root});
  trial.time_frames("root turns", [&](std::uint32_t) { root.rotate_y(0.01F); });
}

void deep(Trial& trial) {
  const Node root = trial.scene.add();
  std::vector<Node> links;
  trial.time_and_show("add", [&] {
    Node last = root;
    DVec3 place{0};
    for (std::uint32_t done = 0; done < trial.count; ++done) {
      const DVec3 before = std::exchange(place, trial.random_place());
      last = trial.scene.add({.mesh = trial.box, .position = place - before, .parent = last});
      links.push_back(last);
    }
  });
  trial.time_frames("root turns", [&](std::uint32_t) { root.rotate_y(0.01F); });
  trial.time_and_show("move and read each link", [&] {
    for (const Node link : links) {
      link.translate({0, 1e-6, 0});
      std::ignore = link.world_position();
    }
  });
  trial.time_and_show("remove", [&] { trial.scene.remove(root); });
}

void among_lamps(Trial& trial) {
  for (std::uint32_t done = 0; done < trial.count; ++done) {
    trial.scene.add({.position = trial.random_place()}).set_light(PointLight{.range = 3});
  }
  const Node mover = trial.add_boxes().front();
  trial.time_frames("one box moves", [&](std::uint32_t) { mover.translate({0, 0.01, 0}); });
}

constexpr std::array cases{Case{"among-lamps", {100, 10'000, 100'000}, among_lamps},
                           Case{"setters", {1000, 100'000, 1'000'000}, setters},
                           Case{"bulk", {1000, 100'000, 1'000'000}, bulk},
                           Case{"ecs", {1000, 100'000, 1'000'000}, ecs},
                           Case{"scattered", {1000, 1'000'000, 10'000'000}, scattered},
                           Case{"wide", {1000, 100'000, 1'000'000}, wide},
                           Case{"deep", {1000, 100'000, 1'000'000}, deep}};

}  // namespace

std::span<const Case> edit_cases() { return cases; }

}  // namespace myriad::sweep
