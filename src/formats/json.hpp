#pragma once

#include <fmt/base.h>

#include <array>
#include <cstdint>
#include <initializer_list>
#include <myriad/error.hpp>
#include <myriad/files.hpp>
#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "formats/json_text.hpp"

namespace myriad::formats {

class JsonFile;
struct JsonMember;

/// One value of a JsonFile.
struct JsonEntry {
  /// Of the text. A string that had escapes has this size, and starts at its index among the unescaped ones.
  struct Range {
    static constexpr std::uint32_t escaped = 0xffffffff;
    std::uint32_t start = 0;
    std::uint32_t size = 0;
  };
  Range source;
  Range key;
  Range inside;  ///< A string's text, or the entries of an array or an object. An object's are sorted by key.
};

/// A place in a JSON file, which may hold nothing; null counts as nothing. Reading it as the wrong type raises an Error
/// that starts with the file and the path. The path is searched for only then, so a cursor costs nothing to make.
class Json : public CanFail<Json> {
 public:
  explicit operator bool() const { return value_ != nullptr; }
  /// As it is written. Where it lies tells one place from another.
  [[nodiscard]] std::string_view source() const;
  /// A copy that can be edited. Using one takes stack for each level of nesting.
  [[nodiscard]] nlohmann::json tree() const;
  [[nodiscard]] Json required() const;
  /// The same place, as if it held nothing.
  [[nodiscard]] Json nothing() const;

  /// A missing object has no members. `key` must outlive the cursor.
  [[nodiscard]] Json operator[](std::string_view key) const;
  [[nodiscard]] Json extension(std::string_view name) const { return (*this)["extensions"][name]; }
  [[nodiscard]] std::vector<std::pair<std::string_view, Json>> members() const;

  /// A missing array is empty.
  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] Json at(std::size_t index) const;
  [[nodiscard]] std::vector<Json> items() const;

  /// Of an object or an array, with those that are null. These two do not count as asking for an entry.
  [[nodiscard]] std::size_t entry_count() const { return value_->inside.size; }
  [[nodiscard]] JsonMember entry(std::size_t index) const;

  [[nodiscard]] bool is_object() const;
  [[nodiscard]] bool is_array() const;
  [[nodiscard]] bool is_text() const;
  [[nodiscard]] bool flag_or(bool fallback) const;
  [[nodiscard]] std::string_view text() const;
  [[nodiscard]] std::string_view text_or(std::string_view fallback) const { return *this ? text() : fallback; }
  /// Within a float's range, so that it can be narrowed.
  [[nodiscard]] double number() const;
  [[nodiscard]] double number_or(double fallback) const { return *this ? number() : fallback; }
  /// Whole, and from `least` to `most`. 1.0 and 1e2 are whole.
  [[nodiscard]] std::uint64_t integer(std::uint64_t least = 0, std::uint64_t most = max_integer) const;
  [[nodiscard]] std::uint64_t integer_or(std::uint64_t fallback) const { return *this ? integer() : fallback; }
  /// An index of an element of `array`.
  [[nodiscard]] std::uint32_t index_in(Json array) const;
  [[nodiscard]] Json entry_in(Json array) const { return array.at(index_in(array)); }
  /// Which of `names` the text is.
  [[nodiscard]] std::size_t choice(std::initializer_list<std::string_view> names) const;

  template <std::size_t count>
  [[nodiscard]] std::array<double, count> numbers_or(std::array<double, count> values) const {
    if (*this && size() != count) {
      fail("must have {} numbers, not {}", count, size());
    }
    for (std::size_t index = 0; *this && index < count; ++index) {
      values[index] = at(index).number();
    }
    return values;
  }

  /// `meshes[0].primitives[1].mode`. Costs O(the entries of all that it is in).
  [[nodiscard]] std::string path() const;

 private:
  friend CanFail<Json>;
  friend JsonFile;
  /// Doubles hold every integer up to here, and sums of a few stay far inside 64 bits.
  static constexpr std::uint64_t max_integer = (std::uint64_t{1} << 53U) - 1;

  Json(const JsonFile& file, const JsonEntry& value);
  [[noreturn]] void raise(ErrorCode code, fmt::string_view format, fmt::format_args arguments) const;
  [[nodiscard]] Kind kind() const;
  void expect(Kind wanted) const;

  const JsonFile* file_;
  const JsonEntry* value_;
  const JsonEntry* nearest_;  // the value, a null, or the object that lacks `missing_key_`
  std::string_view missing_key_;
};

struct JsonMember {
  std::string_view key;  ///< Empty in an array.
  Json value;
  Kind kind;
  bool asked;  ///< Whether any cursor has stepped to it.
};

/// An index of every value of a Text, since glTF's entries refer to each other by number. Its cursors point into it, so
/// it stays where it is. For one thread, as they leave marks in it.
class JsonFile {
 public:
  /// `text` must outlive it. `name` starts each error, unless it is empty.
  JsonFile(std::string_view text, std::string name, const ReadLimits& limits = {}, const OnProgress& on_progress = {});
  JsonFile(const JsonFile&) = delete;
  JsonFile& operator=(const JsonFile&) = delete;

  [[nodiscard]] Json root() const { return {*this, entries_.front()}; }
  /// The bytes that it takes.
  [[nodiscard]] std::uint64_t memory() const { return memory_; }

 private:
  friend Json;
  void add_all(Value root, const OnProgress& on_progress);
  void add(Value value, std::string_view raw_key);
  void sort_members(JsonEntry::Range& members);
  [[nodiscard]] JsonEntry::Range keep(std::string_view raw);
  [[nodiscard]] std::string_view text_of(JsonEntry::Range range) const;
  [[nodiscard]] Json ask_for(const JsonEntry& entry) const;
  [[nodiscard]] std::span<const JsonEntry> inside(const JsonEntry& container) const;

  std::string_view text_;
  std::string name_;
  std::uint64_t memory_ = 0;
  std::vector<JsonEntry> entries_;
  std::vector<std::string> unescaped_;
  mutable std::vector<bool> asked_;  // for each entry
};

/// Text from a file, fit for a message: in quotes, cut short if long, and with control characters escaped.
[[nodiscard]] std::string quote(std::string_view text);

/// `place: message`, or the message alone if the place is empty.
[[nodiscard]] std::string located(std::string_view place, std::string_view message);

}  // namespace myriad::formats
