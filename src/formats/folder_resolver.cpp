#include "formats/folder_resolver.hpp"

#include <algorithm>

#include "formats/file_io.hpp"

namespace myriad::formats {
namespace {

namespace fs = std::filesystem;

bool is_within(const fs::path& file, const fs::path& folder) {
  const fs::path relative = file.lexically_relative(folder);
  return !relative.empty() && *relative.begin() != "..";
}

bool is_one_of(const fs::path& name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, lower_case(utf8(name))) != names.end();
}

bool is_image_beside(const fs::path& file, const fs::path& folder) {
  return is_within(file, folder.parent_path()) &&
         is_one_of(*file.lexically_relative(folder.parent_path()).begin(), {"textures", "maps", "images"}) &&
         is_one_of(file.extension(), {".png", ".jpg", ".jpeg", ".webp", ".avif", ".ktx2", ".dds"});
}

}  // namespace

Resolver folder_resolver(const fs::path& model, const ReadOptions& options) {
  const fs::path folder = resolved(model.has_parent_path() ? model.parent_path() : ".", "read");
  const bool by_default = options.root.empty();
  const fs::path root = by_default ? folder : resolved(options.root, "read");
  return [folder, root, by_default, limit = options.limits.bytes](const std::string& path) {
    // ".." goes first, as in any URI. Left in, "missing/../link" would keep the link from being resolved.
    const fs::path file = resolved((folder / std::u8string{path.begin(), path.end()}).lexically_normal(), "read");
    if (!is_within(file, root) && !(by_default && is_image_beside(file, folder))) {
      throw OutOfReach{ErrorCode::io, path + " leads outside " + utf8(root) +
                                          "; to allow it, give a folder that holds both as --root (ReadOptions::root)"};
    }
    return read_file(file, limit);
  };
}

}  // namespace myriad::formats
