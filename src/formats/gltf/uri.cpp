#include "formats/gltf/uri.hpp"

#include <algorithm>
#include <charconv>

#include "base/fail.hpp"
#include "formats/text.hpp"

namespace myriad::formats::gltf {
namespace {

constexpr std::string_view blanks = " \t\r\n";

Bytes from_base64(std::string_view text) {
  static constexpr auto values = [] {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::array<int, 256> table{};
    table.fill(-1);
    for (std::size_t value = 0; value < digits.size(); ++value) {
      table[static_cast<unsigned char>(digits[value])] = static_cast<int>(value);
    }
    return table;
  }();
  text = text.substr(0, text.find_last_not_of("= \t\r\n") + 1);
  Bytes bytes((text.size() / 4 * 3) + 2);
  std::size_t count = 0;
  std::uint32_t bits = 0;
  std::uint32_t held = 0;
  for (const char& letter : text) {
    if (const int value = values[static_cast<unsigned char>(letter)]; value >= 0) {
      bits = (bits << 6U) | static_cast<std::uint32_t>(value);
      held += 6;
      if (held >= 8) {
        held -= 8;
        bytes[count++] = static_cast<std::byte>(bits >> held);
      }
    } else if (blanks.find(letter) == blanks.npos) {
      fail(ErrorCode::bad_file, "{} at place {} of the data is not base64", quote({&letter, 1}), &letter - text.data());
    }
  }
  bytes.resize(count);
  return bytes;
}

Bytes from_data_uri(std::string_view text) {
  const std::size_t comma = text.find(',');
  if (comma == text.npos) {
    fail(ErrorCode::bad_file, "a data URI needs a comma before its data");
  }
  std::string_view data = text.substr(comma + 1);
  std::string unescaped;
  if (data.find('%') != data.npos) {
    unescaped = without_escapes(data);
    data = unescaped;
  }
  if (lower_case(text.substr(0, comma)).ends_with(";base64")) {
    return from_base64(data);
  }
  const ByteSpan bytes = bytes_of(data);
  return {bytes.begin(), bytes.end()};
}

bool has_scheme(std::string_view text) { return text.find(':') < text.find_first_of("/\\"); }

/// Takes "file:" off a path. One that starts with "//" names another machine, which Windows would connect to, so only
/// one slash is kept.
std::string without_host(std::string path) {
  if (lower_case(std::string_view{path}.substr(0, 5)) == "file:") {
    path.erase(0, 5);
  }
  if (const std::size_t slashes = std::min(path.find_first_not_of('/'), path.size()); slashes > 0) {
    const bool has_drive = path.find(':') == slashes + 1;
    path.erase(0, has_drive ? slashes : slashes - 1);
  }
  return path;
}

}  // namespace

std::string without_escapes(std::string_view text) {
  std::string plain;
  plain.reserve(text.size());
  for (std::size_t at = 0; at < text.size(); ++at) {
    std::uint8_t code = 0;
    const char* digits = text.data() + at + 1;
    if (text[at] == '%' && at + 2 < text.size() && std::from_chars(digits, digits + 2, code, 16).ptr == digits + 2) {
      plain += static_cast<char>(code);
      at += 2;
    } else {
      plain += text[at];
    }
  }
  return plain;
}

bool is_data_uri(std::string_view text) {
  return lower_case(text.substr(std::min(text.find_first_not_of(blanks), text.size()), 5)) == "data:";
}

std::variant<Bytes, std::string> parse_uri(std::string_view text, Named kind) {
  text = text.substr(0, text.find_last_not_of(blanks) + 1);
  if (text.empty()) {
    fail(ErrorCode::bad_file, "is empty");
  }
  text.remove_prefix(text.find_first_not_of(blanks));
  if (is_data_uri(text)) {
    return from_data_uri(text);
  }
  std::string path = without_escapes(text);
  std::ranges::replace(path, '\\', '/');
  if (kind == Named::image) {
    path = without_host(std::move(path));
  }
  const bool has_drive = path.find(':') == 1;
  if (has_scheme(path) && !has_scheme(text) && !has_drive) {
    path.insert(0, "./");  // an escaped colon is part of a name
  }
  if (kind == Named::image ? has_scheme(path) && !has_drive : has_scheme(path) || path.starts_with('/')) {
    fail(ErrorCode::unsupported, "{} is not opened: only relative paths and data URIs are", quote(text));
  }
  if (std::ranges::any_of(path, [](unsigned char letter) { return letter < ' '; })) {
    fail(ErrorCode::bad_file, "{} holds a control character", quote(text));
  }
  return path;
}

}  // namespace myriad::formats::gltf
