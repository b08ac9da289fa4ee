#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "base/text.hpp"

// Looking at the text of a file, and showing it in messages.
namespace myriad::formats {

/// Text from a file, fit for a message: in quotes, cut short if long, and with control characters escaped.
[[nodiscard]] std::string quote(std::string_view text);

/// `place: message`, or the message alone if the place is empty.
[[nodiscard]] std::string located(std::string_view place, std::string_view message);

/// By its byte-order mark.
[[nodiscard]] inline bool is_utf16(std::string_view file) {
  return file.starts_with("\xff\xfe") || file.starts_with("\xfe\xff");
}

/// UTF-16 with or without the mark, or no text at all.
[[nodiscard]] inline bool cannot_be_utf8_json(std::string_view file) {
  return is_utf16(file) || file.substr(0, 2).find('\0') != file.npos;
}

/// Takes the first word off `text`.
[[nodiscard]] inline std::string_view take_word(std::string_view& text) {
  const auto is_space = [](char letter) { return letter == ' ' || letter == '\t' || letter == '\r'; };
  const auto start = std::ranges::find_if_not(text, is_space);
  const std::string_view word{start, std::find_if(start, text.end(), is_space)};
  text.remove_prefix(static_cast<std::size_t>(start - text.begin()) + word.size());
  return word;
}

}  // namespace myriad::formats
