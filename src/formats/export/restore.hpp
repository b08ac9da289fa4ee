#pragma once

#include <set>

#include "formats/gltf/reader.hpp"

// The steps of reading a glTF file that `write_glb` wrote, so that it gives back the very data that went in.
namespace myriad::formats::saved {

/// Whether the file has our extension, and still fits it. If it no longer does, this warns.
[[nodiscard]] bool is_intact(gltf::Document& document);

/// After `read_materials`. `textures` becomes an entry for each of the file's images, in their order.
void restore_materials(const gltf::Document& document, std::vector<Json>& textures, ModelData& model);

/// In place of `read_meshes`, which tidies what it reads.
[[nodiscard]] std::vector<gltf::FileMesh> restore_meshes(gltf::Document& document, ModelData& model);

// For `restore_meshes`. `entries` is a mesh's list of named attributes in our extension.
/// The attributes of the primitive that hold them.
[[nodiscard]] std::set<std::string_view> stored_attribute_names(Json entries);
/// Also reads every attribute that is not `taken`.
void restore_named_attributes(gltf::Document& document, Json entries, Json attributes, std::set<std::string_view> taken,
                              MeshData& mesh);

/// After the images are decoded: puts each `TextureData` in the place of its stand-in.
void restore_textures(gltf::Document& document, ModelData& model);

/// After `read_metadata`, and in place of `read_level_groups`.
void restore_nodes(gltf::Document& document, ModelData& model);

}  // namespace myriad::formats::saved
