#pragma once

#include <algorithm>
#include <filesystem>
#include <string>
#include <string_view>

// The program's text is UTF-8, on every platform and in every locale.
namespace myriad::cli {

[[nodiscard]] inline std::string utf8(const std::filesystem::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

[[nodiscard]] inline std::filesystem::path path_of(std::string_view text) {
  return std::u8string{text.begin(), text.end()};
}

/// Changes ASCII letters only.
[[nodiscard]] inline std::string lower_case(std::string_view text) {
  std::string lower{text};
  std::ranges::transform(lower, lower.begin(), [](char letter) {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  });
  return lower;
}

}  // namespace myriad::cli
