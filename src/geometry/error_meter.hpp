#pragma once

#include <myriad/jobs.hpp>

#include "geometry/triangle_tree.hpp"

namespace myriad::geometry {

/// Measures how far simpler triangles look from a patch's own. The simplifier's own error is not enough: it is a mean
/// distance to planes, blind to a spike or a wire that shrinks along its own length.
///
/// A point's error is how far away the other surface has a point that looks the same, so a texture that has slid by a
/// pixel counts as a surface that has moved by one, and so does a point that a pose would move a pixel elsewhere. The
/// patch must outlive the meter.
class ErrorMeter {
 public:
  /// Its results are the same for any runner.
  ErrorMeter(const Patch& patch, JobRunner& jobs);

  /// In the patch's units, and not below `least`: the higher that is, the less there is to search.
  [[nodiscard]] float measure(const Indices& indices, float least) const;

 private:
  struct Level;

  [[nodiscard]] static float average_shown(const Level& level);
  // The worst point of some triangles of the level, and of some of the patch. Each returns at least `worst`.
  [[nodiscard]] static float worst_shown(const Level& level, std::size_t begin, std::size_t end, float worst);
  [[nodiscard]] float worst_lost(const Level& level, std::size_t begin, std::size_t end, float worst) const;
  // How far apart a point of the patch and one of a level come when posed.
  [[nodiscard]] float posed_gap(const TriangleTree::Triangle& full, Vec2 on_full, const Level& level,
                                const TriangleTree::Triangle& shown, Vec2 on_shown) const;

  const Patch& patch_;
  JobRunner& jobs_;
  TriangleTree tree_;
  std::vector<bool> is_first_use_;  // Of its vertex, for each corner of the tree's triangles.
  std::vector<Vec2> uv_lengths_;    // For each triangle and UV set.
  double area_;
  float radius_;
  bool colored_;
  bool deforms_;
};

}  // namespace myriad::geometry
