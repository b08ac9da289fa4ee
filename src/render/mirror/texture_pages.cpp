#include "render/mirror/texture_pages.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "render/mirror/gpu_table.hpp"

namespace myriad::render {
namespace {

constexpr std::uint32_t fewest_to_fold = 16;
/// Few larger ones fit in memory, so they cannot make many batches.
constexpr std::uint64_t most_folded_texels = 1 << 20;
constexpr std::uint64_t most_layers = 256;  // WebGPU's default limit
constexpr std::uint64_t most_page_bytes = 128 << 20;

}  // namespace

bool is_worth_an_array(Size size, std::uint32_t count) {
  return std::uint64_t{size.width} * size.height <= most_folded_texels && count >= fewest_to_fold;
}

LayerAllocator::Layer LayerAllocator::take(gpu::TextureDesc desc, std::uint32_t expected) {
  auto found = std::ranges::find_if(pages_, [&](const Page& page) {
    return !page.free.empty() && page.desc.size == desc.size && page.desc.format == desc.format &&
           page.desc.mips == desc.mips;
  });
  if (found == pages_.end()) {
    found = std::ranges::find_if(pages_, [](const Page& page) { return page.desc.size == Size{}; });
    found = found == pages_.end() ? pages_.emplace(found) : found;
    const std::uint64_t layers = std::min({std::uint64_t{expected}, most_layers, most_page_bytes / desc.bytes()});
    desc.layers = std::max(2U, std::bit_floor(static_cast<std::uint32_t>(layers)));
    *found = {desc, std::vector<std::uint32_t>(desc.layers)};
    std::iota(found->free.rbegin(), found->free.rend(), 0U);
  }
  const Layer layer{static_cast<std::uint32_t>(found - pages_.begin()), found->free.back()};
  found->free.pop_back();
  return layer;
}

bool LayerAllocator::give_back(Layer layer) {
  Page& page = pages_[layer.page];
  page.free.push_back(layer.index);
  const bool is_empty = page.free.size() == page.desc.layers;
  if (is_empty) {
    page = {};
  }
  return is_empty;
}

TexturePages::Layer TexturePages::take(gpu::Context& context, const gpu::TextureDesc& desc, std::uint32_t expected) {
  const Layer layer = layers_.take(desc, expected);
  if (gpu::Texture& texture = grown_to(textures_, layer.page); !texture.handle) {
    texture = context.create_texture(layers_.desc(layer.page), "an array of textures");
  }
  return layer;
}

void TexturePages::give_back(Layer layer) {
  if (layers_.give_back(layer)) {
    textures_[layer.page] = {};
  }
}

std::uint64_t TexturePages::bytes() const {
  std::uint64_t total = 0;
  for (const gpu::Texture& texture : textures_) {
    total += texture.desc.bytes();
  }
  return total;
}

}  // namespace myriad::render
