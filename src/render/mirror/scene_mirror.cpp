#include "render/mirror/scene_mirror.hpp"

#include "render/visibility/level_choice.hpp"

namespace myriad::render {
namespace {

std::atomic<std::uint64_t> last_serial = 0;

/// With no count from the GPU, every record that a batch has room for costs time, so there are fewer.
std::uint32_t depth_buckets(const gpu::Capabilities& device) { return device.draw_count ? 64 : 8; }

}  // namespace

SceneMirror::SceneMirror(PipelineCache& pipelines, KnownPipelines& known, detail::SceneState& scene)
    : cache{pipelines},
      serial{++last_serial},
      geometry{cache.context().capabilities(), deforms},
      materials{cache},
      awaited{known, cache.context().background()},
      appearances{geometry, materials, awaited, depth_buckets(cache.context().capabilities())},
      poses{deforms},
      objects{cache, appearances, poses},
      surroundings{cache},
      drawables{cache},
      scene_{scene},
      changes_{scene.subscribe()} {}

UploadBudget SceneMirror::plan_uploads(std::uint64_t bytes) const {
  UploadBudget budget = UploadBudget::of(bytes);
  if (!budget.is_limited() ||
      !(any_waiting() || changes_->meshes.any() || changes_->materials.any() || changes_->appearances.any())) {
    return budget;
  }
  const auto hurry = [](detail::DirtySet& urgent, detail::Ref asset) {
    if (asset) {
      urgent.mark(asset.index);
    }
  };
  const detail::NodeTable& nodes = scene_.nodes;
  changes_->states.for_each([&](std::uint32_t slot) {
    if (drawn_layers(nodes, slot) == 0 || !has_lived_since(nodes, nodes.owner(slot), shown_generation_)) {
      return;
    }
    const detail::AppearanceKey& key = scene_.appearances[nodes.appearances[slot]].key;
    budget.urgent_appearances.mark(nodes.appearances[slot]);
    hurry(budget.urgent_meshes, key.mesh);
    hurry(budget.urgent_materials, key.material);
    if (const detail::LevelGroupAsset* group = scene_.level_groups.find(key.levels)) {
      for (const Level& level : group->desc.levels) {
        hurry(budget.urgent_meshes, detail::Access::ref(level.mesh));
        hurry(budget.urgent_materials, detail::Access::ref(level.material));
      }
    }
  });
  return budget;
}

void SceneMirror::sync(std::uint64_t budget, gpu::Commands& commands) {
  const detail::SceneState& scene = scene_;
  detail::Changes& changes = *changes_;
  globals = globals_of(scene.id);
  const bool streamed = std::exchange(streams, budget != UploadBudget::unlimited);
  if (std::exchange(epochs_, epochs_of(scene)) != epochs_of(scene) && scene.nodes.sprites.size() > 0) {
    for (std::uint32_t slot = 0; slot < scene.nodes.size(); ++slot) {
      if (scene.sprites.find(scene.nodes.sprites[scene.nodes.owner(slot)]) != nullptr) {
        changes.states.mark(slot);
      }
    }
  }
  const bool assets_changed = any_waiting() || changes.appearances.any() || changes.meshes.any() ||
                              changes.mesh_details.any() || changes.materials.any() || changes.textures.any() ||
                              changes.level_groups.any() || changes.shaders.any();
  if (assets_changed) {
    notes_.reset();
  }
  version_ += changes.any() || any_waiting() ? 1 : 0;
  AppearanceTable::Effects effects = appearances.sync(scene, changes, plan_uploads(budget), commands);
  shown_generation_ = any_waiting() ? shown_generation_ : scene.nodes.last_generation;

  slots_.note(changes.states);
  const bool restates = effects.bounds_changed || effects.paths_changed;
  const std::optional<detail::DirtySet> reshaped =
      restates || casters.in_use() ? slots_.few_users_of(scene, effects.reshaped) : std::nullopt;
  if (restates && reshaped) {  // a few objects are sent again, in place of a pass over all
    changes.states.merge(*reshaped);
    effects.bounds_changed = effects.paths_changed = false;
  }
  poses.sync(scene, changes, commands);
  objects.sync(scene, changes, effects.bounds_changed, commands);
  special.sync(scene, changes, appearances, effects.paths_changed, objects.page_slots(), commands);
  members.note(scene, changes, assets_changed);
  lights.sync(scene, changes, commands);
  surroundings.sync(scene, changes, commands);
  scene_.run_plugins(&detail::Plugin::mirror, *this, commands);
  awaited.note_drawables(drawables.kinds());
  const ClockReadings now = clocks_for(appearances.depth_batches());
  const bool shaders_moved = std::exchange(caster_clocks_, now) != now;
  casters.sync(scene, changes, appearances, reshaped, effects.bounds_changed);
  if (effects.casters_changed || shaders_moved) {
    casters.note_change_everywhere();
  }
  // Not in the first frame, and not before the waiting objects were asked about, so that these hold up neither.
  if (streamed && streams && !std::exchange(has_started_spares_, true)) {
    start_spare_pipelines();
  }
  level_requests.note(scene, changes);
  changes.clear();
  changes.backlog = {geometry.waiting().any() ? geometry.waiting() : detail::DirtySet{}, materials.waiting().any()};
}

void SceneMirror::start_spare_pipelines() {
  gpu::BackgroundCompiler& compiler = cache.context().background();
  if (compiler.available()) {
    const gpu::BackgroundCompiler::Scope scope{compiler, true};
    objects.build_pipelines();
    build_mipmap_pipelines(cache);
    prefilter_pipeline(cache);
  }
}

void SceneMirror::release_uploaded() {
  const std::function<bool(std::uint32_t)> holds_texture = [&](auto index) {
    return materials.textures().holds(index);
  };
  scene_.run_plugins(&detail::Plugin::uploaded, holds_texture);
}

std::vector<std::pair<std::uint32_t, std::uint32_t>> SceneMirror::extra_parts() const {
  std::vector<std::pair<std::uint32_t, std::uint32_t>> parts;
  const detail::NodeTable& nodes = scene_.nodes;
  const bool has_any = nodes.node_count + nodes.free_slots.size() < nodes.size();
  for (std::uint32_t slot = 0; has_any && slot < nodes.size(); ++slot) {
    if (nodes.has(slot, detail::flag::extra_part)) {
      parts.emplace_back(slot, nodes.owner(slot));
    }
  }
  return parts;
}

std::vector<Mat4> SceneMirror::occluders_in(const Viewpoint& viewpoint) const {
  const detail::NodeTable& nodes = scene_.nodes;
  std::vector<Mat4> clip_from_boxes;
  for (const auto& [slot, bounds] : scene_.occluders) {
    const PosedBox box{{.center = Vec3{bounds.center()}, .extent = Vec3{bounds.size() * 0.5}},
                       scene_.drawn_basis(slot),
                       Vec3{scene_.drawn_position(slot) - viewpoint.origin}};
    if (nodes.has(slot, detail::flag::hidden_in_world) || (nodes.layers[slot] & viewpoint.uniforms.layers) == 0 ||
        !detail::shows_in(nodes, slot, viewpoint.uniforms.world) || !box.touches(viewpoint.uniforms.planes)) {
      continue;
    }
    // A box looks the same mirrored, so turning one axis round keeps its faces outward.
    Mat4 eye_from_box{nodes.has(slot, detail::flag::mirrored) ? -box.axes : box.axes};
    eye_from_box[3] = Vec4{box.center, 1};
    clip_from_boxes.push_back(viewpoint.uniforms.clip_from_eye * eye_from_box);
  }
  return clip_from_boxes;
}

WorldLook SceneMirror::look_of(std::uint32_t world) const {
  static const WorldDesc plain;
  const WorldDesc& own = world == detail::no_world ? plain : scene_.worlds[world - 1].desc;
  const std::optional<Environment>& chosen = own.environment ? own.environment : scene_.environment;
  const Environment* environment = chosen ? &*chosen : nullptr;
  return {lights.of(world), own.ambient.value_or(scene_.ambient), environment, surroundings.cubes_of(environment),
          own.background};
}

std::vector<std::uint32_t> SceneMirror::worlds() const {
  std::vector<std::uint32_t> numbers{detail::no_world};
  scene_.worlds.for_each([&](std::uint32_t index) { numbers.push_back(index + 1); });
  return numbers;
}

std::uint64_t SceneMirror::most_items() const {
  std::uint64_t chunks = 0;
  for (std::uint32_t page = 0; page < objects.pages().size(); ++page) {
    chunks += objects.pages()[page].chunks + divide_up(special.piece_uses(page).allocated_end(), workgroup_size);
  }
  return chunks * workgroup_size;
}

std::shared_ptr<const BatchNotes> SceneMirror::batch_notes() {
  if (!notes_) {
    notes_ = std::make_shared<const BatchNotes>(scene_, appearances);
  }
  return notes_;
}

void SceneMirror::overwrite(Texture texture, const gpu::Texture& picture, const Scratch& scratch,
                            gpu::Commands& commands) {
  ++textures_drawn;
  materials.textures().overwrite(scene_, detail::Access::ref(texture).index, picture, scratch, commands);
  if (appearances.depth_batches().shaped_by_materials()) {
    casters.note_change_everywhere();
  }
}

void SceneMirror::count(MemoryUse& use) const {
  use.objects += objects.bytes() + appearances.bytes() + lights.buffer().size + members.buffer().size;
  use.geometry += geometry.bytes();
  use.textures += materials.texture_bytes() + surroundings.bytes();
  use.visibility += drawables.bytes();
}

}  // namespace myriad::render
