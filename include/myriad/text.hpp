#pragma once

#include <filesystem>
#include <string>
#include <string_view>

// Myriad's text is UTF-8, on every platform and in every locale.
namespace myriad {

[[nodiscard]] inline std::string utf8(const std::filesystem::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

/// The reverse of `utf8`.
[[nodiscard]] inline std::filesystem::path path_of(std::string_view text) {
  return std::u8string{text.begin(), text.end()};
}

/// Changes ASCII letters only, so that no locale changes the result.
[[nodiscard]] inline std::string lower_case(std::string_view text) {
  std::string lower{text};
  for (char& letter : lower) {
    letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  }
  return lower;
}

}  // namespace myriad
