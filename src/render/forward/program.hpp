#pragma once

#include "render/forward/output_key.hpp"
#include "render/mirror/batches.hpp"

namespace myriad::render {

/// A texture and a sampler for each of this many maps.
[[nodiscard]] const Layout& maps_layout(std::uint32_t count, bool layered);

/// The shaders that draw parts, alone or joined with a user's WGSL, and their pipelines. Each is made on first use.
class Program {
 public:
  static constexpr Lifetime lifetime = Lifetime::renderer;  ///< Of the one with no user's WGSL.

  explicit Program(PipelineCache& cache, std::string users_wgsl = {})
      : cache_{cache}, users_wgsl_{std::move(users_wgsl)} {}

  const gpu::RenderPipeline& pipeline(const PipelineKey& key, const OutputKey& output);

 private:
  const gpu::Shader& shader(const PipelineKey& key, const OutputKey& output);
  [[nodiscard]] gpu::RenderPipelineDesc describe(const PipelineKey& key, const OutputKey& output);

  PipelineCache& cache_;
  std::string users_wgsl_;
  std::map<std::pair<gpu::Defines, std::string>, gpu::Shader> shaders_;
  std::map<std::pair<PipelineKey, std::uint64_t>, gpu::RenderPipeline> pipelines_;
};

}  // namespace myriad::render
