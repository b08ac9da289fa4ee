#pragma once

#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>
#include <cmath>
#include <glm/geometric.hpp>

#include "commands.hpp"

// How the flags' values are written. For main.cpp alone.
namespace myriad::cli {

/// All of `text` as one finite number.
template <class Number, class... Base>
std::optional<Number> to_number(std::string_view text, Base... base) {
  Number number{};
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(std::to_address(text.begin()), end, number, base...);
  return error == std::errc{} && stop == end && std::isfinite(number) ? std::optional{number} : std::nullopt;
}

/// Exactly `count` numbers with a separator between them.
template <class Number, std::size_t count>
std::optional<std::array<Number, count>> to_numbers(const std::string& text, char separator) {
  const std::vector<std::string> words = CLI::detail::split(text, separator);
  std::array<Number, count> numbers{};
  for (std::size_t i = 0; i < count; ++i) {
    const auto number = words.size() == count ? to_number<Number>(CLI::detail::trim_copy(words[i])) : std::nullopt;
    if (!number) {
      return std::nullopt;
    }
    numbers[i] = *number;
  }
  return numbers;
}

/// A kind of value: how --help shows it, how an error describes it, and how to read it.
template <class Value>
struct Syntax {
  std::string shown;
  std::string expected;
  std::function<std::optional<Value>(const std::string&)> read;
};

template <class Number>
Syntax<Number> number(std::string shown, std::string expected, bool (*allowed)(Number)) {
  return {std::move(shown), std::move(expected), [allowed](const std::string& text) {
            const auto value = to_number<Number>(text);
            return value && allowed(*value) ? value : std::nullopt;
          }};
}

template <class Number>
Syntax<Number> positive(std::string shown) {
  return number<Number>(std::move(shown), std::is_integral_v<Number> ? "a whole number above 0" : "a number above 0",
                        [](Number value) { return value > 0; });
}

inline Syntax<float> not_negative(std::string shown) {
  return number<float>(std::move(shown), "a number of 0 or more", [](float value) { return value >= 0; });
}

inline Syntax<float> share() {
  return number<float>("0..1", "a number from 0 to 1", [](float value) { return value >= 0 && value <= 1; });
}

inline Syntax<float> any_number(std::string shown) {
  return number<float>(std::move(shown), "a number", [](float) { return true; });
}

inline Syntax<Fog> fog() {
  return {"DENSITY|START,END", "a density of 0 or more, such as 0.02, or a start and a farther end, such as 10,200",
          [](const std::string& text) -> std::optional<Fog> {
            if (const auto density = to_number<float>(text); density >= 0) {
              return Fog{.density = *density};
            }
            const auto [start, end] = to_numbers<float, 2>(text, ',').value_or(std::array<float, 2>{});
            return start >= 0 && end > start ? std::optional{Fog{.mode = FogMode::linear, .start = start, .end = end}}
                                             : std::nullopt;
          }};
}

inline Syntax<SectionPlane> section_plane() {
  return {"X,Y,Z,NX,NY,NZ", "a point and a direction, such as 0,0,0,1,0,0", [](const std::string& text) {
            const auto [x, y, z, nx, ny, nz] = to_numbers<double, 6>(text, ',').value_or(std::array<double, 6>{});
            const DVec3 normal{nx, ny, nz};
            return glm::length(normal) > 0 ? std::optional{SectionPlane{{x, y, z}, glm::normalize(normal)}}
                                           : std::nullopt;
          }};
}

inline Syntax<DVec3> vector() {
  return {"X,Y,Z", "three numbers, such as 1,2.5,-3", [](const std::string& text) {
            const auto xyz = to_numbers<double, 3>(text, ',');
            return xyz ? std::optional{DVec3{(*xyz)[0], (*xyz)[1], (*xyz)[2]}} : std::nullopt;
          }};
}

inline Syntax<Size> size() {
  return {"WxH", "a width and a height above 0, such as 1920x1080", [](const std::string& text) {
            const auto sides = to_numbers<std::uint32_t, 2>(CLI::detail::to_lower(text), 'x');
            return sides && std::ranges::min(*sides) > 0 ? std::optional{Size{(*sides)[0], (*sides)[1]}} : std::nullopt;
          }};
}

inline Syntax<Color> background() {
  return {"#rrggbb|transparent", "'#rrggbb' or transparent", [](const std::string& text) -> std::optional<Color> {
            if (text == "transparent") {
              return Color::transparent();
            }
            const std::string digits = text.substr(text.starts_with('#') ? 1 : 0);
            const auto hex = to_number<std::uint32_t>(digits, 16);
            return hex && digits.size() == 6 ? std::optional{Color::srgb(*hex)} : std::nullopt;
          }};
}

template <class Value>
Syntax<Value> one_of(const std::vector<std::pair<std::string, Value>>& choices) {
  const std::string names = CLI::detail::join(choices, [](const auto& choice) { return choice.first; }, "|");
  return {names, "one of " + names, [choices](const std::string& text) {
            const auto found = std::ranges::find(choices, text, &std::pair<std::string, Value>::first);
            return found != choices.end() ? std::optional{found->second} : std::nullopt;
          }};
}

inline Syntax<std::string> text(std::string shown) {
  return {std::move(shown), "a value",
          [](const std::string& given) { return given.empty() ? std::nullopt : std::optional{given}; }};
}

inline Syntax<std::filesystem::path> path(std::string shown = "FILE") {
  return {std::move(shown), "a path",
          [](const std::string& given) { return given.empty() ? std::nullopt : std::optional{CLI::to_path(given)}; }};
}

}  // namespace myriad::cli
