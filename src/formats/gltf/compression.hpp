#pragma once

#include "formats/gltf/document.hpp"

// KHR_draco_mesh_compression, and EXT_ and KHR_meshopt_compression: all that is checked around the codecs.
namespace myriad::formats::gltf {

inline constexpr std::string_view draco_extension = "KHR_draco_mesh_compression";
inline constexpr std::array<std::string_view, 2> meshopt_extensions{"KHR_meshopt_compression",
                                                                    "EXT_meshopt_compression"};

/// Both keep a view's real bytes in a range of their own, and may mark its buffer as a stand-in with no data.
[[nodiscard]] bool is_meshopt(std::string_view extension);

/// The meshopt extension of a buffer or buffer view, under either name, or nothing.
[[nodiscard]] Json meshopt_of(Json object);

/// The bytes of the buffer view that has this meshopt extension.
[[nodiscard]] Bytes decode_view(Document& document, Json meshopt);

/// The Draco data of all the primitives. Making it reads their headers, and refuses what would pass a limit.
class DracoMeshes {
 public:
  explicit DracoMeshes(Document& document);

  [[nodiscard]] std::uint64_t cost() const;
  /// In parallel. Afterwards `Document::accessor` gives the decoded values for the primitives' attributes, and the
  /// triangles for their `indices_of`.
  void decode();

 private:
  struct Stream {
    ByteSpan bytes;
    std::vector<DracoAttribute> attributes;
    std::vector<Json> users{};  // primitives
    std::uint64_t spent = 0;
  };

  void add(Json primitive);
  void hand_over(const Stream& stream, DracoMesh mesh);

  Document& document_;
  std::vector<Stream> streams_;
  std::vector<std::uint64_t> costs_;
  std::map<std::vector<std::uint64_t>, std::size_t> stream_of_key_;
  std::uint64_t vertices_ = 0;
};

/// The place that stands for a primitive's indices, or nothing. Draco data has its own, whatever the primitive names.
[[nodiscard]] Json indices_of(const Document& document, Json primitive);

}  // namespace myriad::formats::gltf
