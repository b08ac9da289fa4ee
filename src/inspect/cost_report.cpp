#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <myriad/cost_report.hpp>
#include <myriad/flatten.hpp>
#include <myriad/stats.hpp>

#include "geometry/mesh_access.hpp"
#include "render/mirror/batch_forecast.hpp"
#include "scene/handles.hpp"

namespace myriad {
namespace {

constexpr std::uint64_t megabyte = 1 << 20;
// Within WebGPU's default limits. Most GPUs hold eight times as much.
constexpr std::uint64_t parts_in_a_page = 1 << 20;
constexpr std::uint64_t bytes_in_a_slab = 128 * megabyte;
constexpr std::uint64_t large_mesh_triangles = 65'536;
constexpr std::uint32_t huge_texture_side = 4096;
constexpr std::uint64_t few_lamps = 8;
constexpr double noticed_batches = 50;
constexpr double least_weight = 1 / noticed_batches;  // so that one more batch is still listed

CostFinding unfolded(UnfoldedReason reason, std::string unit) {
  return {.reason = std::string{to_string(reason)}, .unit = std::move(unit), .advice = std::string{advice(reason)}};
}

void add_to(CostFinding& finding, std::uint64_t count, const std::string& name) {
  constexpr std::size_t most_names = 4;
  finding.count += count;
  if (!name.empty() && finding.names.size() < most_names && std::ranges::count(finding.names, name) == 0) {
    finding.names.push_back(name);
  }
}

void keep(CostReport& costs, CostFinding finding, double noticed_at) {
  finding.weight = static_cast<double>(finding.count) / noticed_at;
  if (finding.weight >= least_weight) {
    costs.findings.push_back(std::move(finding));
  }
}

std::uint64_t triangles_of(const MeshData& mesh) {
  return mesh.topology == Topology::triangles ? geometry::corner_count(mesh) / 3 : 0;
}

using Batch = render::BatchForecast::Batch;
using Batches = std::map<render::BatchKey, Batch>;

/// Each batch after the first costs a draw, whose reason is how it differs from the batch before it.
void weigh_splits(CostReport& costs, const Batches& batches) {
  std::map<UnfoldedReason, CostFinding> findings;
  const Batches::value_type* before = nullptr;
  for (const auto& batch : batches) {
    if (before != nullptr) {
      const UnfoldedReason reason = render::difference(before->first, batch.first);
      const Batch& rarer = before->second.parts < batch.second.parts ? before->second : batch.second;
      add_to(findings.try_emplace(reason, unfolded(reason, "extra draws")).first->second, 1, rarer.material);
    }
    before = &batch;
  }
  for (auto& [reason, finding] : findings) {
    keep(costs, std::move(finding), noticed_batches);
  }
}

void weigh_glass(CostReport& costs, const Batches& batches) {
  constexpr double fixed_weight = 0.25;  // the copy costs the same for one part as for many
  CostFinding glass{
      .reason = "transmission",
      .unit = "parts that let light through",
      .advice = "With any in view, each frame copies and blurs its picture. Blending is cheaper for thin glass.",
      .weight = fixed_weight};
  for (const auto& [key, batch] : batches) {
    if (key.pipeline.has(render::feature::transmission)) {
      add_to(glass, batch.parts, batch.material);
    }
  }
  if (glass.count > 0) {
    costs.findings.push_back(std::move(glass));
  }
}

void count_batches(CostReport& costs, const Scene& scene) {
  const auto [batches, dropped_maps] = render::forecast_batches(scene);
  for (const auto& [material, maps] : dropped_maps) {
    costs.warnings.push_back(fmt::format("material \"{}\" has too many maps, and draws without {}", material, maps));
  }
  weigh_splits(costs, batches);
  weigh_glass(costs, batches);

  CostFinding blended = unfolded(UnfoldedReason::blend_order, "blended parts to sort in every frame");
  int blended_batches = 0;
  for (const auto& [key, batch] : batches) {
    costs.hardware_parts += key.pipeline.is_sorted() || key.pipeline.needs_hardware() ? batch.parts : 0;
    if (key.pipeline.blends()) {
      add_to(blended, batch.parts, batch.material);
      ++blended_batches;
    }
  }
  // Parts of one batch stay one draw in any order; of several, each part may take its own.
  keep(costs, std::move(blended), blended_batches > 1 ? 2 * noticed_batches : 20'000);

  CostFinding pages = unfolded(UnfoldedReason::page, "extra pages of objects, at WebGPU's default limits");
  pages.count = costs.parts / parts_in_a_page;
  keep(costs, std::move(pages), noticed_batches);
}

bool is_lamp_without_range(const Light& light) {
  const auto* point = std::get_if<PointLight>(&light);
  const auto* spot = std::get_if<SpotLight>(&light);
  return (point != nullptr && point->range == 0) || (spot != nullptr && spot->range == 0);
}

void count_nodes(CostReport& costs, const Scene& scene) {
  CostFinding lamps{
      .reason = "lamps",
      .unit = "point and spot lights with no range",
      .advice = "Each costs all the pixels that it can brighten. With a range, it costs only those near it."};
  for (const Node node : scene.nodes()) {
    if (const std::optional<Light> light = node.light()) {
      ++costs.lights;
      if (is_lamp_without_range(*light)) {
        add_to(lamps, 1, node.name());
      }
    }
    const std::vector<Part> parts = node.parts();
    if (parts.empty()) {
      continue;
    }
    ++costs.objects;
    costs.parts += parts.size();
    for (const Part& part : parts) {
      costs.triangles += triangles_of(finest_level(part).mesh.data());
    }
  }
  if (lamps.count > few_lamps) {
    keep(costs, std::move(lamps), 16);
  }
}

void count_uncooked(CostReport& costs, std::span<const Mesh> meshes) {
  CostFinding uncooked{.reason = "uncooked_mesh",
                       .unit = "triangles in large meshes with no stored detail levels",
                       .advice = "Their levels are made again at each load. `myriad cook` stores them in the file."};
  for (const Mesh mesh : meshes) {
    if (const std::uint64_t triangles = triangles_of(mesh.data());
        triangles >= large_mesh_triangles && mesh.usage().users > 0) {
      add_to(uncooked, triangles, mesh.name());
    }
  }
  keep(costs, std::move(uncooked), 500'000);
}

void count_meshes(CostReport& costs, const std::vector<Mesh>& meshes) {
  CostFinding single = unfolded(UnfoldedReason::single_copy, "meshes with one user");
  std::uint64_t bytes = 0;
  for (const Mesh handle : meshes) {
    const MeshData& mesh = handle.data();
    costs.stored_triangles += triangles_of(mesh);
    costs.stored_vertices += mesh.positions.size();
    bytes += geometry_bytes(mesh);
    if (handle.usage().users == 1) {
      add_to(single, 1, handle.name());
    }
  }
  keep(costs, std::move(single), 20'000);

  CostFinding slabs = unfolded(UnfoldedReason::slab, "extra slabs of geometry, at WebGPU's default limits");
  slabs.count = bytes / bytes_in_a_slab;
  keep(costs, std::move(slabs), noticed_batches);
}

void count_textures(CostReport& costs, const std::vector<Texture>& textures) {
  CostFinding huge{.reason = "huge_texture",
                   .unit = "MB in textures of 4096 pixels or more a side",
                   .advice =
                       "They are slow to decode and upload, and are held uncompressed. Half the side is a quarter "
                       "of the cost."};
  for (const Texture texture : textures) {
    const detail::TextureShape& shape = detail::asset_of(texture).shape;
    const std::uint64_t bytes = render::HeldFormat{shape, false}.desc.bytes();
    costs.texture_bytes += bytes;
    if (std::max(shape.width, shape.height) >= huge_texture_side && !is_compressed(shape.format)) {
      add_to(huge, bytes / megabyte, texture.name());
    }
  }
  keep(costs, std::move(huge), 256);
}

}  // namespace

CostReport report_costs(const Scene& scene, std::span<const Mesh> uncooked) {
  CostReport result;
  count_nodes(result, scene);
  count_batches(result, scene);
  count_uncooked(result, uncooked);
  count_meshes(result, scene.meshes());
  count_textures(result, scene.textures());
  std::ranges::stable_sort(result.findings, std::ranges::greater{}, &CostFinding::weight);
  return result;
}

std::uint64_t geometry_bytes(const MeshData& mesh) {
  const auto sum = [](const auto&... arrays) { return (std::span{arrays}.size_bytes() + ...); };
  return sum(mesh.positions, mesh.normals, mesh.tangents, mesh.uv0, mesh.uv1, mesh.colors, mesh.custom0, mesh.custom1,
             mesh.skin0, mesh.skin1, mesh.indices);
}

}  // namespace myriad
