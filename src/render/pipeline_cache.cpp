#include "render/pipeline_cache.hpp"

#include <myriad/renderer.hpp>

#include "render/forward/brdf_table.hpp"

void myriad::Renderer::warm_up() { std::ignore = myriad::render::brdf_table_texels(); }

namespace myriad::render {

PipelineCache::PipelineCache(gpu::Context& context) : context_{context}, shaders_{context, shader_files()} {}

const gpu::BindLayout& PipelineCache::layout(const Layout& entries) {
  gpu::BindLayout& made = layouts_[&entries];
  if (!made) {
    made = gpu::create_layout(context_, entries);
  }
  return made;
}

const gpu::ComputePipeline& PipelineCache::pipeline(const Kernel& kernel) {
  gpu::ComputePipeline& made = kernels_[&kernel];
  if (!made) {
    std::vector<gpu::BindLayout> layouts;
    layouts.reserve(kernel.layouts.size());
    for (const Layout* entries : kernel.layouts) {
      layouts.push_back(layout(*entries));
    }
    made = gpu::create_compute_pipeline(context_, shader(kernel.file, kernel.defines), kernel.entry, layouts);
  }
  return made;
}

void PipelineCache::warn(std::string message) {
  constexpr std::size_t most_kept = 1000;
  if (warnings_.size() < most_kept && std::ranges::find(warnings_, message) == warnings_.end()) {
    warnings_.push_back(std::move(message));
  }
}

const gpu::SamplerState& PipelineCache::sampler(const Sampler& desc) {
  gpu::SamplerState& made = samplers_[desc];
  if (!made.handle) {
    made = context_.create_sampler(desc);
  }
  return made;
}

const gpu::SamplerState& PipelineCache::smooth_sampler() {
  return sampler({.mipmaps = MipFilter::none, .wrap_u = Wrap::clamp, .wrap_v = Wrap::clamp});
}

const gpu::SamplerState& PipelineCache::shadow_sampler() {
  if (!shadow_sampler_.handle) {
    shadow_sampler_ =
        context_.create_sampler({.mipmaps = MipFilter::none, .wrap_u = Wrap::clamp, .wrap_v = Wrap::clamp}, true);
  }
  return shadow_sampler_;
}

const gpu::TextureView& PipelineCache::placeholder() {
  if (!placeholder_.handle) {
    placeholder_ = context_.create_texture({.size = {1, 1}, .format = gpu::Format::rgba8}, "a placeholder");
  }
  return placeholder_.view;
}

void PipelineCache::upload_constants(gpu::Commands& commands) {
  for (std::uint32_t number = 0; number < steps_.size(); ++number) {
    steps_[number] = context_.create_buffer(sizeof number, gpu::use::uniform, "a step");
    commands.write(steps_[number], number);
  }
  brdf_table_ = context_.create_texture(
      {.size = {brdf_table_side, 2 * brdf_table_side}, .format = gpu::Format::rgba16_float}, "the BRDF table");
  commands.write(brdf_table_, std::as_bytes(brdf_table_texels()));
}

}  // namespace myriad::render
