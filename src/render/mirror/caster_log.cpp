#include "render/mirror/caster_log.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <mutex>

#include "base/parallel.hpp"
#include "render/mirror/object_pages.hpp"

namespace myriad::render {
namespace {

constexpr Vec4 no_caster{0, 0, 0, -1};
/// Past this, testing each change against each map costs more than drawing the maps.
constexpr std::size_t most_logged = 4096;
constexpr std::size_t slots_for_a_job = 16384;

bool any_light_casts(const detail::SceneState& scene) {
  return std::ranges::any_of(scene.lights, [](const auto& entry) {
    return std::visit([](const auto& light) { return light.casts_shadows; }, entry.second);
  });
}

Bounds caster_bounds(const detail::NodeTable& nodes, const AppearanceTable& appearances, std::uint32_t slot) {
  if (drawn_layers(nodes, slot) == 0 || nodes.has(nodes.owner(slot), detail::flag::casts_no_shadows)) {
    return {};
  }
  const GpuShape& shape = appearances.shapes()[nodes.appearances[slot]];
  if (!shape.has(shape::casts)) {
    return {};
  }
  const Mat3 basis = nodes.world_basis(slot);
  const DVec3 center = nodes.world_position(slot) + DVec3{basis * shape.center};
  const DVec3 reach{Mat3{glm::abs(basis[0]), glm::abs(basis[1]), glm::abs(basis[2])} * shape.extent};
  return {center - reach, center + reach};
}

Vec4 sphere_around(const Bounds& box) {
  if (box.empty()) {
    return no_caster;
  }
  const Vec3 center{box.center()};
  return {center, (0.501F * glm::length(Vec3{box.size()})) + (1e-6F * glm::dot(glm::abs(center), Vec3{1}))};
}

}  // namespace

void CasterLog::note_change_everywhere() {
  first_logged_ = now() + 1;
  log_.clear();
}

void CasterLog::sync(const detail::SceneState& scene, const detail::Changes& changes,
                     const AppearanceTable& appearances, bool resized) {
  if (changes.lights && any_light_casts(scene) != in_use_) {
    in_use_ = !in_use_;
    spheres_ = std::vector<Vec4>{};
    resized = true;
  }
  if (!in_use_) {
    return;
  }
  if (resized) {
    note_change_everywhere();
    changes_since_exact_ = 1;
    tighten(scene, appearances);
    return;
  }

  changed_.clear();
  for (const detail::DirtySet* set : {&changes.positions, &changes.bases, &changes.states}) {
    changed_.merge(*set);
  }
  std::size_t count = 0;
  for (std::uint32_t chunk = 0; changed_.any() && chunk < changed_.chunk_count(); ++chunk) {
    count += count_in(changed_, chunk);
  }
  if (count == 0) {
    return;
  }
  const auto log_spheres = [&] {
    changed_.for_each([&](std::uint32_t slot) {
      if (slot < spheres_.size() && spheres_[slot].w >= 0) {
        log_.push_back(spheres_[slot]);
      }
    });
  };
  const bool few = 2 * count <= most_logged;
  if (few) {
    log_spheres();  // where they were
  }
  changes_since_exact_ += count;
  if (2 * changes_since_exact_ > scene.nodes.size()) {
    tighten(scene, appearances);
  } else {
    measure(scene, appearances, changed_, count);
  }
  if (few) {
    log_spheres();
  } else {
    note_change_everywhere();
  }
  for (; log_.size() > most_logged; log_.pop_front()) {
    ++first_logged_;
  }
}

void CasterLog::tighten(const detail::SceneState& scene, const AppearanceTable& appearances) {
  if (in_use_ && std::exchange(changes_since_exact_, 0) > 0) {
    detail::DirtySet all;
    all.mark_first(scene.nodes.size());
    bounds_ = {};
    measure(scene, appearances, all, scene.nodes.size());
  }
}

void CasterLog::measure(const detail::SceneState& scene, const AppearanceTable& appearances,
                        const detail::DirtySet& slots, std::size_t count) {
  spheres_.resize(scene.nodes.size(), no_caster);
  std::mutex joining;
  const std::size_t grain = count < slots_for_a_job ? slots.chunk_count() : slots_for_a_job / detail::chunk_slots;
  parallel_for(*scene.options.jobs, slots.chunk_count(), grain, [&](std::size_t begin, std::size_t end) {
    Bounds own;
    for (auto chunk = static_cast<std::uint32_t>(begin); chunk < end; ++chunk) {
      slots.for_each_in(chunk, [&](std::uint32_t slot) {
        const Bounds box = caster_bounds(scene.nodes, appearances, slot);
        spheres_[slot] = sphere_around(box);
        own = {glm::min(own.min, box.min), glm::max(own.max, box.max)};
      });
    }
    const std::scoped_lock lock{joining};
    bounds_.include(own);
  });
}

bool CasterLog::changed_in(const Frustum& volume, std::uint64_t since) const {
  if (since < first_logged_) {
    return true;
  }
  return std::any_of(log_.begin() + static_cast<std::ptrdiff_t>(since - first_logged_), log_.end(), [&](Vec4 sphere) {
    const DVec3 center{sphere};
    return volume.intersects({center - double{sphere.w}, center + double{sphere.w}});
  });
}

}  // namespace myriad::render
