#pragma once

#include "formats/gltf/reader.hpp"

// The steps of reading a glTF file that `write_glb` wrote, so that it gives back the very data that went in.
namespace myriad::formats::saved {

/// Whether the file has our extension, and still fits it. If it no longer does, this warns.
[[nodiscard]] bool is_intact(gltf::Document& document);

/// After `read_materials`. `textures` becomes an entry for each of the file's images, in their order.
void restore_materials(const gltf::Document& document, std::vector<Json>& textures, ModelData& model);

/// In place of `read_meshes`, which tidies what it reads.
[[nodiscard]] std::vector<gltf::FileMesh> restore_meshes(gltf::Document& document, ModelData& model);

/// After `read_clips`, and in place of `read_level_groups`.
void restore_nodes(gltf::Document& document, ModelData& model);

}  // namespace myriad::formats::saved
