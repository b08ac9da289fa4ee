#include "formats/gltf/reader.hpp"

#include <set>

#include "formats/export/restore.hpp"
#include "formats/gltf/compression.hpp"
#include "formats/gltf/metadata.hpp"
#include "formats/gltf/textures.hpp"

namespace myriad::formats::gltf {
namespace {

std::uint64_t cost_of_nodes_and_accessors(const Document& document) {
  std::uint64_t total = document["nodes"].size() * cost::node;
  for (const Json accessor : document["accessors"].items()) {
    total += accessor["bufferView"] ? accessor["count"].integer(1, 0xffffffff) * cost::element : 0;
  }
  return total;
}

ModelData read_document(Document& document) {
  check_extensions(document);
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
  std::vector<ModelData::Index> duplicates;
  const std::vector<FileMesh> meshes =
      is_saved ? saved::restore_meshes(document, model) : read_meshes(document, needs.uv_sources, model, duplicates);
  read_skins(document, model);
  read_nodes_and_scenes(document, meshes, model);
  read_clips(document, meshes, model);
  read_metadata(document, model);
  if (is_saved) {
    saved::restore_nodes(document, model);
  } else {
    keep_far_poses_exact(document, model);
    read_level_groups(document, model);
    move_duplicates_last(duplicates, model);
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

ModelData read(ByteSpan bytes, const std::string& name, const Resolver& resolve, const ReadOptions& options) {
  return with_document(bytes, name, resolve, options, read_document);
}

std::vector<std::string> named_files(ByteSpan bytes, const ReadOptions& options) {
  return with_document(bytes, options.name, {}, options, files_of);
}

}  // namespace myriad::formats::gltf
