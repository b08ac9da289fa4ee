#pragma once

#include "render/pipeline_cache.hpp"

namespace myriad::render {

/// Gives a texture to draw into.
using Scratch = std::function<gpu::Texture(const gpu::TextureDesc&)>;

/// Fills `coarser`, which has half the size.
void halve(PipelineCache& cache, const gpu::Texture& finer, const gpu::Texture& coarser, gpu::Commands& commands);

/// Fills the mips of one layer of `texture`, below the first. `first` holds what that does, and is no array.
/// With `by_alpha`, each colour counts by its alpha.
void make_mipmaps(PipelineCache& cache, const gpu::Texture& first, const gpu::Texture& texture, std::uint32_t layer,
                  std::string_view pass_name, const Scratch& scratch, gpu::Commands& commands, bool by_alpha = false);

/// Those that make the mips of textures with 8 bits a channel.
void build_mipmap_pipelines(PipelineCache& cache);

/// Fills `target` from the corner of a texture of another format. With `grey_channels`, the source has one or two
/// channels, which hold sRGB grey and then alpha.
void redraw(PipelineCache& cache, const gpu::Texture& source, const gpu::Texture& target, gpu::Commands& commands,
            int grey_channels = 0);

/// Textures have straight alpha, and a frame's is premultiplied. The two are of one size.
void straighten_alpha(PipelineCache& cache, const gpu::Texture& premultiplied, const gpu::Texture& straight,
                      gpu::Commands& commands);

}  // namespace myriad::render
