#pragma once

#include <array>
#include <cstdint>
#include <myriad/bounds.hpp>
#include <myriad/color.hpp>
#include <myriad/math.hpp>
#include <string>
#include <vector>

namespace myriad {

/// Lines and points are one pixel wide, and unlit.
enum class Topology : std::uint8_t { triangles, lines, points };

/// Up to four joints of a skin that move a vertex. A vertex's weights, over both sets, are scaled to sum to 1.
struct JointWeights {
  std::array<std::uint16_t, 4> joints{};
  Vec4 weights{0};
  bool operator==(const JointWeights&) const = default;
};

/// What a weight of 1 adds to each vertex. Each array is empty or as long as the mesh's `positions`.
struct MorphTarget {
  std::string name{};
  std::vector<Vec3> positions{};
  std::vector<Vec3> normals{};
  std::vector<Vec3> tangents{};
};

/// Geometry as plain arrays, for any thread. Each attribute is empty or as long as `positions`.
struct MeshData {
  Topology topology = Topology::triangles;
  std::vector<Vec3> positions{};
  std::vector<Vec3> normals{};   ///< Without them, triangles are shaded flat.
  std::vector<Vec4> tangents{};  ///< w is the bitangent's sign. Without them, they are derived from the UVs.
  std::vector<Vec2> uv0{};       ///< (0, 0) is an image's top left.
  std::vector<Vec2> uv1{};
  std::vector<Color> colors{};  ///< They multiply the base colour. Channels are clamped to 0..1.
  std::vector<Vec4> custom0{};  ///< For a material's own shader.
  std::vector<Vec4> custom1{};
  std::vector<JointWeights> skin0{};
  std::vector<JointWeights> skin1{};  ///< A fifth to eighth joint; only with `skin0`.
  std::vector<MorphTarget> morph_targets{};
  std::vector<std::uint32_t> indices{};  ///< Without them, vertices are taken in order. Front faces wind anticlockwise.
};

/// A mesh's vertices joined by fewer triangles.
struct DetailLevel {
  std::vector<std::uint32_t> indices{};
  float error = 0;  ///< How far it looks from the full mesh, in the mesh's units. Never less than the finer level's.
};

/// A region of a large mesh. Its border is the same at every level, so neighbours meet without cracks.
struct MeshPiece {
  Bounds bounds{};
  std::vector<DetailLevel> levels{};  ///< Finest first; the first has all the region's triangles, and no error.
};

/// The automatic detail levels of a mesh. Scenes make them by themselves, and cooked models store them.
struct MeshLevels {
  std::vector<DetailLevel> coarser{};  ///< Of the whole mesh, finest first, not counting the mesh itself.
  std::vector<MeshPiece> pieces{};     ///< Large meshes only: drawn wherever `coarser` is too coarse.
};

}  // namespace myriad
