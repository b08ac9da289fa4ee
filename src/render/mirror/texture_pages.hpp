#pragma once

#include "gpu/context.hpp"

namespace myriad::render {

/// Arrays that textures of one size and format share, so that their materials can share a draw.
class TexturePages {
 public:
  struct Layer {
    std::uint32_t page = 0;
    std::uint32_t index = 0;
  };

  /// `expected` is about how many textures like `desc` there are, and sizes a new page.
  [[nodiscard]] Layer take(gpu::Context& context, gpu::TextureDesc desc, std::uint32_t expected);
  /// A page goes with its last layer.
  void give_back(Layer layer);
  [[nodiscard]] const gpu::Texture& texture(std::uint32_t page) const { return pages_[page].texture; }
  [[nodiscard]] std::uint64_t bytes() const;

 private:
  struct Page {
    gpu::Texture texture;
    std::vector<std::uint32_t> free;
  };
  std::vector<Page> pages_;
};

}  // namespace myriad::render
