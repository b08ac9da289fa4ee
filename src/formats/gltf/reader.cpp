#include "formats/gltf/reader.hpp"

#include <algorithm>
#include <set>

#include "formats/export/extension.hpp"
#include "formats/export/restore.hpp"
#include "formats/gltf/compression.hpp"
#include "formats/gltf/metadata.hpp"
#include "formats/gltf/stored_levels.hpp"
#include "formats/gltf/textures.hpp"

namespace myriad::formats::gltf {
namespace {

constexpr auto known_extensions = std::to_array<std::string_view>({"EXT_mesh_gpu_instancing",
                                                                   "KHR_lights_punctual",
                                                                   "KHR_materials_anisotropy",
                                                                   "KHR_materials_clearcoat",
                                                                   "KHR_materials_dispersion",
                                                                   "KHR_materials_emissive_strength",
                                                                   "KHR_materials_ior",
                                                                   "KHR_materials_iridescence",
                                                                   "KHR_materials_pbrSpecularGlossiness",
                                                                   "KHR_materials_sheen",
                                                                   "KHR_materials_specular",
                                                                   "KHR_materials_transmission",
                                                                   "KHR_materials_unlit",
                                                                   "KHR_materials_variants",
                                                                   "KHR_materials_volume",
                                                                   "KHR_mesh_quantization",
                                                                   "KHR_texture_transform",
                                                                   "MSFT_lod",
                                                                   draco_extension,
                                                                   meshopt_extensions[0],
                                                                   meshopt_extensions[1],
                                                                   webp_extension,
                                                                   levels_extension,
                                                                   saved::extension_name});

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

/// Whether an image of a kind that we lack is needed, each texture decides.
void check_features(Document& document) {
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

std::uint64_t cost_of_nodes_and_accessors(const Document& document) {
  std::uint64_t total = document["nodes"].size() * cost::node;
  for (const Json accessor : document["accessors"].items()) {
    total += accessor["bufferView"] ? accessor["count"].integer(1, 0xffffffff) * cost::element : 0;
  }
  return total;
}

ModelData read_document(Document& document) {
  check_features(document);
  document.add_nodes(document["nodes"], document["nodes"].size());
  ModelData model;
  const bool is_saved = saved::is_intact(document);
  MaterialNeeds needs = read_materials(document, model);
  if (is_saved) {
    saved::restore_materials(document, needs.textures, model);
  }
  TextureImages images{document, needs.textures};
  DracoMeshes draco{document};
  document.plan(images.cost() + draco.cost() + cost_of_nodes_and_accessors(document));
  draco.decode();
  read_variant_names(document, model);
  std::vector<ModelData::Index> twins;
  const std::vector<FileMesh> meshes =
      is_saved ? saved::restore_meshes(document, model) : read_meshes(document, needs.uv_sources, model, twins);
  read_skins(document, model);
  read_nodes_and_scenes(document, meshes, model);
  read_clips(document, meshes, model);
  read_metadata(document, model);
  if (is_saved) {
    saved::restore_nodes(document, model);
  } else {
    keep_far_poses_exact(document, model);
    read_level_groups(document, model);
    move_twins_last(twins, model);
  }
  images.decode(model);  // last, as it is slow, and finds no fault that fails the load
  if (is_saved) {
    saved::restore_textures(document, model);
  }
  convert_glossiness(document, model);
  note_the_unread(document, is_saved);
  model.warnings = document.warnings();
  model.left_out = document.left_out();
  document.meter().finish();
  return model;
}

std::vector<std::string> files_of(Document& document) {
  std::set<std::string> paths;
  const auto add = [&](Json uri, Named kind) {
    if (!uri || is_data_uri(uri.text())) {
      return;
    }
    try {
      paths.insert(as_relative(std::get<std::string>(parse_uri(uri.text(), kind))));
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): reading reports it
    }
  };
  for (const Json buffer : document["buffers"].items()) {
    if (!meshopt_of(buffer)["fallback"].flag_or(false)) {
      add(buffer["uri"], Named::buffer);
    }
  }
  ModelData unused;
  for (const Json texture : read_materials(document, unused).textures) {
    if (const Json source = best_source_of(texture)) {
      add(source.entry_in(document["images"])["uri"], Named::image);
    }
  }
  return {paths.begin(), paths.end()};
}

}  // namespace

bool is_known_extension(std::string_view name) { return std::ranges::count(known_extensions, name) > 0; }

std::string lacking_extensions(Json list) {
  return joined_names(list, [](std::string_view name) { return !is_known_extension(name); });
}

ModelData read(ByteSpan bytes, const std::string& name, const Resolver& resolve, const ReadOptions& options) {
  return with_document(bytes, name, resolve, options, read_document);
}

std::vector<std::string> named_files(ByteSpan bytes, const ReadOptions& options) {
  return with_document(bytes, options.name, {}, options, files_of);
}

}  // namespace myriad::formats::gltf
