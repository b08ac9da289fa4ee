#include <algorithm>
#include <numeric>

#include "formats/folder_resolver.hpp"
#include "formats/gltf/compression.hpp"
#include "formats/gltf/primitive.hpp"
#include "formats/gltf/reorder.hpp"
#include "formats/gltf/stored_levels.hpp"
#include "formats/progress.hpp"
#include "geometry/level_builder.hpp"

// Cooking takes two passes, each from a document to a .glb. The first reorders. The second reads the result as any
// load would, and adds levels, so that they fit exactly the meshes that a load gives.
namespace myriad {
namespace formats::gltf {
namespace {

/// Copying and writing JSON recurse, on a stack that may have only 512 KB.
constexpr std::uint32_t max_nesting_to_cook = 1024;

/// Version 0.1 stored levels that lose area, and none of them swollen.
bool keep_area(const MeshData& mesh, const MeshLevels& stored, JobRunner& jobs) {
  const auto any_swells = [](const MeshLevels& levels) {
    return std::ranges::any_of(levels.coarser, [](const DetailLevel& level) { return level.swell != 0; });
  };
  return any_swells(stored) || !any_swells(geometry::build_levels(mesh, jobs, std::atomic{false}));
}

/// What the extensions around a primitive let cooking do, from most to least.
enum class AllowedEdits : std::uint8_t { reorder, add_levels, none };

/// An unknown extension could depend on the order of the elements, or hold them itself. Compressed data is in the order
/// that its codec chose, and stays compressed.
AllowedEdits edits_allowed_by(std::string_view extension) {
  if (extension == draco_extension || is_meshopt(extension)) {
    return AllowedEdits::add_levels;
  }
  constexpr std::array<std::string_view, 3> harmless{variants_extension, "KHR_xmp_json_ld", levels_extension};
  return std::ranges::count(harmless, extension) > 0 ? AllowedEdits::reorder : AllowedEdits::none;
}

AllowedEdits allowed_edits(const Document& document, Json mesh, Json primitive) {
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
  AllowedEdits allowed = AllowedEdits::reorder;
  for (const Json object : objects) {
    for (const auto& [name, extension] : object["extensions"].members()) {
      allowed = std::max(allowed, edits_allowed_by(name));
    }
  }
  return allowed;
}

std::uint64_t count_elements(const Document& document) {
  std::uint64_t count = 0;
  for (const Json accessor : document["accessors"].items()) {
    count += accessor["count"].integer(1, 0xffffffff);
  }
  return count;
}

/// Calls `visit(primitive, rewritten, allowed)` on each.
template <class Visit>
void for_each_primitive(const Document& document, Rewrite& rewrite, Visit visit) {
  for (std::size_t number = 0; number < document["meshes"].size(); ++number) {
    const Json mesh = document["meshes"].at(number);
    for (std::size_t index = 0; index < mesh["primitives"].size(); ++index) {
      const Json primitive = mesh["primitives"].at(index);
      visit(primitive, rewrite.json()["meshes"][number]["primitives"][index], allowed_edits(document, mesh, primitive));
    }
  }
}

Bytes with_best_order(Document& document, const OnProgress& on_progress) {
  if (document.uses(levels_extension)) {
    DracoMeshes{document}.decode();  // to see whether the levels still fit
  }
  document.meter().start(on_progress, count_elements(document) * cost::element);
  Rewrite rewrite{document};
  PrimitiveReader reader{document};
  std::vector<PrimitiveToCook> primitives;
  std::map<std::pair<MeshKey, std::string_view>, bool> levels_fit;  // many primitives can be one large mesh
  for_each_primitive(document, rewrite, [&](Json primitive, nlohmann::json& rewritten, AllowedEdits allowed) {
    bool cooked = has_newer_levels(primitive);
    if (allowed == AllowedEdits::none) {
      document.warn(primitive, "left as it is, since it uses an extension that cooking does not know");
    } else if (cooked) {
      document.warn(primitive, "left as it is, since a later version of Myriad cooked it");
    } else if (primitive.extension(levels_extension)) {
      const auto [entry, is_new] =
          levels_fit.try_emplace({key_of(primitive, usual_uv_sources), primitive.extension(levels_extension).source()});
      if (is_new) {
        const std::optional<MeshData> mesh = reader.read(primitive, usual_uv_sources);
        const std::optional<MeshLevels> stored = mesh ? read_stored_levels(document, primitive, *mesh) : std::nullopt;
        entry->second = stored && keep_area(*mesh, *stored, document.jobs());
      }
      cooked = entry->second;
      if (!cooked) {
        rewritten["extensions"].erase(levels_extension);
      }
    }
    primitives.push_back({primitive, &rewritten, cooked || allowed != AllowedEdits::reorder});
  });
  reorder(document, primitives, rewrite);
  return rewrite.finish();
}

Bytes with_levels(Document& document, const OnProgress& on_progress, CookReport& report) {
  struct Mesh {
    MeshData data;
    MeshLevels levels{};
    std::vector<nlohmann::json*> users{};
  };
  Rewrite rewrite{document};
  DracoMeshes{document}.decode();
  ModelData unused;
  const std::vector<UvSources> uv_sources = read_materials(document, unused).uv_sources;
  PrimitiveReader reader{document};
  std::vector<Mesh> meshes;
  std::map<MeshKey, std::size_t> known;
  for_each_primitive(document, rewrite, [&](Json primitive, nlohmann::json& rewritten, AllowedEdits allowed) {
    if (allowed == AllowedEdits::none || primitive.extension(levels_extension) ||
        mode_of(primitive) < Mode::triangles) {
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

  std::vector<std::uint64_t> costs;
  costs.reserve(meshes.size());
  for (const Mesh& mesh : meshes) {
    costs.push_back(std::max(mesh.data.indices.size(), mesh.data.positions.size()));
  }
  WorkMeter meter;
  constexpr std::uint64_t in_pieces = 3;  // times the cost that `run` adds when a mesh is done
  meter.start(on_progress, (1 + in_pieces) * std::accumulate(costs.begin(), costs.end(), std::uint64_t{0}));
  meter.run(document.jobs(), costs, [&](std::size_t index) {
    const std::uint64_t whole = in_pieces * costs[index];
    const auto on_piece = [&](double share) {
      meter.add(static_cast<std::uint64_t>(share * static_cast<double>(whole)));
    };
    meshes[index].levels = geometry::build_levels(meshes[index].data, document.jobs(), meter.cancelled(), on_piece);
    meter.add(meshes[index].levels.pieces.empty() ? whole : 0);
  });

  report.meshes = meshes.size();
  for (Mesh& mesh : meshes) {
    report.meshes_with_levels += mesh.levels.coarser.empty() && mesh.levels.pieces.empty() ? 0 : 1;
    const nlohmann::json stored =
        store_levels(mesh.data, mesh.levels, [&](auto indices) { return rewrite.add_indices(indices); });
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
  const auto step = [&](double from, double to) {
    ReadOptions part = options;
    part.on_progress = part_of(options.on_progress, from, to);
    part.limits.nesting = std::min(options.limits.nesting, gltf::max_nesting_to_cook);
    return part;
  };
  const Resolver resolve = folder_resolver(input, options);
  CookReport report;
  Bytes bytes = read_file(input, options.limits.bytes);
  bytes = gltf::with_document(bytes, name, resolve, step(0, 0.02), [&](gltf::Document& document) {
    const Json required = document["extensionsRequired"];
    if (const std::string lacking = gltf::lacking_extensions(required); !lacking.empty()) {
      document.warn(required, "the cooked file still needs " + lacking + ", which Myriad cannot read");
    } else {
      static_cast<void>(gltf::read(bytes, name, resolve, step(0.02, 0.1)));  // a file that does not load is not cooked
    }
    Bytes ordered = gltf::with_best_order(document, part_of(options.on_progress, 0.1, 0.25));
    report.warnings = document.warnings();
    return ordered;
  });
  bytes = gltf::with_document(bytes, name, resolve, step(0.25, 0.27), [&](gltf::Document& document) {
    return gltf::with_levels(document, part_of(options.on_progress, 0.27, 0.97), report);
  });
  formats::report(options.on_progress, 1);  // the last chance to stop, with the old file whole
  save_file(output, {bytes});
  report.bytes = bytes.size();
  return report;
}

}  // namespace myriad
