#pragma once

#include <optional>

#include "formats/document/fetching.hpp"

// The names in a document that stand for files, or for what is in them.
namespace myriad::formats::document {

/// How the name of a model's mesh, material or texture starts.
template <class H>
inline constexpr std::string_view entry_prefix = std::same_as<H, Mesh>       ? "gltf-primitive:"
                                                 : std::same_as<H, Material> ? "gltf-material:"
                                                                             : "gltf-texture:";

/// `prefix:file#index`.
struct ModelEntry {
  std::string file;
  std::uint32_t index = 0;
};
[[nodiscard]] std::optional<ModelEntry> parse_entry(std::string_view name, std::string_view prefix);

template <class H>
[[nodiscard]] std::string entry_name(const std::string& file, std::size_t index) {
  const std::string_view prefix = entry_prefix<H>;
  const std::string number = std::to_string(index);
  std::string name;
  name.reserve(prefix.size() + file.size() + 1 + number.size());  // a save asks for these for every node
  name.append(prefix).append(file).append(1, '#').append(number);
  return name;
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
