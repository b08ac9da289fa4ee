#pragma once

#include <myriad/handle.hpp>
#include <myriad/image.hpp>
#include <myriad/texture_data.hpp>
#include <string>

namespace myriad {

/// An image in a scene. Its use says what its integers mean: maps of colours are sRGB, the others linear. Floats are
/// always linear. The renderer makes mipmaps, unless it has its own.
class Texture : public Handle {
 public:
  [[nodiscard]] bool alive() const;
  [[nodiscard]] std::string name() const;
  [[nodiscard]] Size size() const;
  [[nodiscard]] TextureFormat format() const;
  /// Valid until the texture is next changed or removed. Raises an error if it was given as a `TextureData`.
  [[nodiscard]] const Image& image() const;
  /// A copy of its levels, however it was given.
  [[nodiscard]] TextureData data() const;
  /// Replaces the pixels; the size and the format may differ.
  void set(Image image) const;
  void set(TextureData data) const;

  /// As `Mesh::release_after_upload`. A renderer uploads a texture once a material or an emitter uses it.
  void release_after_upload() const;
  [[nodiscard]] bool has_data() const;
};

enum class Filter : std::uint8_t { nearest, linear };
enum class MipFilter : std::uint8_t { none, nearest, linear };
enum class Wrap : std::uint8_t { repeat, mirror, clamp };

struct Sampler {
  Filter magnify = Filter::linear;
  Filter minify = Filter::linear;
  MipFilter mipmaps = MipFilter::linear;
  Wrap wrap_u = Wrap::repeat;
  Wrap wrap_v = Wrap::repeat;
  std::uint8_t anisotropy = 16;  ///< 1 to 16. It acts only when all three filters are linear.
  auto operator<=>(const Sampler&) const = default;
};

/// A texture as a material uses it. UVs are scaled, then rotated, then offset, as in KHR_texture_transform.
struct TextureMap {
  Texture texture{};  ///< With none, or a removed one, the material draws without this map.
  Sampler sampler{};
  std::uint8_t uv_set = 0;  ///< 0 or 1.
  Vec2 offset{0, 0};
  float rotation = 0;
  Vec2 scale{1, 1};
  bool operator==(const TextureMap&) const = default;
};

}  // namespace myriad
