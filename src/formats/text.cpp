#include "formats/text.hpp"

#include <fmt/format.h>

namespace myriad::formats {

std::string quote(std::string_view text) {
  constexpr std::size_t longest = 120;
  return fmt::format("{:?}{}", text.substr(0, longest), text.size() > longest ? "..." : "");
}

std::string located(std::string_view place, std::string_view message) {
  return place.empty() ? std::string{message} : fmt::format("{}: {}", place, message);
}

}  // namespace myriad::formats
