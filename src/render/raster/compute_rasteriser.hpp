#pragma once

#include "render/forward/draw_sources.hpp"
#include "render/raster/raster_layout.hpp"

namespace myriad::render {

/// The compute rasteriser's buffers, which shadow maps and cameras take turns with.
struct RasterMemory {
  static constexpr Lifetime lifetime = Lifetime::renderer;

  gpu::Buffer turns;   ///< Each 256 bytes hold their own index, for a dynamic offset to choose.
  gpu::Buffer routes;  ///< A RasterLayout, and what it points to.
  gpu::Buffer table;
  gpu::Buffer samples;
  gpu::Buffer scratch;
  gpu::Buffer arguments;
  gpu::Buffer packed_picture;
  std::map<std::tuple<bool, bool, bool, std::uint32_t>, gpu::BindLayout> layouts;
  /// The largest queue of tiles that has overflowed. A read-back may outlive this object.
  std::shared_ptr<std::uint32_t> outgrown_queue = std::make_shared<std::uint32_t>(0);

  void count(MemoryUse& use) const {
    use.visibility += table.size + scratch.size + arguments.size;
    use.targets += samples.size + packed_picture.size;
  }
};

/// Where shading writes a frame's samples: see planes.wgsl. The last two are null unless the output has them.
struct SamplePlanes {
  const gpu::Texture* color = nullptr;
  const gpu::Texture* light = nullptr;
  const gpu::Texture* surface = nullptr;
};

/// Binds nothing for a plane that is absent.
inline gpu::Binding view_of(const gpu::Texture* texture) { return texture != nullptr ? texture->view : gpu::Binding{}; }

/// Draws the items of one cull, or of a camera's two, in kernels: to each sample's depth and the number of its
/// primitive, and from those to shaded samples. Blended parts go to a list of fragments for each pixel instead.
class ComputeRasteriser {
 public:
  struct Target {
    Size size;  ///< Of the largest view.
    std::uint32_t samples = 1;
    std::uint32_t phases = 1;
    gpu::TextureView depth{};  ///< For blended parts: what hides them.
    // For an atlas, whose lists are as those of one view.
    std::uint32_t atlas_views = 0;
    std::uint32_t atlas_pixels = 0;
    std::uint64_t atlas_primitives = 0;  ///< At most.
  };
  /// Sizes the buffers. The lists hold their items until `number` has run.
  ComputeRasteriser(RasterMemory& memory, const PartPrograms& programs, std::span<PageHistory> history,
                    const RasterRoutes& routes, std::span<const PageLists> lists, const Target& target,
                    gpu::Commands& commands);

  static void build_pipelines(RasterMemory& memory, const PartPrograms& programs, const RasterRoutes& routes);

  /// Takes in the lists, after each phase's cull. The first also clears the samples.
  void number(gpu::ComputePass& pass, std::uint32_t phase);
  // For these three, group 0 is bound: as for UnshadedParts, and for the last as for ShadedParts.
  void draw_depth(gpu::ComputePass& pass, std::uint32_t phase, std::uint32_t view = 0, bool dithered = false);
  void find_winners(gpu::ComputePass& pass);
  void shade(gpu::ComputePass& pass, const SamplePlanes& planes) { shade(pass, planes, routes_); }
  /// For another output, whose routes take the same batches.
  void shade(gpu::ComputePass& pass, const SamplePlanes& planes, const RasterRoutes& routes);
  /// After blended parts are shaded: takes their draws from the hardware, unless the fragments have overflowed.
  void cancel_draws(gpu::ComputePass& pass);
  /// Lets later frames learn that the queue was too short, or that there were more primitives than numbers.
  void check_capacity(gpu::Commands& commands) const;

 private:
  void draw(gpu::ComputePass& pass, std::uint32_t phase, std::uint32_t view, bool dithered, bool winners);
  void bind_numbering(gpu::ComputePass& pass, std::uint32_t page, std::uint32_t segment);
  /// Binds groups 1 and 2. `turn` is as in primitives.wgsl.
  void bind(gpu::ComputePass& pass, const PartKernel& kernel, std::uint32_t page, std::uint32_t turn);

  RasterMemory& memory_;
  PartPrograms programs_;
  std::span<PageHistory> history_;
  const RasterRoutes& routes_;
  std::span<const PageLists> lists_;
  Target target_;
  RasterLayout layout_;
  SamplePlanes planes_;
  // They last for this frame alone, or they would keep its scene and its targets alive.
  std::map<std::array<std::uint32_t, 4>, gpu::CachedBindGroup> groups_;
  gpu::CachedBindGroup numbering_group_;
};

}  // namespace myriad::render
