// Chooses the reader for a model file.
#include "formats/read_model.hpp"

#include <algorithm>

#include "formats/assimp/reader.hpp"
#include "formats/folder_resolver.hpp"
#include "formats/gltf/reader.hpp"
#include "formats/progress.hpp"

namespace myriad {
namespace formats {
namespace {

/// Without its folders.
std::string_view file_name(std::string_view path) { return path.substr(path.find_last_of("/\\") + 1); }

/// In lower case, with its dot.
std::string extension_of(std::string_view path) {
  const std::string_view name = file_name(path);
  return lower_case(name.substr(std::min(name.rfind('.'), name.size())));
}

/// The content decides. What looks like neither kind goes by its extension, so that the right reader names the fault.
bool is_gltf(ByteSpan bytes, const std::string& name) {
  const std::string_view text = as_text(bytes);
  const std::size_t start = text.find_first_not_of(" \t\r\n\xef\xbb\xbf");
  const std::string extension = extension_of(name);
  const bool is_utf16 = text.starts_with("\xff\xfe{") || text.starts_with(std::string_view{"\xfe\xff\0{", 4});
  // A binary STL starts with 80 bytes of anything.
  return start == text.npos || text.starts_with("glTF") || is_utf16 || (text[start] == '{' && extension != ".stl") ||
         extension == ".gltf" || extension == ".glb";
}

#ifdef MYRIAD_ASSIMP
constexpr auto* read_other = assimp::read;
#else
ModelData read_other(ByteSpan /*bytes*/, const std::string& name, const Resolver& /*resolve*/,
                     const ReadOptions& /*options*/) {
#ifdef __EMSCRIPTEN__
  constexpr std::string_view advice =
      "in a browser, convert other formats first, with `myriad convert FILE -o OUT.glb`";
#else
  constexpr std::string_view advice =
      "OBJ, STL, PLY, FBX, COLLADA and 3MF need a build of Myriad with Assimp (-DMYRIAD_ASSIMP=ON)";
#endif
  throw Error{ErrorCode::unsupported, located(name, std::string{"not a glTF file; "}.append(advice))};
}
#endif

ModelData read_any(ByteSpan bytes, const std::string& name, const Resolver& resolve, const ReadOptions& options) {
  ModelData model = (is_gltf(bytes, name) ? gltf::read : read_other)(bytes, name, resolve, options);
  if (const std::string_view file = file_name(name); !file.empty()) {
    model.name = file.substr(0, file.rfind('.'));
  }
  return model;
}

Resolver relative_only(const Resolver& resolve) {
  if (!resolve) {
    return {};
  }
  return [&resolve](const std::string& path) { return resolve(as_relative(path)); };
}

}  // namespace

ModelData read_model_file(const std::filesystem::path& file, const ReadOptions& options, const OnRead& on_read) {
  constexpr double from_disk = 0.125;
  const auto noted = [&](const std::string& path, Bytes bytes) {
    if (on_read) {
      on_read(path, bytes);
    }
    return bytes;
  };
  const Bytes bytes =
      noted(utf8(file.filename()), read_file(file, options.limits.bytes, part_of(options.on_progress, 0, from_disk)));
  ReadOptions rest = options;
  rest.on_progress = part_of(options.on_progress, from_disk, 1);
  const Resolver resolve = folder_resolver(file, options);
  return read_any(bytes, utf8(file), [&](const std::string& path) { return noted(path, resolve(path)); }, rest);
}

}  // namespace formats

ModelData read_model(const std::filesystem::path& file, const ReadOptions& options) {
  return formats::read_model_file(file, options, {});
}

ModelData read_model(std::span<const std::byte> bytes, const Resolver& resolve, const ReadOptions& options) {
  return formats::read_any(bytes, options.name, formats::relative_only(resolve), options);
}

}  // namespace myriad
