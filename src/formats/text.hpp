#pragma once

#include <algorithm>
#include <string_view>

// Looking at the text of a file.
namespace myriad::formats {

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
