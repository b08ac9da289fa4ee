#pragma once

#include "base/parallel.hpp"
#include "render/still.hpp"
#include "render/views/channel_arrays.hpp"
#include "render/views/lens_rays.hpp"

namespace myriad::render {

/// Views whose channels lie in one buffer. A viewpoint takes a kilobyte, so loops over them run on all cores.
struct ViewsJob {
  RendererResources& shared;
  SceneMirror& mirror;
  const StillRequest& request;
  std::span<const Viewpoint> viewpoints;
  std::span<const LensRays::Table* const> rays;  ///< For each view.
  const gpu::Buffer& ray_buffer;
  ChannelArrays& arrays;
  std::span<PageHistory> previous_objects;  ///< For each page. They hold none without flow.
  std::vector<PooledTexture>& kept;         ///< Gets the textures that the next call will want again.
  gpu::Commands& commands;

  /// A view's row of the table, all but its lighting and its place.
  [[nodiscard]] FrameUniforms row_of(std::uint32_t view, const WorldLook& world, gpu::Format format) const {
    FrameUniforms row = viewpoints[view].uniforms;
    const Color behind = premultiplied(world.background.value_or(request.settings.background), format);
    row.background = {rgb(behind), behind.a};
    row.viewport = {0, 0, request.picture.width, request.picture.height};
    row.array_index = view;
    row.metres_per_unit = static_cast<float>(mirror.globals.metres_per_unit);
    return row;
  }

  /// Fills a buffer with `row_at(index)`, on all cores.
  template <class Row, class RowAt>
  void upload(gpu::Buffer& buffer, std::size_t count, const RowAt& row_at) const {
    commands.grow(buffer, std::max<std::size_t>(count, 1) * sizeof(Row), gpu::use::storage, "the table of views");
    constexpr std::size_t step = gpu::Commands::piece_bytes / sizeof(Row);
    for (std::size_t first = 0; first < count; first += step) {
      const std::size_t rows = std::min(step, count - first);
      std::byte* memory = commands.stage(buffer, first * sizeof(Row), rows * sizeof(Row)).data();
      parallel_for(*mirror.globals.jobs, rows, (1U << 17U) / sizeof(Row), [&](std::size_t begin, std::size_t end) {
        for (std::size_t index = begin; index < end; ++index) {
          const Row row = row_at(first + index);
          std::memcpy(memory + (index * sizeof(Row)), &row, sizeof row);
        }
      });
      commands.relieve();
    }
  }

  /// What a group 0 of frame_layout(output) binds besides the scene's own.
  struct Bound {
    const gpu::Buffer& views;
    const EnvironmentCubes* cubes = nullptr;
    gpu::Binding shadows{};
    gpu::Binding shadow_atlas{};
    gpu::Binding shadow_maps{};
  };
  [[nodiscard]] gpu::BindGroup group_for(const OutputKey& output, const Bound& bound) const;
};

/// Draws the views for these outputs, which share a count of samples, side by side in the compute rasteriser.
/// Returns those that it cannot draw, and unless it `takes_straight` lenses, those that have one.
[[nodiscard]] std::vector<std::uint32_t> draw_in_atlases(const ViewsJob& job, std::span<const OutputKey> outputs,
                                                         bool takes_straight);

/// Whether that can serve an output under these settings, for some scene.
[[nodiscard]] bool suits_atlas(const ViewsJob& job, const OutputKey& output);

/// Draws the listed views one by one, as ordinary frames. With statistics, returns the last one's report.
std::shared_ptr<FrameReport> draw_singly(const ViewsJob& job, std::span<const OutputKey> outputs,
                                         std::span<const std::uint32_t> views);

}  // namespace myriad::render
