#pragma once

#include "geometry/level_looks.hpp"

namespace myriad::geometry {

/// Works out what a renderer must know of the levels of a mesh, or of one of its pieces. A large mesh takes a tenth of
/// a second or more, so it goes in steps that frames can share.
class LevelSurvey {
 public:
  /// `piece` is null for the whole mesh. The levels must outlive this object.
  LevelSurvey(std::span<const DetailLevel> of_levels, const MeshPiece* of_piece)
      : levels{of_levels}, piece{of_piece}, meter{levels, piece != nullptr} {}

  /// Takes a short step. `seen` is scratch space, which is all clear between calls.
  void advance(const MeshData& mesh, std::vector<bool>& seen);
  [[nodiscard]] bool is_done() const { return own_vertices.size() == levels.size(); }

  std::span<const DetailLevel> levels;
  const MeshPiece* piece;
  LookMeter meter;
  std::vector<std::uint32_t> own_vertices;  ///< For each level; only a swollen one has any.
  Bounds used_bounds;                       ///< Only of a whole mesh with a swollen level.

 private:
  std::size_t bounded_corners_ = 0;
};

[[nodiscard]] inline bool is_swollen(const DetailLevel& level) { return level.swell != 0 && !level.indices.empty(); }

}  // namespace myriad::geometry
