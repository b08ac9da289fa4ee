// Nodes as values, and copies of subtrees.
#include "scene/trees.hpp"

#include <ranges>
#include <unordered_map>

#include "scene/hierarchy.hpp"
#include "scene/motions.hpp"
#include "scene/provenance.hpp"
#include "scene/rigs/bindings.hpp"
#include "scene/slots.hpp"

namespace myriad {
using namespace detail;

namespace {

/// Each setter marks a change, so those that would set the default are not called.
void set_look(const Node& node, const NodeTree& tree) {
  static const NodeTree plain;
  const auto set = [&](auto NodeTree::* member, auto setter) {
    if (tree.*member != plain.*member) {
      (node.*setter)(tree.*member, Reach::node);
    }
  };
  set(&NodeTree::custom, &Node::set_custom);
  set(&NodeTree::billboard, &Node::set_billboard);
  set(&NodeTree::casts_shadows, &Node::set_casts_shadows);
  set(&NodeTree::receives_shadows, &Node::set_receives_shadows);
  set(&NodeTree::displacement, &Node::set_displacement);
  set(&NodeTree::draw_distance, &Node::set_draw_distance);
  set(&NodeTree::never_culled, &Node::set_never_culled);
  set(&NodeTree::detail_pinned, &Node::set_detail_pinned);
  set(&NodeTree::material_override, &Node::set_material_override);
}

void set_attachments(const Node& node, const NodeTree& tree) {
  const auto set = [&](const auto& value, auto setter) {
    if (value) {
      (node.*setter)(value);
    }
  };
  set(tree.custom_bounds, &Node::set_custom_bounds);
  set(tree.occluder, &Node::set_occluder);
  set(tree.light, &Node::set_light);
  set(tree.lens, &Node::set_lens);
  set(tree.emitter, &Node::set_emitter);
  set(tree.sprite_sheet, &Node::set_sprite_sheet);
  set(tree.sprite_clips, &Node::set_sprite_clips);
  set(tree.spin, &Node::set_spin);
  set(tree.keyframes, &Node::set_keyframes);
}

/// Parts whose assets were removed are copied too, so no handle is checked.
std::uint32_t copy_node(SceneState& scene, std::uint32_t from, std::uint32_t parent, std::uint32_t world) {
  NodeTree tree = node_at(scene, from).components();
  const std::uint32_t to =
      add_node(scene, {tree.name, {}, parent, tree.color, !tree.visible, tree.layers, tree.label, world},
               {tree.position, tree.rotation, tree.scale, tree.shear});
  for_each_part_slot(scene.nodes, from, [&](std::uint32_t slot) {
    if (const PartRefs part = part_at(scene, slot)) {
      append_part(scene, to, part);
    }
  });
  tree.more_parts.clear();
  tree.morph_weights.clear();
  set_components(node_at(scene, to), tree);
  if (const Deformer* deformer = scene.rigs->deformers.find(scene.nodes.deformers[from])) {
    Deformer copy{.asset = deformer->asset, .bone = deformer->bone, .skin = deformer->skin};
    copy.held_weights = deformer->held_weights;
    deformer_of(scene, to) = std::move(copy);
    scene.rigs->unsettled.mark(to);
  }
  if (scene.nodes.has(from, flag::from_file)) {
    scene.nodes.set(to, flag::from_file, true);
    scene.provenance->node_copied(from, to);
  }
  return to;
}

}  // namespace

NodeDesc detail::desc_of(const NodeTree& tree, Node parent) {
  return {tree.name,  tree.mesh, tree.material, tree.levels,  tree.position, tree.rotation,
          tree.scale, parent,    tree.color,    tree.visible, tree.layers,   tree.label};
}

void detail::set_components(const Node& node, const NodeTree& tree) {
  for (const Part& part : tree.more_parts) {
    node.add_part(part);
  }
  if (tree.shear != Vec3{0}) {
    check_finite("shear", tree.shear);
    const auto [scene, slot] = locate(node);
    set_scale(scene, slot, tree.scale, tree.shear);
  }
  if (tree.exact_scale != 0) {
    check_number("exact_scale", tree.exact_scale);
    const auto [scene, slot] = locate(node);
    set_exact_scale(scene, slot, tree.exact_scale);
  }
  if (!tree.properties.empty()) {
    node.set_properties(tree.properties);
  }
  if (!tree.inherits_rotation) {
    node.set_inherits_rotation(false);
  }
  set_look(node, tree);
  set_attachments(node, tree);
  if (!tree.sprite_clip.empty()) {
    node.play_sprite(tree.sprite_clip);
  }
  if (!tree.morph_weights.empty()) {
    node.set_morph_weights(tree.morph_weights);
  }
}

NodeTree Node::components() const {
  const auto [scene, slot] = locate(*this);
  const NodeTable& nodes = scene.nodes;
  const PartRefs first = part_at(scene, slot);
  const Customisation customised = customisation_of(scene, slot);
  NodeTree tree{.name = nodes.names[slot],
                .mesh = handle_of<Mesh>(scene, first.mesh),
                .material = handle_of<Material>(scene, first.material),
                .levels = handle_of<LevelGroup>(scene, first.levels),
                .position = nodes.cores[slot].position,
                .rotation = nodes.rotations[slot],
                .scale = nodes.scales[slot],
                .shear = nodes.shears[slot],
                .inherits_rotation = !nodes.has(slot, flag::own_rotation),
                .color = nodes.colors[slot],
                .visible = !nodes.has(slot, flag::hidden),
                .layers = nodes.layers[slot],
                .label = nodes.labels[slot],
                .custom = nodes.customs[slot],
                .billboard = nodes.has(slot, flag::billboard),
                .casts_shadows = !nodes.has(slot, flag::casts_no_shadows),
                .receives_shadows = !nodes.has(slot, flag::receives_no_shadows),
                .displacement = nodes.displacements[slot],
                .draw_distance = nodes.draw_distances[slot],
                .never_culled = nodes.has(slot, flag::never_culled),
                .detail_pinned = nodes.has(slot, flag::detail_pinned),
                .material_override = customised.material,
                .custom_bounds = customised.bounds,
                .properties = nodes.properties[slot],
                .exact_scale = nodes.exact_scale(slot)};
  if (nodes.has(slot, flag::has_children)) {
    if (const std::vector<Part> all = parts(); all.size() > 1) {
      tree.more_parts.assign(all.begin() + 1, all.end());
    }
  }
  if (nodes.has(slot, flag::attached)) {
    tree.occluder = occluder();
    tree.light = light();
    tree.lens = lens();
    tree.emitter = emitter();
    tree.spin = spin();
    tree.keyframes = keyframes();
    if (tree.spin || tree.keyframes) {
      scene.motions->by_slot.at(slot).restore(tree);
    }
  }
  if (const Sprite* sprite = scene.sprites.find(nodes.sprites[slot])) {
    tree.sprite_sheet = sprite_sheet();
    tree.sprite_clips = sprite_clips();
    tree.sprite_clip = sprite->clip != 0 ? sprite_clip() : "";
  }
  if (const Deformer* deformer = scene.rigs->deformers.find(nodes.deformers[slot])) {
    tree.morph_weights = deformer->held_weights;
  }
  return tree;
}

Node Scene::add_tree(const NodeTree& tree, Node parent) {
  std::vector<std::pair<const NodeTree*, Node>> waiting{{&tree, parent}};
  Node root;
  while (!waiting.empty()) {
    const auto [next, above] = waiting.back();
    waiting.pop_back();
    try {
      const Node node = add(desc_of(*next, above));
      root = root ? root : node;
      set_components(node, *next);
      for (const NodeTree& child : next->children | std::views::reverse) {
        waiting.emplace_back(&child, node);
      }
    } catch (const Error& error) {
      if (root) {
        remove(root);
      }
      fail(error.code(), "the node \"{}\": {}", next->name, error.what());
    }
  }
  return root;
}

std::uint32_t detail::copy_nodes(SceneState& scene, std::span<const std::uint32_t> slots,
                                 std::optional<std::uint32_t> world) {
  std::unordered_map<std::uint32_t, std::uint32_t> copies;
  for (const std::uint32_t slot : slots) {
    const std::uint32_t parent = scene.nodes.links[slot].parent;
    const auto above = copies.find(parent);
    const std::uint32_t copy = copy_node(scene, slot, above == copies.end() ? parent : above->second,
                                         world.value_or(scene.nodes.worlds[slot]));
    copies.emplace(slot, copy);
  }
  for (const std::uint32_t slot : slots) {
    if (scene.nodes.players[slot] == none) {
      continue;
    }
    Binding binding = binding_of(scene, slot);
    for (std::vector<Binding::Target>* targets : binding.lists()) {
      std::erase_if(*targets, [&](const Binding::Target& target) { return !copies.contains(target.node); });
      for (Binding::Target& target : *targets) {
        target.node = copies.at(target.node);
      }
    }
    bind_player(scene, copies.at(slot), binding);
  }
  return slots.empty() ? none : copies.at(slots.front());
}

Node Scene::duplicate(Node node) {
  SceneState& scene = Access::state(*this);
  std::vector<std::uint32_t> slots;
  for_each_in_subtree(scene.nodes, ref_in(scene, node).index, [&](std::uint32_t slot) { slots.push_back(slot); });
  require_slots(scene.nodes, slots.size());
  std::erase_if(slots, [&](std::uint32_t slot) { return !scene.nodes.is_node(slot); });
  return node_at(scene, copy_nodes(scene, slots, {}));
}

}  // namespace myriad
