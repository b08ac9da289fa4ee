#include "formats/document/players.hpp"

#include <algorithm>

#include "scene/handles.hpp"

namespace myriad::formats::document {
namespace {

using detail::RigAsset;

void check_index(Json place, const char* what, std::uint64_t index, std::size_t count) {
  if (index >= count) {
    place.fail("there is no {} {}: the player's file has {}", what, index, count);
  }
}

/// A player of no model, from its share of a file.
std::shared_ptr<RigAsset> share_of(const detail::ModelAsset& file, PlayerRecord::Run nodes, PlayerRecord::Run clips,
                                   Json place) {
  const animation::Skeleton& whole = file.rig->skeleton;
  auto asset = std::make_shared<RigAsset>(RigAsset{.name = "the player"});
  for (std::uint64_t node = nodes[0]; node < std::uint64_t{nodes[0]} + nodes[1]; ++node) {
    check_index(place, "node", node, whole.bones.size());
    const auto index = static_cast<std::size_t>(node);
    asset->add_bone(file.tree.nodes[index].pose, detail::none, whole.bones[index].weights);
    asset->roles.back().place = asset->places++;
  }
  for (std::uint64_t index = clips[0]; index < std::uint64_t{clips[0]} + clips[1]; ++index) {
    check_index(place, "clip", index, whole.clips.size());
    Clip clip = unpacked(whole.clips[static_cast<std::size_t>(index)]);
    for (Track& track : clip.tracks) {
      track.node -= nodes[0];
    }
    asset->add_clip(clip);
  }
  return asset;
}

detail::Playback playback_of(const PlayerRecord& record, const RigAsset& asset, Json place) {
  detail::Playback playback{.fade_left = record.fade_left, .paused = record.paused};
  std::vector<bool> plays(asset.skeleton.clips.size());
  for (const PlayerRecord::Playing& given : record.playing) {
    check_index(place, "clip", given.clip, plays.size());
    if (plays[given.clip]) {
      place.fail("clip {} plays twice", given.clip);
    }
    plays[given.clip] = true;
    const double duration = asset.skeleton.clips[given.clip].info.duration;
    playback.playing.push_back({given.clip, given.loop, given.weight, given.faded_weight,
                                std::clamp(given.time, 0.0, duration), given.speed, duration});
  }
  for (const PlayerRecord::Held& held : record.held) {
    check_index(place, "node", held.node, asset.roles.size());
    if (!playback.held.empty() && held.node <= playback.held.back().bone) {
      place.fail("held joints must be in the order of their nodes");
    }
    const Quat rotation = detail::unit_rotation(animation::as_quaternion(held.rotation));
    playback.held.push_back({held.node, {held.position, animation::as_vector(rotation), held.scale}});
  }
  return playback;
}

}  // namespace

void Players::note(Node node, std::uint32_t scope, Record& record, Json node_json, Json player_json) {
  if (record.id != 0 && !by_id_.try_emplace({scope, record.id}, node).second) {
    node_json[added_key]["id"].fail("another node has the id {} too", record.id);
  }
  if (record.player) {
    waiting_.push_back({node, scope, *std::move(record.player), player_json});
  }
}

std::shared_ptr<RigAsset> Players::asset_of(const Waiting& player, Library& library) {
  const PlayerRecord& record = player.record;
  const Model file = library.model(record.file, player.json, !record.nodes);
  if (!record.nodes) {
    return detail::asset_of(file).rig;
  }
  std::shared_ptr<RigAsset>& share = shares_[{file, *record.nodes, record.clips}];
  return share = share ? share : share_of(detail::asset_of(file), *record.nodes, record.clips, player.json);
}

std::vector<detail::Binding::Target> Players::targets(const Waiting& player, const RigAsset& asset,
                                                      std::span<const PlayerRecord::Target> given) const {
  std::vector<detail::Binding::Target> found;
  for (const auto& [bone, id] : given) {
    check_index(player.json, "node", bone, asset.roles.size());
    const auto node = by_id_.find({player.scope, id});
    if (node == by_id_.end()) {
      player.json.fail("no node has the id {}", id);
    }
    found.push_back({bone, detail::locate(node->second).index});
  }
  return found;
}

void Players::bind_all(Library& library) {
  for (const Waiting& player : waiting_) {
    const PlayerRecord& record = player.record;
    const auto [scene, slot] = detail::locate(player.node);
    const bool spawned = scene.nodes.players[slot] != detail::none;
    if (spawned != record.file.empty()) {
      player.json.fail("a player needs a \"file\", or else a node whose mesh is a model that could be read");
    }
    at_place(player.json, [&, &state = scene, node = slot] {
      detail::Binding binding{spawned ? state.rigs->players[state.nodes.players[node]].asset
                                      : asset_of(player, library)};
      binding.followers = targets(player, *binding.asset, record.joints);
      binding.playback = playback_of(record, *binding.asset, player.json);
      if (spawned) {
        detail::resume_player(state, node, binding);
        return;
      }
      binding.moved = targets(player, *binding.asset, record.moves);
      binding.deformed = targets(player, *binding.asset, record.deforms);
      for (const detail::Binding::Target& target : binding.moved) {
        if (binding.asset->roles[target.bone].place == detail::none) {
          player.json.fail("node {} of the file is a joint that carries nothing; list it under \"joints\"",
                           target.bone);
        }
      }
      detail::bind_player(state, node, binding);
    });
  }
}

}  // namespace myriad::formats::document
