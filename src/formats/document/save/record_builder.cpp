#include "formats/document/save/record_builder.hpp"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>

#include "base/fail.hpp"
#include "formats/document/save/radiance_file.hpp"
#include "scene/handles.hpp"

namespace myriad::formats::document {
namespace {

using detail::DMat3;
using detail::node_at;
using detail::none;

/// To a float's precision.
DVec3 rounded(const DVec3& direction) { return (glm::round(direction * 1e7) / 1e7) + 0.0; }

void describe_sun(const Node& node, const Record* before, Record& record) {
  const NodeTree& tree = record.node;
  auto& sun = std::get<DirectionalLight>(*record.node.light);
  const DMat3 basis{node.world_from_local()};
  const DVec3 turned = basis * DVec3{sun.toward_light};
  const DVec3 in_world = glm::length(turned) > 0 ? glm::normalize(turned) : DVec3{sun.toward_light};
  const DirectionalLight* old =
      before != nullptr && before->node.light ? std::get_if<DirectionalLight>(&*before->node.light) : nullptr;
  if (old != nullptr && before->node.rotation == tree.rotation &&
      (before->sun_on_node ? old->toward_light == sun.toward_light
                           : glm::distance(in_world, glm::normalize(DVec3{before->toward_sun})) < 1e-5)) {
    sun.toward_light = old->toward_light;
    record.toward_sun = before->toward_sun;
    record.sun_on_node = before->sun_on_node;
    return;
  }
  record.sun_on_node = basis != DMat3{1} || tree.rotation != no_rotation || tree.spin || tree.keyframes;
  record.toward_sun = record.sun_on_node ? Vec3{rounded(in_world)} : sun.toward_light;
}

/// Sets its three vectors. It keeps the distance to its centre, and its up if it can.
void aim(CameraRecord& camera, const Node& carrier, bool is_new) {
  const glm::dquat rotation{carrier.world_rotation()};
  const double distance = is_new ? 1 : std::max(glm::distance(camera.eye, camera.center), 0.1);
  camera.eye = carrier.world_position();
  camera.center = camera.eye + rounded(rotation * DVec3{0, 0, -distance});
  const DVec3 top = rotation * DVec3{0, 1, 0};
  if (glm::distance(glm::dquat{camera.rotation()} * DVec3{0, 1, 0}, top) > 1e-6) {
    camera.up = rounded(top);
  }
}

/// Undoes what a load does when a document has too many materials.
void fold_override(MaterialOverride& own, Surface& surface) {
  const auto fold = [](auto& from, auto& into) { into = from ? std::exchange(from, {}) : into; };
  fold(own.metallic, surface.metallic);
  fold(own.roughness, surface.roughness);
  fold(own.alpha_cutoff, surface.alpha_cutoff);
  if (const std::optional<Color> glow = std::exchange(own.emissive, {})) {
    surface.emissive = {glow->r, glow->g, glow->b};
  }
}

}  // namespace

RecordBuilder::RecordBuilder(const Scene& scene, const SaveOptions& options, const SaveOrder& order, AssetNamer& namer,
                             Destination& destination)
    : scene_{scene},
      state_{detail::Access::state(scene)},
      source_map_{source_map_of(scene)},
      options_{options},
      order_{order},
      namer_{namer},
      destination_{destination},
      world_places_(state_.worlds.size()) {
  std::uint32_t place = 0;
  state_.worlds.for_each([&](std::uint32_t index) { world_places_[index] = place++; });
}

std::optional<Decoded> RecordBuilder::original(std::uint32_t entry) {
  const Origin& origin = source_map_.origin(order_.entries[entry].slot);
  return origin.source ? std::optional{decode_node(reading_, origin.json())} : std::nullopt;
}

std::uint32_t RecordBuilder::first_with(bool Origin::* flag) const {
  const auto found = std::ranges::find_if(order_.entries, [&](const SaveOrder::Entry& entry) {
    return source_map_.origin(entry.slot).*flag &&
           (flag != &Origin::has_sun_ambient ||
            node_at(state_, entry.slot).light().value_or(PointLight{}).index() == Light{DirectionalLight{}}.index());
  });
  return found != order_.entries.end() ? static_cast<std::uint32_t>(found - order_.entries.begin()) : none;
}

Node RecordBuilder::lens_carrier(std::uint32_t entry) const {
  const std::uint32_t slot = order_.entries[entry].slot;
  if (const auto apart = order_.lenses.find(slot); apart != order_.lenses.end()) {
    return apart->second;
  }
  return state_.nodes.has(slot, detail::flag::attached) && state_.lenses.contains(slot) ? node_at(state_, slot)
                                                                                        : Node{};
}

bool RecordBuilder::sky_is_cubemap() const {
  const std::optional<Environment>& environment = state_.environment;
  return state_.sky && std::holds_alternative<EnvironmentSky>(*state_.sky) && environment && source_map_.cubemap &&
         environment->panorama == source_map_.cubemap->panorama && environment->rotation == 0 && !environment->lights &&
         destination_.reaches(source_map_.cubemap->files.get(), source_map_.cubemap->name);
}

void RecordBuilder::choose_primary_camera() {
  std::uint32_t first_new = none;
  for (std::uint32_t entry = 0; entry < order_.entries.size() && primary_camera_ == none; ++entry) {
    const Node carrier = order_.entries[entry].implied ? Node{} : lens_carrier(entry);
    if (!carrier) {
      continue;
    }
    if (options_.camera ? carrier == options_.camera
                        : source_map_.origin(order_.entries[entry].slot).has_primary_camera) {
      primary_camera_ = entry;
    } else if (first_new == none) {
      const std::optional<Decoded> old = original(entry);
      first_new = old && old->record.camera ? none : entry;
    }
  }
  if (options_.camera && primary_camera_ == none) {
    fail(ErrorCode::invalid_argument, "SaveOptions::camera must be a node of the scene that has a lens and is saved");
  }
  primary_camera_ = primary_camera_ != none ? primary_camera_ : first_new;
}

void RecordBuilder::find_posed_nodes() {
  for (const auto& entry : order_.players) {
    const detail::Binding& player = entry.second;
    for (const detail::Binding::Target& follower : player.followers) {
      posed_[follower.node].set();
    }
    for (const auto& [bone, slot] : player.moved) {
      posed_[slot] |= posed_properties(player, bone);
    }
  }
}

void RecordBuilder::choose_setting_nodes() {
  const auto setting_node = [&](bool Origin::* flag) {
    const std::uint32_t entry = first_with(flag);
    return entry != none ? entry : 0;
  };
  sky_.entry = setting_node(&Origin::has_sky);
  if (state_.sky) {
    sky_.value = sky_is_cubemap() ? SkyRecord{*state_.sky, source_map_.cubemap->name, state_.environment->intensity}
                                  : SkyRecord{*state_.sky};
  }
  fog_ = {state_.fog, setting_node(&Origin::has_fog)};
  const std::uint32_t sun = first_with(&Origin::has_sun_ambient);
  const Color implied = Color::grey(sun != none ? *original(sun)->sun_ambient : default_ambient);
  if (state_.ambient != implied || first_with(&Origin::has_ambient) != none) {
    ambient_ = {state_.ambient, setting_node(&Origin::has_ambient)};
  }
  choose_primary_camera();
  find_posed_nodes();
}

void RecordBuilder::describe_parts(std::uint32_t entry, const Record* before, Record& record) {
  const SaveOrder::Entry& place = order_.entries[entry];
  NodeTree& tree = record.node;
  parts_left_out_ = namer_.name_parts(tree, record);
  if (place.names_model) {
    const std::string name = namer_.model(detail::handle_of<Model>(state_, order_.players.at(entry).asset->model));
    if (before != nullptr && before->parts.size() == 1 && is_model_name(before->parts.front().mesh)) {
      record.parts = before->parts;
      record.surface = before->surface;
    } else {
      record.parts = {{name, std::string{default_material}}};
    }
    record.parts.front().mesh = name;
  } else if (!record.parts.empty() && source_map_.origin(place.slot).surface_is_override) {
    fold_override(tree.material_override, record.surface);
  } else if (record.parts.empty() && before != nullptr && before->parts.empty()) {
    record.surface = before->surface;  // of a pbr_material that has nothing to act on
  }
  tree.mesh = {};
  tree.material = {};
  tree.levels = {};
  tree.more_parts.clear();
  if (tree.emitter) {
    record.particle_texture = namer_.texture(std::exchange(tree.emitter->texture, {}));
  }
  if (!tree.morph_weights.empty()) {
    const std::size_t targets = parts_left_out_ == 0 ? detail::morph_target_count(state_, place.slot) : 0;
    tree.morph_weights.resize(std::min(tree.morph_weights.size(), targets));
  }
  // A file has many ways to write its path.
  const auto keep_spelling = [](std::string& name, const std::string& old) {
    name = name != old && name == normal_name(old) ? old : name;
  };
  if (before != nullptr) {
    keep_spelling(record.particle_texture, before->particle_texture);
    if (!record.parts.empty() && !before->parts.empty()) {
      keep_spelling(record.parts.front().mesh, before->parts.front().mesh);
      keep_spelling(record.parts.front().material, before->parts.front().material);
    }
  }
}

void RecordBuilder::describe_camera(std::uint32_t entry, const Record* before, Record& record) const {
  const Node carrier = lens_carrier(entry);
  NodeTree& tree = record.node;
  tree.lens.reset();
  if (!carrier) {
    return;
  }
  const SaveOrder::Entry& place = order_.entries[entry];
  const bool is_new = before == nullptr || !before->camera;
  CameraRecord& camera = record.camera.emplace(is_new ? CameraRecord{.primary = false} : *before->camera);
  camera.primary = entry == primary_camera_ || (camera.primary && entry > primary_camera_);
  if (const Lens lens = *carrier.lens(); lens != camera.lens) {
    camera.lens = lens;
    camera.window.reset();
  }
  const bool is_apart = order_.lenses.contains(place.slot);
  const bool is_free = place.parent == none && place.end == entry + 1 && record.is_only_a_camera();
  const bool was_on_node = camera.on_node;
  camera.on_node = !is_apart && (was_on_node || !is_free);
  const bool has_not_moved =
      camera.on_node ? was_on_node && before->node.position == tree.position && before->node.rotation == tree.rotation
                     : !was_on_node && carrier.position() == camera.eye &&
                           carrier.rotation() == detail::unit_rotation(camera.rotation());
  if (is_new || !has_not_moved) {
    aim(camera, carrier, is_new);
  }
  if (!camera.on_node && !is_apart) {
    tree.position = DVec3{0};
    tree.rotation = no_rotation;
  }
}

void RecordBuilder::describe_player(std::uint32_t entry, Record& record) {
  const detail::Binding& binding = order_.players.at(entry);
  const auto targets = [&](const std::vector<detail::Binding::Target>& given) {
    std::vector<PlayerRecord::Target> named;
    named.reserve(given.size());
    for (const auto& [bone, slot] : given) {
      named.push_back({bone, order_.entries[order_.entry_of_slot[slot]].id});
    }
    return named;
  };
  const detail::Playback& playback = binding.playback;
  PlayerRecord player{.moves = targets(binding.moved),
                      .deforms = targets(binding.deformed),
                      .joints = targets(binding.followers),
                      .fade_left = playback.fade_left,
                      .paused = playback.paused};
  for (const detail::Playing& clip : playback.playing) {
    player.playing.push_back({clip.clip, clip.time, clip.speed, clip.loop, clip.weight, clip.faded_weight});
  }
  for (const auto& [bone, pose] : playback.held) {
    player.held.push_back({bone, pose.position, pose.rotation, pose.scale});
  }
  const bool names_model = order_.entries[entry].names_model;
  if (!names_model) {
    namer_.name_player(*binding.asset, player);
  }
  if (!names_model || player != PlayerRecord{}) {
    record.player = std::move(player);
  }
}

void RecordBuilder::pack(std::uint32_t entry) {
  const std::uint32_t slot = order_.entries[entry].slot;
  if (const detail::NodeTable& nodes = state_.nodes;
      !nodes.has(slot, detail::flag::has_children | detail::flag::attached) && nodes.players[slot] == none) {
    const std::uint32_t appearance = nodes.appearances[slot];  // which names all its assets
    if (appearance == none || packed_.contains(appearance)) {
      return;
    }
    packed_.mark(appearance);
  }
  Record record{.node = node_at(state_, slot).components()};
  describe_parts(entry, nullptr, record);
  if (state_.nodes.players[slot] != none) {
    describe_player(entry, record);
  }
}

Record RecordBuilder::describe(std::uint32_t entry, const Record* before) {
  const SaveOrder::Entry& place = order_.entries[entry];
  const Node node = node_at(state_, place.slot);
  Record record{.node = node.components(), .id = place.id};
  const detail::NodeTable& nodes = state_.nodes;
  if (const std::uint32_t world = nodes.worlds[place.slot]; world != nodes.worlds[nodes.links[place.slot].parent]) {
    record.world = world_places_[world - 1];
  }
  if (const auto posed = posed_.find(place.slot); posed != posed_.end() && before != nullptr) {
    take_pose(record.node, before->node, posed->second);  // the player will set it again
  }
  describe_parts(entry, before, record);
  if (state_.nodes.players[place.slot] != none) {
    describe_player(entry, record);
  }
  if (place.names_prefab) {
    record.prefab = before->prefab;
  }
  if (record.node.light && std::holds_alternative<DirectionalLight>(*record.node.light)) {
    describe_sun(node, before, record);
  }
  describe_camera(entry, before, record);
  // A load uses only the first sky, fog and ambient light. So a later one is kept, unless the scene now has none.
  const auto store = [&](const auto& setting, auto member) {
    if (entry == setting.entry) {
      record.*member = setting.value;
    } else if (setting.value && before != nullptr) {
      record.*member = before->*member;
    }
  };
  store(sky_, &Record::sky);
  store(fog_, &Record::fog);
  store(ambient_, &Record::ambient);
  return record;
}

std::optional<Record> RecordBuilder::settings_only_node() {
  if (!order_.entries.empty() || (!sky_.value && !fog_.value && !ambient_.value)) {
    return {};
  }
  return Record{.node = {.name = "surroundings"}, .sky = sky_.value, .fog = fog_.value, .ambient = ambient_.value};
}

HeadRecord RecordBuilder::head(std::string name) {
  HeadRecord head{std::move(name), scene_.options().up, scene_.options().metres_per_unit,
                  order_.has_light || order_.lacks_default_sun};
  head.shaders = namer_.shaders();
  head.turned_models = namer_.turned_models();
  std::map<const HdrImage*, std::string> names{{Panorama::studio().images().data(), std::string{studio_panorama}}};
  for (const SourceMap::NamedPanorama& known : source_map_.environments) {
    if (!companion_stem(known.name) && destination_.reaches(known.files.get(), known.name)) {
      names.emplace(known.panorama.images().data(), known.name);
    }
  }
  const auto record_of = [&](const std::optional<Environment>& environment) -> std::optional<EnvironmentRecord> {
    if (!environment) {
      return {};
    }
    std::string& panorama = names[environment->panorama.images().data()];
    if (panorama.empty()) {
      panorama = destination_.add_companion(radiance_file(environment->panorama), ".hdr");
    }
    return {{panorama, environment->intensity, environment->rotation, environment->lights}};
  };
  head.environment = sky_is_cubemap() ? std::nullopt : record_of(state_.environment);
  state_.worlds.for_each([&](std::uint32_t index) {
    const WorldDesc& world = state_.worlds[index].desc;
    head.worlds.push_back({world.name, world.ambient, record_of(world.environment), world.background});
  });
  return head;
}

}  // namespace myriad::formats::document
