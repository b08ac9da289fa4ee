#pragma once

#include <nlohmann/json_fwd.hpp>

#include "formats/gltf/document.hpp"

// A primitive's automatic detail levels, as a vendor extension. docs/files.md gives the format.
namespace myriad::formats::gltf {

inline constexpr std::string_view levels_extension = "MYRIAD_levels";

/// Whether the primitive's stored levels are of a later version of the format than ours.
[[nodiscard]] bool has_newer_levels(Json primitive);

/// Nothing if it has none. Nothing, and a warning, if they are newer than we know or were made for other geometry.
[[nodiscard]] std::optional<MeshLevels> read_stored_levels(Document& document, Json primitive, const MeshData& mesh);

/// Returns the extension's value. `add_indices` puts the levels' indices in the file, and returns their accessor.
[[nodiscard]] nlohmann::json store_levels(
    const MeshData& mesh, const MeshLevels& levels,
    const std::function<std::size_t(std::span<const std::uint32_t>)>& add_indices);

}  // namespace myriad::formats::gltf
