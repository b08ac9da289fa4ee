#include <algorithm>

#include "base/parallel.hpp"
#include "formats/folder_resolver.hpp"
#include "formats/gltf/primitive.hpp"
#include "formats/gltf/reorder.hpp"
#include "formats/gltf/stored_levels.hpp"
#include "geometry/level_builder.hpp"

// Cooking takes two passes, each from a document to a .glb. The first reorders. The second reads the result as any
// load would, and adds levels, which so fit exactly the meshes that a load gives.
namespace myriad {
namespace formats::gltf {
namespace {

/// Whether an object has an extension that could depend on the order of its elements, or hold them itself.
bool has_foreign_extension(Json object) {
  constexpr std::array<std::string_view, 3> harmless{"KHR_materials_variants", "KHR_xmp_json_ld", levels_extension};
  return std::ranges::any_of(object["extensions"].members(),
                             [&](const auto& member) { return std::ranges::count(harmless, member.first) == 0; });
}

bool is_understood(const Document& document, Json mesh, Json primitive) {
  std::vector<Json> uses = vertex_attributes(primitive);
  if (primitive["indices"]) {
    uses.push_back(primitive["indices"]);
  }
  std::vector<Json> objects{mesh, primitive};
  for (const Json use : uses) {
    const Json accessor = use.entry_in(document["accessors"]);
    for (const Json user : {accessor, accessor["sparse"]["indices"], accessor["sparse"]["values"]}) {
      objects.push_back(user);
      if (user["bufferView"]) {
        objects.push_back(user["bufferView"].entry_in(document["bufferViews"]));
      }
    }
  }
  return std::ranges::none_of(objects, has_foreign_extension);
}

/// Calls `visit(primitive, rewritten, is_understood)` on each.
template <class Visit>
void for_each_primitive(const Document& document, Rewrite& rewrite, Visit visit) {
  for (std::size_t number = 0; number < document["meshes"].size(); ++number) {
    const Json mesh = document["meshes"].at(number);
    for (std::size_t index = 0; index < mesh["primitives"].size(); ++index) {
      const Json primitive = mesh["primitives"].at(index);
      visit(primitive, rewrite.json()["meshes"][number]["primitives"][index], is_understood(document, mesh, primitive));
    }
  }
}

Bytes with_best_order(Document& document) {
  Rewrite rewrite{document};
  PrimitiveReader reader{document};
  std::vector<PrimitiveToCook> primitives;
  std::map<std::pair<MeshKey, std::string>, bool> levels_fit;  // many primitives can be one large mesh
  for_each_primitive(document, rewrite, [&](Json primitive, nlohmann::json& rewritten, bool understood) {
    bool cooked = has_newer_levels(primitive);
    if (!understood) {
      document.warn(primitive, "left as it is, since it uses an extension that cooking does not know");
    } else if (cooked) {
      document.warn(primitive, "left as it is, since a later version of Myriad cooked it");
    } else if (primitive.extension(levels_extension)) {
      const auto [entry, is_new] = levels_fit.try_emplace(
          {key_of(primitive, usual_uv_sources), primitive.extension(levels_extension).raw().dump()});
      if (is_new) {
        const std::optional<MeshData> mesh = reader.read(primitive, usual_uv_sources);
        entry->second = mesh && read_stored_levels(document, primitive, *mesh);
      }
      cooked = entry->second;
      if (!cooked) {
        rewritten["extensions"].erase(levels_extension);
      }
    }
    primitives.push_back({primitive, &rewritten, cooked || !understood});
  });
  reorder(document, primitives, rewrite);
  return rewrite.finish();
}

Bytes with_levels(Document& document, JobRunner& jobs, CookReport& report) {
  struct Mesh {
    MeshData data;
    MeshLevels levels{};
    std::vector<nlohmann::json*> users{};
  };
  Rewrite rewrite{document};
  ModelData unused;
  const std::vector<UvSources> uv_sources = read_materials(document, unused).uv_sources;
  PrimitiveReader reader{document};
  std::vector<Mesh> meshes;
  std::map<MeshKey, std::size_t> known;
  for_each_primitive(document, rewrite, [&](Json primitive, nlohmann::json& rewritten, bool understood) {
    if (!understood || primitive.extension(levels_extension) || mode_of(primitive) < Mode::triangles) {
      return;
    }
    const UvSources sources = uv_sources_of(document, primitive, uv_sources);
    const MeshKey key = key_of(primitive, sources);
    if (!known.contains(key)) {
      std::optional<MeshData> data = reader.read(primitive, sources);
      if (!data) {
        return;
      }
      known[key] = meshes.size();
      meshes.push_back({std::move(*data)});
    }
    meshes[known[key]].users.push_back(&rewritten);
  });

  const std::atomic<bool> never_cancelled = false;
  parallel_for(jobs, meshes.size(), 1, [&](std::size_t index, std::size_t /*end*/) {
    if (geometry::worth_levels(meshes[index].data)) {
      meshes[index].levels = geometry::build_levels(meshes[index].data, jobs, never_cancelled);
    }
  });

  report.meshes = meshes.size();
  for (Mesh& mesh : meshes) {
    report.meshes_with_levels += mesh.levels.coarser.empty() && mesh.levels.pieces.empty() ? 0 : 1;
    const nlohmann::json stored = store_levels(rewrite, mesh.data, mesh.levels);
    for (nlohmann::json* user : mesh.users) {
      (*user)["extensions"][levels_extension] = stored;
    }
    mesh = {};
  }
  if (!meshes.empty() && !document.uses(levels_extension)) {
    rewrite.json()["extensionsUsed"].push_back(levels_extension);
  }
  return rewrite.finish();
}

}  // namespace
}  // namespace formats::gltf

CookReport cook_model(const std::filesystem::path& input, const std::filesystem::path& output,
                      const ReadOptions& options) {
  using namespace formats;
  const std::string name = utf8(input);
  const std::shared_ptr<JobRunner> jobs = options.jobs ? options.jobs : default_jobs();
  CookReport report;
  Bytes bytes = read_file(input, options.limits.bytes);
  const auto run_pass = [&](auto pass) {
    bytes = gltf::with_document(bytes, name, folder_resolver(input, options), options, pass);
  };
  run_pass([&](gltf::Document& document) {
    const Json required = document["extensionsRequired"];
    if (const std::string lacking = gltf::lacking_extensions(required); !lacking.empty()) {
      document.warn(required, "the cooked file still needs " + lacking + ", which Myriad cannot read");
    } else {
      static_cast<void>(read_model(input, options));  // a file that does not load is not cooked
    }
    Bytes ordered = gltf::with_best_order(document);
    report.warnings = document.warnings();
    return ordered;
  });
  run_pass([&](gltf::Document& document) { return gltf::with_levels(document, *jobs, report); });
  save_file(output, {bytes});
  report.bytes = bytes.size();
  return report;
}

}  // namespace myriad
