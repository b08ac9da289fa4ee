#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <myriad/bounds.hpp>
#include <myriad/jobs.hpp>
#include <span>
#include <vector>

#include "scene/pool.hpp"

namespace myriad::detail {

[[nodiscard]] inline int longest_axis(const DVec3& size) {
  return size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
}

/// Bounds in floats, relative to a tree's origin. The default is empty.
struct Box {
  Vec3 min{std::numeric_limits<float>::infinity()};
  Vec3 max{-std::numeric_limits<float>::infinity()};

  /// A little larger than `bounds`, so that no rounding here or in a ray's test loses a hit.
  [[nodiscard]] static Box around(const Bounds& bounds, const DVec3& origin);
  [[nodiscard]] bool empty() const { return min.x > max.x; }
  [[nodiscard]] Vec3 center() const { return (min * 0.5F) + (max * 0.5F); }
  [[nodiscard]] Box with(const Box& other) const { return {glm::min(min, other.min), glm::max(max, other.max)}; }
  bool operator==(const Box&) const = default;
};

/// A hierarchy of boxes with eight children to a node, since a ray's time goes into cache misses and not arithmetic.
class BoxTree {
 public:
  static constexpr std::uint32_t width = 8;
  /// Set in a child that is a leaf; the other bits are then the leaf's name.
  static constexpr std::uint32_t leaf_bit = 1U << 31U;

  struct Item {
    Box box;
    std::uint32_t id = 0;
  };
  using NameLeaf = std::function<std::uint32_t(std::span<const Item>)>;

  /// Groups up to `leaf_size` items into each leaf. The tree is the same for any runner.
  void build(JobRunner& jobs, const DVec3& origin, std::vector<Item> items, std::uint32_t leaf_size,
             const NameLeaf& name_leaf);

  /// Visits the leaves that the ray enters within `reach`, roughly nearest first. `visit` may shorten `reach`.
  template <class Visit>
  void along(const Ray& ray, const double& reach, const Visit& visit) const {
    const Slabs slabs{ray, origin_};
    std::array<Pending, stack_size> stack;
    std::size_t count = 0;
    stack[count++] = {0, root_};
    while (count > 0) {
      const Pending pending = stack[--count];
      if (pending.distance > reach * slack) {
        continue;
      }
      if ((pending.child & leaf_bit) != 0) {
        visit(pending.child & ~leaf_bit);
      } else {
        count += enter(nodes_[pending.child], slabs, reach, &stack[count]);
      }
    }
  }

  /// Visits the leaves whose bounds `touches` accepts, as it does those of all above them.
  template <class Touches, class Visit>
  void inside(const Touches& touches, const Visit& visit) const {
    std::array<std::uint32_t, stack_size> waiting;
    std::size_t count = 0;
    waiting[count++] = root_;
    while (count > 0) {
      const Branch& node = nodes_[waiting[--count]];
      for (std::uint32_t lane = 0; lane < width; ++lane) {
        const Box box = node.box(lane);
        if (box.empty() || !touches(widened(box))) {
          continue;
        }
        if ((node.children[lane] & leaf_bit) != 0) {
          visit(node.children[lane] & ~leaf_bit);
        } else {
          waiting[count++] = node.children[lane];
        }
      }
    }
  }

  [[nodiscard]] const DVec3& origin() const { return origin_; }

 protected:
  /// A child's place in the tree is its node times `width`, plus its lane.
  struct Branch {
    Branch();
    [[nodiscard]] Box box(std::uint32_t lane) const {
      return {{sides[0][lane], sides[1][lane], sides[2][lane]}, {sides[3][lane], sides[4][lane], sides[5][lane]}};
    }
    void set_box(std::uint32_t lane, const Box& box) {
      for (int axis = 0; axis < 3; ++axis) {
        sides[axis][lane] = box.min[axis];
        sides[axis + 3][lane] = box.max[axis];
      }
    }
    [[nodiscard]] Box bounds() const;

    std::array<std::array<float, width>, 6> sides;  ///< The least x, y and z, then the greatest.
    std::array<std::uint32_t, width> children;      ///< `none` in a vacant lane, whose box is empty.
    std::uint32_t place = none;
  };

  /// A child that a search has yet to visit.
  struct Pending {
    double distance;
    std::uint32_t child;
  };
  /// A build is at most 26 deep, and inserting as many again adds at most 17.
  static constexpr std::size_t stack_size = 64UL * width;
  /// Adds one to the `count` on the stack, which stay farthest first.
  static void push_sorted(Pending* stack, std::size_t count, const Pending& pending) {
    for (; count > 0 && stack[count - 1].distance < pending.distance; --count) {
      stack[count] = stack[count - 1];
    }
    stack[count] = pending;
  }

  std::vector<Branch> nodes_{1};
  std::uint32_t root_ = 0;

 private:
  static constexpr double slack = 1 + 1e-12;

  struct Slabs {
    Slabs(const Ray& ray, const DVec3& tree_origin);
    DVec3 origin;
    DVec3 per_unit{0};  ///< The distance along the ray for each unit along an axis.
    std::array<int, 3> near_side{};
    std::array<int, 3> far_side{};
  };

  /// Writes the children that the ray enters, farthest first, and returns how many.
  std::size_t enter(const Branch& node, const Slabs& slabs, double reach, Pending* stack) const;
  [[nodiscard]] Bounds widened(const Box& box) const;

  DVec3 origin_{0};
};

/// Reorders the items and returns how many are on the first side: neither none nor all.
/// A cut through the middle of space keeps rows of a grid together, and peels off what lies far out.
[[nodiscard]] std::size_t cut(std::span<BoxTree::Item> items, bool by_count);

}  // namespace myriad::detail
