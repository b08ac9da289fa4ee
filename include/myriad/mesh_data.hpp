#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <myriad/bounds.hpp>
#include <myriad/color.hpp>
#include <myriad/math.hpp>
#include <string>
#include <variant>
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

/// Your own numbers for each vertex, such as a temperature or a part's id. Nothing draws them. Floats may be NaN.
struct Attribute {
  using Values = std::variant<std::vector<float>, std::vector<double>, std::vector<std::int8_t>,
                              std::vector<std::uint8_t>, std::vector<std::int16_t>, std::vector<std::uint16_t>,
                              std::vector<std::int32_t>, std::vector<std::uint32_t>>;

  Values values{};              ///< Vertex by vertex.
  std::uint8_t components = 1;  ///< Of one vertex: 1 to 4.
  bool normalized = false;      ///< Only for integers of 8 or 16 bits: the type's highest value stands for 1.

  /// How many vertices it has values for.
  [[nodiscard]] std::size_t size() const;
  /// Whatever its type, and scaled if it is normalised. Raises an error for a vertex or a component that it lacks.
  [[nodiscard]] double at(std::size_t vertex, std::size_t component = 0) const;
  /// As NumPy names it, from "float32" to "uint32".
  [[nodiscard]] const char* type_name() const;
  bool operator==(const Attribute&) const = default;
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
  std::map<std::string, Attribute> attributes{};  ///< Each has a name, and values for every vertex.
};

/// A mesh's vertices joined by fewer triangles.
struct DetailLevel {
  std::vector<std::uint32_t> indices{};
  float error = 0;  ///< How far it looks from the full mesh, in the mesh's units. Never less than the finer level's.
  /// How far its vertices are drawn outward, so that it covers as much as the full mesh: see docs/files.md.
  float swell = 0;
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
