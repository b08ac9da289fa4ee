#include "formats/document/save/save_order.hpp"

#include <algorithm>
#include <unordered_set>

#include "scene/handles.hpp"

namespace myriad::formats::document {
namespace {

using detail::Access;
using detail::Binding;
using detail::node_at;
using detail::none;
using detail::SceneState;

bool is_lone_root(const Node& node) {
  const auto [scene, slot] = detail::locate(node);
  return !scene.nodes.has(slot, detail::flag::linked) && !node.player();
}

bool only_carries_a_lens(const Node& node) {
  return node.lens() && is_lone_root(node) &&
         node.components() ==
             NodeTree{
                 .name = node.name(), .position = node.position(), .rotation = node.rotation(), .lens = node.lens()};
}

/// What spawning a model gives, below the node that it returns.
struct Spawned {
  std::vector<NodeTree> nodes;         ///< Parents first.
  std::vector<std::uint32_t> parents;  ///< In `nodes`, or `none`.
  Binding binding;                     ///< Its targets count in `nodes`.
};

/// It is spawned in a scene of its own, which lacks the assets that it names.
Spawned spawn_in_own_scene(const SceneState& scene, const detail::ModelAsset& model) {
  Scene apart{scene.options};
  SceneState& state = Access::state(apart);
  const detail::Ref stand_in = state.models.add(
      {model.name, model.tree, model.rig, model.meshes, model.materials, model.textures, model.level_groups});
  const Node top = apart.spawn(detail::handle_of<Model>(state, stand_in));
  const auto move_to_scene = [&]<class H>(H& handle) { handle = detail::handle_of<H>(scene, Access::ref(handle)); };

  Spawned spawned{.binding = detail::binding_of(state, Access::ref(top).index)};
  std::vector<std::uint32_t> places(state.nodes.size(), none);
  top.traverse([&](Node node) {
    if (node == top) {
      return;
    }
    places[Access::ref(node).index] = static_cast<std::uint32_t>(spawned.nodes.size());
    spawned.parents.push_back(places[Access::ref(node.parent()).index]);
    NodeTree& tree = spawned.nodes.emplace_back(node.components());
    move_to_scene(tree.mesh);
    move_to_scene(tree.material);
    move_to_scene(tree.levels);
    for (Part& part : tree.more_parts) {
      move_to_scene(part.mesh);
      move_to_scene(part.material);
      move_to_scene(part.levels);
    }
  });
  for (std::vector<Binding::Target>* targets : spawned.binding.lists()) {
    for (Binding::Target& target : *targets) {
      target.node = places[target.node];
    }
  }
  return spawned;
}

/// Sets `expected` to `now` if applying the surface to it gives `now`. Otherwise they will compare unequal.
void accept_material(Material& expected, Material now, const Surface& surface) {
  const auto desc_of = [](Material material) { return material.alive() ? material.desc() : MaterialDesc{}; };
  if (now == expected && surface == Surface{}) {
    return;
  }
  const bool fits = (!now || now.alive()) && desc_of(now) == surface.applied_to(desc_of(expected));
  expected = fits ? now : Access::make<Material>(none, {});  // equal to no handle
}

bool is_as_spawned(NodeTree expected, const NodeTree& now, const NodeTree& top, const Surface& surface,
                   std::bitset<3> posed) {
  if (expected.more_parts.size() != now.more_parts.size()) {
    return false;
  }
  if (expected.mesh || expected.levels) {
    apply_look(expected, top);
    accept_material(expected.material, now.material, surface);
    for (std::size_t index = 0; index < now.more_parts.size(); ++index) {
      accept_material(expected.more_parts[index].material, now.more_parts[index].material, surface);
    }
  }
  take_pose(expected, now, posed);
  return expected == now;
}

struct CopyCheck {
  const SceneState& scene;
  const SourceMap& source_map;
  const SaveOrder& order;
  const std::unordered_map<std::uint32_t, std::uint32_t>&
      claimed_by;  ///< By slot: a player's entry, or `none` for many.

