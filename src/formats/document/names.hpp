#pragma once

#include <optional>

#include "formats/document/fetching.hpp"

// The names in a document that stand for files, or for what is in them.
namespace myriad::formats::document {

template <class H>
struct AssetKind;
template <>
struct AssetKind<Mesh> {
  static constexpr std::string_view word = "mesh";
  static constexpr std::string_view prefix = "gltf-primitive:";
};
template <>
struct AssetKind<Material> {
  static constexpr std::string_view word = "material";
  static constexpr std::string_view prefix = "gltf-material:";
};
template <>
struct AssetKind<Texture> {
  static constexpr std::string_view word = "texture";
  static constexpr std::string_view prefix = "gltf-texture:";
};

/// `prefix:file#index`.
struct ModelEntry {
  std::string file;
  std::uint32_t index = 0;
};
[[nodiscard]] std::optional<ModelEntry> parse_entry(std::string_view name, std::string_view prefix);

template <class H>
[[nodiscard]] std::string entry_name(const std::string& file, std::size_t index) {
  return std::string{AssetKind<H>::prefix} + file + '#' + std::to_string(index);
}

/// In any letter case.
[[nodiscard]] bool has_extension(std::string_view name, std::initializer_list<std::string_view> extensions);
[[nodiscard]] bool is_model_name(std::string_view name);
/// Of any format that `read_model` knows, where `is_model_name` takes only those that a document may name.
[[nodiscard]] bool has_model_extension(std::string_view name);
[[nodiscard]] bool is_image_name(std::string_view name);

/// With forward slashes and no "./", so that a file has one name.
[[nodiscard]] std::string normal_path(std::string path);
/// The same for an asset's name, which may hold a path.
[[nodiscard]] std::string normal_name(const std::string& name);

/// The normal path of the file that an asset's name stands for, or that it is in.
[[nodiscard]] std::string file_of(const std::string& name);

// A save puts what has no name into companions of the document: `city.scene.myriad-0123456789abcdef.glb`. The digits
// are a hash of the content, so a new companion never replaces one that the old document needs.
[[nodiscard]] std::string companion_name(std::string_view stem, ByteSpan content, std::string_view extension);
/// What the name of a companion starts with. None for any other name.
[[nodiscard]] std::optional<std::string_view> companion_stem(std::string_view name);

}  // namespace myriad::formats::document
