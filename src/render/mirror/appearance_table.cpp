#include "render/mirror/appearance_table.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

namespace myriad::render {
namespace {

using detail::Access;
using Kind = AssetUsers::Kind;

constexpr GpuShape unresolved_shape{.info = shape::unresolved};
/// With more copies than this allows, a large mesh is culled whole: most of them are far away and coarse anyway.
constexpr std::uint64_t most_pieces_of_all_users = 1 << 20;

/// Pulling this many indices, with no vertex cache, takes a modest GPU about as long as a draw takes a browser.
constexpr std::uint64_t indices_worth_a_draw = 1 << 14;

bool overrides_material(const detail::SceneState& scene, const detail::AppearanceKey& key) {
  const detail::Customisation* custom = scene.customisations.find(key.customisation);
  return custom != nullptr && custom->material != MaterialOverride{};
}

}  // namespace

AppearanceTable::Effects AppearanceTable::sync(const detail::SceneState& scene, const detail::Changes& changes,
                                               const UploadBudget& budget, gpu::Commands& commands) {
  const std::uint64_t uploaded_before = commands.uploaded_bytes();
  const bool restyled = materials_.sync(scene, changes, budget, commands);
  // Meshes keep a share, so that small ones never wait for many textures.
  const std::uint64_t for_textures = std::min(commands.uploaded_bytes() - uploaded_before, budget.bytes / 8 * 7);
  const std::uint64_t for_meshes = budget.bytes - (budget.is_limited() ? for_textures : 0);
  const bool pulled = geometry_.pulls();
  const detail::DirtySet arrived = geometry_.sync(scene, changes, budget, for_meshes, commands);
  detail::DirtySet outdated = users_of_changed_assets(changes, arrived, restyled);
  outdated.merge(awaited_.release(budget));
  Effects effects{.reshaped = outdated};
  for (const detail::MeshEdit& edit : changes.mesh_edits) {
    users_.for_each(Kind::mesh, edit.mesh, [&](std::uint32_t index) { effects.reshaped.mark(index); });
  }
  // A copy of a material has its factors too.
  if (customised_ > 0) {
    materials_.touched().for_each([&](std::uint32_t material) {
      users_.for_each(Kind::material, material, [&](std::uint32_t index) {
        if (entries_[index].custom_materials.count > 0) {
          outdated.mark(index);
        }
      });
    });
  }
  if (geometry_.pulls() != pulled) {
    outdated.mark_first(static_cast<std::uint32_t>(entries_.size()));
  }
  outdated.merge(changes.appearances);
  outdated.for_each([&](std::uint32_t index) {
    refresh(scene, index, budget.urgent_appearances.contains(index), effects, commands);
  });

  awaited_.upload(commands);
  materials_.upload(commands);
  shapes_.upload(commands);
  pieces_.upload(commands);
  levels_.upload(commands);
  for (Batches* set : {&batches_, &depth_batches_}) {
    set->upload(std::uint64_t{geometry_.records().allocated_end()} * depth_buckets_, commands);
  }
  sorted_batches_.upload(std::numeric_limits<std::uint32_t>::max(), commands);
  closed_unknown_.merge(outdated);
  closed_unknown_.merge(effects.reshaped);
  effects.casters_changed =
      depth_batches_.shaped_by_materials() && (materials_.touched().any() || changes.textures.any());
  return effects;
}

detail::DirtySet AppearanceTable::users_of_changed_assets(const detail::Changes& changes,
                                                          const detail::DirtySet& arrived_meshes, bool restyled) const {
  detail::DirtySet found;
  const auto add = [&](Kind kind, const detail::DirtySet& assets) {
    assets.for_each(
        [&](std::uint32_t asset) { users_.for_each(kind, asset, [&](std::uint32_t index) { found.mark(index); }); });
  };
  add(Kind::mesh, changes.meshes);
  add(Kind::mesh, changes.mesh_details);
  add(Kind::mesh, arrived_meshes);
  add(Kind::level_group, changes.level_groups);
  if (restyled) {
    add(Kind::material, materials_.touched());
  }
  return found;
}

bool AppearanceTable::can_draw(const detail::SceneState& scene, detail::Ref mesh, detail::Ref material) const {
  return scene.meshes.find(mesh) != nullptr && geometry_.mesh(mesh.index).is_drawable() &&
         (!material || (scene.materials.find(material) != nullptr && !materials_.waiting().contains(material.index)));
}

void AppearanceTable::link_assets(const detail::SceneState& scene, const detail::AppearanceKey& key,
                                  std::uint32_t index) {
  users_.add(Kind::mesh, key.mesh, index);
  users_.add(Kind::material, key.material, index);
  users_.add(Kind::level_group, key.levels, index);
  if (const detail::LevelGroupAsset* group = scene.level_groups.find(key.levels)) {
    for (const Level& level : group->desc.levels) {
      users_.add(Kind::mesh, Access::ref(level.mesh), index);
      users_.add(Kind::material, Access::ref(level.material), index);
    }
  }
}

void AppearanceTable::refresh(const detail::SceneState& scene, std::uint32_t index, bool is_urgent, Effects& effects,
                              gpu::Commands& commands) {
  Entry& entry = grown_to(entries_, index);
  const Entry entry_before = entry;
  const GpuShape before = entry.key ? shapes_[index] : GpuShape{};
  release(before);
  special_shapes_ -= before.has(shape::sorted | shape::in_pieces) ? 1 : 0;
  limited_shapes_ -= before.has(shape::has_draw_distance) ? 1 : 0;
  for (std::uint32_t piece = entry.pieces.first; piece < entry.pieces.end(); ++piece) {
    release(pieces_[piece]);
  }
  pieces_.free(entry.pieces);
  customised_ -= entry.custom_materials.count;
  materials_.rows().free(entry.custom_materials);
  entry.key.reset();
  totals_of(before).finest -= std::exchange(entry.primitives.finest, 0);
  totals_of(before).coarsest -= std::exchange(entry.primitives.coarsest, 0);
  users_.forget(index);

  const detail::Appearance* appearance = scene.appearances.find(index);
  if (appearance == nullptr) {
    return;
  }
  entry.key = appearance->key;
  entry.is_urgent = is_urgent || (entry_before.key == entry.key && !before.has(shape::unresolved));
  link_assets(scene, appearance->key, index);
  GpuShape now = build(scene, *appearance, entry, commands);
  if (appearance->key.draw_distance > 0 && !now.has(shape::unresolved)) {
    GpuLevel last = levels_[now.levels().end() - 1];
    last.limit = appearance->key.draw_distance;
    levels_.set(now.levels().end() - 1, last);
    now.info |= shape::has_draw_distance;
    ++limited_shapes_;
  }
  customised_ += entry.custom_materials.count;
  special_shapes_ += now.has(shape::sorted | shape::in_pieces) ? 1 : 0;
  shapes_.set(index, now);
  if (!now.has(shape::unresolved)) {
    const std::uint64_t copies = std::uint64_t{appearance->capacity} * (now.has(shape::thin) ? 3 : 1);
    totals_of(now).finest += entry.primitives.finest = copies * levels_[now.levels().first].work;
    totals_of(now).coarsest += entry.primitives.coarsest = copies * levels_[now.levels().end() - 1].work;
  }
  if (entry_before.key == entry.key) {  // else it is new, and so are its objects' states
    if (now.center != before.center || now.extent != before.extent ||
        ((now.info ^ before.info) & (shape::unresolved | shape::casts)) != 0) {
      effects.bounds_changed = true;
      effects.reshaped.mark(index);
    }
    if (now.has(shape::sorted) != before.has(shape::sorted) || entry.pieces != entry_before.pieces) {
      effects.paths_changed = true;
      effects.reshaped.mark(index);
    }
  }
}

void AppearanceTable::release(GpuShape shape) {
  Range range = shape.levels();
  for (std::uint32_t level = range.first; level < range.end(); ++level) {
    const GpuLevel& row = levels_[level];
    if (shape.has(shape::sorted)) {
      sorted_batches_.release(sorted_batches_.all().at(batches_.key(row.batch)), row.draw_room);
    }
    batches_.release(row.batch, shape.has(shape::sorted) ? 0 : row.draw_room);
    if (row.depth_batch != detail::none) {
      depth_batches_.release(row.depth_batch, row.depth_draw_room);
    }
  }
  shapes_in_use_ -= range.count > 0 ? 1 : 0;
  levels_in_use_ -= range.count;
  levels_.free(range);
}

GpuShape AppearanceTable::build(const detail::SceneState& scene, const detail::Appearance& appearance, Entry& entry,
                                gpu::Commands& commands) {
  const detail::AppearanceKey& key = appearance.key;
  if (key.levels) {
    return build_group(scene, appearance, entry, commands);
  }
  const detail::MeshAsset* mesh = scene.meshes.find(key.mesh);
  if (!can_draw(scene, key.mesh, key.material)) {
    return unresolved_shape;
  }
  entry.custom_materials = materials_.rows().allocate(overrides_material(scene, key) ? 1 : 0);
  const Source source{appearance, *mesh, geometry_.mesh(key.mesh.index),
                      look_of(scene, key, key.material, entry.custom_materials.first, commands)};
  const MeshLevels no_levels;
  // A simplified mesh may lack the vertices that a shader moves.
  const MeshLevels& levels =
      mesh->levels && source.stored.is_whole() && source.look.max_displacement == 0 ? *mesh->levels : no_levels;
  plan_chain(source, {0, static_cast<std::uint32_t>(1 + levels.coarser.size())});
  if (!has_pipelines(entry)) {
    return unresolved_shape;
  }
  const Bounds bounds = scene.local_bounds(key);
  GpuShape whole = commit(bounds, mesh->levels_cooked ? shape::cooked : 0, appearance.capacity);
  const detail::Customisation* custom = scene.customisations.find(key.customisation);
  // Pieces' bounds are those of the mesh at rest.
  if (!levels.pieces.empty() && key.pose_bounds == detail::none && !key.billboard && !whole.has(shape::sorted) &&
      (custom == nullptr || !custom->bounds) &&
      levels.pieces.size() * appearance.capacity <= most_pieces_of_all_users) {
    build_pieces(source, entry);
    whole.info |= shape::in_pieces;
  }
  return whole;
}

void AppearanceTable::build_pieces(const Source& source, Entry& entry) {
  const MeshLevels& levels = *source.mesh.levels;
  entry.pieces = pieces_.allocate(static_cast<std::uint32_t>(levels.pieces.size()));
  Range runs{0, static_cast<std::uint32_t>(1 + levels.coarser.size())};
  std::uint32_t row = entry.pieces.first;
  for (const MeshPiece& piece : levels.pieces) {
    runs = {runs.end(), static_cast<std::uint32_t>(piece.levels.size())};
    plan_chain(source, runs);
    pieces_.set(row++, commit(piece.bounds, 0, source.appearance.capacity));
  }
}

GpuShape AppearanceTable::build_group(const detail::SceneState& scene, const detail::Appearance& appearance,
                                      Entry& entry, gpu::Commands& commands) {
  const detail::AppearanceKey& key = appearance.key;
  const detail::LevelGroupAsset* group = scene.level_groups.find(key.levels);
  const auto material_of = [&](const Level& level) {
    return level.material ? Access::ref(level.material) : key.material;
  };
  if (group == nullptr || std::ranges::any_of(group->desc.levels, [&](const Level& level) {
        return !can_draw(scene, Access::ref(level.mesh), material_of(level));
      })) {
    return unresolved_shape;
  }
  const auto count = static_cast<std::uint32_t>(group->desc.levels.size());
  entry.custom_materials = materials_.rows().allocate(overrides_material(scene, key) ? count : 0);
  const bool by_distance = group->desc.metric == LevelMetric::distance;
  std::uint32_t custom_row = entry.custom_materials.first;
  for (const Level& level : group->desc.levels) {
    const detail::Ref mesh = Access::ref(level.mesh);
    const Source source{appearance, *scene.meshes.find(mesh), geometry_.mesh(mesh.index),
                        look_of(scene, key, material_of(level), custom_row++, commands)};
    // The inverse of a size on screen rises with distance, so one rule serves both.
    plan_level(source, 0, by_distance ? level.limit : 1 / std::max(level.limit, 1e-30F));
  }
  std::uint32_t info = by_distance ? shape::by_distance : shape::by_screen_size;
  if (const std::optional<float> band = group->desc.hysteresis) {
    info |= (static_cast<std::uint32_t>(*band * shape::hysteresis_steps) + 1) << shape::hysteresis_shift;
  }
  return has_pipelines(entry) ? commit(scene.local_bounds(key), info, appearance.capacity) : unresolved_shape;
}

Look AppearanceTable::look_of(const detail::SceneState& scene, const detail::AppearanceKey& key, detail::Ref material,
                              std::uint32_t custom_row, gpu::Commands& commands) {
  return overrides_material(scene, key)
             ? materials_.customise(scene, material, scene.customisations.find(key.customisation)->material, custom_row,
                                    commands)
             : materials_.look(material);
}

void AppearanceTable::plan_chain(const Source& source, Range runs) {
  plan_level(source, runs.first, 0);
  for (std::uint32_t run = runs.first + 1; run < runs.end(); ++run) {
    const GeometryStore::IndexRun& stored = source.stored.runs[run];
    if (!stored.look.shifts_colors && (!stored.look.shifts_maps || source.look.maps == 0)) {
      plan_.back().level.limit = stored.level->error;
      plan_level(source, run, 0);
    }
  }
  PlannedLevel& last = plan_.back();
  const GeometryStore::IndexRun& coarsest = source.stored.runs[runs.end() - 1];
  const BatchKey for_depth = last.batch.for_depth();
  if (coarsest.record != last.level.record && !for_depth.pipeline.has_holes() &&
      coarsest.slab == for_depth.index_slab && coarsest.vertex_slab == for_depth.vertex_slab) {
    last.level.shadow_record = coarsest.record;
    last.level.shadow_error = coarsest.level->error;
  }
}

void AppearanceTable::plan_level(const Source& source, std::size_t run, float limit) {
  const Look& look = source.look;
  const GeometryStore::IndexRun& indices = source.stored.runs[run];
  const Topology topology = source.stored.topology;
  const bool has_faces = topology == Topology::triangles;
  const PipelineKey pipeline = pipeline_of(look, source.appearance.key, topology, source.stored.format);
  // Records are the better way for a mesh with enough copies to share them.
  const std::uint64_t copies = std::max<std::uint64_t>(source.appearance.capacity, source.mesh.usage.users);
  const bool pulls = has_faces && geometry_.pulls() && indices.slab == indices.vertex_slab &&
                     (copies <= depth_buckets_ || copies * indices.count <= depth_buckets_ * indices_worth_a_draw);
  plan_.push_back({{.limit = limit,
                    .record = indices.record,
                    .material = look.row | (indices.look.is_flat ? level_flag::flat : 0),
                    .work = (indices.count / 3) + work_of_an_object},
                   {pipeline, look.textures, indices.vertex_slab, indices.slab},
                   look.max_displacement,
                   pipeline.has(feature::skinned | feature::morphed | feature::billboard) ? Vec4{0} : indices.sphere,
                   pulls ? divide_up(indices.count, 3 * pulled::most_triangles) : 0});
}

bool AppearanceTable::has_pipelines(const Entry& entry) {
  const auto index = static_cast<std::uint32_t>(&entry - entries_.data());
  bool has_all = true;
  for (const PlannedLevel& planned : plan_) {
    has_all = awaited_.admits(planned.batch, index, entry.is_urgent) && has_all;
  }
  if (!has_all) {
    plan_.clear();
  }
  return has_all;
}

GpuShape AppearanceTable::commit(const Bounds& bounds, std::uint32_t info, std::uint32_t users) {
  float displacement = 0;
  for (const PlannedLevel& planned : plan_) {
    const PipelineKey& key = planned.batch.pipeline;
    info |= (key.is_sorted() ? shape::sorted : 0) | (key.topology != Topology::triangles ? shape::thin : 0) |
            (key.casts_shadows() ? shape::casts : 0) | (key.has(feature::billboard) ? shape::billboard : 0);
    displacement = std::max(displacement, planned.displacement);
  }
  const bool sorted = (info & shape::sorted) != 0;
  const Range range = levels_.allocate(static_cast<std::uint32_t>(plan_.size()));
  ++shapes_in_use_;
  levels_in_use_ += range.count;
  // A level has at most one record for each depth bucket, and a user is at one level only.
  std::uint32_t users_left = users;
  std::uint64_t chunks_held = 0;
  for (std::uint32_t index = 0; index < range.count; ++index) {
    GpuLevel& level = plan_[index].level;
    BatchKey& batch = plan_[index].batch;
    const std::uint64_t chunks = std::uint64_t{users} * plan_[index].chunks;
    batch.pipeline.pulled = chunks > 0 && !sorted && batches_.chunk_room() + chunks <= geometry_.most_chunks();
    if (index > 0 && plan_[index - 1].batch != batch) {
      users_left = users;
      chunks_held = 0;
    }
    const auto room = static_cast<std::uint32_t>(batch.pipeline.pulled ? chunks - std::min(chunks, chunks_held)
                                                                       : std::min(users_left, depth_buckets_));
    if (batch.pipeline.pulled) {
      chunks_held += room;
    } else {
      users_left -= room;
    }
    const Vec4 sphere = plan_[index].sphere;
    level.radius = sphere.w > 0 ? sphere.w + glm::distance(Vec3{sphere}, Vec3{bounds.center()}) : 0;
    level.draw_room = room;
    if (sorted) {
      level.draw_room = index == 0 ? users : 0;
      sorted_batches_.acquire(batch, level.draw_room);
    }
    level.batch = batches_.acquire(batch, sorted ? 0 : room);
    if (batch.pipeline.casts_shadows()) {
      level.depth_draw_room = room;
      level.depth_batch = depth_batches_.acquire(batch.for_depth(), room);
    }
    levels_.set(range.first + index, level);
  }
  plan_.clear();

  GpuShape made{.first_level = range.first, .info = info | range.count};
  if (!bounds.empty()) {
    made.center = Vec3{bounds.center()};
    made.extent = Vec3{glm::max(bounds.max - DVec3{made.center}, DVec3{made.center} - bounds.min)} + displacement;
  }
  return made;
}

void AppearanceTable::mark_closed(const detail::SceneState& scene, gpu::Commands& commands) {
  std::exchange(closed_unknown_, {}).for_each([&](std::uint32_t index) {
    if (const std::optional<detail::AppearanceKey>& key = entries_[index].key) {
      bool closed = true;
      scene.for_each_mesh(*key, [&](std::uint32_t mesh) { closed = closed && geometry_.is_closed(scene, mesh); });
      GpuShape row = shapes_[index];
      row.info = closed ? row.info | shape::closed : row.info & ~shape::closed;
      shapes_.set(index, row);
    }
  });
  shapes_.upload(commands);
}

}  // namespace myriad::render
