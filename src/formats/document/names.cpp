#include "formats/document/names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "base/stable_hash.hpp"

namespace myriad::formats::document {
namespace {

constexpr std::string_view companion_mark = ".myriad-";
constexpr std::size_t hash_digits = 16;

}  // namespace

std::optional<ModelEntry> parse_entry(std::string_view name, std::string_view prefix) {
  const std::size_t mark = name.rfind('#');
  if (!name.starts_with(prefix) || mark == name.npos) {
    return {};
  }
  ModelEntry entry{std::string{name.substr(prefix.size(), mark - prefix.size())}};
  const auto [end, error] = std::from_chars(name.data() + mark + 1, name.data() + name.size(), entry.index);
  return error == std::errc{} && end == name.data() + name.size() ? std::optional{entry} : std::nullopt;
}

bool has_extension(std::string_view name, std::initializer_list<std::string_view> extensions) {
  const std::size_t dot = name.rfind('.');
  return dot != name.npos && std::ranges::find(extensions, lower_case(name.substr(dot))) != extensions.end();
}

bool is_model_name(std::string_view name) { return has_extension(name, {".glb", ".gltf"}); }

bool has_model_extension(std::string_view name) {
  return is_model_name(name) || has_extension(name, {".obj", ".stl", ".ply", ".fbx", ".dae", ".3mf"});
}

bool is_image_name(std::string_view name) { return has_extension(name, {".png", ".jpg", ".jpeg", ".webp"}); }

std::string normal_path(std::string path) {
  std::ranges::replace(path, '\\', '/');
  std::size_t start = 0;
  while (std::string_view{path}.substr(start).starts_with("./")) {
    start += 2;
  }
  return path.substr(start);
}

std::string normal_name(const std::string& name) {
  const std::size_t path = name.find(':') + 1;
  return name.substr(0, path) + normal_path(name.substr(path));
}

std::string file_of(const std::string& name) {
  for (const std::string_view prefix : {entry_prefix<Mesh>, entry_prefix<Material>, entry_prefix<Texture>}) {
    if (const std::optional<ModelEntry> entry = parse_entry(name, prefix)) {
      return normal_path(entry->file);
    }
  }
  return normal_path(name);
}

std::string companion_name(std::string_view stem, ByteSpan content, std::string_view extension) {
  return fmt::format("{}{}{:016x}{}", stem, companion_mark, stable_hash(as_text(content)), extension);
}

std::optional<std::string_view> companion_stem(std::string_view name) {
  const std::size_t mark = name.rfind(companion_mark);
  const std::string_view rest = mark != name.npos ? name.substr(mark + companion_mark.size()) : "";
  const bool fits = rest.find_first_not_of("0123456789abcdef") == hash_digits &&
                    (rest.substr(hash_digits) == ".glb" || rest.substr(hash_digits) == ".hdr");
  return fits ? std::optional{name.substr(0, mark)} : std::nullopt;
}

}  // namespace myriad::formats::document
