#include "scene/rigs/bindings.hpp"

#include "scene/parts.hpp"

namespace myriad::detail {
namespace {

Ref ref_at(const NodeTable& nodes, std::uint32_t slot) { return {slot, nodes.cores[slot].generation}; }

/// The node's parts that variants change, if it still has as many parts as the model gave it.
void find_swapped_parts(const NodeTable& nodes, const ModelTree::Node& source, std::uint32_t node,
                        SwappedParts& swapped) {
  std::vector<std::uint32_t> slots;
  for_each_part_slot(nodes, node, [&](std::uint32_t slot) { slots.push_back(slot); });
  if (nodes.appearances[node] == none || slots.size() != source.parts.size()) {
    return;
  }
  for (std::size_t index = 0; index < slots.size(); ++index) {
    if (const ModelData::Part& part = source.parts[index]; part.swaps) {
      swapped.parts.push_back({ref_at(nodes, slots[index]), *part.swaps, part.material});
    }
  }
}

void join_model(SceneState& scene, std::uint32_t node, const Binding& binding, ModelAsset& model) {
  remember_copy(scene.nodes, model, ref_at(scene.nodes, node));
  if (model.variants.empty()) {
    return;
  }
  SwappedParts swapped{ref_at(scene.nodes, node)};
  for (const auto* targets : {&binding.moved, &binding.deformed}) {
    for (const Binding::Target& target : *targets) {
      find_swapped_parts(scene.nodes, model.tree.nodes[target.bone], target.node, swapped);
    }
  }
  model.swapped[node] = std::move(swapped);
}

}  // namespace

Binding binding_of(const SceneState& scene, std::uint32_t node) {
  const NodeTable& nodes = scene.nodes;
  const Ref player = scene.rigs->players.ref(nodes.players[node]);
  const Rig& rig = scene.rigs->players[player.index];
  Binding binding{.asset = rig.asset};
  for (std::uint32_t bone = 0; bone < rig.asset->roles.size(); ++bone) {
    if (const std::uint32_t place = rig.asset->roles[bone].place; place != none && nodes.holds(rig.nodes[place])) {
      binding.moved.push_back({bone, rig.nodes[place].index});
    }
  }
  for (const Ref target : rig.deformed) {
    const Deformer* deformer =
        nodes.holds(target) ? scene.rigs->deformers.find(nodes.deformers[target.index]) : nullptr;
    if (deformer != nullptr && deformer->rig == player) {
      binding.deformed.push_back({deformer->bone, target.index});
    }
  }
  for (const auto& [bone, follower] : rig.followers) {
    if (nodes.holds(follower)) {
      binding.followers.push_back({bone, follower.index});
    }
  }
  const double seconds = rig.elapsed(scene.time);
  binding.playback = {rig.playing, std::max(rig.fade_left - std::max(seconds, 0.0), 0.0), rig.paused, rig.held};
  for (Playing& clip : binding.playback.playing) {
    clip.time = clip.time_after(seconds);
    clip.weight = rig.weight_after(clip, seconds);
  }
  return binding;
}

void bind_player(SceneState& scene, std::uint32_t node, const Binding& binding) {
  ModelAsset* model = scene.models.find(binding.asset->model);
  const Ref player = add_player(scene, node, binding.asset);
  Rig& rig = scene.rigs->players[player.index];
  for (const auto& [bone, target] : binding.moved) {
    rig.nodes[binding.asset->roles[bone].place] = ref_at(scene.nodes, target);
  }
  for (const auto& [bone, target] : binding.deformed) {
    std::vector<float> held = std::move(deformer_of(scene, target).held_weights);
    add_deformer(scene, target, player, bone, model != nullptr ? model->tree.nodes[bone].skin.value_or(none) : none);
    deformer_of(scene, target).held_weights = std::move(held);
  }
  if (model != nullptr) {
    join_model(scene, node, binding, *model);
  }
  resume_player(scene, node, binding);
}

void resume_player(SceneState& scene, std::uint32_t node, const Binding& binding) {
  const Playback& playback = binding.playback;
  const std::uint32_t player = scene.nodes.players[node];
  change_player(scene, player, [&](Rig& rig) {
    for (const auto& [bone, target] : binding.followers) {
      rig.followers.push_back({bone, ref_at(scene.nodes, target)});
    }
    rig.playing = playback.playing;
    rig.fade_left = playback.fade_left;
    rig.paused = playback.paused;
    rig.held = playback.held;
  });
  unsettle(scene, scene.rigs->players[player]);
}

void remember_copy(const NodeTable& nodes, ModelAsset& model, Ref copy) {
  if (model.spawned.size() == model.spawned.capacity()) {
    std::erase_if(model.spawned, [&](Ref node) { return !nodes.holds(node); });
    std::erase_if(model.swapped, [&](const auto& entry) { return !nodes.holds(entry.second.copy); });
    model.spawned.reserve(2 * model.spawned.size());  // so that sweeps stay rare
  }
  model.spawned.push_back(copy);
}

}  // namespace myriad::detail
