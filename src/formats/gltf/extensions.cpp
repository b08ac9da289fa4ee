// Which extensions the reader has, and what it says of the others.
#include <algorithm>

#include "formats/export/extension.hpp"
#include "formats/gltf/compression.hpp"
#include "formats/gltf/reader.hpp"
#include "formats/gltf/stored_levels.hpp"
#include "formats/gltf/textures.hpp"

namespace myriad::formats::gltf {
namespace {

/// Besides those of `layer_factors` and of meshoptimizer.
constexpr auto known_extensions = std::to_array<std::string_view>(
    {"KHR_materials_emissive_strength", "KHR_materials_pbrSpecularGlossiness", "KHR_materials_unlit",
     "KHR_mesh_quantization", "KHR_texture_transform", "MSFT_lod", draco_extension, instancing_extension,
     levels_extension, lights_extension, variants_extension, webp_extension, saved::extension_name});

template <class IsWanted>
std::string joined_names(Json list, IsWanted is_wanted) {
  constexpr std::size_t longest = 1000;
  std::string names;
  for (const Json name : list.items()) {
    if (is_wanted(name.text()) && names.size() < longest) {
      names += (names.empty() ? "" : ", ") + quote(name.text());
    }
  }
  return names;
}

}  // namespace

bool is_known_extension(std::string_view name) {
  return std::ranges::count(known_extensions, name) > 0 || is_meshopt(name) ||
         std::ranges::any_of(layer_factors, [&](const LayerFactor& factor) { return factor.key.object == name; });
}

std::string lacking_extensions(Json list) {
  return joined_names(list, [](std::string_view name) { return !is_known_extension(name); });
}

// An image format that we lack is not refused here, since each texture may have a fallback.
void check_extensions(Document& document) {
  const auto is_lacking = [](std::string_view name) {
    return !is_known_extension(name) && !is_lacking_image_extension(name);
  };
  const Json required = document["extensionsRequired"];
  if (const std::string lacking = joined_names(required, is_lacking); !lacking.empty()) {
    required.fail(ErrorCode::unsupported, "the file needs {}, which Myriad cannot read", lacking);
  }
  const Json used = document["extensionsUsed"];
  if (const std::string lacking = joined_names(used, is_lacking); !lacking.empty()) {
    document.warn(used, "skipped " + lacking + ", which Myriad cannot read");
  }
  if (const std::string lacking = joined_names(used, is_lacking_image_extension); !lacking.empty()) {
    document.warn(used, "fallback images stand in for those of " + lacking + ", which Myriad cannot read");
  }
}

}  // namespace myriad::formats::gltf
