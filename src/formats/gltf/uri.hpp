#pragma once

#include <variant>

#include "formats/file_io.hpp"

namespace myriad::formats::gltf {

enum class Named : std::uint8_t { buffer, image };

/// A % that starts no escape stays, as in "100%.png".
[[nodiscard]] std::string without_escapes(std::string_view text);

[[nodiscard]] bool is_data_uri(std::string_view text);

/// The bytes of a data URI, or a path with its escapes decoded. An image's may be absolute, as exporters leave them,
/// for the resolver to search by. Refuses every other kind of address.
[[nodiscard]] std::variant<Bytes, std::string> parse_uri(std::string_view text, Named kind);

}  // namespace myriad::formats::gltf
