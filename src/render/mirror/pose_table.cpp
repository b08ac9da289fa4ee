#include "render/mirror/pose_table.hpp"

#include "base/parallel.hpp"
#include "render/mirror/object_pages.hpp"
#include "render/visibility/level_choice.hpp"
#include "scene/parts.hpp"

namespace myriad::render {
namespace {

constexpr std::size_t poses_for_a_job = 128;
constexpr std::size_t chunks_for_a_job = 16;

/// A header, three for each joint, and one for each morph target that has a weight.
std::uint32_t rows_of(const detail::PoseSize& size) {
  return size == detail::PoseSize{} ? 0 : 1 + (3 * size.joints) + size.weights;
}

bool can_be_seen(const detail::SceneState& scene, const AppearanceTable& appearances, const PoseTable::Sight& sight,
                 std::uint32_t node) {
  const detail::NodeTable& nodes = scene.nodes;
  if ((drawn_layers(nodes, node) & sight.layers) == 0) {
    return false;
  }
  bool seen = sight.everything || nodes.has(node, detail::flag::never_culled);
  detail::for_each_part_slot(nodes, node, [&](std::uint32_t slot) {
    const PosedBox box{appearances.shapes()[nodes.appearances[slot]], scene.drawn_basis(slot),
                       Vec3{scene.drawn_position(slot) - sight.origin}};
    seen = seen || std::ranges::any_of(sight.volumes, [&](const Planes& planes) { return box.touches(planes); });
  });
  return seen;
}

}  // namespace

void PoseTable::sync(const detail::SceneState& scene, const detail::Changes& changes, gpu::Commands& commands) {
  outdated_.merge_except(changes.poses, taken_);
  to_offer_.merge(changes.deformers);
  // A pose's size changes only together with its object's state, and most frames have no such change.
  if (changes.deformers.any() && changes.states.any()) {
    changes.deformers.for_each([&](std::uint32_t node) {
      if (!changes.states.contains(node)) {
        return;
      }
      const detail::PoseSize size = detail::pose_size(scene, node);
      if (Stored& stored = grown_to(poses_, node); stored.size != size) {
        store_.rows.free(stored.rows);
        stored = {store_.rows.allocate(rows_of(size)), size};
        if (stored.rows.count > 0) {
          const std::uint32_t first = span_.count > 0 ? std::min(span_.first, stored.rows.first) : stored.rows.first;
          span_ = {first, std::max(span_.end(), stored.rows.end()) - first};
        }
      }
    });
  }
  span_ = span_.first < store_.rows.end() ? Range{span_.first, std::min(span_.end(), store_.rows.end()) - span_.first}
                                          : Range{};
  store_.fit(commands);
}

bool PoseTable::offer_changed(const std::function<bool(std::uint32_t, std::uint32_t)>& takes) {
  if (!to_offer_.any()) {
    return false;
  }
  to_offer_.for_each([&](std::uint32_t node) {
    if (taken_.contains(node)) {
      taken_.unmark(node);
      --taken_count_;
      outdated_.mark(node);
    }
    if (takes(node, first_row(node))) {
      taken_.mark(node);
      ++taken_count_;
    }
    if (node >= poses_.size() || poses_[node].rows.count == 0) {
      outdated_.unmark(node);
    }
  });
  to_offer_.clear();
  const detail::DirtySet outdated = std::exchange(outdated_, {});
  outdated_.merge_except(outdated, taken_);
  return true;
}

void PoseTable::update(const detail::SceneState& scene, const AppearanceTable& appearances, const Sight& sight,
                       gpu::Commands& commands) {
  version_ += any_taken() ? 1 : 0;
  if (!outdated_.any()) {
    return;
  }
  std::vector<std::vector<std::uint32_t>> seen((outdated_.chunk_count() / chunks_for_a_job) + 1);
  parallel_for(*scene.options.jobs, outdated_.chunk_count(), chunks_for_a_job, [&](std::size_t begin, std::size_t end) {
    std::vector<std::uint32_t> own;
    for (auto chunk = static_cast<std::uint32_t>(begin); chunk < end; ++chunk) {
      outdated_.for_each_in(chunk, [&](std::uint32_t node) {
        if (node < poses_.size() && poses_[node].rows.count > 0 && can_be_seen(scene, appearances, sight, node)) {
          own.push_back(node);
        }
      });
    }
    seen[begin / chunks_for_a_job] = std::move(own);
  });

  std::uint64_t staged = 0;
  for (const std::vector<std::uint32_t>& nodes : seen) {
    for (std::size_t first = 0; first < nodes.size();) {  // neighbours in the buffer are staged as one
      Range run = poses_[nodes[first]].rows;
      std::size_t end = first + 1;
      for (; end < nodes.size() && poses_[nodes[end]].rows.first == run.end() &&
             run.count * sizeof(Vec4) < gpu::Commands::piece_bytes / 8;
           ++end) {
        run.count += poses_[nodes[end]].rows.count;
      }
      std::byte* memory = commands.stage(store_.buffer, run.first * sizeof(Vec4), run.count * sizeof(Vec4)).data();
      for (; first < end; ++first) {
        jobs_.push_back({nodes[first], memory + ((poses_[nodes[first]].rows.first - run.first) * sizeof(Vec4))});
        outdated_.unmark(nodes[first]);
      }
      staged += run.count * sizeof(Vec4);
    }
    if (staged >= 4 * gpu::Commands::piece_bytes) {
      evaluate(scene);
      commands.relieve();
      staged = 0;
    }
  }
  evaluate(scene);
}

void PoseTable::evaluate(const detail::SceneState& scene) {
  const std::vector<Job> jobs = std::exchange(jobs_, {});
  version_ += jobs.size();
  parallel_for(*scene.options.jobs, jobs.size(), poses_for_a_job, [&](std::size_t begin, std::size_t end) {
    std::vector<float> weights;
    for (const auto& [node, memory] : std::span{jobs}.subspan(begin, end - begin)) {
      const detail::PoseSize& size = poses_[node].size;
      auto* rows = reinterpret_cast<Vec4*>(memory);
      weights.resize(size.weights);
      detail::evaluate_pose(scene, node, {reinterpret_cast<glm::mat3x4*>(rows + 1), size.joints}, weights);
      Vec4* const first_weight = rows + 1 + (std::size_t{3} * size.joints);
      Vec4* next = first_weight;
      for (std::uint32_t target = 0; target < size.weights; ++target) {
        if (weights[target] != 0) {
          *next++ = {target, weights[target], 0, 0};
        }
      }
      rows[0] = {size.joints, next - first_weight, 0, 0};
    }
  });
}

}  // namespace myriad::render
