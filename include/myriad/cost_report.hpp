#pragma once

#include <cstdint>
#include <myriad/scene.hpp>
#include <span>
#include <string>
#include <vector>

// What a scene holds and what will make it slow, as `myriad inspect` prints it. It needs no GPU. The browser's build
// lacks it.
namespace myriad {

/// One thing that will cost time.
struct CostFinding {
  /// The name of an UnfoldedReason, or "uncooked_mesh", "huge_texture", "lamps" or "transmission".
  std::string reason{};
  std::uint64_t count = 0;
  std::string unit{};  ///< What is counted.
  std::string advice{};
  std::vector<std::string> names{};  ///< Of the first few materials, meshes, textures or nodes involved.
  /// A rule of thumb for ranking: the count, divided by the count at which the cost starts to be noticed.
  double weight = 0;
};

struct CostReport {
  std::uint64_t objects = 0;  ///< Nodes that have parts.
  std::uint64_t parts = 0;
  /// Those that the compute rasteriser cannot draw: lines, blended parts, glass, and some with a `surface` of yours.
  std::uint64_t hardware_parts = 0;
  std::uint64_t triangles = 0;         ///< Of every copy, at full detail.
  std::uint64_t stored_triangles = 0;  ///< Of each mesh once.
  std::uint64_t stored_vertices = 0;
  std::uint64_t texture_bytes = 0;  ///< As RGBA, with mipmaps.
  std::uint64_t lights = 0;
  std::vector<CostFinding> findings{};  ///< Worst first.
  std::vector<std::string> warnings{};  ///< One for each material that has more maps than can be drawn.
};

/// Costs O(nodes + assets). `uncooked` are the meshes that came without detail levels; large ones make a finding.
[[nodiscard]] CostReport report_costs(const Scene& scene, std::span<const Mesh> uncooked = {});

/// The size of its indices and standard vertex arrays, without morph targets and named attributes.
[[nodiscard]] std::uint64_t geometry_bytes(const MeshData& mesh);

}  // namespace myriad
