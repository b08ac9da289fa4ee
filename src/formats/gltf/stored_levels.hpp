#pragma once

#include "formats/gltf/document.hpp"

// A primitive's automatic detail levels, as a vendor extension. docs/files.md gives the format.
namespace myriad::formats::gltf {

class Rewrite;

inline constexpr std::string_view levels_extension = "MYRIAD_levels";

/// Whether the primitive's stored levels are of a later version of the format than ours.
[[nodiscard]] bool has_newer_levels(Json primitive);

/// Nothing if it has none. Nothing, and a warning, if they are newer than we know or were made for other geometry.
[[nodiscard]] std::optional<MeshLevels> read_stored_levels(Document& document, Json primitive, const MeshData& mesh);

/// Adds the levels' indices to the file, and returns the extension's value.
[[nodiscard]] nlohmann::json store_levels(Rewrite& rewrite, const MeshData& mesh, const MeshLevels& levels);

}  // namespace myriad::formats::gltf
