#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// What frames did. Plain values, for any thread.
namespace myriad {

/// Why some objects needed a draw of their own.
enum class UnfoldedReason : std::uint8_t {
  single_copy,    ///< A mesh or level with one visible copy: a record of its own, though in a shared draw.
  blend_order,    ///< Something of another batch lies between two blended objects.
  textures,       ///< Other textures or samplers.
  vertex_format,  ///< Other attributes or topology, or over 65,535 vertices beside fewer.
  cull_or_alpha,  ///< Another cull mode or alpha mode, or a mirrored pose.
  shader,         ///< Lit beside unlit, other material features, or another shader of your own.
  page,           ///< More objects than one GPU buffer holds.
  slab,           ///< More geometry than one GPU buffer holds.
};

/// The name in JSON, such as "blend_order".
[[nodiscard]] std::string_view to_string(UnfoldedReason reason);
/// A sentence on what would fold them.
[[nodiscard]] std::string_view advice(UnfoldedReason reason);

struct Unfolded {
  UnfoldedReason reason{};
  std::uint64_t count = 0;
  std::vector<std::string> materials{};  ///< Names of the first few involved.
};

struct PassTime {
  std::string name{};
  double cpu_start_ms = 0;  ///< On the steady clock.
  double cpu_ms = 0;
  double gpu_start_ms = 0;  ///< From the frame's first pass on the GPU.
  double gpu_ms = 0;        ///< 0 for work on the CPU alone, and where the device has no timestamps.
};

/// Bytes on the GPU, for this scene and view.
struct MemoryUse {
  std::uint64_t objects = 0;
  std::uint64_t geometry = 0;
  std::uint64_t textures = 0;
  std::uint64_t visibility = 0;  ///< Draw lists, history and the depth pyramid.
  std::uint64_t targets = 0;
  std::uint64_t staging = 0;
};

/// What one frame did. All is counted, and nothing estimated. Objects are nodes: one is drawn if any of its parts is.
struct FrameStats {
  std::uint64_t frame = 0;  ///< Of its view, from 1.
  /// Visible, with a part, and on the view's layers. The sum of the next five.
  std::uint64_t objects = 0;
  std::uint64_t frustum_culled = 0;
  std::uint64_t too_small = 0;  ///< Under `ViewSettings::min_pixels`, scaled to nothing, or past its draw distance.
  std::uint64_t occluded = 0;
  std::uint64_t drawn = 0;
  std::uint64_t unresolved = 0;  ///< Its mesh or material was removed, or waits for the upload budget.
  std::uint64_t triangles = 0;
  std::uint64_t computed_triangles = 0;  ///< Those of them that the compute rasteriser drew.
  std::uint64_t pieces = 0;              ///< Of large meshes: the clusters that were drawn one by one.
  std::uint64_t upload_bytes = 0;
  std::uint64_t batches = 0;

  /// Calls to the graphics API. A multi-draw is one.
  struct Draws {
    std::uint64_t opaque = 0;
    std::uint64_t transparent = 0;
    std::vector<std::uint64_t> shadow{};  ///< For each cascade, then each lamp's map; 0 where the map was kept.
    /// Of all passes: those above, and the sky, section caps, effects, mipmaps and copies.
    std::uint64_t total = 0;
  } draws{};
  std::uint64_t folded_draws = 0;    ///< Draws that held more than one part,
  std::uint64_t folded_parts = 0;    ///< and how many they held in all.
  std::vector<Unfolded> unfolded{};  ///< Most first.

  std::vector<PassTime> passes{};
  MemoryUse memory{};
};

/// One line of JSON.
[[nodiscard]] std::string to_json(const FrameStats& stats);
/// The frames' passes as a Chrome JSON trace, which Perfetto opens.
[[nodiscard]] std::string to_trace(std::span<const FrameStats> frames);

}  // namespace myriad
