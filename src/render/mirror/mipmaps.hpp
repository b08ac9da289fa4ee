#pragma once

#include "render/kit.hpp"

namespace myriad::render {

[[nodiscard]] std::uint32_t mip_count(Size size);

/// Fills a texture's mips from its first. `scratch` gives a texture to draw each into, which must live until this
/// returns.
void make_mipmaps(Kit& kit, const gpu::Texture& texture, std::string_view pass_name,
                  const std::function<gpu::Texture(const gpu::TextureDesc&)>& scratch, gpu::Commands& commands);

/// Textures have straight alpha, and a frame's is premultiplied. The two are of one size.
void straighten_alpha(Kit& kit, const gpu::Texture& premultiplied, const gpu::Texture& straight,
                      gpu::Commands& commands);

}  // namespace myriad::render
