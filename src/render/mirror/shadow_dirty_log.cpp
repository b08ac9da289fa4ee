#include "render/mirror/shadow_dirty_log.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <mutex>

#include "base/parallel.hpp"
#include "render/mirror/object_pages.hpp"
#include "render/visibility/level_choice.hpp"
#include "scene/parts.hpp"

namespace myriad::render {
namespace {

constexpr Vec4 no_caster{0, 0, 0, -1};
/// Past this, testing each change against each map costs more than drawing the maps.
constexpr std::size_t most_logged = 4096;
constexpr std::size_t slots_for_a_job = 4096;

bool any_light_casts(const detail::SceneState& scene) {
  return std::ranges::any_of(scene.lights, [](const auto& entry) {
    return std::visit([](const auto& light) { return light.casts_shadows; }, entry.second);
  });
}

Bounds drawn_bounds(const detail::SceneState& scene, const GpuShape& shape, std::uint32_t slot) {
  const detail::NodeTable& nodes = scene.nodes;
  if (scene.interpolation.enabled && !shape.has(shape::billboard)) {
    return scene.interpolation.swept(nodes, slot, {shape.center - shape.extent, shape.center + shape.extent});
  }
  const PosedBox box{shape, nodes.world_basis(slot), Vec3{0}};
  const DVec3 center = nodes.world_position(slot) + DVec3{box.center};
  const DVec3 earlier = scene.interpolation.enabled ? scene.interpolation.positions[slot] : center;
  return {glm::min(center, earlier) - DVec3{box.reach()}, glm::max(center, earlier) + DVec3{box.reach()}};
}

Vec4 sphere_around(const Bounds& box) {
  if (box.empty()) {
    return no_caster;
  }
  const Vec3 center{box.center()};
  return {center, (0.501F * glm::length(Vec3{box.size()})) + (1e-6F * glm::dot(glm::abs(center), Vec3{1}))};
}

}  // namespace

void ShadowDirtyLog::note_change_everywhere() {
  first_logged_ = now() + 1;
  log_.clear();
}

void ShadowDirtyLog::sync(const detail::SceneState& scene, const detail::Changes& changes,
                          const AppearanceTable& appearances, const std::optional<detail::DirtySet>& reshaped,
                          bool bounds_changed) {
  bool restarts = false;
  if (changes.lights && any_light_casts(scene) != in_use_) {
    in_use_ = !in_use_;
    spheres_ = std::vector<Vec4>{};
    restarts = true;
  }
  if (!in_use_) {
    return;
  }
  if (restarts || (!reshaped && bounds_changed)) {
    note_change_everywhere();
    changes_since_exact_ = 1;
    tighten(scene, appearances);
    detail::DirtySet all;
    all.mark_first(scene.nodes.size());
    followers_.clear();
    too_many_followers_ = false;
    find_followers(scene, appearances, all);
    return;
  }

  if (!reshaped) {
    note_change_everywhere();
  }
  const detail::DirtySet remeasured = reshaped.value_or(detail::DirtySet{});
  const std::size_t moved = collect({&remeasured, &changes.positions, &changes.bases, &changes.states,
                                     &changes.earlier_positions, &changes.earlier_bases});
  log_changed(scene.nodes, moved);  // where they were
  changes_since_exact_ += moved;
  if (moved > 0 && 2 * changes_since_exact_ > scene.nodes.size()) {
    tighten(scene, appearances);
  } else if (moved > 0) {
    measure(scene, appearances, changed_, moved);
  }
  log_changed(scene.nodes, moved);
  find_followers(scene, appearances, changes.states);
  find_followers(scene, appearances, remeasured);

  // These change within their spheres.
  log_changed(scene.nodes, collect({&changes.poses}));
  if (std::exchange(blend_, scene.interpolation.blend) != scene.interpolation.blend) {
    log_changed(scene.nodes, collect({&scene.interpolation.moving, &scene.interpolation.turning}));
  }
}

void ShadowDirtyLog::find_followers(const detail::SceneState& scene, const AppearanceTable& appearances,
                                    const detail::DirtySet& slots) {
  any_turns_ = appearances.depth_batches().has(feature::billboard);
  if (!any_turns_ && !appearances.has_draw_distances()) {
    followers_.clear();
    too_many_followers_ = false;
    return;
  }
  if (too_many_followers_) {
    return;
  }
  slots.for_each([&](std::uint32_t slot) {
    followers_.erase(slot);
    if (followers_.size() > most_logged || slot >= spheres_.size() || spheres_[slot].w < 0) {
      return;
    }
    const GpuShape& shape = appearances.shapes()[scene.nodes.appearances[slot]];
    if (shape.has(shape::billboard | shape::has_draw_distance)) {
      followers_[slot] = {shape.has(shape::billboard), appearances.draw_distance(shape)};
      too_many_followers_ = too_many_followers_ || followers_.size() > most_logged;
    }
  });
}

bool ShadowDirtyLog::follows_camera_in(const Frustum& volume, const CameraState& then, const CameraState& now) const {
  if (then == now) {
    return false;
  }
  if (too_many_followers_) {
    return then.level_point != now.level_point || any_turns_;
  }
  return std::ranges::any_of(followers_, [&](const auto& entry) {
    const auto& [slot, follower] = entry;
    const DVec3 center{spheres_[slot]};
    const double radius = spheres_[slot].w;
    const double before = glm::distance(center, then.level_point);
    const double after = glm::distance(center, now.level_point);
    const bool crosses = follower.draw_distance > 0 && then.level_point != now.level_point &&
                         std::min(before, after) - radius <= follower.draw_distance &&
                         std::max(before, after) + radius >= follower.draw_distance;
    return (crosses || (follower.turns && then.facing != now.facing)) &&
           volume.intersects({center - radius, center + radius});
  });
}

std::size_t ShadowDirtyLog::collect(std::initializer_list<const detail::DirtySet*> sets) {
  changed_.clear();
  for (const detail::DirtySet* set : sets) {
    changed_.merge(*set);
  }
  std::size_t count = 0;
  for (std::uint32_t chunk = 0; changed_.any() && chunk < changed_.chunk_count(); ++chunk) {
    count += count_in(changed_, chunk);
  }
  return count;
}

void ShadowDirtyLog::log_changed(const detail::NodeTable& nodes, std::size_t count) {
  if (2 * count > most_logged) {
    note_change_everywhere();
    return;
  }
  changed_.for_each([&](std::uint32_t node) {
    detail::for_each_part_slot(nodes, node, [&](std::uint32_t slot) {
      if (slot < spheres_.size() && spheres_[slot].w >= 0) {
        log_.push_back(spheres_[slot]);
      }
    });
  });
  for (; log_.size() > most_logged; log_.pop_front()) {
    ++first_logged_;
  }
}

void ShadowDirtyLog::tighten(const detail::SceneState& scene, const AppearanceTable& appearances) {
  if (in_use_ && std::exchange(changes_since_exact_, 0) > 0) {
    detail::DirtySet all;
    all.mark_first(scene.nodes.size());
    extents_.clear();
    measure(scene, appearances, all, scene.nodes.size());
  }
}

void ShadowDirtyLog::measure(const detail::SceneState& scene, const AppearanceTable& appearances,
                             const detail::DirtySet& slots, std::size_t count) {
  spheres_.resize(scene.nodes.size(), no_caster);
  extents_.resize(scene.worlds.size() + 1);
  std::mutex joining;
  const std::size_t grain = count < slots_for_a_job ? slots.chunk_count() : slots_for_a_job / detail::chunk_slots;
  parallel_for(*scene.options.jobs, slots.chunk_count(), grain, [&](std::size_t begin, std::size_t end) {
    std::vector<std::pair<std::uint32_t, Extent>> runs;  // of slots in one world; receivers without the casters
    for (auto chunk = static_cast<std::uint32_t>(begin); chunk < end; ++chunk) {
      slots.for_each_in(chunk, [&](std::uint32_t slot) {
        spheres_[slot] = no_caster;
        if (drawn_layers(scene.nodes, slot) == 0) {
          return;
        }
        const GpuShape& shape = appearances.shapes()[scene.nodes.appearances[slot]];
        const Bounds box = drawn_bounds(scene, shape, slot);
        const bool casts =
            shape.has(shape::casts) && !scene.nodes.has(scene.nodes.owner(slot), detail::flag::casts_no_shadows);
        spheres_[slot] = casts ? sphere_around(box) : no_caster;
        if (const std::uint32_t world = scene.nodes.worlds[slot]; runs.empty() || runs.back().first != world) {
          runs.emplace_back(world, Extent{});
        }
        Bounds& own = casts ? runs.back().second.casters : runs.back().second.receivers;
        own = {glm::min(own.min, box.min), glm::max(own.max, box.max)};
      });
    }
    const std::scoped_lock lock{joining};
    for (const auto& [world, extent] : runs) {
      extents_[world].casters.include(extent.casters);
      extents_[world].receivers.include(extent.receivers);
    }
  });
}

ShadowDirtyLog::Extent ShadowDirtyLog::extent_of(std::uint32_t world) const {
  Extent all;
  for (const std::uint32_t part : {detail::no_world, world}) {
    if (part < extents_.size()) {
      all.casters.include(extents_[part].casters);
      all.receivers.include(extents_[part].receivers);
    }
  }
  all.receivers.include(all.casters);
  return all;
}

bool ShadowDirtyLog::changed_in(const Frustum& volume, std::uint64_t since) const {
  if (since < first_logged_) {
    return true;
  }
  return std::any_of(log_.begin() + static_cast<std::ptrdiff_t>(since - first_logged_), log_.end(), [&](Vec4 sphere) {
    const DVec3 center{sphere};
    return volume.intersects({center - double{sphere.w}, center + double{sphere.w}});
  });
}

}  // namespace myriad::render
