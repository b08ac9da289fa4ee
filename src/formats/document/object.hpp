#pragma once

#include <array>
#include <deque>
#include <limits>
#include <myriad/document.hpp>
#include <span>

#include "formats/document/spelling.hpp"
#include "formats/warnings.hpp"

// Reading the format's objects and values, and noticing the keys that nobody asked for.
namespace myriad::formats::document {

/// What the Objects of one load share.
struct Reading {
  struct Member {
    std::string_view key;
    Json value;
    bool used = false;
  };

  Warnings warnings;
  bool quiet = false;
  double metre = 1;             ///< In the document's units, for defaults that are lengths.
  std::vector<Member> members;  ///< Of the Objects that are open, innermost last.
  std::deque<std::string> unescaped_keys;

  void warn(Json place, const std::string& message);
  [[nodiscard]] std::vector<std::string> warning_lines() const;
};

struct Range {
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();
  bool open = false;  ///< Without its ends.
};
inline constexpr Range not_negative{0};
inline constexpr Range positive{.low = 0, .open = true};
inline constexpr Range fraction{0, 1};

[[nodiscard]] double number_in(Json value, Range range);
/// 1.0 and 1e2 are whole.
[[nodiscard]] std::uint64_t whole_in(Json value, Range range, std::uint64_t most);
/// Which of the words it is, in any letter case. `words.size()` if it is none of them.
[[nodiscard]] std::size_t find_word(Json value, std::span<const std::string_view> words);
[[nodiscard]] std::size_t word_index(Json value, std::span<const std::string_view> words);
/// An array of just so many.
void read_numbers(Json value, std::span<double> numbers);
[[nodiscard]] DVec3 read_vector(Reading& reading, Json value);
[[nodiscard]] Color read_color(Reading& reading, Json value);

/// Calls `visit` with each entry of an array. Nothing, or null, has none.
template <class Visit>
void for_each_item(Json array, const Visit& visit) {
  if (array) {
    array.expect(Kind::array);
  }
  for (Entries entries{array}; entries.next();) {
    visit(entries.value());
  }
}

/// Runs `build`. If the scene refuses an argument, that becomes an error about this place in the file.
template <class Build>
void at_place(Json place, const Build& build) {
  try {
    build();
  } catch (const Error& error) {
    if (error.code() != ErrorCode::invalid_argument) {
      throw;
    }
    place.fail("{}", error.what());
  }
}

/// A JSON object, or with nothing or null, an empty one. Keys are string literals.
class Object {
 public:
  Object(Reading& reading, Json value);
  /// The one at `key` of another.
  Object(Object& outer, std::string_view key) : Object{outer.reading_, outer[key]} {}
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;
  ~Object() { reading_.members.resize(first_); }

  explicit operator bool() const { return static_cast<bool>(value_); }
  [[nodiscard]] Json place() const { return value_; }
  [[nodiscard]] Reading& reading() const { return reading_; }

  Json operator[](std::string_view key);
  Json required(std::string_view key);
  /// At the value of `key`.
  void warn(std::string_view key, const std::string& message) { reading_.warn((*this)[key], message); }

  /// Sets `into`, if the key is there. An integer, a number, a vector, a colour, a flag or a string, or an optional
  /// one.
  template <class Type>
  void read(std::string_view key, Type& into, Range range = {}) {
    if (const Json value = (*this)[key]; value || (value.is(Kind::null) && std::same_as<Type, Color>)) {
      convert(value, into, range);
    }
  }
  template <class Type>
  [[nodiscard]] Type get(std::string_view key, Type fallback, Range range = {}) {
    read(key, fallback, range);
    return fallback;
  }
  template <class Type>
  [[nodiscard]] Type need(std::string_view key, Range range = {}) {
    Type value{};
    convert(required(key), value, range);
    return value;
  }
  template <class Enum>
  [[nodiscard]] std::optional<Enum> word(std::string_view key, std::span<const std::string_view> words) {
    const Json value = (*this)[key];
    return value ? std::optional{static_cast<Enum>(word_index(value, words))} : std::nullopt;
  }

  /// Calls `visit` with each object of the array at `key`, and then finishes that object as `what`.
  template <class Visit>
  void for_each(std::string_view key, std::string_view what, const Visit& visit) {
    for_each_item((*this)[key], [&](Json item) {
      item.expect(Kind::object);
      Object object{reading_, item};
      visit(object);
      object.finish(what);
    });
  }

  /// Reports the keys that were not asked for. `what` names the object in that warning.
  void finish(std::string_view what);

 private:
  template <class Type>
  void convert(Json value, std::optional<Type>& into, Range range) {
    convert(value, into.emplace(), range);
  }
  template <class Type>
  void convert(Json value, Type& into, Range range) {
    if constexpr (std::same_as<Type, bool>) {
      into = value.flag();
    } else if constexpr (std::integral<Type>) {
      into = static_cast<Type>(whole_in(value, range, std::numeric_limits<Type>::max()));
    } else if constexpr (std::floating_point<Type>) {
      into = static_cast<Type>(number_in(value, range));
    } else if constexpr (std::same_as<Type, std::string>) {
      into = value.string();
    } else if constexpr (std::same_as<Type, Color>) {
      into = read_color(reading_, value);
    } else if constexpr (Type::length() == 3) {
      into = read_vector(reading_, value);
    } else {
      std::array<double, Type::length()> numbers{};
      read_numbers(value, numbers);
      for (int axis = 0; axis < Type::length(); ++axis) {
        into[axis] = static_cast<Type::value_type>(numbers[static_cast<std::size_t>(axis)]);
      }
    }
  }

  Reading& reading_;
  Json value_;
  std::size_t first_;
  std::size_t end_;
  std::size_t asked_count_ = 0;
  std::array<const char*, 40> asked_;  // not cleared: a load makes millions of these
};

}  // namespace myriad::formats::document
