#pragma once

#include <memory>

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

/// Compares the levels of a whole mesh, or of a piece, with its full detail. A piece's are never taken to shift
/// anything.
class LookMeter {
 public:
  /// The levels must outlive this object.
  LookMeter(std::span<const DetailLevel> levels, bool of_piece) : levels_{levels}, of_piece_{of_piece} {}

  /// Goes on until it is done, or has read `triangles` more.
  void advance(const MeshData& mesh, std::size_t triangles);
  [[nodiscard]] bool is_done() const { return looks.size() == levels_.size(); }

  std::vector<LevelLook> looks;  ///< Of the levels so far.

 private:
  struct Progress;
  std::span<const DetailLevel> levels_;
  bool of_piece_;
  std::shared_ptr<Progress> progress_;  // only while it is under way, as a scene may have many that wait
};

}  // namespace myriad::geometry
