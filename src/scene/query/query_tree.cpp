#include "scene/query/query_tree.hpp"

#include "base/parallel.hpp"
#include "geometry/mesh_checks.hpp"
#include "scene/part_bounds.hpp"
#include "scene/rigs/posed_parts.hpp"

namespace myriad::detail {
namespace {

constexpr std::size_t most_posed_vertices = std::size_t{1} << 20U;

std::uint32_t shape_of(const AppearanceKey& key) { return key.mesh ? 2 * key.mesh.index : (2 * key.levels.index) + 1; }

/// Where most parts are, and so where the tree's floats should be finest: the median of a sample.
DVec3 crowded_point(const NodeTable& nodes, std::span<const BoxTree::Item> parts) {
  DVec3 point{0};
  std::vector<double> sample(std::min<std::size_t>(parts.size(), 63));
  for (int axis = 0; axis < 3 && !sample.empty(); ++axis) {
    for (std::size_t index = 0; index < sample.size(); ++index) {
      sample[index] = nodes.world_position(parts[index * parts.size() / sample.size()].id)[axis];
    }
    std::ranges::sort(sample);
    point[axis] = sample[sample.size() / 2];
  }
  return point;
}

}  // namespace

QueryTree& QueryTree::of(SceneState& scene) {
  scene.publish();
  // The scene has no tree while it is being changed, so one that runs out of memory halfway is dropped.
  if (!scene.query_tree || scene.query_tree->changes_->any()) {
    std::shared_ptr<QueryTree> tree =
        scene.query_tree ? std::move(scene.query_tree) : std::make_shared<QueryTree>(scene);
    tree->catch_up();
    scene.query_tree = std::move(tree);
  }
  return *scene.query_tree;
}

QueryTree::QueryTree(SceneState& scene) : scene_{&scene}, changes_{scene.subscribe()} {
  rebuild();
  follow_assets();
  changes_->clear();
}

std::optional<TriangleHit> QueryTree::cast(std::uint32_t slot, std::uint32_t mesh, const WorldPose& pose,
                                           const HitFilter& filter, const RaySpace& space, double reach) {
  JobRunner& jobs = *scene_->options.jobs;
  const MeshAsset& asset = scene_->meshes[mesh];
  if (scene_->nodes.pose_bounds[slot] == none) {
    return searches_[mesh].cast(jobs, asset, pose, filter, space, reach);
  }
  if (!posed_.contains(slot)) {
    if (posed_vertices_ > most_posed_vertices) {
      posed_.clear();
      posed_vertices_ = 0;
    }
    auto data = std::make_shared<MeshData>(
        MeshData{.positions = posed_positions(*scene_, slot, mesh), .indices = asset.whole_data().indices});
    posed_vertices_ += data->positions.size();
    posed_[slot].mesh = {.data = data,
                         .bounds = geometry::bounds_of(data->positions),
                         .draw_count = asset.draw_count,
                         .rewritten = true};
  }
  PosedMesh& posed = posed_[slot];
  return posed.search.cast(jobs, posed.mesh, pose, filter, space, reach);
}

void QueryTree::drop_outdated_poses() {
  const bool meshes_changed = changes_->meshes.any() || changes_->mesh_details.any() || !changes_->mesh_edits.empty();
  std::erase_if(posed_, [&](const auto& entry) {
    const bool outdated = meshes_changed || changes_->states.contains(entry.first) ||
                          changes_->poses.contains(scene_->nodes.owner(entry.first));
    posed_vertices_ -= outdated ? entry.second.mesh.data->positions.size() : 0;
    return outdated;
  });
}

void QueryTree::rebuild() {
  const NodeTable& nodes = scene_->nodes;
  std::vector<BoxTree::Item> items;
  items.reserve(nodes.size());
  for (std::uint32_t slot = 0; slot < nodes.size(); ++slot) {
    if (nodes.appearances[slot] != none) {
      items.push_back({{}, slot});
    }
  }
  const DVec3 origin = crowded_point(nodes, items);
  parallel_for(*scene_->options.jobs, items.size(), 4096, [&](std::size_t begin, std::size_t end) {
    for (BoxTree::Item& item : std::span{items}.subspan(begin, end - begin)) {
      item.box = Box::around(swept_part_bounds(*scene_, item.id), origin);
    }
  });
  std::erase_if(items, [](const BoxTree::Item& item) { return item.box.empty(); });
  tree_.rebuild(*scene_->options.jobs, origin, std::move(items));
}

void QueryTree::follow_assets() {
  users_.resize(scene_->nodes.size());
  follow_shapes();
  changes_->states.for_each([&](std::uint32_t slot) { follow_user(slot); });
}

void QueryTree::catch_up() {
  drop_outdated_poses();
  follow_assets();
  DirtySet& changed = changes_->positions;
  changed.merge(changes_->earlier_positions);
  changed.merge(changes_->earlier_bases);
  changed.merge(changes_->bases);
  changed.merge(changes_->states);
  std::vector<std::uint32_t> slots;
  changed.for_each([&](std::uint32_t slot) { slots.push_back(slot); });
  const auto box_at = [&](std::uint32_t slot) { return Box::around(swept_part_bounds(*scene_, slot), tree_.origin()); };
  if (!tree_.update(*scene_->options.jobs, slots, box_at)) {
    rebuild();
  }
  changes_->clear();
}

void QueryTree::follow_user(std::uint32_t slot) {
  const Appearance* appearance = scene_->appearances.find(scene_->nodes.appearances[slot]);
  const std::uint32_t shape = appearance != nullptr ? shape_of(appearance->key) : none;
  User& user = users_[slot];
  if (user.shape == shape) {
    return;
  }
  if (user.shape != none) {
    (user.previous == none ? shapes_[user.shape].first_user : users_[user.previous].next) = user.next;
  }
  if (user.next != none) {
    users_[user.next].previous = user.previous;
  }
  user = {shape, shape != none ? std::exchange(shapes_[shape].first_user, slot) : none};
  if (user.next != none) {
    users_[user.next].previous = slot;
  }
}

void QueryTree::follow_shapes() {
  const SceneState& scene = *scene_;
  shapes_.resize(std::size_t{2} * std::max(scene.meshes.size(), scene.level_groups.size()));
  searches_.resize(scene.meshes.size());
  changes_->meshes.for_each([&](std::uint32_t mesh) { searches_[mesh] = {}; });
  for (const MeshEdit& edit : changes_->mesh_edits) {
    searches_[edit.mesh] = {};
  }

  bool grouped_mesh_changed = false;
  changes_->mesh_details.merge(changes_->meshes);
  changes_->mesh_details.for_each([&](std::uint32_t mesh) {
    follow_shape({.mesh = scene.meshes.ref(mesh)});
    grouped_mesh_changed = grouped_mesh_changed || grouped_meshes_.contains(mesh);
  });
  if (grouped_mesh_changed) {
    changes_->level_groups.mark_first(scene.level_groups.size());
  }
  changes_->level_groups.for_each([&](std::uint32_t group) {
    const AppearanceKey key{.levels = scene.level_groups.ref(group)};
    scene.for_each_mesh(key, [&](std::uint32_t mesh) { grouped_meshes_.mark(mesh); });
    follow_shape(key);
  });
}

void QueryTree::follow_shape(const AppearanceKey& key) {
  Shape& shape = shapes_[shape_of(key)];
  if (const Bounds bounds = scene_->mesh_bounds(key); bounds != shape.bounds) {
    shape.bounds = bounds;
    for (std::uint32_t slot = shape.first_user; slot != none; slot = users_[slot].next) {
      changes_->bases.mark(slot);
    }
  }
}

}  // namespace myriad::detail
