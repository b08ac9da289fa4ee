#include "formats/assimp/textures.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "formats/assimp/bitmaps.hpp"
#include "formats/assimp/screening.hpp"
#include "formats/folder_resolver.hpp"
#include "formats/images.hpp"
#include "formats/text.hpp"

namespace myriad::formats::assimp {
namespace {

std::string_view last_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

/// Runs `work`, and returns what is wrong with the image if that stops it. Limits stop the whole load.
template <class Work>
std::string fault_in(Work work) {
  try {
    work();
    return {};
  } catch (const Error& error) {
    if (error.code() != ErrorCode::bad_file && error.code() != ErrorCode::unsupported) {
      throw;
    }
    return error.what();
  }
}

/// The nearest pixel to (x, y) of a picture of `size`.
Rgba8 sample(const Textures::Picture* picture, std::uint64_t x, std::uint64_t y, Size size) {
  if (picture == nullptr) {
    return {255, 255, 255, 255};
  }
  const Image& image = picture->image;
  return image.at(static_cast<std::uint32_t>(image.width == size.width ? x : x * image.width / size.width),
                  static_cast<std::uint32_t>(image.height == size.height ? y : y * image.height / size.height));
}

}  // namespace

const aiTexture* Textures::embedded(const std::string& path) const {
  const std::span<aiTexture* const> all = items(scene_.mTextures, scene_.mNumTextures);
  if (path.starts_with('*') && path.find_first_not_of("0123456789", 1) == path.npos) {
    const std::uint64_t index = leading_number(path.substr(1));
    return index < all.size() ? all[static_cast<std::size_t>(index)] : nullptr;
  }
  const aiTexture* best = nullptr;
  for (const aiTexture* texture : all) {
    const std::string own = clean_path(view_of(texture->mFilename));
    best = own == path || (best == nullptr && last_name(own) == last_name(path)) ? texture : best;
  }
  return best;
}

void Textures::measure(std::string_view name, Source& source) {
  const std::string_view type = image_media_type(source.bytes);
  const bool is_tga = type.empty() && lower_case(name).ends_with("tga");  // it has no signature
  source.decoder = type == "image/bmp" ? decode_bmp : (is_tga ? decode_tga : nullptr);
  const ReadLimits& limits = reading_.options.limits;
  const Size size =
      source.decoder != nullptr ? source.decoder(source.bytes, nullptr) : image_size(source.bytes, limits);
  check_pixel_count(size, source.bytes, sizeof(Rgba8), limits);
  reading_.spend((std::uint64_t{size.width} * size.height * sizeof(Rgba8)) + source.bytes.size());
}

void Textures::fetch(const std::string& path, Source& source) {
  const auto try_name = [&](const std::string& name) {
    std::vector<std::string> paths;
    for (const std::string& folder : reading_.texture_folders) {
      if (folder.empty() || !is_authors_path(name)) {
        paths.push_back(folder + name);
      }
    }
    std::string failure;
    if (auto found = reading_.fetch(paths, failure)) {
      source.bytes = source.file = std::move(found->second);
      failure = fault_in([&] { measure(name, source); });
    }
    return failure;
  };
  source.failure = try_name(path);
  // Sites that host models convert their textures, and leave the old names in the file.
  const std::string stem = path.substr(0, path.rfind('.'));
  for (const char* extension : {".png", ".jpg", ".jpeg"}) {
    if (!source.failure.empty() && lower_case(path.substr(stem.size())) != extension &&
        try_name(stem + extension).empty()) {
      reading_.warn("the texture " + quote(stem + extension) + " stands in for " + quote(path));
      source.failure.clear();
    }
  }
}

void Textures::request(const std::string& path) {
  const auto [entry, is_new] = sources_.try_emplace(path);
  if (!is_new) {
    return;
  }
  Source& source = entry->second;
  source.picture.name = last_name(path);
  const aiTexture* texture = embedded(path);
  // With a height, it would be raw pixels, which none of these formats holds.
  if (texture == nullptr || texture->pcData == nullptr || texture->mWidth == 0 || texture->mHeight != 0) {
    fetch(path, source);
    return;
  }
  source.bytes = {reinterpret_cast<const std::byte*>(texture->pcData), texture->mWidth};
  source.failure = fault_in([&] { measure(path + texture->achFormatHint, source); });
}

void Textures::decode() {
  std::vector<Source*> waiting;
  for (auto& [path, source] : sources_) {
    if (source.failure.empty()) {
      waiting.push_back(&source);
    }
  }
  parallel_for(reading_.jobs(), waiting.size(), 1, [&](std::size_t index, std::size_t /*end*/) {
    Source& source = *waiting[index];
    Image& image = source.picture.image;
    source.failure = fault_in([&] {
      if (source.decoder == nullptr) {
        image = read_image(source.bytes, reading_.options.limits);
        source.picture.encoded.assign(source.bytes.begin(), source.bytes.end());
      } else {
        image = Image::filled(source.decoder(source.bytes, nullptr));
        source.decoder(source.bytes, image.pixels.data());
      }
    });
    source.file = Bytes{};
  });
  for (const auto& [path, source] : sources_) {
    if (!source.failure.empty()) {
      reading_.warn("draws without the texture " + quote(path) + ": " + source.failure);
    }
  }
}

const Textures::Picture* Textures::find(const std::string& path) const {
  const auto found = sources_.find(path);
  return found != sources_.end() && found->second.failure.empty() ? &found->second.picture : nullptr;
}

Index Textures::whole(const Picture& picture) {
  const auto [entry, is_new] =
      known_.try_emplace({Blend::none, &picture, nullptr}, static_cast<Index>(textures_.size()));
  if (is_new) {
    textures_.push_back(&picture);
  }
  return entry->second;
}

template <class Mix>
Index Textures::blend(Blend kind, const Picture* first, const Picture* second, Mix mix) {
  const auto [entry, is_new] = known_.try_emplace({kind, first, second});
  if (!is_new) {
    return entry->second;
  }
  const auto area = [](const Picture* picture) { return picture != nullptr ? picture->image.pixels.size() : 0; };
  const Picture& larger = area(first) >= area(second) ? *first : *second;
  const Size size{larger.image.width, larger.image.height};
  reading_.spend(larger.image.pixels.size() * sizeof(Rgba8));
  Picture& result = blended_.emplace_back(Picture{larger.name, Image::filled(size)});
  for (std::uint32_t y = 0; y < size.height; ++y) {
    for (std::uint32_t x = 0; x < size.width; ++x) {
      result.image.at(x, y) = mix(sample(first, x, y, size), sample(second, x, y, size));
    }
  }
  return entry->second = whole(result);
}

Index Textures::with_opacity(const Picture* color, const Picture& opacity) {
  if (color == &opacity) {
    return whole(opacity);
  }
  const bool in_alpha = std::ranges::any_of(opacity.image.pixels, [](Rgba8 pixel) { return pixel.a != 255; });
  return blend(Blend::opacity, color, &opacity,
               [&](Rgba8 own, Rgba8 mask) { return Rgba8{own.r, own.g, own.b, in_alpha ? mask.a : mask.g}; });
}

Index Textures::packed(const Picture* roughness, const Picture* metalness) {
  // Green and blue are right both for grey images and for ones packed as glTF does.
  return blend(Blend::packed, roughness, metalness,
               [](Rgba8 rough, Rgba8 metal) { return Rgba8{255, rough.g, metal.b, 255}; });
}

Textures::Alphas Textures::alphas_of(Index texture) {
  const auto [entry, is_new] = alphas_.try_emplace(texture);
  if (is_new) {
    const std::vector<Rgba8>& pixels = textures_[texture]->image.pixels;
    const auto share = [&](int low, int high) {
      const auto count = std::ranges::count_if(pixels, [&](Rgba8 pixel) { return pixel.a >= low && pixel.a <= high; });
      return static_cast<double>(count) / static_cast<double>(pixels.size());
    };
    entry->second = {share(0, 15), share(16, 239)};
  }
  return entry->second;
}

bool Textures::is_cutout(Index texture) { return alphas_of(texture).between <= 0.1; }

bool Textures::has_holes(Index texture) {
  const auto [clear, between] = alphas_of(texture);
  return is_cutout(texture) && clear >= 0.01 && clear + between <= 0.99;
}

void Textures::finish() {
  for (const Picture* picture : std::exchange(textures_, {})) {
    reading_.model.textures.push_back(std::move(*const_cast<Picture*>(picture)));  // each is this object's own
  }
}

bool is_normal_map(const Image& image) {
  std::int64_t bluer = 0;
  std::int64_t samples = 0;
  for (std::size_t at = 0; at < image.pixels.size(); at += 1 + (image.pixels.size() / 4099), ++samples) {
    const Rgba8 pixel = image.pixels[at];
    bluer += pixel.b - ((pixel.r + pixel.g) / 2);
  }
  return bluer > 48 * samples;
}

}  // namespace myriad::formats::assimp
