#pragma once

#include <array>
#include <map>
#include <unordered_map>

#include "gpu/commands.hpp"
#include "gpu/pipelines.hpp"
#include "gpu/shader_library.hpp"
#include "render/resource_store.hpp"

namespace myriad::render {

/// Every .wgsl file below this folder, and what its C++ files share with WGSL, embedded by the build.
[[nodiscard]] std::span<const gpu::ShaderFile> shader_files();

// Layouts and kernels are declared as constants beside the code that uses them; a PipelineCache knows them by address.
using Layout = std::vector<gpu::LayoutEntry>;

struct Kernel {
  std::string_view file;
  std::string_view entry;
  std::vector<const Layout*> layouts;
  gpu::Defines defines{};
};

[[nodiscard]] inline gpu::Defines defines_where(std::initializer_list<std::pair<std::string_view, bool>> choices) {
  gpu::Defines defines;
  for (const auto& [name, on] : choices) {
    if (on) {
      defines.push_back(name);
    }
  }
  return defines;
}

/// Threads in every kernel's workgroup.
inline constexpr std::uint32_t workgroup_size = 256;

[[nodiscard]] constexpr std::uint32_t divide_up(std::uint32_t value, std::uint32_t step) {
  return (value + step - 1) / step;
}

/// Layouts, pipelines, samplers and constant tables, which all of a renderer's passes share. Each is made on first use.
class PipelineCache {
 public:
  explicit PipelineCache(gpu::Context& context);

  [[nodiscard]] gpu::Context& context() const { return context_; }
  const gpu::Shader& shader(std::string_view file, const gpu::Defines& defines = {}) {
    return shaders_.get(file, defines);
  }
  const gpu::BindLayout& layout(const Layout& entries);
  const gpu::ComputePipeline& pipeline(const Kernel& kernel);
  /// `describe` gives its RenderPipelineDesc, and runs only if this variant of the shader file is new.
  template <class Describe>
  const gpu::RenderPipeline& pipeline(std::string_view file, std::uint64_t variant, const Describe& describe) {
    gpu::RenderPipeline& made = render_pipelines_[{variant, file}];
    if (!made) {
      made = gpu::create_render_pipeline(context_, describe());
    }
    return made;
  }
  const gpu::BindGroup& group(gpu::CachedBindGroup& cached, const Layout& entries,
                              std::initializer_list<gpu::Binding> bindings) {
    return cached.get(context_, layout(entries), bindings);
  }
  /// For Renderer::take_warnings. A message that is already waiting is dropped.
  void warn(std::string message);
  [[nodiscard]] std::vector<std::string> take_warnings() { return std::exchange(warnings_, {}); }
  const gpu::SamplerState& sampler(const Sampler& desc);
  /// Linear, clamped, and of the first mip alone.
  const gpu::SamplerState& smooth_sampler();
  /// Trilinear and clamped.
  const gpu::SamplerState& mip_sampler() {
    return sampler({.wrap_u = Wrap::clamp, .wrap_v = Wrap::clamp, .anisotropy = 1});
  }
  const gpu::SamplerState& shadow_sampler();
  /// A texture to bind where a layout wants one and the shader reads none.
  const gpu::TextureView& placeholder();

  /// A uniform buffer that holds `number`, for kernels that run several times in a pass. Valid after
  /// `upload_constants`.
  [[nodiscard]] const gpu::Buffer& step(std::uint32_t number) const { return steps_.at(number); }
  /// The table of brdf_table.hpp. Valid after `upload_constants`.
  [[nodiscard]] const gpu::Texture& brdf_table() const { return brdf_table_; }
  void upload_constants(gpu::Commands& commands);

 private:
  gpu::Context& context_;
  gpu::ShaderLibrary shaders_;
  std::unordered_map<const Layout*, gpu::BindLayout> layouts_;
  std::unordered_map<const Kernel*, gpu::ComputePipeline> kernels_;
  std::map<std::pair<std::uint64_t, std::string_view>, gpu::RenderPipeline> render_pipelines_;
  std::map<Sampler, gpu::SamplerState> samplers_;
  std::vector<std::string> warnings_;
  std::array<gpu::Buffer, 4> steps_;
  gpu::Texture brdf_table_;
  gpu::Texture placeholder_;
  gpu::SamplerState shadow_sampler_;
};

}  // namespace myriad::render
