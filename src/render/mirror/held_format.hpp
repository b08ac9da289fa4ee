#pragma once

#include "gpu/resources.hpp"
#include "scene/assets.hpp"

namespace myriad::render {

/// How the GPU holds a texture for one use. Working it out needs no GPU.
struct HeldFormat {
  HeldFormat(const detail::TextureShape& shape, bool for_colors, bool filters_float32 = false);

  /// Pixels in this format, which are put in `storage` if that takes a conversion. Not for blocks that are unpacked.
  [[nodiscard]] std::span<const std::byte> texels(TextureFormat format, std::span<const std::byte> pixels,
                                                  std::vector<std::byte>& storage) const;

  bool srgb;
  Scalar scalar;
  bool is_rgba;
  gpu::TextureDesc desc;
  bool makes_mips;
};

}  // namespace myriad::render
