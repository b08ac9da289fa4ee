#pragma once

#include "render/raster/compute_rasteriser.hpp"
#include "render/views/atlas_load.hpp"

namespace myriad::render {

/// The shadow maps of an atlas's views, side by side in one texture.
class AtlasShadows {
 public:
  static constexpr Lifetime lifetime = Lifetime::renderer;

  static constexpr OutputKey output{.purpose = Purpose::shadow, .depth = gpu::Format::depth32, .atlas = true};
  static constexpr std::uint64_t texel_bytes = 4;

  struct Views {
    std::span<const std::uint32_t> listed;
    std::span<const std::uint32_t> first_maps;  ///< For each of those, and then the count of all maps.
    std::span<ShadowPlan> plans;                ///< For each of the job's views.
  };

  /// How many cells, as in lamp_tiles.hpp, there can be.
  [[nodiscard]] static std::uint32_t most_cells(const ShadowSettings& settings, const gpu::Capabilities& device);

  /// Draws the maps of the listed views, and fills in what shading binds.
  void draw(const ViewsJob& job, const PartPrograms& programs, const RasterRoutes& routes, const Views& views,
            std::vector<PooledTexture>& held, ViewsJob::Bound& bound);

 private:
  struct Listed {
    ShadowMap* map = nullptr;
    std::uint32_t view = 0;
    std::uint32_t cells = 0;
    AtlasLoad load{};  ///< With no samples.
    Rect area{};
    std::uint32_t first_pixel = 0;
  };
  /// Returns the side of the texture.
  static std::uint32_t place(std::span<Listed> maps, std::uint32_t map_size);
  void draw_together(const ViewsJob& job, const PartPrograms& programs, const RasterRoutes& routes,
                     std::span<const Listed> maps, const AtlasLoad& load, const gpu::Texture& texture);

  std::vector<Listed> listed_;
  gpu::Buffer rows_;
  gpu::Buffer heads_;
  gpu::Buffer maps_;
};

}  // namespace myriad::render
