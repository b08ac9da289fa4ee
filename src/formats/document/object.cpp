#include "formats/document/object.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace myriad::formats::document {
namespace {

Color hex_color(Reading& reading, Json value) {
  const std::string text = value.string();
  const std::string_view digits = std::string_view{text}.substr(text.starts_with('#') ? 1 : 0);
  if (digits.size() != 3 && digits.size() != 4 && digits.size() != 6 && digits.size() != 8) {
    reading.warn(value, "a colour needs 3, 4, 6 or 8 hex digits, so this one is white");
    return {};
  }
  const std::size_t width = digits.size() > 4 ? 2 : 1;
  std::array<float, 4> channels{1, 1, 1, 1};
  for (std::size_t index = 0; index * width < digits.size(); ++index) {
    const char* start = digits.data() + (index * width);
    unsigned byte = 0;
    if (std::from_chars(start, start + width, byte, 16).ptr != start + width) {
      value.fail("{} is no colour: only 0 to 9 and a to f are hex digits", quote(text));
    }
    channels[index] = static_cast<float>(width == 1 ? byte * 17 : byte) / 255;
  }
  return {channels[0], channels[1], channels[2], channels[3]};
}

Color array_color(Reading& reading, Json value) {
  std::array<float, 4> channels{0, 0, 0, 1};
  std::size_t count = 0;
  for (Entries entries{value}; entries.next(); ++count) {
    if (count < channels.size()) {
      channels[count] = static_cast<float>(entries.value().number());
    }
  }
  if (count != 3 && count != 4) {
    reading.warn(value, fmt::format("a colour has 3 or 4 numbers, and this one has {}", count));
  }
  return {channels[0], channels[1], channels[2], channels[3]};
}

Color object_color(Reading& reading, Json value) {
  Object object{reading, value};
  const Color color{object.get("r", object.get("x", 0.0F)), object.get("g", object.get("y", 0.0F)),
                    object.get("b", object.get("z", 0.0F)), object.get("a", object.get("w", 1.0F))};
  object.finish("a colour");
  return color;
}

Color any_color(Reading& reading, Json value) {
  switch (value.kind()) {
    case Kind::string:
      return hex_color(reading, value);
    case Kind::array:
      return array_color(reading, value);
    case Kind::object:
      return object_color(reading, value);
    case Kind::number:
      return Color::grey(static_cast<float>(value.number()));
    case Kind::flag:
      value.fail("must be a colour, such as \"#ff8800\" or [1, 0.5, 0]");
    default:
      return {};
  }
}

}  // namespace

std::vector<std::string> Reading::warning_lines() const {
  std::vector<std::string> lines;
  lines.reserve(warnings.listed.size() + 1);
  for (const auto& [place, message, count] : warnings.listed) {
    lines.push_back(place.located(count == 1 ? message : fmt::format("{} (and in {} more)", message, count - 1)));
  }
  if (warnings.unlisted != 0) {
    lines.push_back(fmt::format("{} more warnings are not listed", warnings.unlisted));
  }
  return lines;
}

void Reading::warn(Json place, const std::string& message) {
  if (!quiet) {
    warnings.add(place, message);
  }
}

double number_in(Json value, Range range) {
  const double number = value.number();
  if (range.open ? number > range.low && number < range.high : number >= range.low && number <= range.high) {
    return number;
  }
  if (std::isinf(range.high)) {
    value.fail("must be {} {}, not {}", range.open ? "above" : "at least", range.low, number);
  }
  value.fail("must be {} {} {} {}, not {}", range.open ? "between" : "from", range.low, range.open ? "and" : "to",
             range.high, number);
}

std::uint64_t whole_in(Json value, Range range, std::uint64_t most) {
  const double number =
      number_in(value, {std::max(range.low, 0.0), std::min({range.high, static_cast<double>(most), 0x1p63})});
  if (number != std::floor(number)) {
    value.fail("must be a whole number, not {}", number);
  }
  return static_cast<std::uint64_t>(number);
}

