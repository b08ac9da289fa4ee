#pragma once

#include <deque>
#include <map>

#include "formats/assimp/convert.hpp"

namespace myriad::formats::assimp {

/// The images that materials name, each fetched and decoded once, and the textures made of them.
class Textures {
 public:
  using Picture = ModelData::Texture;

  Textures(const aiScene& scene, Reading& reading) : scene_{scene}, reading_{reading} {}

  /// Fetches an image, in the file or beside it. One that is missing or damaged is a warning.
  void request(const std::string& path);
  /// All that were requested, in parallel.
  void decode();
  /// Null if it could not be had.
  [[nodiscard]] const Picture* find(const std::string& path) const;

  // These return an index into the model's textures. A null picture is white.
  [[nodiscard]] Index whole(const Picture& picture);
  [[nodiscard]] Index with_opacity(const Picture* color, const Picture& opacity);
  [[nodiscard]] Index packed(const Picture* roughness, const Picture* metalness);

  /// Whether a texture's alpha is nearly everywhere all or nothing.
  [[nodiscard]] bool is_cutout(Index texture);
  /// Whether it is a cut-out with some of both. Programs leave an unused alpha all full, or all empty.
  [[nodiscard]] bool has_holes(Index texture);

  /// Moves the textures into the model.
  void finish();

 private:
  using Decoder = Size (*)(ByteSpan, Rgba8*);
  enum class Blend : std::uint8_t { none, opacity, packed };
  struct Source {
    Picture picture{};
    Bytes file{};
    ByteSpan bytes{};
    Decoder decoder = nullptr;  // null for the kinds that `read_image` knows
    std::string failure{};
  };

  /// Shares of a texture's pixels.
  struct Alphas {
    double clear = 0;
    double between = 0;
  };

  [[nodiscard]] Alphas alphas_of(Index texture);
  [[nodiscard]] const aiTexture* embedded(const std::string& path) const;
  void fetch(const std::string& path, Source& source);
  void measure(std::string_view name, Source& source);
  template <class Mix>
  Index blend(Blend kind, const Picture* first, const Picture* second, Mix mix);

  const aiScene& scene_;
  Reading& reading_;
  std::map<std::string, Source> sources_;
  std::deque<Picture> blended_;
  std::vector<const Picture*> textures_;
  std::map<std::tuple<Blend, const Picture*, const Picture*>, Index> known_;
  std::map<Index, Alphas> alphas_;
};

/// Whether it holds directions, and not heights: programs put both in the slot for bumps.
[[nodiscard]] bool is_normal_map(const Image& image);

}  // namespace myriad::formats::assimp
