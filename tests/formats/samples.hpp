#pragma once

#include "formats/gltf_file.hpp"

// Files that the tests and the fuzzers both start from.
namespace myriad::test {

/// Cameras, a light, copies, levels, a sparse accessor and a textured material.
GltfFile rich_file();
/// A skin, morph targets, a clip, variants and every layer of a material.
GltfFile moving_file();

enum class DracoMethod : std::uint8_t { sequential, edgebreaker, points };
/// One node, with the mesh's positions and UVs as Draco data in bufferViews[0], after some metadata.
GltfFile draco_file(const MeshData& mesh, DracoMethod method, int unused_attributes = 0);

/// Replaces a view's bytes by their meshopt stream, in the version of the codec that goes with the extension.
void compress_view(GltfFile& file, std::size_t view, std::size_t stride, const std::string& mode,
                   const std::string& extension = "KHR_meshopt_compression");

/// Without loss.
Bytes webp_of(const Image& image);

}  // namespace myriad::test
