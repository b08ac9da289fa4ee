#include "render/mirror/texture_pages.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace myriad::render {
namespace {

constexpr std::uint64_t most_layers = 256;  // WebGPU's default limit
constexpr std::uint64_t most_page_bytes = 128 << 20;

}  // namespace

TexturePages::Layer TexturePages::take(gpu::Context& context, gpu::TextureDesc desc, std::uint32_t expected) {
  auto found = std::ranges::find_if(pages_, [&](const Page& page) {
    return !page.free.empty() && page.texture.desc.size == desc.size && page.texture.desc.format == desc.format;
  });
  if (found == pages_.end()) {
    found = std::ranges::find_if(pages_, [](const Page& page) { return !page.texture.handle; });
    found = found == pages_.end() ? pages_.emplace(found) : found;
    const std::uint64_t layers = std::min({std::uint64_t{expected}, most_layers, most_page_bytes / desc.bytes()});
    desc.layers = std::max(2U, std::bit_floor(static_cast<std::uint32_t>(layers)));
    *found = {context.create_texture(desc, "an array of textures"), std::vector<std::uint32_t>(desc.layers)};
    std::iota(found->free.rbegin(), found->free.rend(), 0U);
  }
  const Layer layer{static_cast<std::uint32_t>(found - pages_.begin()), found->free.back()};
  found->free.pop_back();
  return layer;
}

void TexturePages::give_back(Layer layer) {
  Page& page = pages_[layer.page];
  page.free.push_back(layer.index);
  if (page.free.size() == page.texture.desc.layers) {
    page = {};
  }
}

std::uint64_t TexturePages::bytes() const {
  std::uint64_t total = 0;
  for (const Page& page : pages_) {
    total += page.texture.desc.bytes();
  }
  return total;
}

}  // namespace myriad::render
