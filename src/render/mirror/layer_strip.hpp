#pragma once

#include "render/mirror/mipmaps.hpp"

namespace myriad::render {

/// Gathers images for consecutive layers of an array into one tall texture, so that they share each pass and copy that
/// makes their mips. One at a time, a small texture's mips take thirty times as long as its upload.
class LayerStrip {
 public:
  /// Whether halving a strip of these never mixes two of them.
  [[nodiscard]] static bool takes(Size size);

  /// The layer is filled by the next `finish`, or earlier.
  void add(PipelineCache& cache, std::span<const std::byte> texels, const gpu::Texture& array, std::uint32_t layer,
           const Scratch& scratch, gpu::Commands& commands);
  void finish(PipelineCache& cache, const Scratch& scratch, gpu::Commands& commands);

 private:
  gpu::Texture array_;
  std::uint32_t first_layer_ = 0;
  std::uint32_t layers_ = 0;
  std::vector<std::byte> texels_;
  gpu::Buffer rows_;
};

}  // namespace myriad::render
