#include "formats/file_io.hpp"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <random>

#include "base/fail.hpp"

namespace myriad::formats {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() { return {errno != 0 ? errno : EIO, std::generic_category()}; }

void check(std::error_code error, const char* action, const fs::path& file) {
  if (error) {
    fail(ErrorCode::io, "cannot {} {}: {}", action, utf8(file), error.message());
  }
}

std::error_code write(const fs::path& file, std::initializer_list<ByteSpan> parts) {
  errno = 0;
  std::ofstream stream{file, std::ios::binary};
  for (const ByteSpan part : parts) {
    stream << as_text(part);
  }
  stream.close();
  return stream ? std::error_code{} : last_error();
}

/// Absolute, with links and ".." resolved as far as it exists.
fs::path resolved(const fs::path& path, const char* action) {
  std::error_code error;
  const fs::path absolute = fs::absolute(path, error);
  check(error, action, path);
  fs::path real = fs::weakly_canonical(absolute, error);
  check(error, action, path);
  return real;
}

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

std::string utf8(const fs::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

std::string lower_case(std::string_view text) {
  std::string lower{text};
  for (char& letter : lower) {
    letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  }
  return lower;
}

Bytes read_file(const fs::path& file, std::uint64_t max_bytes) {
  std::error_code error;
  const fs::file_status status = fs::status(file, error);
  check(error, "read", file);
  if (!fs::is_regular_file(status)) {
    fail(ErrorCode::io, "cannot read {}: it is {}", utf8(file),
         fs::is_directory(status) ? "a folder" : "not a regular file");
  }
  const std::uintmax_t size = fs::file_size(file, error);
  check(error, "read", file);
  if (size > max_bytes) {
    fail(ErrorCode::limit, "{} has {} bytes, past the memory limit of {}", utf8(file), size, max_bytes);
  }
  Bytes bytes(size);
  errno = 0;
  std::ifstream stream{file, std::ios::binary};
  if (!stream.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(size))) {
    check(last_error(), "read", file);
  }
  return bytes;
}

void save_file(const fs::path& file, std::initializer_list<ByteSpan> parts) {
  std::error_code ignored;
  const fs::file_status old = fs::status(file, ignored);
  if (fs::exists(old) && !fs::is_regular_file(old)) {
    check(write(file, parts), "write", file);  // a rename would replace the pipe or device itself
    return;
  }
  const fs::path target = resolved(file, "write");
  std::random_device random;
  const fs::path draft = target.parent_path() / (".myriad-" + std::to_string(random()) + std::to_string(random()));
  std::error_code error = write(draft, parts);
  if (!error) {
    if (fs::exists(old)) {
      fs::permissions(draft, old.permissions(), ignored);
    }
    fs::rename(draft, target, error);
  }
  if (error) {
    fs::remove(draft, ignored);
  }
  check(error, "write", file);
}

Resolver folder_resolver(const fs::path& model, const ReadOptions& options) {
  const fs::path folder = resolved(model.has_parent_path() ? model.parent_path() : ".", "read");
  const bool by_default = options.root.empty();
  const fs::path root = by_default ? folder : resolved(options.root, "read");
  return [folder, root, by_default, limit = options.limits.bytes](const std::string& path) {
    // ".." goes first, as in any URI. Left in, "missing/../link" would keep the link from being resolved.
    const fs::path file = resolved((folder / std::u8string{path.begin(), path.end()}).lexically_normal(), "read");
    if (!is_within(file, root) && !(by_default && is_image_beside(file, folder))) {
      fail(ErrorCode::io,
           "{} leads outside {}; to allow it, give a folder that holds both as --root (ReadOptions::root)", path,
           utf8(root));
    }
    return read_file(file, limit);
  };
}

}  // namespace myriad::formats
