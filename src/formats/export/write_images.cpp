#include <utility>

#include "base/parallel.hpp"
#include "formats/export/output.hpp"
#include "formats/images.hpp"

namespace myriad::formats::saved {
namespace {

/// Anyone may have changed the pixels of a ModelData, so only decoding tells. That is quicker than encoding them.
bool is_unedited(const ModelData::Texture& texture) {
  try {
    const ReadLimits no_larger{.pixels = texture.image.pixels.size()};
    return !texture.encoded.empty() && read_image(texture.encoded, no_larger) == texture.image;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

void write_images(const ModelData& model, JobRunner& jobs, Output& output) {
  std::vector<Bytes> fresh(model.textures.size());
  parallel_for(jobs, fresh.size(), 1, [&](std::size_t index, std::size_t /*end*/) {
    if (const Image& image = model.textures[index].image; !is_unedited(model.textures[index])) {
      fresh[index] = encode_png({image.width, image.height}, std::as_bytes(std::span{image.pixels}));
      fresh[index].shrink_to_fit();
    }
  });
  for (std::size_t index = 0; index < fresh.size(); ++index) {
    const Bytes png = std::exchange(fresh[index], {});
    const ByteSpan bytes = png.empty() ? model.textures[index].encoded : png;
    Tree image{{"mimeType", image_media_type(bytes)}, {"bufferView", output.add_view(bytes)}};
    set_name(image, model.textures[index].name);
    output.add("images", std::move(image));
  }
}

}  // namespace myriad::formats::saved
