#pragma once

#include <myriad/mesh_data.hpp>
#include <span>

#include "gpu/pipelines.hpp"
#include "render/mirror/range_allocator.hpp"

namespace myriad::render {

/// Which attributes a mesh has. A vertex holds its position, and then those.
struct VertexFormat {
  bool normals = false;
  bool tangents = false;
  bool uv0 = false;
  bool uv1 = false;
  bool colors = false;
  bool custom0 = false;
  bool custom1 = false;
  bool skin0 = false;
  bool skin1 = false;
  bool morphs = false;
  bool short_indices = false;  ///< Of 16 bits.
  auto operator<=>(const VertexFormat&) const = default;

  [[nodiscard]] static VertexFormat of(const MeshData& mesh);
  /// Of one vertex, in 32-bit words.
  [[nodiscard]] std::uint32_t words() const;
  [[nodiscard]] std::uint32_t indices_in_a_word() const { return short_indices ? 2 : 1; }
  /// At the locations of Vertex in vertex.wgsl.
  [[nodiscard]] gpu::VertexStream stream() const;
  /// `first_morph_row` is where the mesh's `pack_morphs` lies.
  void pack(const MeshData& mesh, Range vertices, std::uint32_t first_morph_row, std::span<std::byte> out) const;
};

/// The rows of four floats that each vertex's morph targets take.
[[nodiscard]] std::uint32_t morph_rows(const MeshData& mesh);
void pack_morphs(const MeshData& mesh, Range vertices, std::span<std::byte> out);

}  // namespace myriad::render
