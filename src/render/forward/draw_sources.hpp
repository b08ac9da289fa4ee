#pragma once

#include "render/forward/program.hpp"
#include "render/lamps/lamp_clusters.hpp"
#include "render/raster/routes.hpp"
#include "render/shadows/shadow_maps.hpp"
#include "render/visibility/visibility.hpp"

namespace myriad::render {

struct FramePlan;

/// Data has no added light, and a cut-out is no solid.
[[nodiscard]] bool is_left_out(const PipelineKey& key, const OutputKey& output);

/// What the pipelines of a scene's parts come from.
struct PartPrograms {
  static PartPrograms make(PipelineCache& cache, Program& program, SceneMirror& mirror) {
    return {cache, program, mirror};
  }

  [[nodiscard]] Program& program_of(const PipelineKey& key) const;
  /// For an output of depth alone, those of the depth batches. It leaves out what `routes` computes.
  void build_pipelines(const OutputKey& output, const RasterRoutes& routes = {}) const;
  void build_pipelines(const Batches& batches, const OutputKey& output, const RasterRoutes& routes = {}) const;

  PipelineCache& cache;
  Program& program;  ///< For materials with no shader of their own.
  SceneMirror& mirror;
};

/// All that a DrawEncoder binds.
struct DrawSources : PartPrograms {
  std::vector<PageHistory>& pages;
  gpu::BindGroup frame_group;
};

/// For passes that draw depth alone, with depth_frame_layout.
struct UnshadedParts : DrawSources {
  struct Group {
    static constexpr Lifetime lifetime = Lifetime::scene;
    gpu::CachedBindGroup cached;
  };
  static UnshadedParts make(const PartPrograms& programs, ViewHistory& history, Group& group, const ViewTable& views);
};

/// The picture so far, with mips, once the frame has copied it for transmissive surfaces.
struct BehindGlass {
  static constexpr Lifetime lifetime = Lifetime::frame;
  const gpu::Texture* texture = nullptr;
};

/// For passes that shade, with frame_layout.
struct ShadedParts : DrawSources {
  struct Groups {
    static constexpr Lifetime lifetime = Lifetime::view;
    std::map<const Layout*, std::array<gpu::CachedBindGroup, 2>> cached;  ///< Before and after the copy for glass.
  };
  /// Bound by frames with no shadows.
  struct NoShadows {
    static constexpr Lifetime lifetime = Lifetime::renderer;
    static NoShadows make(PipelineCache& cache);
    gpu::Buffer uniforms;
    gpu::Texture maps;
  };
  static ShadedParts make(const PartPrograms& programs, ViewHistory& history, Groups& groups, const ViewTable& views,
                          const ShadowMaps& shadows, const NoShadows& no_shadows, const LampClusters& clusters,
                          const BehindGlass& behind_glass, const FramePlan& plan);
};

}  // namespace myriad::render
