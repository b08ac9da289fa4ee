#include <algorithm>

#include "formats/export/extension.hpp"
#include "formats/export/restore.hpp"
#include "math/texture_formats.hpp"

namespace myriad::formats::saved {

void restore_textures(gltf::Document& document, ModelData& model) {
  const Json images = document["images"];
  for (std::size_t index = 0; index < images.size(); ++index) {
    const Json ours = images.at(index).extension(extension_name);
    if (!ours) {
      continue;
    }
    if (model.textures.size() != images.size()) {
      ours.fail("cannot be matched to its texture, as an image of the file is damaged");
    }
    const auto format = std::ranges::find(texture_formats(), ours["format"].text(), &FormatInfo::name);
    if (format == texture_formats().end()) {
      ours["format"].fail(ErrorCode::unsupported, "{} is no format that Myriad knows", quote(ours["format"].text()));
    }
    const auto side = [&](std::size_t axis) {
      return static_cast<std::uint32_t>(ours["size"].at(axis).integer(0, 1 << 30));
    };
    TextureData data{static_cast<TextureFormat>(format - texture_formats().begin()), {side(0), side(1)}};
    if (std::uint64_t{data.size.width} * data.size.height > document.limits().pixels) {
      ours["size"].fail(ErrorCode::limit, "is past the limit of {} pixels", document.limits().pixels);
    }
    for (const Json level : ours["levels"].items()) {
      const ByteSpan bytes = document.accessor(level).bytes;
      document.spend(level, bytes.size());
      data.levels.emplace_back(bytes.begin(), bytes.end());
    }
    try {
      check_texture(data);
    } catch (const Error& error) {
      ours.fail("{}", error.what());
    }
    model.textures[index] = {.name = std::move(model.textures[index].name), .data = std::move(data)};
  }
}

}  // namespace myriad::formats::saved
