#include "base/fail.hpp"

#include <fmt/format.h>

namespace myriad {

void raise(ErrorCode code, fmt::string_view format, fmt::format_args arguments) {
  throw Error{code, fmt::vformat(format, arguments)};
}

}  // namespace myriad
