#pragma once

#include "render/mirror/range_allocator.hpp"
#include "render/pipeline_cache.hpp"
#include "render/view_table.hpp"

namespace myriad::render {

/// For each cell of a view's frustum, the lamps that reach it.
class LampClusters {
 public:
  static constexpr Lifetime lifetime = Lifetime::renderer;

  explicit LampClusters(PipelineCache& cache);

  void build_pipelines();
  /// Sorts the rows `ranged` of `lamps`, which all have a range.
  void build(const Viewpoint& viewpoint, const ViewTable& views, Size picture, const gpu::Buffer& lamps, Range ranged,
             gpu::Commands& commands);

  /// For lamp_clusters.wgsl. Always valid.
  [[nodiscard]] const gpu::Buffer& buffer() const { return clusters_; }
  void count(MemoryUse& use) const { use.visibility += clusters_.size; }

 private:
  PipelineCache& cache_;
  gpu::Buffer grid_;
  gpu::Buffer totals_;
  gpu::Buffer reaches_;
  gpu::Buffer masks_;
  gpu::Buffer clusters_;
  gpu::CachedBindGroup group_;
  /// The most places that an earlier frame's lists asked for. A read-back may outlive this object.
  std::shared_ptr<std::uint32_t> most_listed_ = std::make_shared<std::uint32_t>(0);
};

}  // namespace myriad::render
