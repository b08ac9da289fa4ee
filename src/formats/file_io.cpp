#include "formats/file_io.hpp"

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

fs::path resolved(const fs::path& path, const char* action) {
  std::error_code error;
  const fs::path absolute = fs::absolute(path, error);
  check(error, action, path);
  fs::path real = fs::weakly_canonical(absolute, error);
  check(error, action, path);
  return real;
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

}  // namespace myriad::formats
