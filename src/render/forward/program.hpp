#pragma once

#include "render/forward/output_key.hpp"
#include "render/mirror/batches.hpp"

namespace myriad::render {

/// A texture and a sampler for each of this many maps.
[[nodiscard]] const Layout& maps_layout(std::uint32_t count, bool layered);

/// For a part that blends.
[[nodiscard]] Mixing blending_of(const PipelineKey& key, const OutputKey& output);

/// The shaders that draw parts, alone or joined with a user's WGSL, and their pipelines. Each is made on first use.
class Program {
 public:
  static constexpr Lifetime lifetime = Lifetime::renderer;  ///< Of the one with no user's WGSL.

  explicit Program(PipelineCache& cache, std::string users_wgsl = {})
      : cache_{cache}, users_wgsl_{std::move(users_wgsl)} {}

  const gpu::RenderPipeline& pipeline(const PipelineKey& key, const OutputKey& output);

  /// A kernel that is built from the same code. Its file has an entry point called `main`.
  struct KernelDesc {
    std::string_view file;
    gpu::Defines defines;        ///< Besides those of the key and the output.
    gpu::BindLayout own_layout;  ///< Of group 1.
  };
  /// `describe` runs only if this is new. `variant` is under 256, and tells its results apart.
  const gpu::ComputePipeline& kernel(const PipelineKey& key, const OutputKey& output, std::uint32_t variant,
                                     const std::function<KernelDesc()>& describe);

 private:
  /// A user's WGSL may have mistakes, which only this thread can catch.
  [[nodiscard]] gpu::BackgroundCompiler::Scope compile_scope() const;
  const gpu::Shader& shader(std::string_view file, const PipelineKey& key, const gpu::Defines& defines);
  [[nodiscard]] std::vector<gpu::BindLayout> layouts(const PipelineKey& key, const OutputKey& output,
                                                     gpu::BindLayout own);
  [[nodiscard]] gpu::RenderPipelineDesc describe(const PipelineKey& key, const OutputKey& output);

  PipelineCache& cache_;
  std::string users_wgsl_;
  std::map<std::pair<gpu::Defines, std::string>, gpu::Shader> shaders_;
  std::map<std::pair<PipelineKey, std::uint64_t>, gpu::RenderPipeline> pipelines_;
  std::map<std::pair<PipelineKey, std::uint64_t>, gpu::ComputePipeline> kernels_;
};

}  // namespace myriad::render