std::size_t find_word(Json value, std::span<const std::string_view> words) {
  const std::string text = value.string();
  auto found = std::ranges::find(words, text);
  if (found == words.end()) {
    found = std::ranges::find(words, lower_case(text), lower_case);
  }
  return static_cast<std::size_t>(found - words.begin());
}

std::size_t word_index(Json value, std::span<const std::string_view> words) {
  const std::size_t index = find_word(value, words);
  if (index == words.size()) {
    value.fail("must be one of {}, not {}", fmt::to_string(fmt::join(words, ", ")), quote(value.string()));
  }
  return index;
}

void read_numbers(Json value, std::span<double> numbers) {
  value.expect(Kind::array);
  std::size_t count = 0;
  for (Entries entries{value}; entries.next(); ++count) {
    if (count < numbers.size()) {
      numbers[count] = entries.value().number();
    }
  }
  if (count != numbers.size()) {
    value.fail("must have {} numbers, not {}", numbers.size(), count);
  }
}

DVec3 read_vector(Reading& reading, Json value) {
  if (!value.is(Kind::object)) {
    value.fail(R"(must be a vector, such as {{"x": 1, "y": 2, "z": 3}})");
  }
  Object object{reading, value};
  const DVec3 vector{object.get("x", 0.0), object.get("y", 0.0), object.get("z", 0.0)};
  object.finish("a vector");
  return vector;
}

Color read_color(Reading& reading, Json value) {
  const Color given = any_color(reading, value);
  const Color color{std::max(given.r, 0.0F), std::max(given.g, 0.0F), std::max(given.b, 0.0F),
                    std::clamp(given.a, 0.0F, 1.0F)};
  if (color != given) {
    reading.warn(value, "a colour is never under 0, nor its alpha over 1, so this one is clamped");
  }
  return color;
}

Object::Object(Reading& reading, Json value) : reading_{reading}, value_{value}, first_{reading.members.size()} {
  if (value) {
    value.expect(Kind::object);
  }
  if (first_ == 0 && !reading.unescaped_keys.empty()) {
    reading.unescaped_keys.clear();
  }
  for (Entries entries{value}; entries.next();) {
    std::string_view key = entries.key();
    if (key.data() != entries.raw_key().data()) {
      key = reading.unescaped_keys.emplace_back(key);
    }
    reading.members.push_back({key, entries.value()});
  }
  end_ = reading.members.size();
}

Json Object::operator[](std::string_view key) {
  if (asked_count_ < asked_.size()) {
    asked_[asked_count_++] = key.data();
  }
  Json found;
  for (std::size_t index = first_; index < end_; ++index) {
    Reading::Member& member = reading_.members[index];
    if (member.key == key) {
      if (!found.is(Kind::missing)) {
        reading_.warn(member.value, fmt::format("{} is given twice, and the last counts", quote(key)));
      }
      member.used = true;
      found = member.value;
    }
  }
  return found;
}

Json Object::required(std::string_view key) {
  const Json value = (*this)[key];
  if (!value) {
    std::vector<std::string_view> others;
    for (std::size_t index = first_; index < end_; ++index) {
      if (!reading_.members[index].used) {
        others.push_back(reading_.members[index].key);
      }
    }
    const std::string_view near = nearest_name(key, others, 2);
    value_.fail("{} is missing{}", quote(key), near.empty() ? "" : fmt::format(" (there is {})", quote(near)));
  }
  return value;
}

void Object::finish(std::string_view what) {
  for (std::size_t index = first_; index < end_ && !reading_.quiet; ++index) {
    const Reading::Member& member = reading_.members[index];
    if (member.used) {
      continue;
    }
    reading_.warnings.add(member.value, std::string{what} + '.' + std::string{member.key}, [&] {
      const std::vector<std::string_view> known(asked_.data(), asked_.data() + asked_count_);
      return fmt::format("{} of {} is kept, but has no effect{}", quote(member.key), what,
                         suggestion(nearest_name(member.key, known, std::min<std::size_t>(member.key.size() / 3, 3))));
    });
  }
}

}  // namespace myriad::formats::document
