#include "scene/query/moving_tree.hpp"

#include "base/parallel.hpp"

namespace myriad::detail {
namespace {

/// How likely a ray is to meet the box. Unlike the surface's area, it is not 0 for a line.
double hit_cost(const Box& box) {
  const DVec3 size = DVec3{box.max} - DVec3{box.min};
  const double girth = size.x + size.y + size.z;
  return girth * girth;
}

}  // namespace

void MovingTree::rebuild(JobRunner& jobs, const DVec3& origin, std::vector<Item> items) {
  *this = {};
  size_ = built_size_ = items.size();
  build(jobs, origin, std::move(items), 1, [](std::span<const Item> leaf) { return leaf.front().id; });
  loose_bounds_.resize(nodes_.size());
  for (std::uint32_t node = 0; node < nodes_.size(); ++node) {
    reset_loose_bounds(node);
    for (std::uint32_t lane = 0; lane < width; ++lane) {
      if (const std::uint32_t child = nodes_[node].children[lane]; child != none && (child & leaf_bit) != 0) {
        places_.set(child & ~leaf_bit, (node * width) + lane);
      }
    }
  }
}

bool MovingTree::update(JobRunner& jobs, std::span<const std::uint32_t> ids, const BoxOf& box_of) {
  constexpr std::size_t grain = 4096;
  constexpr std::size_t few = 16;
  std::vector<std::vector<Item>> strays_by_run((ids.size() + grain - 1) / grain);
  outdated_.reserve(static_cast<std::uint32_t>(nodes_.size()));
  parallel_for(jobs, ids.size(), grain, [&](std::size_t begin, std::size_t end) {
    SharedMarks outdated{outdated_};
    for (const std::uint32_t id : ids.subspan(begin, end - begin)) {
      const Box box = box_of(id);
      const std::uint32_t place = places_[id];
      if (place != none && !box.empty() && loose_bounds_[place / width].with(box) == loose_bounds_[place / width]) {
        nodes_[place / width].set_box(place % width, box);
        outdated.mark(place / width);
      } else if (place != none || !box.empty()) {
        strays_by_run[begin / grain].push_back({box, id});
      }
    }
  });
  std::vector<Item> strays;
  for (const std::vector<Item>& run : strays_by_run) {
    strays.insert(strays.end(), run.begin(), run.end());
  }
  // An insertion costs about as much as building for four items.
  if (strays.size() > (size_ / 4) + few || inserted_ > built_size_ + few || (4 * size_) + few < built_size_) {
    return false;
  }
  refit_marked();
  for (const Item& item : strays) {  // all are removed first, so that they can take each other's lanes
    if (places_[item.id] != none) {
      remove(item.id);
    }
  }
  for (const Item& item : strays) {
    if (!item.box.empty()) {
      insert(item);
    }
  }
  return true;
}

bool MovingTree::refit(std::uint32_t node) {
  const std::uint32_t place = nodes_[node].place;
  const Box bounds = nodes_[node].bounds();
  if (place == none || nodes_[place / width].box(place % width) == bounds) {
    return false;
  }
  nodes_[place / width].set_box(place % width, bounds);
  return true;
}

void MovingTree::refit_marked() {
  while (outdated_.any()) {
    outdated_.for_each([&](std::uint32_t node) {
      if (refit(node)) {
        outdated_next_.mark(nodes_[node].place / width);
      }
    });
    outdated_.clear();
    std::swap(outdated_, outdated_next_);
  }
}

void MovingTree::refit_from(std::uint32_t node) {
  while (refit(node)) {
    node = nodes_[node].place / width;
  }
}

void MovingTree::reset_loose_bounds(std::uint32_t node) {
  const Box bounds = nodes_[node].bounds();
  const Vec3 size = bounds.max - bounds.min;
  const float margin = std::max({size.x, size.y, size.z, 0.0F}) / 2;
  loose_bounds_[node] = {bounds.min - margin, bounds.max + margin};
}

void MovingTree::put(std::uint32_t place, const Item& child) {
  nodes_[place / width].set_box(place % width, child.box);
  nodes_[place / width].children[place % width] = child.id;
  if (child.id != none) {
    ((child.id & leaf_bit) != 0 ? places_.edit(child.id & ~leaf_bit) : nodes_[child.id].place) = place;
  }
}

std::uint32_t MovingTree::new_node() {
  if (free_nodes_.empty()) {
    nodes_.emplace_back();
    loose_bounds_.emplace_back();
    return static_cast<std::uint32_t>(nodes_.size() - 1);
  }
  const std::uint32_t node = free_nodes_.back();
  free_nodes_.pop_back();
  return node;
}

// Branch and bound on how much the boxes above it grow, after Bittner, Hapala and Havran, "Fast insertion-based
// optimization of bounding volume hierarchies" (2013). The first path that looks best is often wrong where boxes
// overlap.
std::uint32_t MovingTree::best_node_for(const Box& box) const {
  constexpr int most_visits = 40;
  Pending best{std::numeric_limits<double>::infinity(), none};
  std::array<Pending, stack_size> stack;
  std::size_t count = 0;
  stack[count++] = {0, root_};
  for (int visited = 0; count > 0 && (visited < most_visits || best.child == none);) {
    const Pending pending = stack[--count];
    if (pending.distance >= best.distance) {
      continue;
    }
    ++visited;
    const Branch& node = nodes_[pending.child];
    std::size_t found = 0;
    for (std::uint32_t lane = 0; lane < width; ++lane) {
      if ((node.children[lane] & leaf_bit) == 0) {
        const Box held = node.box(lane);
        push_sorted(&stack[count], found++,
                    {pending.distance + hit_cost(held.with(box)) - hit_cost(held), node.children[lane]});
      }
    }
    count += found;
    if (found == 0) {
      best = pending;
    }
  }
  return best.child;
}

std::uint32_t MovingTree::split(std::uint32_t node, const Item& extra) {
  std::array<Item, width + 1> children{extra};
  for (std::uint32_t lane = 0; lane < width; ++lane) {
    children[lane + 1] = {nodes_[node].box(lane), nodes_[node].children[lane]};
    put((node * width) + lane, {{}, none});
  }
  std::size_t kept = cut(children, false);
  if (kept < 3 || children.size() - kept < 3) {
    kept = cut(children, true);  // a node that stays nearly full would soon split again, and deepen the tree
  }
  const std::uint32_t sibling = new_node();
  for (std::uint32_t index = 0; index < children.size(); ++index) {
    put(index < kept ? (node * width) + index : (sibling * width) + width - index, children[index]);
  }
  reset_loose_bounds(node);
  reset_loose_bounds(sibling);
  return sibling;
}

void MovingTree::insert(const Item& item) {
  ++size_;
  ++inserted_;
  Item child{item.box, item.id | leaf_bit};
  for (std::uint32_t node = best_node_for(item.box);; node = nodes_[node].place / width) {
    const auto& children = nodes_[node].children;
    if (const auto lane = static_cast<std::uint32_t>(std::ranges::find(children, none) - children.begin());
        lane < width) {
      put((node * width) + lane, child);
      reset_loose_bounds(node);
      refit_from(node);
      return;
    }
    const std::uint32_t sibling = split(node, child);
    child = {nodes_[sibling].bounds(), sibling};
    if (node == root_) {
      root_ = new_node();
      nodes_[root_].place = none;
      put(root_ * width, {{}, node});
    }
    refit(node);
  }
}

void MovingTree::remove(std::uint32_t id) {
  --size_;
  std::uint32_t place = std::exchange(places_.edit(id), none);
  put(place, {{}, none});
  while (place / width != root_ && nodes_[place / width].bounds().empty()) {
    free_nodes_.push_back(place / width);
    place = nodes_[place / width].place;
    put(place, {{}, none});
  }
  refit_from(place / width);
}

}  // namespace myriad::detail