  [[nodiscard]] bool has_its_shape(std::uint32_t top, const Spawned& spawned) const {
    const auto& entries = order.entries;
    const std::uint32_t first = top + 1;
    const std::size_t end = first + spawned.nodes.size();
    if (end > entries[top].end || (end < entries[top].end && entries[end].parent != top)) {
      return false;
    }
    for (std::uint32_t index = 0; index < spawned.nodes.size(); ++index) {
      const SaveOrder::Entry& entry = entries[first + index];
      const auto claim = claimed_by.find(entry.slot);
      if (entry.parent != (spawned.parents[index] == none ? top : first + spawned.parents[index]) ||
          scene.nodes.worlds[entry.slot] != scene.nodes.worlds[entries[top].slot] ||
          source_map.origin(entry.slot).source || order.players.contains(first + index) ||
          (claim != claimed_by.end() && claim->second != top)) {
        return false;
      }
    }
    const Binding& player = order.players.at(top);
    const auto is_same = [&](const Binding::Target& now, const Binding::Target& expected) {
      return now.bone == expected.bone && now.node == entries[first + expected.node].slot;
    };
    return std::ranges::equal(player.moved, spawned.binding.moved, is_same) &&
           std::ranges::equal(player.deformed, spawned.binding.deformed, is_same);
  }

