#include "view/editor.hpp"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>
#include <myriad/shapes.hpp>
#include <unordered_map>

namespace myriad::viewer {
namespace {

struct Placing {
  DVec3 position;
  Quat rotation;
};

/// A scale, and the shear that setting it drops.
struct Scaling {
  Vec3 scale;
  std::optional<DMat4> sheared{};
};

/// Under a parent that is flattened, nothing moves.
DVec3 in_parent(Node node, DVec3 world_offset) {
  if (!node.parent()) {
    return world_offset;
  }
  const glm::dmat3 basis{node.parent().world_from_local()};
  return glm::determinant(basis) == 0 ? DVec3{0} : glm::inverse(basis) * world_offset;
}

std::vector<Node> tree_of(Node top) {
  std::vector<Node> nodes;
  top.traverse([&](Node node) { nodes.push_back(node); });
  return nodes;
}

NodeTree tree_for(Addition kind, Scene& scene, double size) {
  const auto side = static_cast<float>(size);
  const bool z_up = scene.options().up == UpAxis::z;
  const auto shape = [&](const char* name, MeshData mesh, CullMode cull) {
    return NodeTree{.name = name,
                    .mesh = scene.add_mesh(std::move(mesh), name),
                    .material = scene.add_material({.name = name, .base_color = Color::grey(0.6F), .cull = cull}),
                    .rotation = z_up ? from_euler({degrees(90), 0, 0}) : no_rotation,
                    .scale = Vec3{side}};
  };
  // As bright, three sizes away, as a usual sun.
  const auto metres = static_cast<float>(3 * size * scene.options().metres_per_unit);
  const float candela = 3 * metres * metres;
  switch (kind) {
    case Addition::cube:
      return shape("Cube", shapes::box(), CullMode::back);
    case Addition::sphere:
      return shape("Sphere", shapes::sphere(), CullMode::back);
    case Addition::plane:
      return shape("Plane", shapes::plane({.size = {4, 4}}), CullMode::none);
    case Addition::point_light:
      return {.name = "Point light", .light = PointLight{.intensity = candela, .range = 20 * side}};
    case Addition::spot_light:
      return {.name = "Spot light",
              .light = SpotLight{.direction = -Vec3{scene.up()}, .intensity = candela, .range = 20 * side}};
    case Addition::sun:
      break;
  }
  return {.name = "Sun", .light = DirectionalLight{.toward_light = z_up ? Vec3{1, -1, 2} : Vec3{1, 2, 1}}};
}

}  // namespace

std::string label_of(Node node) {
  if (std::string name = node.name(); !name.empty()) {
    return name;
  }
  if (const Mesh mesh = node.mesh(); mesh.alive() && !mesh.name().empty()) {
    return mesh.name() + " " + std::to_string(node.id());
  }
  const char* kind = !node.parts().empty() ? "Object " : node.light() ? "Light " : node.lens() ? "Camera " : "Group ";
  return kind + std::to_string(node.id());
}

Editor::Editor(Scene& scene, std::span<const Node> helpers) : scene_{scene} {
  for (const Node node : scene.nodes()) {
    note(node);
  }
  for (const Node helper : helpers) {
    mark_absent(helper, true);
  }
}

void Editor::note(Node node) {
  if (node.light()) {
    lights_.push_back(node);
  }
  if (const Player player = node.player(); player && !player.clips().empty()) {
    animated_.push_back(node);
  }
}

bool Editor::exists(Node node) const {
  return node.alive() && (node.id() >= absences_.size() || absences_[node.id()] == 0);
}

void Editor::mark_absent(Node top, bool absent) {
  top.traverse([&](Node node) {
    absences_.resize(std::max<std::size_t>(absences_.size(), node.id() + 1));
    std::uint32_t& count = absences_[node.id()];
    if (absent) {
      absent_count_ += count++ == 0 ? 1 : 0;
    } else {
      absent_count_ -= --count == 0 ? 1 : 0;
    }
  });
  ++structure_;
}

void Editor::select(std::vector<Node> nodes) {
  history_.close();
  for (const Node top : tops_) {
    if (top.alive()) {
      top.set_selected(false, Reach::subtree);
    }
  }
  std::erase_if(nodes, [this](Node node) { return !exists(node); });
  selection_ = std::move(nodes);
  selected_ = {selection_.begin(), selection_.end()};

  // Each ancestor is checked once, however many selected nodes are below it.
  std::unordered_map<Node, bool> covered;
  const auto is_covered = [&](Node node) {
    std::vector<Node> path;
    for (node = node.parent(); node && !selected_.contains(node) && !covered.contains(node); node = node.parent()) {
      path.push_back(node);
    }
    const bool answer = node && (selected_.contains(node) || covered.at(node));
    for (const Node passed : path) {
      covered[passed] = answer;
    }
    return answer;
  };
  tops_ = selection_;
  std::erase_if(tops_, is_covered);
  for (const Node top : tops_) {
    top.set_selected(true, Reach::subtree);
  }
}

void Editor::toggle(Node node) {
  std::vector<Node> nodes = selection_;
  if (std::erase(nodes, node) == 0) {
    nodes.push_back(node);
  }
  select(std::move(nodes));
}

std::vector<Node> Editor::selected_trees() const {
  std::vector<Node> nodes;
  for (const Node top : tops_) {
    top.traverse([&](Node node) {
      if (exists(node)) {
        nodes.push_back(node);
      }
    });
  }
  return nodes;
}

Bounds Editor::selection_bounds() const {
  Bounds all;
  for (const Node top : tops_) {
    Bounds bounds;
    bool whole = true;
    if (absent_count_ > 0) {
      top.traverse([&](Node node) { whole = whole && exists(node); });
    }
    if (whole) {
      bounds = top.world_bounds();
    } else {
      top.traverse([&](Node node) {
        if (exists(node) && node.mesh().alive()) {
          bounds.include(node.mesh().bounds().transformed(node.world_from_local()));
        }
      });
    }
    all.include(bounds.empty() ? Bounds{top.world_position(), top.world_position()} : bounds);
  }
  return all;
}

void Editor::apply(History::Edit edit) {
  try {
    edit.redo();
  } catch (...) {
    edit.undo();
    throw;
  }
  history_.record(std::move(edit));
}

void Editor::record_presence(std::string name, const std::vector<Node>& nodes, bool added) {
  std::vector<bool> visible(nodes.size());
  std::transform(nodes.begin(), nodes.end(), visible.begin(), std::mem_fn(&Node::visible));
  const auto set_present = [this, nodes, visible](bool present) {
    for (std::size_t index = 0; index < nodes.size(); ++index) {
      nodes[index].set_visible(present && visible[index]);
      mark_absent(nodes[index], !present);
    }
    select(present ? nodes : selection_);
  };
  History::Edit edit{std::move(name), std::bind_front(set_present, !added), std::bind_front(set_present, added)};
  if (added) {
    edit.forget = [this, nodes] {
      for (const Node node : nodes) {
        mark_absent(node, false);
      }
      scene_.remove(nodes);
    };
    for (const Node node : nodes) {
      node.traverse([this](Node below) { note(below); });
    }
    ++structure_;
    select(nodes);
  } else {
    edit.redo();
  }
  history_.record(std::move(edit));
  history_.close();
}

Node Editor::add(Addition kind, DVec3 place, double size) {
  NodeTree tree = tree_for(kind, scene_, size);
  tree.position = place;
  const Node node = scene_.add_tree(tree);
  record_presence("Add " + tree.name, {node}, true);
  return node;
}

void Editor::duplicate() {
  std::vector<Node> copies;
  for (const Node top : tops_) {
    copies.push_back(scene_.duplicate(top));
    const std::vector<Node> originals = tree_of(top);
    std::vector<Node> unwanted = tree_of(copies.back());
    std::size_t index = 0;
    std::erase_if(unwanted, [&](Node) { return exists(originals.at(index++)); });
    scene_.remove(unwanted);
  }
  if (!copies.empty()) {
    record_presence("Duplicate", copies, true);
  }
}

void Editor::remove() {
  if (!tops_.empty()) {
    record_presence("Delete", std::vector{tops_}, false);
  }
}

void Editor::rename(Node node, const std::string& name) {
  const auto set = [this](Node named, const std::string& text) {
    named.set_name(text);
    ++structure_;
  };
  change("Rename", std::vector{node}, &Node::name, set, [&](Node, const std::string&) { return name; });
}

void Editor::move(DVec3 offset) {
  change(
      "Move", tops_, &Node::position, [](Node node, DVec3 position) { node.set_position(position); },
      [&](Node node, DVec3 position) { return position + in_parent(node, offset); });
}

void Editor::turn(DVec3 pivot, Quat by) {
  const auto get = [](Node node) { return Placing{node.position(), node.rotation()}; };
  const auto set = [](Node node, const Placing& placing) {
    node.set_position(placing.position);
    node.set_rotation(placing.rotation);
  };
  change("Turn", tops_, get, set, [&](Node node, const Placing& old) {
    const DVec3 arm = node.world_position() - pivot;
    Quat local = by;
    if (node.parent() && node.inherits_rotation()) {
      // An axis of rotation is reversed by a mirror.
      const double hand = glm::determinant(glm::dmat3{node.parent().world_from_local()}) < 0 ? -1 : 1;
      const DVec3 axis = in_parent(node, DVec3{glm::axis(by)}) * hand;
      local = axis == DVec3{0} ? no_rotation : glm::angleAxis(glm::angle(by), Vec3{glm::normalize(axis)});
    }
    return Placing{old.position + in_parent(node, glm::normalize(glm::dquat{by}) * arm - arm), local * old.rotation};
  });
}

void Editor::set_scale(Node node, Vec3 scale) {
  const auto get = [](Node scaled) {
    return Scaling{scaled.scale(),
                   scaled.components().shear == Vec3{0} ? std::nullopt : std::optional{scaled.parent_from_local()}};
  };
  const auto set = [](Node scaled, const Scaling& scaling) {
    scaling.sheared ? scaled.set_matrix(*scaling.sheared) : scaled.set_scale(scaling.scale);
  };
  change("Scale", std::vector{node}, get, set, [&](Node, const Scaling&) { return Scaling{scale}; });
}

}  // namespace myriad::viewer
