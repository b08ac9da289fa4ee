#pragma once

#include "gpu/context.hpp"

namespace myriad::render {

/// Whether a texture is better a layer of an array, in a scene that has `count` of its shape.
[[nodiscard]] bool is_worth_an_array(Size size, std::uint32_t count);

/// Which layer of which array each texture gets. It needs no GPU.
class LayerAllocator {
 public:
  struct Layer {
    std::uint32_t page = 0;
    std::uint32_t index = 0;
  };

  /// `expected` is about how many textures like `desc` there are, and sizes a new page.
  [[nodiscard]] Layer take(gpu::TextureDesc desc, std::uint32_t expected);
  /// Returns whether the page went with it, as its last.
  bool give_back(Layer layer);
  [[nodiscard]] const gpu::TextureDesc& desc(std::uint32_t page) const { return pages_[page].desc; }

 private:
  struct Page {
    gpu::TextureDesc desc;  ///< Of no size while the page is not in use.
    std::vector<std::uint32_t> free;
  };
  std::vector<Page> pages_;
};

/// Arrays that textures of one size, format and count of mips share, so that their materials can share a draw.
class TexturePages {
 public:
  using Layer = LayerAllocator::Layer;

  [[nodiscard]] Layer take(gpu::Context& context, const gpu::TextureDesc& desc, std::uint32_t expected);
  void give_back(Layer layer);
  [[nodiscard]] const gpu::Texture& texture(std::uint32_t page) const { return textures_[page]; }
  [[nodiscard]] std::uint64_t bytes() const;

 private:
  LayerAllocator layers_;
  std::vector<gpu::Texture> textures_;
};

}  // namespace myriad::render
