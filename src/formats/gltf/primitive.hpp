#pragma once

#include "formats/gltf/reader.hpp"

namespace myriad::formats::gltf {

using Indices = std::vector<std::uint32_t>;

/// By their codes in the file.
enum class Mode : std::uint8_t { points, lines, line_loop, line_strip, triangles, triangle_strip, triangle_fan };

[[nodiscard]] Mode mode_of(Json primitive);

/// A primitive's indices as stored, each checked to be below `vertex_count`.
[[nodiscard]] Indices read_indices(Document& document, Json json, std::size_t vertex_count);

/// The accessor of an attribute, checked to have an element for each vertex.
[[nodiscard]] const Accessor& vertex_accessor(Document& document, Json attribute, std::size_t vertex_count);

/// Of the `picked` vertices, or with none, of all. Nothing draws it, so one that is damaged is left out with a note.
[[nodiscard]] std::optional<Attribute> read_attribute(Document& document, Json use, std::size_t vertex_count,
                                                      std::span<const std::uint32_t> picked);

[[nodiscard]] inline std::string uv_name(std::uint64_t set) { return "TEXCOORD_" + std::to_string(set); }

/// Those of the primitive's material. `all` has an entry for each material.
[[nodiscard]] UvSources uv_sources_of(const Document& document, Json primitive, std::span<const UvSources> all);

/// The attributes JOINTS_n and WEIGHTS_n, which come together.
struct SkinSet {
  Json joints;
  Json weights;
};
[[nodiscard]] std::vector<SkinSet> skin_sets(Json attributes);

/// Takes the place of the vertex's lightest joint, if it is heavier. Returns whether a joint was lost.
bool keep_if_heavier(MeshData& data, std::size_t vertex, std::uint16_t joint, float weight);

/// Primitives with equal keys draw the same, as when a file repeats a shape in several materials.
using MeshKey = std::vector<std::uint64_t>;
[[nodiscard]] MeshKey key_of(Json primitive, UvSources uv_sources);

/// Makes work on a primitive cost what it uses, however large the accessors that it shares with others.
class VertexPicker {
 public:
  /// Numbers the vertices that `indices` use from 0, in their order, and returns their old numbers. Returns nothing if
  /// all `count` are used, or if there are no indices.
  [[nodiscard]] Indices pick(std::span<std::uint32_t> indices, std::size_t count);

 private:
  Indices new_numbers_;  // for each vertex; all `unused` between calls
};

class PrimitiveReader {
 public:
  explicit PrimitiveReader(Document& document);

  /// As a list, with only the vertices that it uses. Nothing, and a warning, if it has nothing to draw.
  [[nodiscard]] std::optional<MeshData> read(Json json, UvSources uv_sources);

 private:
  struct Vertices {
    std::size_t count = 0;  // in the accessors
    Indices picked;
  };

  void read_attributes(Json attributes, UvSources uv_sources, const Vertices& vertices, MeshData& data);
  void read_named_attributes(Json attributes, UvSources uv_sources, const Vertices& vertices, MeshData& data);
  void read_skin(Json attributes, const Vertices& vertices, MeshData& data);
  void read_targets(Json targets, const Vertices& vertices, MeshData& data);

  /// Checks an attribute's accessor, and counts the memory that its values will take.
  const Accessor& checked(Json use, std::initializer_list<std::string_view> types, Encodings encodings,
                          const Vertices& vertices, std::size_t value_size);

  template <class Value>
  std::vector<Value> read_finite(Json use, std::string_view type, Encodings encodings, const Vertices& vertices) {
    return checked(use, {type}, encodings, vertices, sizeof(Value)).template read_finite<Value>(use, vertices.picked);
  }

  Document& document_;
  bool quantized_;
  VertexPicker picker_;
};

}  // namespace myriad::formats::gltf
