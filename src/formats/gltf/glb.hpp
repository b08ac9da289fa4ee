#pragma once

#include <optional>

#include "formats/file_io.hpp"

namespace myriad::formats::gltf {

/// The two halves of a file, as views of its bytes. A .gltf has only the first.
struct Chunks {
  std::string_view json;
  std::optional<ByteSpan> binary;
};

/// Tells .glb from .gltf by the bytes, whatever the file is called. `name` starts each error.
[[nodiscard]] Chunks split_chunks(ByteSpan file, std::string_view name);

}  // namespace myriad::formats::gltf
