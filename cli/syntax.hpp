#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <functional>
#include <glm/geometric.hpp>
#include <myriad/text.hpp>

#include "commands.hpp"

// How the flags' values are written.
namespace myriad::cli {

/// All of `text` but for spaces around it, as one finite number. No locale changes it.
template <class Number, class... Base>
std::optional<Number> to_number(std::string_view text, Base... base) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  text = text.substr(0, text.find_last_not_of(' ') + 1);
  Number number{};
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(std::to_address(text.begin()), end, number, base...);
  return error == std::errc{} && stop == end && std::isfinite(number) ? std::optional{number} : std::nullopt;
}

/// Numbers with a separator between them, or none if any is no number.
template <class Number>
std::vector<Number> to_list(std::string_view text, std::string_view separators = ",") {
  std::vector<Number> list;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find_first_of(separators, start), text.size());
    const auto number = to_number<Number>(text.substr(start, end - start));
    if (!number) {
      return {};
    }
    list.push_back(*number);
    start = end + 1;
  }
  return list;
}

/// Exactly `count` of them.
template <class Number, std::size_t count>
std::optional<std::array<Number, count>> to_numbers(std::string_view text, std::string_view separators = ",") {
  const std::vector<Number> list = to_list<Number>(text, separators);
  if (list.size() != count) {
    return std::nullopt;
  }
  std::array<Number, count> numbers{};
  std::ranges::copy(list, numbers.begin());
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

/// A whole number, with K, M, G or T after it for powers of 1024.
inline Syntax<std::uint64_t> amount(std::string shown) {
  return {std::move(shown), "a whole number above 0, such as 4096, 500M or 2G",
          [](std::string_view text) -> std::optional<std::uint64_t> {
            const std::size_t letter = std::string_view{"KkMmGgTt"}.find(text.empty() ? ' ' : text.back());
            const std::size_t shift = letter == std::string_view::npos ? 0 : 10 * (1 + (letter / 2));
            const std::uint64_t count =
                to_number<std::uint64_t>(text.substr(0, text.size() - (shift == 0 ? 0 : 1))).value_or(0);
            return count > 0 && count << shift >> shift == count ? std::optional{count << shift} : std::nullopt;
          }};
}

inline Syntax<std::uint32_t> frame_count() {
  return number<std::uint32_t>("N", "a whole number from 1 to " + std::to_string(most_frames),
                               [](std::uint32_t count) { return count > 0 && count <= most_frames; });
}

/// Shard N is shard 0, so that they can be numbered from either 0 or 1.
inline Syntax<Shard> shard() {
  return {"I/N", "a shard and the number of shards, such as 2/8", [](const std::string& text) {
            const auto [index, count] =
                to_numbers<std::uint32_t, 2>(text, "/").value_or(std::array<std::uint32_t, 2>{});
            return count > 0 && index <= count ? std::optional{Shard{index % count, count}} : std::nullopt;
          }};
}

inline Syntax<Labelled> labelled() {
  return {"NAME=N", "a node's name and a whole number of 32 bits, such as Wheel=3", [](const std::string& text) {
            const std::size_t sign = text.rfind('=');
            const auto label =
                sign == std::string::npos ? std::nullopt : to_number<std::uint32_t>(text.substr(sign + 1));
            return label ? std::optional{Labelled{text.substr(0, sign), *label}} : std::nullopt;
          }};
}

inline Syntax<Fog> fog() {
  return {"DENSITY|START,END", "a density of 0 or more, such as 0.02, or a start and a farther end, such as 10,200",
          [](const std::string& text) -> std::optional<Fog> {
            if (const auto density = to_number<float>(text); density >= 0) {
              return Fog{.density = *density};
            }
            const auto [start, end] = to_numbers<float, 2>(text).value_or(std::array<float, 2>{});
            return start >= 0 && end > start ? std::optional{Fog{.mode = FogMode::linear, .start = start, .end = end}}
                                             : std::nullopt;
          }};
}

inline Syntax<SectionPlane> section_plane() {
  return {"X,Y,Z,NX,NY,NZ", "a point and a direction, such as 0,0,0,1,0,0", [](const std::string& text) {
            const auto [x, y, z, nx, ny, nz] = to_numbers<double, 6>(text).value_or(std::array<double, 6>{});
            const DVec3 normal{nx, ny, nz};
            return glm::length(normal) > 0 ? std::optional{SectionPlane{{x, y, z}, glm::normalize(normal)}}
                                           : std::nullopt;
          }};
}

inline Syntax<DVec3> vector() {
  return {"X,Y,Z", "three numbers, such as 1,2.5,-3", [](const std::string& text) {
            const auto xyz = to_numbers<double, 3>(text);
            return xyz ? std::optional{DVec3{(*xyz)[0], (*xyz)[1], (*xyz)[2]}} : std::nullopt;
          }};
}

/// So many numbers as one of `counts` says.
inline Syntax<std::vector<double>> numbers(std::string shown, std::string expected, std::vector<std::size_t> counts) {
  return {std::move(shown), std::move(expected), [counts = std::move(counts)](const std::string& text) {
            const std::vector<double> all = to_list<double>(text);
            return std::ranges::count(counts, all.size()) > 0 ? std::optional{all} : std::nullopt;
          }};
}

inline Syntax<Size> size() {
  return {"WxH", "a width and a height above 0, such as 1920x1080", [](const std::string& text) {
            const bool is_square = text.find_first_of("xX,") == std::string::npos;
            const auto sides = to_numbers<std::uint32_t, 2>(is_square ? text + 'x' + text : text, "xX,");
            return sides && std::ranges::min(*sides) > 0 ? std::optional{Size{(*sides)[0], (*sides)[1]}} : std::nullopt;
          }};
}

inline Syntax<Color> background() {
  return {"#rrggbb|transparent", "'#rrggbb' or transparent", [](const std::string& text) -> std::optional<Color> {
            if (lower_case(text) == "transparent") {
              return Color::transparent();
            }
            const std::string digits = text.substr(text.starts_with('#') ? 1 : 0);
            const auto hex = to_number<std::uint32_t>(digits, 16);
            return hex && digits.size() == 6 ? std::optional{Color::srgb(*hex)} : std::nullopt;
          }};
}

template <class Value>
Syntax<Value> one_of(const std::vector<std::pair<std::string, Value>>& choices) {
  std::string names;
  for (const auto& choice : choices) {
    names += (names.empty() ? "" : "|") + choice.first;
  }
  return {names, "one of " + names, [choices](const std::string& text) {
            const auto found = std::ranges::find(choices, lower_case(text), &std::pair<std::string, Value>::first);
            return found != choices.end() ? std::optional{found->second} : std::nullopt;
          }};
}

inline Syntax<std::string> text(std::string shown) {
  return {std::move(shown), "a value",
          [](const std::string& given) { return given.empty() ? std::nullopt : std::optional{given}; }};
}

inline Syntax<std::filesystem::path> path(std::string shown = "FILE") {
  return {std::move(shown), "a path", [](const std::string& given) {
            const bool is_path = !given.empty() && given.find('\0') == std::string::npos;
            return is_path ? std::optional{path_of(given)} : std::nullopt;
          }};
}

}  // namespace myriad::cli
