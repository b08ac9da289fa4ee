#include "scene/query/box_tree.hpp"

#include "base/parallel.hpp"
#include "scene/checks.hpp"
#include "scene/prefetch.hpp"

namespace myriad::detail {
namespace {

using Items = std::span<BoxTree::Item>;

/// Below this many levels, cuts halve the count, so that no spread of boxes makes the tree deep.
constexpr int spatial_levels = 16;

/// The items of each lane of a node; vacant lanes have none.
using Lanes = std::array<Items, BoxTree::width>;

Lanes partition_lanes(Items items, std::size_t leaf_size, bool by_count) {
  Lanes lanes{items};
  if (leaf_size == 1 && items.size() <= BoxTree::width) {
    for (std::size_t lane = 0; lane < items.size(); ++lane) {
      lanes[lane] = items.subspan(lane, 1);
    }
    return lanes;
  }
  // What fits one node of leaves is cut no further, or the lowest nodes would be nearly empty.
  const std::size_t node_size = leaf_size == 1 ? BoxTree::width : leaf_size * BoxTree::width * 2 / 3;
  const std::size_t enough = items.size() <= node_size ? leaf_size : node_size;
  for (std::size_t lane = 1; lane < BoxTree::width; ++lane) {
    Items& largest = *std::ranges::max_element(lanes, {}, &Items::size);
    if (largest.size() <= enough) {
      break;
    }
    const std::size_t first = cut(largest, by_count);
    lanes[lane] = largest.subspan(first);
    largest = largest.first(first);
  }
  return lanes;
}

}  // namespace

std::size_t cut(Items items, bool by_count) {
  Box centers;
  for (const BoxTree::Item& item : items) {
    const Vec3 center = item.box.center();
    centers = centers.with({center, center});
  }
  const int axis = longest_axis(centers.max - centers.min);
  const auto center_of = [axis](const BoxTree::Item& item) {
    return item.box.min[axis] * 0.5F + item.box.max[axis] * 0.5F;
  };
  if (!by_count) {
    const float middle = centers.center()[axis];
    const std::size_t second =
        std::ranges::partition(items, [&](const auto& item) { return center_of(item) < middle; }).size();
    if (second != 0 && second != items.size()) {
      return items.size() - second;
    }
  }
  std::ranges::nth_element(items, items.begin() + std::ssize(items) / 2, {}, center_of);
  return items.size() / 2;
}

Box Box::around(const Bounds& bounds, const DVec3& origin) {
  if (bounds.empty()) {
    return {};
  }
  const auto in_range = [](const DVec3& point) { return glm::clamp(point, -largest_float, largest_float); };
  const DVec3 min = in_range(bounds.min - origin);
  const DVec3 max = in_range(bounds.max - origin);
  const DVec3 errors = (glm::max(-min, max) * 2e-7) + (glm::abs(origin) * 1e-15);
  const double margin = std::max({errors.x, errors.y, errors.z, double{std::numeric_limits<float>::min()}});
  return {in_range(min - margin), in_range(max + margin)};
}

Bounds BoxTree::widened(const Box& box) const { return {DVec3{box.min} + origin_, DVec3{box.max} + origin_}; }

BoxTree::Branch::Branch() {
  children.fill(none);
  for (std::uint32_t lane = 0; lane < width; ++lane) {
    set_box(lane, {});
  }
}

Box BoxTree::Branch::bounds() const {
  Box all;
  for (std::uint32_t lane = 0; lane < width; ++lane) {
    all = all.with(box(lane));
  }
  return all;
}

void BoxTree::build(JobRunner& jobs, const DVec3& origin, std::vector<Item> items, std::uint32_t leaf_size,
                    const NameLeaf& name_leaf) {
  origin_ = origin;
  root_ = 0;
  nodes_.assign(1, {});
  nodes_.reserve(1 + (items.size() / leaf_size / 3));  // seldom outgrown; what is not written takes no pages
  std::vector<Items> level{items};
  std::vector<Lanes> shares;
  for (int depth = 0; !level.empty(); ++depth) {
    shares.resize(level.size());
    parallel_for(jobs, level.size(), 1 + (level.size() * 4096 / (items.size() + 1)),
                 [&](std::size_t begin, std::size_t end) {
                   for (std::size_t index = begin; index < end; ++index) {
                     shares[index] = partition_lanes(level[index], leaf_size, depth >= spatial_levels);
                   }
                 });
    auto node = static_cast<std::uint32_t>(nodes_.size() - level.size());
    level.clear();
    for (const Lanes& lanes : shares) {
      for (std::uint32_t lane = 0; lane < width && !lanes[lane].empty(); ++lane) {
        if (lanes[lane].size() > leaf_size) {
          nodes_[node].children[lane] = static_cast<std::uint32_t>(nodes_.size());
          nodes_.emplace_back().place = (node * width) + lane;
          level.push_back(lanes[lane]);
          continue;
        }
        Box box;
        for (const Item& item : lanes[lane]) {
          box = box.with(item.box);
        }
        nodes_[node].set_box(lane, box);
        nodes_[node].children[lane] = leaf_bit | name_leaf(lanes[lane]);
      }
      ++node;
    }
  }
  for (std::size_t node = nodes_.size() - 1; node > 0; --node) {
    nodes_[nodes_[node].place / width].set_box(nodes_[node].place % width, nodes_[node].bounds());
  }
}

BoxTree::Slabs::Slabs(const Ray& ray, const DVec3& tree_origin) : origin{ray.origin - tree_origin} {
  for (int axis = 0; axis < 3; ++axis) {
    // Never infinite, because infinity times a distance of 0 is NaN.
    per_unit[axis] = std::abs(ray.direction[axis]) > 1e-200 ? 1 / ray.direction[axis] : 1e200;
    near_side[axis] = per_unit[axis] < 0 ? axis + 3 : axis;
    far_side[axis] = per_unit[axis] < 0 ? axis : axis + 3;
  }
}

std::size_t BoxTree::enter(const Branch& node, const Slabs& slabs, double reach, Pending* stack) const {
  std::array<double, width> entries{};
  std::array<double, width> exits;
  exits.fill(std::min(reach, std::numeric_limits<double>::max()));
  for (int axis = 0; axis < 3; ++axis) {
    const std::array<float, width>& near_sides = node.sides[slabs.near_side[axis]];
    const std::array<float, width>& far_sides = node.sides[slabs.far_side[axis]];
    const double origin = slabs.origin[axis];
    const double per_unit = slabs.per_unit[axis];
    for (std::uint32_t lane = 0; lane < width; ++lane) {
      const double entry = (near_sides[lane] - origin) * per_unit;
      const double exit = (far_sides[lane] - origin) * per_unit;
      entries[lane] = entry > entries[lane] ? entry : entries[lane];
      exits[lane] = exit < exits[lane] ? exit : exits[lane];
    }
  }
  unsigned entered = 0;
  for (std::uint32_t lane = 0; lane < width; ++lane) {
    entered |= (entries[lane] <= exits[lane] * slack ? 1U : 0U) << lane;
  }
  std::size_t count = 0;
  for (; entered != 0; entered &= entered - 1) {
    const int lane = std::countr_zero(entered);
    push_sorted(stack, count++, {entries[lane], node.children[lane]});
    if ((node.children[lane] & leaf_bit) == 0) {
      prefetch(nodes_[node.children[lane]]);
    }
  }
  return count;
}

}  // namespace myriad::detail
