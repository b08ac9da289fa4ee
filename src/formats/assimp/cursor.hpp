#pragma once

#include "base/fail.hpp"
#include "formats/file_io.hpp"

namespace myriad::formats::assimp {

/// Reads a binary file in order, and raises an error at its end.
class Cursor {
 public:
  /// `kind` names the file in that error.
  Cursor(std::string_view file, const char* kind, std::uint64_t start = 0) : file_{file}, kind_{kind} { skip(start); }

  [[nodiscard]] std::size_t place() const { return at_; }
  [[nodiscard]] std::size_t left() const { return file_.size() - at_; }
  void skip(std::uint64_t count) {
    if (count > left()) {
      fail(ErrorCode::bad_file, "the {} is cut short: it has {} bytes, and needs {} more", kind_, file_.size(),
           count - left());
    }
    at_ += static_cast<std::size_t>(count);
  }
  [[nodiscard]] std::string_view text(std::uint64_t length) {
    const std::size_t start = at_;
    skip(length);
    return file_.substr(start, at_ - start);
  }
  template <class Value>
  [[nodiscard]] Value take() {
    return load<Value>(bytes_of(text(sizeof(Value))).data());
  }

 private:
  std::string_view file_;
  const char* kind_;
  std::size_t at_ = 0;
};

/// Real models pack less than 50 to 1, so large data that packs far better is there to fill memory.
inline void check_unpacked_size(std::uint64_t packed, std::uint64_t unpacked) {
  if (unpacked > (std::uint64_t{64} << 20U) && unpacked / 200 > packed) {
    fail(ErrorCode::limit, "its {} bytes would unpack to {}, past the limit of 200 to 1", packed, unpacked);
  }
}

}  // namespace myriad::formats::assimp
