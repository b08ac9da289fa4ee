#include "render/mirror/layer_strip.hpp"

#include <bit>

namespace myriad::render {
namespace {

constexpr std::uint32_t widest = 512;

}  // namespace

bool LayerStrip::takes(Size size) {
  return size.width == size.height && size.width <= widest && std::has_single_bit(size.width);
}

void LayerStrip::add(PipelineCache& cache, std::span<const std::byte> texels, const gpu::Texture& array,
                     std::uint32_t layer, const Scratch& scratch, gpu::Commands& commands) {
  const std::uint32_t tallest = std::min(4096U, cache.context().capabilities().max_texture_side);
  if (array.view.serial != array_.view.serial || layer != first_layer_ + layers_ ||
      (layers_ + 1) * array.desc.size.height > tallest) {
    finish(cache, scratch, commands);
    array_ = array;
    first_layer_ = layer;
  }
  texels_.insert(texels_.end(), texels.begin(), texels.end());
  ++layers_;
}

void LayerStrip::finish(PipelineCache& cache, const Scratch& scratch, gpu::Commands& commands) {
  const gpu::Texture array = std::exchange(array_, {});
  const std::uint32_t layers = std::exchange(layers_, 0);
  gpu::Texture finer;
  for (std::uint32_t mip = 0; layers > 0 && mip < array.desc.mips; ++mip) {
    const std::uint32_t side = array.desc.size.width >> mip;
    gpu::Texture strip = scratch({.size = {side, side * layers}, .format = array.desc.format});
    if (mip == 0) {
      commands.write(strip, texels_);
    } else {
      halve(cache, finer, strip, commands);
    }
    commands.copy_to_layers(strip, rows_, array, {.mip = mip, .layer = first_layer_});
    finer = std::move(strip);
  }
  texels_.clear();
}

}  // namespace myriad::render
