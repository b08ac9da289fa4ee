#include "formats/document/object.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

namespace myriad::formats::document {
namespace {

constexpr std::size_t most_warnings = 100;

/// A swap of two neighbours is one edit, and letter case is none.
std::size_t edits_between(std::string_view one, std::string_view other) {
  constexpr std::size_t longest = 100;
  const std::string from = lower_case(one.substr(0, longest));
  const std::string to = lower_case(other.substr(0, longest));
  std::array<std::array<std::size_t, longest + 1>, 3> rows{};
  std::iota(rows[0].begin(), rows[0].end(), 0);
  for (std::size_t line = 1; line <= from.size(); ++line) {
    auto& row = rows[line % 3];
    const auto& above = rows[(line + 2) % 3];
    row[0] = line;
    for (std::size_t at = 1; at <= to.size(); ++at) {
      row[at] = std::min({above[at] + 1, row[at - 1] + 1, above[at - 1] + (from[line - 1] != to[at - 1] ? 1 : 0)});
      if (line > 1 && at > 1 && from[line - 1] == to[at - 2] && from[line - 2] == to[at - 1]) {
        row[at] = std::min(row[at], rows[(line + 1) % 3][at - 2] + 1);
      }
    }
  }
  return rows[from.size() % 3][to.size()];
}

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

void Warnings::add(Json place, const std::string& message) {
  add(place, message, [&] { return message; });
}

void Warnings::add(Json place, const std::string& kind, const std::function<std::string()>& message) {
  if (const auto found = by_kind_.find(kind); found != by_kind_.end()) {
    ++entries_[found->second].count;
  } else if (entries_.size() == most_warnings) {
    ++unlisted_;
  } else {
    by_kind_.emplace(kind, entries_.size());
    entries_.push_back({place.located(message())});
  }
}

std::vector<std::string> Warnings::list() const {
  std::vector<std::string> texts;
  texts.reserve(entries_.size() + 1);
  for (const auto& [text, count] : entries_) {
    texts.push_back(count == 1 ? text : fmt::format("{} (and in {} more)", text, count - 1));
  }
  if (unlisted_ != 0) {
    texts.push_back(fmt::format("{} more warnings are not listed", unlisted_));
  }
  return texts;
}

std::string_view nearest_name(std::string_view name, std::span<const std::string_view> known, std::size_t most_edits) {
  std::string_view nearest;
  for (const std::string_view candidate : known) {
    if (const std::size_t edits = edits_between(name, candidate);
        edits < most_edits || (edits == most_edits && nearest.empty())) {
      most_edits = edits;
      nearest = candidate;
    }
  }
  return nearest;
}

std::string suggestion(std::string_view nearest) {
  return nearest.empty() ? "" : fmt::format(" (did you mean {}?)", quote(nearest));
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
