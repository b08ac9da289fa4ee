#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <myriad/cost_report.hpp>

#include "inspect/metadata_report.hpp"
#include "json.hpp"
#include "progress_bar.hpp"
#include "shared.hpp"

namespace myriad::cli {
namespace {

struct Morphs {
  std::string mesh;
  std::vector<std::string> targets;
  bool operator==(const Morphs&) const = default;
};

struct Contents {
  std::size_t nodes = 0;
  std::size_t meshes = 0;
  std::size_t materials = 0;
  std::size_t textures = 0;
  std::size_t level_groups = 0;
  std::vector<bool> cooked{};
  std::vector<std::string> scenes{};
  std::vector<std::string> variants{};
  std::vector<ClipInfo> clips{};
  std::vector<std::size_t> skins{};  // the joints of each
  std::vector<Morphs> morphs{};
  std::vector<std::string> warnings{};
  std::vector<UnknownAsset> unknown{};
  MetadataReport metadata{};
  // The rest is of the chosen scene.
  std::vector<std::string> names{};
  std::vector<std::string> cameras{};
  Bounds bounds{};  // in the scene's units
  double metres_per_unit = 1;
  CostReport costs{};
};

Contents contents_of(const ModelData& data) {
  Contents contents{.nodes = data.nodes.size(),
                    .level_groups = data.level_groups.size(),
                    .scenes = names_of(data.scenes),
                    .variants = data.variants,
                    .metadata = MetadataReport{data}};
  for (const ModelData::Mesh& mesh : data.meshes) {
    contents.cooked.push_back(mesh.levels.has_value());
    if (!mesh.data.morph_targets.empty()) {
      contents.morphs.push_back({mesh.name, names_of(mesh.data.morph_targets)});
    }
  }
  // A file's mesh is one of ours for each of its primitives.
  contents.morphs.erase(std::ranges::unique(contents.morphs).begin(), contents.morphs.end());
  for (const ModelData::Skin& skin : data.skins) {
    contents.skins.push_back(skin.joints.size());
  }
  return contents;
}

Contents contents_of(ModelArguments arguments) {
  arguments.placeholders = true;
  ProgressBar bar{"Reading"};
  SceneFile file = read(arguments, bar.part(0, reading_share));
  Contents contents = file.model ? contents_of(*file.model) : Contents{};
  Scene scene{file.scene_options};
  Opened opened = add(scene, std::move(file), arguments, bar.part(reading_share, 1));
  if (opened.default_sun) {
    scene.remove(opened.default_sun);
  }
  std::vector<Mesh> uncooked;
  if (opened.model) {
    contents.clips = opened.model.clips();
    const std::vector<Mesh> meshes = opened.model.meshes();
    for (std::size_t index = 0; index < meshes.size(); ++index) {
      if (!contents.cooked[index]) {
        uncooked.push_back(meshes[index]);
      }
    }
  } else {
    contents.nodes = scene.node_count();
    contents.metadata = MetadataReport{scene};
  }
  contents.meshes = scene.meshes().size();
  contents.materials = scene.materials().size();
  contents.textures = scene.textures().size();
  contents.warnings = std::move(opened.warnings);
  contents.unknown = std::move(opened.unknown_assets);
  contents.names = node_names(scene);
  contents.cameras = camera_names(scene);
  contents.bounds = scene.bounds();
  contents.metres_per_unit = scene.options().metres_per_unit;
  contents.costs = report_costs(scene, uncooked);
  std::ranges::copy(contents.costs.warnings, std::back_inserter(contents.warnings));
  return contents;
}

const char* severity(const CostFinding& finding) {
  if (finding.weight >= 1) {
    return "high";
  }
  return finding.weight >= 0.2 ? "medium" : "low";
}

template <class Item, class Describe>
Json array_of(const std::vector<Item>& items, const Describe& describe) {
  Json array = Json::array();
  std::ranges::transform(items, std::back_inserter(array), describe);
  return array;
}

void print_json(const Contents& contents) {
  const CostReport& costs = contents.costs;
  const auto xyz = [](DVec3 point) { return Json{point.x, point.y, point.z}; };
  const Json advice = array_of(costs.findings, [](const CostFinding& finding) {
    return Json{{"reason", finding.reason}, {"severity", severity(finding)}, {"count", finding.count},
                {"unit", finding.unit},     {"names", finding.names},        {"advice", finding.advice}};
  });
  const Json clips = array_of(
      contents.clips, [](const ClipInfo& clip) { return Json{{"name", clip.name}, {"seconds", clip.duration}}; });
  const Json skins = array_of(contents.skins, [](std::size_t joints) { return Json{{"joints", joints}}; });
  const Json morphs = array_of(
      contents.morphs, [](const Morphs& of_mesh) { return Json{{"mesh", of_mesh.mesh}, {"names", of_mesh.targets}}; });
  const Json unknown = array_of(contents.unknown, [](const UnknownAsset& asset) {
    return Json{{"kind", asset.kind}, {"name", asset.name}, {"path", asset.path}, {"nearest", asset.nearest}};
  });
  const Bounds& bounds = contents.bounds;
  Json report{{"nodes", contents.nodes},
              {"meshes", contents.meshes},
              {"cooked_meshes", std::ranges::count(contents.cooked, true)},
              {"level_groups", contents.level_groups},
              {"stored_vertices", costs.stored_vertices},
              {"stored_triangles", costs.stored_triangles},
              {"materials", contents.materials},
              {"textures", contents.textures},
              {"texture_bytes", costs.texture_bytes},
              {"scenes", contents.scenes},
              {"variants", contents.variants},
              {"clips", clips},
              {"skins", skins},
              {"morph_targets", morphs},
              {"node_names", contents.names},
              {"objects", costs.objects},
              {"parts", costs.parts},
              {"hardware_parts", costs.hardware_parts},
              {"triangles", costs.triangles},
              {"lights", costs.lights},
              {"cameras", contents.cameras},
              {"bounds", bounds.empty() ? Json{} : Json{{"min", xyz(bounds.min)}, {"max", xyz(bounds.max)}}},
              {"metres_per_unit", contents.metres_per_unit},
              {"size_metres", bounds.empty() ? Json{} : xyz(bounds.size() * contents.metres_per_unit)},
              {"unknown_assets", unknown},
              {"warnings", contents.warnings},
              {"advice", advice}};
  contents.metadata.add_to(report);
  fmt::print("{}\n", to_line(report));
}

void print_motion(const Contents& contents) {
  for (std::size_t index = 0; index < contents.clips.size(); ++index) {
    fmt::print("clip       {} \"{}\", {:.3g} s\n", index, contents.clips[index].name, contents.clips[index].duration);
  }
  if (!contents.skins.empty()) {
    fmt::print("skins      {}, with {} joints\n", contents.skins.size(), fmt::join(contents.skins, " + "));
  }
  for (const Morphs& morphs : contents.morphs) {
    fmt::print("morphs     of \"{}\": {}\n", morphs.mesh, numbered(morphs.targets));
  }
}

void print_text(const Contents& contents) {
  const CostReport& costs = contents.costs;
  fmt::print("scenes     {}\n", numbered(contents.scenes));
  fmt::print("variants   {}\n", numbered(contents.variants));
  fmt::print("nodes      {}\n", contents.nodes);
  fmt::print("names      {}\n", numbered(contents.names));
  fmt::print("meshes     {} ({} cooked), with {} vertices and {} triangles\n", contents.meshes,
             std::ranges::count(contents.cooked, true), costs.stored_vertices, costs.stored_triangles);
  fmt::print("materials  {}\n", contents.materials);
  fmt::print("textures   {}, which take {:.1f} MB\n", contents.textures,
             static_cast<double>(costs.texture_bytes) / (1 << 20));
  print_motion(contents);
  fmt::print("objects    {}, with {} triangles in all\n", costs.objects, costs.triangles);
  fmt::print("parts      {}, of which {} need the hardware's rasteriser\n", costs.parts, costs.hardware_parts);
  fmt::print("lights     {}\n", costs.lights);
  fmt::print("cameras    {}\n", numbered(contents.cameras));
  if (contents.metres_per_unit != 1) {
    fmt::print("unit       {:g} m, for coordinates\n", contents.metres_per_unit);
  }
  if (!contents.bounds.empty()) {
    const DVec3 size = contents.bounds.size() * contents.metres_per_unit;
    const DVec3 centre = contents.bounds.center();
    fmt::print("size       {:.4g} x {:.4g} x {:.4g} m around {:.6g},{:.6g},{:.6g}\n", size.x, size.y, size.z, centre.x,
               centre.y, centre.z);
  }
  contents.metadata.print();
  for (const UnknownAsset& asset : contents.unknown) {
    fmt::print("unknown    {} \"{}\", first at {}{}\n", asset.kind, asset.name, asset.path,
               asset.nearest.empty() ? "" : " (did you mean \"" + asset.nearest + "\"?)");
  }
  for (const std::string& warning : contents.warnings) {
    fmt::print("warning    {}\n", warning);
  }

  fmt::print("\n{}\n", costs.findings.empty() ? "Nothing here will make it slow." : "What costs time, worst first:");
  for (const CostFinding& finding : costs.findings) {
    const std::string names = finding.names.empty() ? "" : fmt::format(" ({})", fmt::join(finding.names, ", "));
    fmt::print("{:<8}{}, {}: {}{}\n{:8}{}\n", severity(finding), finding.reason, finding.unit, finding.count, names, "",
               finding.advice);
  }
}

}  // namespace

void inspect(const InspectArguments& arguments) {
  (arguments.json ? print_json : print_text)(contents_of(arguments.model));
}

}  // namespace myriad::cli
