#pragma once

#include "formats/file_io.hpp"

// The calls into Draco and meshoptimizer, from plain bytes to plain arrays, each in a file that a browser build
// replaces. Their arguments have been checked, and their results will be. Any thread may call them.
namespace myriad::formats::gltf {

/// By their codes in the file.
enum class Component : std::uint16_t { i8 = 5120, u8 = 5121, i16 = 5122, u16 = 5123, u32 = 5125, f32 = 5126 };

enum class MeshoptMode : std::uint8_t { attributes, triangles, indices };
enum class MeshoptFilter : std::uint8_t { none, octahedral, quaternion, exponential, color };

struct MeshoptStream {
  ByteSpan bytes;
  std::size_t count = 0;
  std::size_t stride = 0;
  MeshoptMode mode = MeshoptMode::attributes;
  MeshoptFilter filter = MeshoptFilter::none;
};

/// Fills `out`, which has `count * stride` bytes. Returns false if the data is damaged.
[[nodiscard]] bool decode_meshopt(const MeshoptStream& stream, std::span<std::byte> out);

struct DracoAttribute {
  std::uint32_t id = 0;  ///< Draco's "unique id".
  Component component = Component::f32;
  std::uint8_t width = 0;  ///< Components for each vertex, 1 to 4.
  bool operator==(const DracoAttribute&) const = default;
};

struct DracoMesh {
  std::size_t vertex_count = 0;
  std::vector<std::uint32_t> indices{};  ///< A list of triangles. A point cloud has none.
  std::vector<Bytes> attributes{};       ///< Those asked for, in that order, with no padding.
};

/// Raises ErrorCode::bad_file if the data is damaged, or lacks an attribute.
[[nodiscard]] DracoMesh decode_draco(ByteSpan bytes, std::span<const DracoAttribute> attributes);

}  // namespace myriad::formats::gltf
