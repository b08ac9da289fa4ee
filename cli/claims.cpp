#include "claims.hpp"

#include <fmt/format.h>

#include <myriad/saving.hpp>
#include <myriad/text.hpp>
#ifndef _WIN32
#include <sys/stat.h>
#endif

#include "shared.hpp"

namespace myriad::cli {
namespace {

namespace fs = std::filesystem;

/// None for all but regular files, and on Windows, where real paths are enough.
std::optional<std::pair<std::uint64_t, std::uint64_t>> inode_of([[maybe_unused]] const fs::path& file) {
#ifndef _WIN32
  if (struct stat found{}; stat(file.c_str(), &found) == 0 && S_ISREG(found.st_mode)) {
    return std::pair{found.st_dev, found.st_ino};
  }
#endif
  return std::nullopt;
}

/// A path that cannot be resolved cannot be written either, and that attempt says why.
fs::path real_path(const fs::path& path) {
  try {
    return written_file(written_file(path));  // "missing/../link" takes two rounds
  } catch (const Error&) {
    return path;
  }
}

std::size_t key_of(const fs::path& real) {
  std::string name = utf8(real);
#ifdef _WIN32
  name = lower_case(name);
#endif
  return std::hash<std::string>{}(name);
}

[[noreturn]] void refuse_input(const fs::path& file, std::size_t owner) {
  throw UsageError{fmt::format("{} is an input{}, and would be overwritten", utf8(file),
                               owner == Claims::command ? "" : fmt::format(" of line {}", owner))};
}

}  // namespace

fs::path Claims::real_file(const fs::path& file) {
  const auto [folder, is_new] = real_folders_.try_emplace(file.parent_path());
  if (is_new) {
    folder->second = real_path(folder->first / ".");
  }
  const fs::path real = folder->second / file.filename();
  std::error_code ignored;
  return fs::is_symlink(real, ignored) ? real_path(real) : real;
}

void Claims::read(const fs::path& file, std::size_t owner) {
  if (file.empty()) {
    return;
  }
  if (const fs::path real = real_file(file); readers_.emplace(key_of(real), owner).second) {
    if (const auto inode = inode_of(real)) {
      readers_by_inode_.emplace(*inode, owner);
    }
  }
}

void Claims::write(const fs::path& file, std::size_t owner) {
  if (file.empty()) {
    return;
  }
  const fs::path real = real_file(file);
  const std::size_t key = key_of(real);
  if (const auto reader = readers_.find(key); reader != readers_.end()) {
    refuse_input(file, reader->second);
  }
  if (const auto inode = inode_of(real); inode && readers_by_inode_.contains(*inode)) {
    refuse_input(file, readers_by_inode_.at(*inode));
  }
  const auto [writer, is_new] = writers_.emplace(key, owner);
  if (!is_new && (writer->second != owner || owner == command)) {
    const std::size_t other = writer->second;
    throw UsageError{utf8(file) + (other == command       ? " is the name of two outputs"
                                   : other == batch_state ? " holds the batch's state"
                                                          : fmt::format(" is the output of line {} too", other))};
  }
}

void check_overwrites(std::span<const fs::path> outputs, std::span<const fs::path> inputs) {
  Claims claims;
  if (std::ranges::any_of(outputs, holds_data)) {
    for (const fs::path& input : inputs) {
      claims.read(input);
    }
  }
  for (const fs::path& output : outputs) {
    claims.write(output);
  }
}

bool is_in_place(const fs::path& output, const fs::path& input) {
  return extension_of(output) == extension_of(input) && real_path(output) == real_path(input);
}

bool holds_data(const fs::path& file) {
  std::error_code ignored;
  const bool goes_up = std::ranges::find(file, "..") != file.end();  // maybe from a folder that is yet to be made
  return fs::is_regular_file(goes_up ? real_path(file) : file, ignored);
}

}  // namespace myriad::cli
