// A node's place: its pose, and its parent and children.
#include <glm/gtc/quaternion.hpp>

#include "base/fail.hpp"
#include "scene/checks.hpp"
#include "scene/handles.hpp"
#include "scene/hierarchy.hpp"
#include "scene/part_bounds.hpp"
#include "scene/rig_events.hpp"
#include "scene/slots.hpp"
#include "scene/worlds.hpp"

namespace myriad {

using namespace detail;

namespace {

/// The pose that keeps `node` where it is in the world, once it is below `parent`.
DMat4 pose_below(SceneState& scene, std::uint32_t node, std::uint32_t parent) {
  const WorldPose world = world_of(scene, node);
  const WorldPose parent_world = world_of(scene, parent);
  const std::optional<DMat3> parent_from_world = inverse_of(parent_world.exact_basis());
  if (!parent_from_world) {
    fail(ErrorCode::invalid_argument, "the node with id {} cannot keep its world pose: its new parent has a scale of 0",
         node + 1);
  }
  const DMat3 basis =
      scene.nodes.has(node, flag::own_rotation)
          ? world.exact_basis() * glm::inverse(DMat3{stretch_of(parent_world.basis)} * parent_world.correction)
          : *parent_from_world * world.exact_basis();
  return matrix_of(basis, *parent_from_world * (world.position - parent_world.position));
}

/// `pose` is the matrix, decomposed. Only children need an exact scale, and a million objects should not pay for one.
void set_exact_pose(SceneState& scene, std::uint32_t node, const LocalPose& pose, const DMat4& matrix) {
  set_pose(scene, node, pose);
  const std::uint32_t first = scene.nodes.links[node].first_child;
  const bool has_children = first != none && scene.nodes.is_node(scene.nodes.links[first].previous);
  set_exact_scale(scene, node, has_children ? exact_scale_of(matrix) : 0);
}

}  // namespace

DVec3 Node::position() const {
  const auto [scene, slot] = locate(*this);
  return scene.nodes.cores[slot].position;
}

Quat Node::rotation() const { return column_value(*this, &NodeTable::rotations); }

Vec3 Node::euler() const { return to_euler(rotation()); }

Vec3 Node::scale() const { return column_value(*this, &NodeTable::scales); }

DMat4 Node::parent_from_local() const {
  const auto [scene, slot] = locate(*this);
  return matrix_of(DMat3{scene.nodes.local_basis(slot)} * scene.nodes.correction(slot),
                   scene.nodes.cores[slot].position);
}

// The three stay in registers. A vector would come through memory, written and read in different widths, which stalls.
void Node::set_position(double x, double y, double z) const {
  const auto [scene, slot] = locate(*this);
  if (!is_finite(DVec3{x, y, z})) [[unlikely]] {
    check_finite("position", DVec3{x, y, z});
  }
  DVec3& position = scene.nodes.cores[slot].position;
  position.x = x;
  position.y = y;
  position.z = z;
  mark_pose(scene.nodes, slot, scene.pending.positions, scene.stale);
}

void Node::set_rotation(Quat rotation) const {
  const auto [scene, slot] = locate(*this);
  scene.nodes.rotations.set(slot, unit_rotation(rotation));
  mark_pose(scene.nodes, slot, scene.pending.bases, scene.stale);
}

void Node::set_euler(Vec3 radians) const {
  check_finite("radians", radians);
  set_rotation(from_euler(radians));
}

void Node::set_scale(Vec3 scale) const {
  const auto [scene, slot] = locate(*this);
  check_finite("scale", scale);
  detail::set_scale(scene, slot, scale, Vec3{0});
}

void Node::set_matrix(const DMat4& parent_from_local) const {
  const auto [scene, slot] = locate(*this);
  set_exact_pose(scene, slot, decompose(parent_from_local), parent_from_local);
}

void Node::translate(DVec3 offset) const { set_position(position() + offset); }
void Node::rotate(Quat turn) const { set_rotation(rotation() * turn); }
void Node::rotate_x(float radians) const { rotate(glm::angleAxis(radians, Vec3{1, 0, 0})); }
void Node::rotate_y(float radians) const { rotate(glm::angleAxis(radians, Vec3{0, 1, 0})); }
void Node::rotate_z(float radians) const { rotate(glm::angleAxis(radians, Vec3{0, 0, 1})); }

void Node::look_at(DVec3 target, std::optional<DVec3> up) const {
  const auto [scene, slot] = locate(*this);
  const DVec3 world_up = up.value_or(scene.up());
  check_finite("target", target);
  check_finite("up", world_up);
  const NodeTable& nodes = scene.nodes;
  const DVec3 direction = target - world_of(scene, slot).position;
  const std::uint32_t turned_by = nodes.has(slot, flag::own_rotation) ? none : nodes.links[slot].parent;
  const std::optional<DMat3> parent_from_world = inverse_of(world_of(scene, turned_by).basis);
  if (!parent_from_world || direction == DVec3{0}) {
    return;  // no rotation is better than another
  }
  // The node's own shear and negative scales act first, and the rotation makes up for them.
  const Quat own_turn = facing_of(basis_of(no_rotation, nodes.scales[slot], nodes.shears[slot]));
  set_rotation(look_rotation(*parent_from_world * direction, *parent_from_world * world_up) * glm::conjugate(own_turn));
}

bool Node::inherits_rotation() const { return !has_flag(*this, flag::own_rotation); }

void Node::set_inherits_rotation(bool inherits) const {
  const auto [scene, slot] = locate(*this);
  scene.nodes.set(slot, flag::own_rotation, !inherits);
  update_inherited_flags(scene, slot);
}

DVec3 Node::world_position() const {
  const auto [scene, slot] = locate(*this);
  return world_of(scene, slot).position;
}

Quat Node::world_rotation() const {
  const auto [scene, slot] = locate(*this);
  const NodeTable& nodes = scene.nodes;
  if (!nodes.has(slot, flag::has_parent) && nodes.shears[slot] == Vec3{0}) {
    return nodes.rotations[slot];
  }
  DMat3 basis = world_of(scene, slot).basis;
  for (int axis = 0; axis < 3; ++axis) {
    basis[axis] *= nodes.scales[slot][axis] < 0 ? -1.0 : 1.0;  // its own mirroring is scale, not rotation
  }
  return facing_of(basis);
}

DMat4 Node::world_from_local() const {
  const auto [scene, slot] = locate(*this);
  const WorldPose world = world_of(scene, slot);
  return matrix_of(world.exact_basis(), world.position);
}

Bounds Node::world_bounds() const {
  const Located node = locate(*this);
  if (node.scene.nodes.has(node.index, flag::linked)) {
    resolve(node.scene);
  }
  settle_deformers(node.scene);
  PartsBounds parts{node.scene};
  for_each_in_subtree(node.scene.nodes, node.index, [&](std::uint32_t slot) { parts.include(slot); });
  return parts.bounds();
}

Node Node::parent() const {
  const auto [scene, slot] = locate(*this);
  return node_at(scene, scene.nodes.links[slot].parent);
}

void Node::set_parent(Node parent, Keep keep) const {
  const auto [scene, slot] = locate(*this);
  NodeTable& nodes = scene.nodes;
  const std::uint32_t parent_slot = optional_ref_in(scene, parent).index;
  if (parent_slot == nodes.links[slot].parent) {
    return;
  }
  if (is_in_subtree(nodes, parent_slot, slot)) {
    fail(ErrorCode::invalid_argument,
         "the node \"{}\" (id {}) cannot go below \"{}\" (id {}): it would be its own ancestor", nodes.names[slot],
         slot + 1, nodes.names[parent_slot], parent_slot + 1);
  }
  const DMat4 matrix = keep == Keep::world_pose ? pose_below(scene, slot, parent_slot) : DMat4{1};
  const std::optional<LocalPose> pose = keep == Keep::world_pose ? std::optional{decompose(matrix)} : std::nullopt;
  if (nodes.has(slot, flag::has_parent)) {
    // For now it is a root at its local pose, and `resolve` sees only what differs from that.
    unlink(nodes, slot);
    scene.known_worlds.forget();
    scene.pending.positions.mark(slot);
    scene.pending.bases.mark(slot);
  }
  if (parent_slot != none) {
    link(nodes, slot, parent_slot);
  }
  if (const std::uint32_t world = nodes.worlds[parent_slot]; world != no_world && world != nodes.worlds[slot]) {
    move_subtree_to_world(scene, slot, world);
  }
  if (pose) {
    set_exact_pose(scene, slot, *pose, matrix);
  }
  update_inherited_flags(scene, slot);
}

std::vector<Node> Node::children() const {
  const auto [scene, slot] = locate(*this);
  std::vector<Node> children;
  for (std::uint32_t child = scene.nodes.links[slot].first_child; child != none;
       child = scene.nodes.links[child].next) {
    if (scene.nodes.is_node(child)) {
      children.push_back(node_at(scene, child));
    }
  }
  return children;
}

void Node::traverse(const std::function<void(Node)>& visit) const {
  const Located root = locate(*this);
  std::vector<Node> subtree;
  for_each_in_subtree(root.scene.nodes, root.index, [&](std::uint32_t slot) {
    if (root.scene.nodes.is_node(slot)) {
      subtree.push_back(node_at(root.scene, slot));
    }
  });
  for (const Node node : subtree) {
    if (node.alive()) {
      visit(node);
    }
  }
}

Node Node::find(std::string_view name) const {
  const auto [scene, root] = locate(*this);
  std::uint32_t slot = root;
  while (slot != none && !(scene.nodes.is_node(slot) && scene.nodes.names[slot] == name)) {
    slot = next_in_subtree(scene.nodes, slot, root);
  }
  return node_at(scene, slot);
}

}  // namespace myriad
