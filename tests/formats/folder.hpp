#pragma once

#include <gmock/gmock.h>

#include <random>

#include "formats/file_io.hpp"
#include "math/expect.hpp"

namespace myriad::test {

using formats::Bytes;
using formats::bytes_of;
using formats::ByteSpan;

/// A new folder, removed with all in it at the end of the test.
class Folder {
 public:
  Folder() { std::filesystem::create_directory(path_); }
  ~Folder() { std::filesystem::remove_all(path_); }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;

  /// `name` is UTF-8.
  std::filesystem::path operator/(std::string_view name) const {
    return path_ / std::u8string{name.begin(), name.end()};
  }
  std::filesystem::path write(std::string_view name, ByteSpan bytes) const {
    std::filesystem::create_directories((*this / name).parent_path());
    formats::save_file(*this / name, {bytes});
    return *this / name;
  }
  [[nodiscard]] Bytes read(std::string_view name) const { return formats::read_file(*this / name, 1U << 30U); }
  [[nodiscard]] std::ptrdiff_t count() const { return std::distance(std::filesystem::directory_iterator{path_}, {}); }

 private:
  std::filesystem::path path_ =
      std::filesystem::temp_directory_path() / ("myriad files " + std::to_string(std::random_device{}()));
};

}  // namespace myriad::test
