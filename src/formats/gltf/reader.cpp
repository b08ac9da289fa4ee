#include "formats/gltf/reader.hpp"

#include <algorithm>

#include "formats/gltf/stored_levels.hpp"

namespace myriad::formats::gltf {
namespace {

constexpr auto known_extensions = std::to_array<std::string_view>(
    {"EXT_mesh_gpu_instancing", "KHR_lights_punctual", "KHR_materials_anisotropy", "KHR_materials_clearcoat",
     "KHR_materials_dispersion", "KHR_materials_emissive_strength", "KHR_materials_ior", "KHR_materials_iridescence",
     "KHR_materials_pbrSpecularGlossiness", "KHR_materials_sheen", "KHR_materials_specular",
     "KHR_materials_transmission", "KHR_materials_unlit", "KHR_materials_variants", "KHR_materials_volume",
     "KHR_mesh_quantization", "KHR_texture_transform", "MSFT_lod", levels_extension});

void check_features(Document& document) {
  const Json required = document["extensionsRequired"];
  if (const std::string lacking = lacking_extensions(required); !lacking.empty()) {
    required.fail(ErrorCode::unsupported, "the file needs {}, which Myriad cannot read", lacking);
  }
  const Json used = document["extensionsUsed"];
  if (const std::string lacking = lacking_extensions(used); !lacking.empty()) {
    document.warn(used, "skipped " + lacking + ", which Myriad cannot read");
  }
}

}  // namespace

std::string lacking_extensions(Json list) {
  std::string names;
  for (const Json name : list.items()) {
    if (std::ranges::find(known_extensions, name.text()) == known_extensions.end()) {
      names += (names.empty() ? "" : ", ") + quote(name.text());
    }
  }
  return names;
}

ModelData read_gltf(Document& document, JobRunner& jobs) {
  check_features(document);
  ModelData model;
  const MaterialNeeds needs = read_materials(document, model);
  read_variant_names(document, model);
  const std::vector<FileMesh> meshes = read_meshes(document, needs.uv_sources, model);
  read_skins(document, model);
  read_nodes_and_scenes(document, meshes, model);
  read_clips(document, meshes, model);
  read_level_groups(document, model);
  decode_textures(document, needs.images, jobs, model);  // last, as it is the slowest way to find a fault
  convert_glossiness(document, model);
  model.warnings = document.warnings();
  return model;
}

ModelData read(ByteSpan bytes, const std::string& name, const Resolver& resolve, const ReadOptions& options) {
  return with_document(bytes, name, resolve, options, [&](Document& document) {
    return read_gltf(document, options.jobs ? *options.jobs : *default_jobs());
  });
}

}  // namespace myriad::formats::gltf
