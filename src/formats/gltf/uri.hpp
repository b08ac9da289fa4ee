#pragma once

#include <variant>

#include "formats/file_io.hpp"
#include "formats/json.hpp"

namespace myriad::formats::gltf {

/// The bytes of a data URI, or a relative path with its escapes decoded. Refuses every other kind of address.
[[nodiscard]] std::variant<Bytes, std::string> parse_uri(Json uri);

}  // namespace myriad::formats::gltf
