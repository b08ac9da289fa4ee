#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace myriad {

/// How many bytes the UTF-8 character at the start of `text` has, which is no ASCII. 0 if it is none.
[[nodiscard]] std::size_t utf8_length(std::string_view text);
[[nodiscard]] bool is_utf8(std::string_view text);

/// In quotes, with JSON's escapes. Bytes that are no UTF-8 become U+FFFD.
[[nodiscard]] std::string json_string(std::string_view value);

}  // namespace myriad
