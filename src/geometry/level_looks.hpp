#pragma once

#include "geometry/patch.hpp"

namespace myriad::geometry {

/// What a level needs to keep a mesh's mean colour. Errors in pixels miss this, as a crowd shows what one small object
/// hides.
struct LevelLook {
  /// Its normals lean away from its faces, which dims it. Its faces are too small to see, so they are lit as they lie.
  bool is_flat = false;
  bool shifts_maps = false;  ///< It shows the parts of a texture in other shares, as when it has lost a limb or a seam.
  bool shifts_colors = false;  ///< Of its vertices.
};

/// One for each level, of the whole mesh or of a piece. A piece's are never taken to shift anything.
[[nodiscard]] std::vector<LevelLook> looks_of(const MeshData& mesh, std::span<const DetailLevel> levels, bool of_piece);

}  // namespace myriad::geometry
