#include "base/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

namespace myriad {

std::size_t utf8_length(std::string_view text) {
  const auto byte = [&](std::size_t index) { return static_cast<std::uint8_t>(text[index]); };
  const auto length = static_cast<std::size_t>(std::countl_one(byte(0)));
  if (length < 2 || length > 4 || length > text.size()) {
    return 0;
  }
  std::uint32_t code = byte(0) & (0x7fU >> length);
  for (std::size_t index = 1; index < length; ++index) {
    if ((byte(index) & 0xc0U) != 0x80) {
      return 0;
    }
    code = (code << 6U) | (byte(index) & 0x3fU);
  }
  const std::uint32_t least = std::array{0x80U, 0x800U, 0x10000U}[length - 2];
  return code >= least && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff) ? length : 0;
}

bool is_utf8(std::string_view text) {
  for (std::size_t length = 0; !text.empty(); text.remove_prefix(length)) {
    length = (text.front() & 0x80) == 0 ? 1 : utf8_length(text);
    if (length == 0) {
      return false;
    }
  }
  return true;
}

std::string json_string(std::string_view value) {
  const auto is_plain = [](char letter) {
    return static_cast<signed char>(letter) >= ' ' && letter != '"' && letter != '\\';
  };
  const auto plain = static_cast<std::size_t>(std::ranges::find_if_not(value, is_plain) - value.begin());
  std::string text;
  text.reserve(value.size() + 2);
  text.append(1, '"').append(value.substr(0, plain));
  value.remove_prefix(plain);
  while (!value.empty()) {
    const auto byte = static_cast<std::uint8_t>(value.front());
    const std::size_t length = byte < 0x80 ? 1 : utf8_length(value);
    if (const std::size_t escape = std::string_view{"\"\\\n\r\t"}.find(value.front()); escape != value.npos) {
      text += {'\\', "\"\\nrt"[escape]};
    } else if (byte < ' ') {
      text += fmt::format("\\u{:04x}", byte);
    } else {
      text += length != 0 ? value.substr(0, length) : "\xef\xbf\xbd";
    }
    value.remove_prefix(std::max<std::size_t>(length, 1));
  }
  text += '"';
  return text;
}

}  // namespace myriad
