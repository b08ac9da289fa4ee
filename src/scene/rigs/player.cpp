// The public functions of players, joints and morph weights.
#include <algorithm>
#include <set>

#include "base/fail.hpp"
#include "scene/handles.hpp"
#include "scene/names.hpp"
#include "scene/rigs/rigs.hpp"
#include "scene/slots.hpp"

namespace myriad {

using namespace detail;

namespace {

/// A player's handle holds what its node's does.
template <class To>
To same_handle(const Handle& handle) {
  return Access::make<To>(Access::scene(handle), Access::ref(handle));
}

struct LocatedPlayer {
  SceneState& scene;
  std::uint32_t node;
  std::uint32_t index;
  Rig& rig;

  void change(const std::function<void(Rig&)>& edit) const { change_player(scene, index, edit); }
  [[nodiscard]] double elapsed() const { return rig.elapsed(scene.time); }
};

LocatedPlayer locate_player(const Player& player) {
  if (!player.alive()) {
    fail_stale("player", player);
  }
  const auto [scene, node] = locate(same_handle<Node>(player));
  const std::uint32_t index = scene.nodes.players[node];
  return {scene, node, index, scene.rigs->players[index]};
}

std::uint32_t clip_index(const RigAsset& asset, const ClipChoice& choice) {
  const std::vector<animation::PackedClip>& clips = asset.skeleton.clips;
  const auto name_of = [](const animation::PackedClip& clip) -> const std::string& { return clip.info.name; };
  const std::string* name = std::get_if<std::string>(&choice.value);
  const std::size_t index = name != nullptr
                                ? static_cast<std::size_t>(std::ranges::find(clips, *name, name_of) - clips.begin())
                                : std::get<std::size_t>(choice.value);
  if (index >= clips.size()) {
    fail(ErrorCode::invalid_argument, "{} has no clip {}: it has {}", asset.name,
         name != nullptr ? '"' + *name + '"' : std::to_string(static_cast<std::ptrdiff_t>(index)),
         quoted_names(clips, name_of));
  }
  return static_cast<std::uint32_t>(index);
}

std::uint32_t bone_named(const RigAsset& asset, std::string_view name) {
  const auto name_of = [](const auto& entry) -> const std::string& { return entry.first; };
  const auto found = std::ranges::find(asset.named_bones, name, name_of);
  if (found == asset.named_bones.end()) {
    fail(ErrorCode::invalid_argument, "{} has no joint \"{}\": it has {}", asset.name, name,
         quoted_names(asset.named_bones, name_of));
  }
  return found->second;
}

Playing checked_start(const RigAsset& asset, const ClipChoice& choice, const PlayOptions& options) {
  check_number("speed", options.speed);
  check_number("time", options.time.value_or(0));
  Playing clip{.clip = clip_index(asset, choice), .loop = options.loop, .speed = options.speed};
  clip.duration = asset.skeleton.clips[clip.clip].info.duration;
  clip.time = options.time.value_or(options.speed < 0 ? clip.duration : 0);
  clip.time = clip.time_after(0);
  return clip;
}

/// Null if the clip does not play.
const Playing* find_playing(const Rig& rig, std::uint32_t clip) {
  const auto found = std::ranges::find(rig.playing, clip, &Playing::clip);
  return found != rig.playing.end() ? &*found : nullptr;
}

/// With nothing playing, the defaults.
Playing first_playing(const Rig& rig) { return rig.playing.empty() ? Playing{} : rig.playing.front(); }

void change_each_clip(const Player& player, const std::function<void(Playing&)>& edit) {
  locate_player(player).change([&](Rig& rig) { std::ranges::for_each(rig.playing, edit); });
}

void hold_joint(const Player& handle, std::string_view name, const std::optional<animation::Transform>& pose) {
  const LocatedPlayer player = locate_player(handle);
  const std::uint32_t bone = bone_named(*player.rig.asset, name);
  player.change([&](Rig& rig) {
    std::erase_if(rig.held, [&](const animation::Held& held) { return held.bone == bone; });
    if (pose) {
      rig.held.insert(std::ranges::lower_bound(rig.held, bone, {}, &animation::Held::bone), {bone, *pose});
    }
  });
  unsettle(player.scene, player.rig);
}

/// The targets whose weights the clips set. None may take its weights or its skin from another player.
std::set<std::uint32_t> morphed_targets(SceneState& scene, std::uint32_t owner, const RigAsset& asset,
                                        std::span<const Ref> targets) {
  std::set<std::uint32_t> morphed;
  for (const animation::PackedClip& clip : asset.skeleton.clips) {
    for (const animation::BoneChannels& moved : clip.bones) {
      if (moved.of(Property::weights).keys != 0) {
        morphed.insert(moved.bone);
      }
    }
  }
  for (const std::uint32_t target : morphed) {
    const Deformer* deformer = scene.rigs->deformers.find(scene.nodes.deformers[targets[target].index]);
    if (deformer != nullptr && (deformer->skin != none || (scene.rigs->players.find(deformer->rig) != nullptr &&
                                                           deformer->rig.index != scene.nodes.players[owner]))) {
      fail(ErrorCode::invalid_argument,
           "targets[{}]: another player deforms this node; add the clip to that one's model", target);
    }
  }
  return morphed;
}

}  // namespace

bool Player::alive() const { return is_alive(same_handle<Node>(*this)); }
Node Player::node() const {
  const LocatedPlayer player = locate_player(*this);
  return node_at(player.scene, player.node);
}
std::vector<ClipInfo> Player::clips() const { return locate_player(*this).rig.asset->clips(); }

void Player::play(const ClipChoice& clip, const PlayOptions& options) const {
  const LocatedPlayer player = locate_player(*this);
  const Playing started = checked_start(*player.rig.asset, clip, options);
  player.change([&](Rig& rig) {
    rig.playing = {started};
    rig.fade_left = 0;
    rig.paused = false;
  });
}

void Player::cross_fade(const ClipChoice& clip, double seconds, const PlayOptions& options) const {
  check_amount("the length of the fade", seconds);
  const LocatedPlayer player = locate_player(*this);
  Playing started = checked_start(*player.rig.asset, clip, options);
  player.change([&](Rig& rig) {
    const Playing* same = find_playing(rig, started.clip);
    if (same != nullptr && !options.time && same->seconds_left() > 0) {
      started.time = same->time;
    }
    if (seconds > 0) {
      started.weight = same != nullptr ? same->weight : 0;
    }
    std::erase_if(rig.playing, [&](const Playing& other) { return other.clip == started.clip || seconds == 0; });
    for (Playing& other : rig.playing) {
      other.faded_weight = 0;
    }
    rig.playing.insert(rig.playing.begin(), started);
    rig.fade_left = started.weight < 1 ? seconds : 0;
    rig.playing.resize(started.weight < 1 ? rig.playing.size() : 1);
    rig.paused = false;
  });
}

void Player::blend(const std::vector<WeightedClip>& clips) const {
  const LocatedPlayer player = locate_player(*this);
  std::vector<Playing> started;
  double total = 0;
  for (std::size_t index = 0; index < clips.size(); ++index) {
    inside("clips", index, [&] {
      check_amount("weight", clips[index].weight);
      const Playing clip = checked_start(*player.rig.asset, clips[index].clip, clips[index].options);
      if (std::ranges::count(started, clip.clip, &Playing::clip) != 0) {
        fail(ErrorCode::invalid_argument, "clip {} is listed twice", clip.clip);
      }
      started.push_back(clip);
    });
    total += clips[index].weight;
  }
  player.change([&](Rig& rig) {
    for (std::size_t index = 0; index < clips.size(); ++index) {
      started[index].weight = static_cast<float>(clips[index].weight / std::max(total, 1.0));
      if (const Playing* same = find_playing(rig, started[index].clip); same != nullptr && !clips[index].options.time) {
        started[index].time = same->time;
      }
    }
    rig.playing = std::move(started);
    rig.fade_left = 0;
  });
}

void Player::stop() const { blend({}); }

void Player::set_paused(bool paused) const {
  locate_player(*this).change([paused](Rig& rig) { rig.paused = paused; });
}

bool Player::paused() const { return locate_player(*this).rig.paused; }

bool Player::finished() const {
  const LocatedPlayer player = locate_player(*this);
  return !player.rig.playing.empty() && std::ranges::all_of(player.rig.playing, [&](Playing clip) {
    clip.time = clip.time_after(player.elapsed());
    return clip.seconds_left() == 0;
  });
}

std::optional<std::size_t> Player::clip() const {
  const Rig& rig = locate_player(*this).rig;
  return rig.playing.empty() ? std::nullopt : std::optional<std::size_t>{rig.playing.front().clip};
}

float Player::weight(const ClipChoice& clip) const {
  const LocatedPlayer player = locate_player(*this);
  const Playing* found = find_playing(player.rig, clip_index(*player.rig.asset, clip));
  return found != nullptr ? player.rig.weight_after(*found, player.elapsed()) : 0;
}

double Player::time() const {
  const LocatedPlayer player = locate_player(*this);
  return first_playing(player.rig).time_after(player.elapsed());
}

void Player::seek(double seconds) const {
  check_number("the time", seconds);
  change_each_clip(*this, [&](Playing& clip) {
    clip.time = seconds;
    clip.time = clip.time_after(0);
  });
}

double Player::speed() const { return first_playing(locate_player(*this).rig).speed; }

void Player::set_speed(double speed) const {
  check_number("speed", speed);
  change_each_clip(*this, [&](Playing& clip) { clip.speed = speed; });
}

bool Player::loop() const { return first_playing(locate_player(*this).rig).loop; }

void Player::set_loop(bool loop) const {
  change_each_clip(*this, [&](Playing& clip) { clip.loop = loop; });
}

std::vector<std::string> Player::joints() const {
  const RigAsset& asset = *locate_player(*this).rig.asset;
  std::vector<std::string> names;
  for (const auto& [name, bone] : asset.named_bones) {
    if (asset.roles[bone].joint) {
      names.push_back(name);
    }
  }
  return names;
}

Node Player::joint(std::string_view name) const {
  const LocatedPlayer player = locate_player(*this);
  SceneState& scene = player.scene;
  const std::uint32_t bone = bone_named(*player.rig.asset, name);
  if (const std::uint32_t place = player.rig.asset->roles[bone].place;
      place != none && scene.nodes.holds(player.rig.nodes[place])) {
    return handle_of<Node>(scene, player.rig.nodes[place]);
  }
  std::vector<Rig::Follower>& followers = player.rig.followers;
  std::erase_if(followers, [&](const Rig::Follower& follower) { return !scene.nodes.holds(follower.node); });
  if (const auto found = std::ranges::find(followers, bone, &Rig::Follower::bone); found != followers.end()) {
    return handle_of<Node>(scene, found->node);
  }
  require_slots(scene.nodes, 1);
  const Node node = node_at(scene, add_node(scene, {.name = name, .parent = player.node}, {}));
  player.change([&](Rig& rig) { rig.followers.push_back({bone, Access::ref(node)}); });
  return node;
}

Pose Player::joint_pose(std::string_view name) const {
  const LocatedPlayer player = locate_player(*this);
  const RigAsset& asset = *player.rig.asset;
  const animation::Transform pose = sampler_of(player.scene, asset, &player.rig).local(bone_named(asset, name));
  return {pose.position, animation::as_quaternion(pose.rotation), pose.scale};
}

void Player::set_joint_pose(std::string_view name, const Pose& pose) const {
  const LocalPose checked = checked_pose(Vec3{pose.position}, pose.rotation, pose.scale);
  hold_joint(*this, name, animation::Transform{checked.position, animation::as_vector(checked.rotation), pose.scale});
}

void Player::release_joint(std::string_view name) const { hold_joint(*this, name, {}); }

Player Node::player() const {
  return column_value(*this, &NodeTable::players) != none ? same_handle<Player>(*this) : Player{};
}

Node Node::play(const ClipChoice& clip, const PlayOptions& options) const {
  if (!player()) {
    fail(ErrorCode::invalid_argument, "the node \"{}\" (id {}) has no player: spawn a model, or call add_player",
         name(), id());
  }
  player().play(clip, options);
  return *this;
}

Player Node::add_player(std::vector<Clip> clips, std::span<const Node> targets) const {
  const Located owner = locate(*this);
  SceneState& scene = owner.scene;
  const Rig* earlier = scene.rigs->players.find(scene.nodes.players[owner.index]);
  if (earlier != nullptr && earlier->asset->model) {
    fail(ErrorCode::invalid_argument, "the node \"{}\" (id {}) has its model's player: call Model::add_clip", name(),
         id());
  }
  targets = targets.empty() ? std::span{this, 1} : targets;
  auto asset = std::make_shared<RigAsset>(RigAsset{.name = "the player of node \"" + name() + '"'});
  std::vector<Ref> nodes;
  std::set<Node> listed;
  for (const Node& target : targets) {
    inside("targets", nodes.size(), [&] {
      nodes.push_back(ref_in(scene, target));
      if (!listed.insert(target).second) {
        fail(ErrorCode::invalid_argument, "the node is listed twice");
      }
    });
    asset->add_bone({target.position(), target.rotation(), target.scale(), scene.nodes.shears[nodes.back().index]},
                    none, target.morph_weights());
    asset->roles.back().place = asset->places++;
  }
  for (std::size_t index = 0; index < clips.size(); ++index) {
    inside("clips", index, [&] { asset->add_clip(clips[index]); });
  }
  const std::set<std::uint32_t> morphed = morphed_targets(scene, owner.index, *asset, nodes);

  if (earlier != nullptr) {
    remove_player(scene, owner.index);
  }
  const Ref rig = detail::add_player(scene, owner.index, std::move(asset));
  for (const std::uint32_t target : morphed) {
    add_deformer(scene, nodes[target].index, rig, target, none);
  }
  scene.rigs->players[rig.index].nodes = std::move(nodes);
  return player();
}

std::vector<float> Node::morph_weights() const {
  const auto [scene, slot] = locate(*this);
  std::vector<float> weights(morph_target_count(scene, slot));
  if (scene.nodes.deformers[slot] != none) {
    evaluate_pose(scene, slot, {}, weights);
  }
  return weights;
}

void Node::set_morph_weights(const std::vector<float>& weights) const {
  const auto [scene, slot] = locate(*this);
  check_components("weights", std::as_bytes(std::span{weights}), sizeof(float));
  if (const std::uint32_t targets = morph_target_count(scene, slot); weights.size() > targets) {
    fail(ErrorCode::invalid_argument, "{} weights were given, but the meshes of node \"{}\" have {} morph targets",
         weights.size(), name(), targets);
  }
  Deformer& deformer = deformer_of(scene, slot);
  deformer.held_weights = weights;
  scene.rigs->unsettled.mark(slot);
  scene.pending.deformers.mark(slot);
  if (weights.empty() && !deformer.asset) {
    remove_deformer(scene, slot);
  }
}

std::vector<ClipInfo> Model::clips() const { return asset_of(*this).rig->clips(); }

std::size_t Model::add_clip(const Clip& clip) const {
  RigAsset& rig = *asset_of(*this).rig;
  rig.add_clip(clip);
  return rig.skeleton.clips.size() - 1;
}

}  // namespace myriad
