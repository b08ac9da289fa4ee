#pragma once

#include <cstdint>
#include <myriad/scene.hpp>
#include <string>
#include <vector>

// What a scene holds and what will make it slow, found with no GPU.
namespace myriad::cli {

/// One thing that will cost time.
struct Finding {
  std::string reason{};  ///< An UnfoldedReason's name, or one of this file's own.
  std::uint64_t count = 0;
  std::string unit{};  ///< What is counted.
  std::string advice{};
  std::vector<std::string> names{};  ///< Of the first few materials, meshes, textures or nodes involved.
  /// The count over the one at which it starts to be felt: a rule of thumb, for ranking.
  double weight = 0;
};

struct CostReport {
  std::uint64_t objects = 0;
  std::uint64_t parts = 0;
  std::uint64_t triangles = 0;  ///< Of every copy, at full detail.
  std::uint64_t stored_triangles = 0;
  std::uint64_t stored_vertices = 0;
  std::uint64_t texture_bytes = 0;  ///< As RGBA, with mipmaps.
  std::uint64_t lights = 0;
  std::vector<Finding> findings{};  ///< Worst first.
  std::vector<std::string> warnings{};
};

/// `uncooked` are the meshes that are known to have come without detail levels.
[[nodiscard]] CostReport report_costs(const Scene& scene, const std::vector<Mesh>& uncooked);

/// The first thousand distinct ones, in the order of the nodes.
[[nodiscard]] std::vector<std::string> node_names(const Scene& scene);

}  // namespace myriad::cli
