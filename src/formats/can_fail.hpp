#pragma once

#include <fmt/base.h>

#include <myriad/error.hpp>

namespace myriad::formats {

/// Gives a cursor into a file its `fail`. The cursor's `raise` says where it is, and formats out of line.
template <class Cursor>
class CanFail {
 public:
  template <class... Arguments>
  [[noreturn]] void fail(ErrorCode code, fmt::format_string<const Arguments&...> format,
                         const Arguments&... arguments) const {
    static_cast<const Cursor&>(*this).raise(code, format.get(), fmt::make_format_args(arguments...));
  }
  template <class... Arguments>
  [[noreturn]] void fail(fmt::format_string<const Arguments&...> format, const Arguments&... arguments) const {
    static_cast<const Cursor&>(*this).raise(ErrorCode::bad_file, format.get(), fmt::make_format_args(arguments...));
  }

 private:
  friend Cursor;
  CanFail() = default;
};

}  // namespace myriad::formats
