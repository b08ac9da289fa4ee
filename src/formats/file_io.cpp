#include "formats/file_io.hpp"

#include <fcntl.h>
#ifdef _WIN32
#include <io.h>
#else
#include <sys/stat.h>
#include <unistd.h>
#endif

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <myriad/saving.hpp>
#include <random>

#include "base/huge_pages.hpp"
#include "formats/progress.hpp"

namespace myriad::formats {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() { return {errno != 0 ? errno : EIO, std::generic_category()}; }

void check(std::error_code error, const char* action, const fs::path& file) {
  if (error) {
    fail(ErrorCode::io, "cannot {} {}: {}", action, utf8(file), error.message());
  }
}

std::error_code write_parts(const fs::path& file, const std::vector<ByteSpan>& parts) {
  errno = 0;
  std::ofstream stream{file, std::ios::binary};
  for (const ByteSpan part : parts) {
    stream << as_text(part);
  }
  stream.close();
  return stream ? std::error_code{} : last_error();
}

/// Waits until the disk has a file's bytes, or a folder's names. A file system that cannot do that is no error.
std::error_code flush_to_disk(const fs::path& path) {
  errno = 0;
#ifdef _WIN32
  const int handle = _wopen(path.c_str(), _O_RDWR | _O_BINARY);
  const auto flush = _commit;
  const auto release = _close;
#else
  const int handle = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const auto flush = fsync;
  const auto release = close;
#endif
  if (handle < 0) {
    return last_error();
  }
  const bool failed = flush(handle) != 0 && errno != EINVAL && errno != ENOTSUP && errno != ENOSYS;
  const std::error_code error = failed ? last_error() : std::error_code{};
  release(handle);
  return error;
}

/// Makes an empty file that only its owner can open. On Windows, a file has its folder's access list.
std::error_code create_private([[maybe_unused]] const fs::path& file) {
#ifndef _WIN32
  const int handle = open(file.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (handle < 0) {
    return last_error();
  }
  close(handle);
#endif
  return {};
}

/// Lets the same people use `file` as can use `original`. A file system that has no permissions is no error.
void copy_access(const fs::path& original, const fs::path& file) {
  std::error_code error;
  fs::perms permissions = fs::status(original, error).permissions();
  if (error) {
    return;
  }
#ifndef _WIN32
  struct stat owners{};
  if (stat(original.c_str(), &owners) != 0 || (chown(file.c_str(), owners.st_uid, owners.st_gid) != 0 &&
                                               chown(file.c_str(), static_cast<uid_t>(-1), owners.st_gid) != 0)) {
    permissions &= ~fs::perms::group_all;  // they were meant for another group
  }
#endif
  fs::permissions(file, permissions, error);
}

}  // namespace

std::string as_relative(const std::string& path) {
  const bool is_absolute = path.starts_with('/') || path.starts_with('\\') || path.find(':') != path.npos;
  return is_absolute ? path.substr(path.find_last_of("/\\:") + 1) : path;
}

fs::path resolved(const fs::path& path, const char* action) {
  std::error_code error;
  const fs::path absolute = fs::absolute(path, error);
  check(error, action, path);
  fs::path real = fs::weakly_canonical(absolute, error);
  check(error, action, path);
  return real;
}

Bytes read_file(const fs::path& file, std::uint64_t max_bytes, const OnProgress& on_progress) {
  std::error_code error;
  const fs::file_status status = fs::status(file, error);
  check(error, "read", file);
  if (!fs::is_regular_file(status)) {
    fail(ErrorCode::io, "cannot read {}: it is {}", utf8(file),
         fs::is_directory(status) ? "a folder" : "not a regular file");
  }
  const std::uintmax_t size = fs::file_size(file, error);
  check(error, "read", file);
  Bytes bytes;
  if (size > std::min<std::uint64_t>(max_bytes, bytes.max_size())) {
    fail(ErrorCode::limit, "{} has {} bytes, past the limit of {} (ReadLimits::bytes)", utf8(file), size, max_bytes);
  }
  within_memory(utf8(file), [&] { reserve_in_huge_pages(bytes, size); });
  errno = 0;
  std::ifstream stream{file, std::ios::binary};
  check(stream ? std::error_code{} : last_error(), "read", file);
  constexpr std::size_t step = std::size_t{1} << 20U;  // so that the zeros are still in the cache when overwritten
  for (std::size_t done = 0; done < size; done = bytes.size()) {
    report(on_progress, static_cast<double>(done) / static_cast<double>(size));
    bytes.resize(std::min<std::size_t>(done + step, size));
    if (!stream.read(reinterpret_cast<char*>(&bytes[done]), static_cast<std::streamsize>(bytes.size() - done))) {
      check(last_error(), "read", file);
    }
  }
  return bytes;
}

void save_file(const fs::path& file, const std::vector<ByteSpan>& parts, const fs::path& like) {
  std::error_code ignored;
  const fs::file_status old = fs::status(file, ignored);
  if (fs::exists(old) && !fs::is_regular_file(old)) {
    check(write_parts(file, parts), "write", file);  // a rename would replace the pipe or device itself
    return;
  }
  const fs::path target = written_file(file);
  std::random_device random;
  const fs::path draft =
      target.parent_path() / (draft_prefix(target) + std::to_string(random()) + std::to_string(random()));
  const fs::path& original = fs::exists(old) ? target : like;
  const bool inherits = fs::is_regular_file(original, ignored);
  std::error_code error = inherits ? create_private(draft) : std::error_code{};
  if (!error) {
    error = write_parts(draft, parts);
  }
  if (!error) {
    error = flush_to_disk(draft);
  }
  if (!error) {
    if (inherits) {
      copy_access(original, draft);
    }
    fs::rename(draft, target, error);
  }
  if (error) {
    fs::remove(draft, ignored);
  }
  check(error, "write", file);
  ignored = flush_to_disk(target.parent_path());  // the file is whole either way, and Windows opens no folders
}

}  // namespace myriad::formats
