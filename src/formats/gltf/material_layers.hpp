#pragma once

#include "formats/gltf/reader.hpp"

// What a material's JSON says, with its KHR_materials extensions, before any texture is looked at.
namespace myriad::formats::gltf {

[[nodiscard]] MaterialDesc read_factors(Document& document, Json material);

/// Its texture references, in the order of `material_maps`. Missing ones hold nothing, and the list may stop early.
[[nodiscard]] std::vector<Json> maps_of(Json material);

/// Its KHR_materials_pbrSpecularGlossiness, if that is what it draws with.
[[nodiscard]] Json specular_glossiness_of(Json material);

}  // namespace myriad::formats::gltf
