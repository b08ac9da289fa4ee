#pragma once

#include "formats/gltf/document.hpp"

// What a glTF file says that draws nothing: extras, the copyright, and the names of skins, cameras and lights.
namespace myriad::formats::gltf {

// Myriad has one set of properties where glTF has two places for extras, or extras that are no object. These keys hold
// those, so that a save puts them back where they were.
inline constexpr std::string_view bare_extras_key = "extras";
inline constexpr std::string_view primitive_extras_key = "gltf_primitive";
inline constexpr std::string_view root_extras_key = "gltf_root";
/// In a mesh's extras. Myriad keeps these in the morph targets.
inline constexpr std::string_view target_names_key = "targetNames";

/// Of JSON that is, or stands for, an object's `extras`.
[[nodiscard]] Properties read_extras(Document& document, Json extras);

/// What all of a mesh's primitives share.
[[nodiscard]] Properties read_mesh_extras(Document& document, Json mesh);
/// `properties`, with the extras under this key if there are any.
[[nodiscard]] Properties with_extras(Document& document, Properties properties, std::string_view key, Json extras);

/// For all but nodes and meshes. The model's lists still have the file's indices.
void read_metadata(Document& document, ModelData& model);

/// Notes all that no step of the reader has asked for. A file that Myriad saved repeats much as plain glTF for other
/// programs, and that is not noted.
void note_the_unread(Document& document, bool is_saved);

}  // namespace myriad::formats::gltf