  [[nodiscard]] bool has_its_values(std::uint32_t top, const Spawned& spawned, const Surface& surface) const {
    const NodeTree own = node_at(scene, order.entries[top].slot).components();
    std::vector<std::bitset<3>> posed(spawned.nodes.size());
    for (const auto& [bone, index] : spawned.binding.moved) {
      posed[index] = posed_properties(order.players.at(top), bone);
    }
    for (std::uint32_t index = 0; index < spawned.nodes.size(); ++index) {
      const NodeTree now = node_at(scene, order.entries[top + 1 + index].slot).components();
      if (!is_as_spawned(spawned.nodes[index], now, own, surface, posed[index])) {
        return false;
      }
    }
    return !own.mesh && !own.levels;
  }
};

}  // namespace

std::bitset<3> posed_properties(const Binding& player, std::uint32_t bone) {
  const animation::Skeleton& skeleton = player.asset->skeleton;
  std::bitset<3> posed{player.asset->roles[bone].joint ? 0b111U : 0U};
  for (const detail::Playing& clip : player.playback.playing) {
    const animation::BoneChannels* moved = skeleton.clips[clip.clip].find(skeleton.bones[bone].rank);
    for (std::size_t property = 0; moved != nullptr && property < posed.size(); ++property) {
      posed[property] = posed[property] || moved->channels[property].keys != 0;
    }
  }
  return posed;
}

void take_pose(NodeTree& into, const NodeTree& from, std::bitset<3> properties) {
  into.position = properties[0] ? from.position : into.position;
  into.rotation = properties[1] ? from.rotation : into.rotation;
  into.scale = properties[2] ? from.scale : into.scale;
  into.shear = properties[2] ? from.shear : into.shear;
}

SaveOrder::SaveOrder(const Scene& scene, const SaveOptions& options) {
  const SceneState& state = Access::state(scene);
  const SourceMap& source_map = source_map_of(scene);
  const auto is_taken = [&](const Node& node) { return node.alive() && !(options.skip && options.skip(node)); };
  std::unordered_set<Node> added_by_load;
  for (const auto& [slot, carrier] : source_map.lenses) {
    if (is_taken(carrier) && only_carries_a_lens(carrier) && !state.lenses.contains(slot)) {
      lenses[slot] = carrier;
      added_by_load.insert(carrier);
    }
  }
  const Node sun = source_map.default_sun;
  const bool sun_is_plain = is_taken(sun) && is_lone_root(sun) && sun.components() == default_sun_tree();

  std::vector<Node> roots = scene.roots();
  std::ranges::sort(roots, {}, [](const Node& root) { return Access::ref(root).generation; });  // oldest first
  entry_of_slot.assign(state.nodes.size(), none);
  for (const Node root : roots) {
    if (!added_by_load.contains(root) && !(sun_is_plain && root == sun)) {
      add_subtree(state, Access::ref(root).index, options);
    }
  }
  has_light = std::ranges::any_of(state.lights, [&](const auto& light) { return entry_of_slot[light.first] != none; });
  lacks_default_sun = sun_is_plain && !has_light;
  if (sun_is_plain && has_light) {
    add_subtree(state, Access::ref(sun).index, options);
  }
  for (std::uint32_t entry = 0; entry < entries.size(); ++entry) {
    if (state.nodes.players[entries[entry].slot] != none) {
      Binding& player = players[entry] = detail::binding_of(state, entries[entry].slot);
      for (std::vector<Binding::Target>* targets : player.lists()) {
        std::erase_if(*targets, [&](const Binding::Target& target) { return entry_of_slot[target.node] == none; });
      }
    }
  }
}

void SaveOrder::add_subtree(const SceneState& scene, std::uint32_t root, const SaveOptions& options) {
  const detail::NodeTable& nodes = scene.nodes;
  for (std::uint32_t slot = root, parent = none; slot != none;) {
    if (nodes.is_node(slot) && !(options.skip && options.skip(node_at(scene, slot)))) {
      const auto entry = entry_of_slot[slot] = static_cast<std::uint32_t>(entries.size());
      entries.push_back({slot, parent, entry + 1});
      if (nodes.has(slot, detail::flag::has_children)) {
        parent = entry;
        slot = nodes.links[slot].first_child;
        continue;
      }
    }
    for (; slot != root && nodes.links[slot].next == none; parent = entries[parent].parent) {
      entries[parent].end = static_cast<std::uint32_t>(entries.size());
      slot = entries[parent].slot;
    }
    slot = slot == root ? none : nodes.links[slot].next;
  }
}

void SaveOrder::find_plain_copies(const Scene& scene, Node camera,
                                  const std::function<Surface(std::uint32_t)>& surface_of) {
  const SceneState& state = Access::state(scene);
  std::unordered_map<std::uint32_t, std::uint32_t> claimed_by{{Access::ref(camera).index, none}};
  for (auto& [entry, player] : players) {
    for (const std::vector<Binding::Target>* targets : player.lists()) {
      for (const Binding::Target& target : *targets) {
        std::uint32_t& claim = claimed_by.try_emplace(target.node, entry).first->second;
        claim = claim == entry && targets != &player.followers ? entry : none;
      }
    }
  }
  const CopyCheck check{state, source_map_of(scene), *this, claimed_by};
  std::unordered_map<std::uint32_t, Spawned> by_model;
  for (auto& [top, player] : players) {
    const detail::Ref model = player.asset->model;
    if (!model) {
      continue;
    }
    if (!by_model.contains(model.index)) {
      by_model[model.index] = spawn_in_own_scene(state, state.models[model.index]);
    }
    const Spawned& spawned = by_model[model.index];
    if (check.has_its_shape(top, spawned) && check.has_its_values(top, spawned, surface_of(top))) {
      entries[top].names_model = true;
      player.moved.clear();
      player.deformed.clear();
      for (Entry& entry : std::span{entries}.subspan(top + 1, spawned.nodes.size())) {
        entry.implied = true;
      }
    }
  }
  give_ids();
}

void SaveOrder::give_ids() {
  for (auto& player : players) {
    for (const std::vector<Binding::Target>* targets : player.second.lists()) {
      for (const Binding::Target& target : *targets) {
        entries[entry_of_slot[target.node]].id = 1;
      }
    }
  }
  std::uint32_t last = 0;
  for (Entry& entry : entries) {
    entry.id = entry.id != 0 ? ++last : 0;
  }
}

}  // namespace myriad::formats::document
