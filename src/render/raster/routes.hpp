#pragma once

#include "render/forward/output_key.hpp"
#include "render/mirror/scene_mirror.hpp"

namespace myriad::render {

/// One of the compute rasteriser's kernels for parts.
struct PartKernel {
  enum class Job : std::uint8_t { raster, shadow_map, shade, list_fragments, blend };
  /// The bindings of its group 1, by their numbers in WGSL.
  enum class Binding : std::uint8_t {
    objects,
    appearances,
    previous_objects,
    extras,
    deforms,
    heap,
    index_heap,
    table,
    samples,
    scratch,  // storage
    layout,
    turn,
    color,
    light,
    surface,
    depth,
    count
  };

  Job job{};
  BatchKey key;
  OutputKey output;

  [[nodiscard]] bool shades() const { return job == Job::shade || job == Job::blend; }
  /// A bit for each Binding that it uses.
  [[nodiscard]] std::uint32_t bindings() const;
};

/// Which batches the compute rasteriser draws, and with which kernels. The hardware draws the others.
struct RasterRoutes {
  /// Batches whose ids follow each other, and that one dispatch serves.
  struct Interval {
    std::uint32_t first_batch = 0;
    std::uint32_t end_batch = 0;
    PartKernel kernel;
  };

  RasterRoutes() = default;
  /// For an output of shadows, those are of the depth batches. It takes none if its buffers would not fit the device.
  RasterRoutes(const SceneMirror& mirror, const OutputKey& output, Size picture, const gpu::Capabilities& device)
      : RasterRoutes{
            mirror,
            output.purpose == Purpose::shadow ? mirror.appearances.depth_batches() : mirror.appearances.batches(),
            output, picture, device} {}
  RasterRoutes(const SceneMirror& mirror, const Batches& batches, const OutputKey& output, Size picture,
               const gpu::Capabilities& device);

  /// For the one sorted batch.
  static RasterRoutes of_blended(const SceneMirror& mirror, const OutputKey& output, Size picture,
                                 const gpu::Capabilities& device);

  [[nodiscard]] bool any() const { return !intervals.empty(); }
  [[nodiscard]] bool computes(std::uint32_t batch) const { return batch < flags.size() && flags[batch] != 0; }
  [[nodiscard]] bool takes_all() const { return any() && !leaves_any; }

  std::vector<std::uint32_t> flags;  ///< By batch: the bits of `route`, or 0.
  std::vector<Interval> intervals;   ///< Those that rasterise, and then those that shade.
  std::uint32_t first_shading = 0;
  bool leaves_any = false;
  bool is_limited = false;  ///< The device's limits leave some to the hardware that are of a kind that it draws.
  std::uint32_t fragment_room = 0;  ///< Only for blended parts.
};

}  // namespace myriad::render
