#pragma once

#include "formats/gltf/rewrite.hpp"

namespace myriad::formats::gltf {

struct PrimitiveToCook {
  Json source;
  nlohmann::json* rewritten;
  bool left_alone;
};

/// Orders triangles for the GPU's vertex cache and vertices by first use, and welds meshes that have no indices.
/// Primitives that share accessors still share them afterwards, so if one must stay as it is, so must the others.
void reorder(Document& document, std::span<const PrimitiveToCook> primitives, Rewrite& rewrite);

/// The places that name a primitive's vertex accessors: its attributes, then its morph targets'.
[[nodiscard]] std::vector<Json> vertex_attributes(Json primitive);

}  // namespace myriad::formats::gltf
