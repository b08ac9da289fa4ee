#pragma once

#include "formats/gltf/reader.hpp"

namespace myriad::formats::gltf {

/// By their codes in the file.
enum class Mode : std::uint8_t { points, lines, line_loop, line_strip, triangles, triangle_strip, triangle_fan };

[[nodiscard]] Mode mode_of(Json primitive);

/// A primitive's indices as stored, each checked to be below `vertex_count`.
[[nodiscard]] std::vector<std::uint32_t> read_indices(Document& document, Json indices, std::size_t vertex_count);

/// The accessor of an attribute, checked to have an element for each vertex.
[[nodiscard]] const Accessor& vertex_accessor(Document& document, Json attribute, std::size_t vertex_count);

/// A primitive as a list, with only the vertices that it uses.
struct Primitive {
  MeshData data;
  /// Where each vertex is in the file's accessors, rising. Empty if it has them all.
  std::vector<std::uint32_t> picked;
};

/// Reading costs what the primitive uses, however large the accessors that it shares with others.
class PrimitiveReader {
 public:
  explicit PrimitiveReader(Document& document);

  /// Nothing, and a warning, if it has nothing to draw.
  [[nodiscard]] std::optional<Primitive> read(Json primitive, UvSources uv_sources);

 private:
  [[nodiscard]] std::vector<std::uint32_t> drop_unused_vertices(std::span<std::uint32_t> indices, std::size_t count);
  void read_attributes(Json attributes, UvSources uv_sources, Primitive& primitive);

  Document& document_;
  bool quantized_;
  std::vector<std::uint32_t> new_numbers_;  // scratch, for each vertex; all `unused` between calls
};

}  // namespace myriad::formats::gltf
