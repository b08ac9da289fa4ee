#pragma once

#include <optional>

#include "formats/file_io.hpp"

namespace myriad::formats::gltf {

/// The next multiple of four, which is glTF's alignment.
[[nodiscard]] constexpr std::size_t padded(std::size_t size) { return (size + 3) / 4 * 4; }

/// The parts of a file, as views of its bytes. A .gltf has only the first.
struct Chunks {
  std::string_view json;
  std::optional<ByteSpan> binary;
  std::vector<ByteSpan> others{};  ///< Chunks of kinds that we do not know, with their headers.
};

/// Tells .glb from .gltf by the bytes, whatever the file is called. `name` starts each error.
[[nodiscard]] Chunks split_chunks(ByteSpan file, std::string_view name);

[[nodiscard]] Bytes join_chunks(const Chunks& chunks);

}  // namespace myriad::formats::gltf
