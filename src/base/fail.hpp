#pragma once

#include <fmt/base.h>

#include <myriad/error.hpp>

namespace myriad {

[[noreturn]] void raise(ErrorCode code, fmt::string_view format, fmt::format_args arguments);

/// Raises an Error. Formatting happens out of line, so checks stay cheap to compile and to run.
template <class... Arguments>
[[noreturn]] void fail(ErrorCode code, fmt::format_string<const Arguments&...> format, const Arguments&... arguments) {
  raise(code, format.get(), fmt::make_format_args(arguments...));
}

}  // namespace myriad
