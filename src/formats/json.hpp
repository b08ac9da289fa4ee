#pragma once

#include <fmt/base.h>

#include <array>
#include <cstdint>
#include <initializer_list>
#include <myriad/error.hpp>
#include <span>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "formats/file_io.hpp"
#include "formats/text.hpp"

// JSON is read in place. A tree of a million nodes would take too much time and memory, and a save must spell each
// number as the file did, so the text stays, with a table of where its objects and arrays end.
namespace myriad::formats {

class JsonFile;
struct JsonMember;

enum class Kind : std::uint8_t { missing, null, flag, number, string, array, object };

/// Where a value starts in its file. For storing millions, as it is a quarter of a cursor's size.
struct JsonPlace {
  std::uint32_t offset = 0;     ///< In bytes.
  std::uint32_t container = 0;  ///< The number of the first object or array that starts here or later.

  bool operator==(const JsonPlace&) const = default;
};

/// A cursor: a value of a JsonFile, or a missing one. Reading it as the wrong kind raises an Error that starts with the
/// file and the path. The path is searched for only then, so a cursor costs nothing to make.
class Json {
 public:
  Json() = default;
  bool operator==(const Json&) const = default;

  /// False for null too.
  explicit operator bool() const { return kind_ > Kind::null; }
  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] bool is(Kind wanted) const { return kind_ == wanted; }
  void expect(Kind wanted) const;
  [[nodiscard]] Json required() const;
  /// The same place, as if the value were missing.
  [[nodiscard]] Json nothing() const;
  [[nodiscard]] JsonPlace place() const { return place_; }
  /// As it is written.
  [[nodiscard]] std::string_view source() const;
  /// On one line, spaced as Myriad writes, and otherwise as it is written.
  [[nodiscard]] std::string printed() const;

  /// The last member of that name. A missing object has no members. `key` must outlive the cursor.
  [[nodiscard]] Json operator[](std::string_view key) const;
  /// The same, but a value that is no object is not an error.
  [[nodiscard]] Json find(std::string_view key) const { return is(Kind::object) ? (*this)[key] : nothing(); }
  [[nodiscard]] Json extension(std::string_view name) const { return (*this)["extensions"][name]; }

  [[nodiscard]] bool flag() const;
  [[nodiscard]] bool flag_or(bool fallback) const { return *this ? flag() : fallback; }
  [[nodiscard]] std::string string() const;
  /// Within a float's range, so that it can be narrowed.
  [[nodiscard]] double number() const;
  [[nodiscard]] double number_or(double fallback) const { return *this ? number() : fallback; }
  /// Whole, and from `least` to `most`. 1.0 and 1e2 are whole.
  [[nodiscard]] std::uint64_t integer(std::uint64_t least = 0, std::uint64_t most = max_integer) const;
  [[nodiscard]] std::uint64_t integer_or(std::uint64_t fallback) const { return *this ? integer() : fallback; }

  // These need `JsonFile::build_index`. Without an index, step through `Entries`.

  /// `string`, with no copy. Valid as long as the file.
  [[nodiscard]] std::string_view text() const;
  [[nodiscard]] std::string_view text_or(std::string_view fallback) const { return *this ? text() : fallback; }
  /// Which of `names` the text is.
  [[nodiscard]] std::size_t choice(std::initializer_list<std::string_view> names) const;
  /// Sorted by key.
  [[nodiscard]] std::vector<std::pair<std::string_view, Json>> members() const;
  /// A missing array is empty.
  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] Json at(std::size_t index) const;
  [[nodiscard]] std::vector<Json> items() const;
  /// An index of an element of `array`.
  [[nodiscard]] std::uint32_t index_in(Json array) const;
  [[nodiscard]] Json entry_in(Json array) const { return array.at(index_in(array)); }
  /// Of an object or an array, with those that are null. These two do not count as asking for an entry.
  [[nodiscard]] std::size_t entry_count() const;
  [[nodiscard]] JsonMember entry(std::size_t index) const;

  template <std::size_t count>
  [[nodiscard]] std::array<double, count> numbers_or(std::array<double, count> values) const {
    if (*this) {
      expect_numbers(count);
      for (std::size_t index = 0; index < count; ++index) {
        values[index] = at(index).number();
      }
    }
    return values;
  }
  /// Checks only the array's size.
  void expect_numbers(std::size_t count) const;

  /// `meshes[0].primitives[1].mode`. Costs O(the entries of all that it is in).
  [[nodiscard]] std::string path() const;
  /// `file: path: message`.
  [[nodiscard]] std::string located(std::string_view message) const;

  template <class... Arguments>
  [[noreturn]] void fail(ErrorCode code, fmt::format_string<const Arguments&...> format,
                         const Arguments&... arguments) const {
    raise(code, format.get(), fmt::make_format_args(arguments...));
  }
  template <class... Arguments>
  [[noreturn]] void fail(fmt::format_string<const Arguments&...> format, const Arguments&... arguments) const {
    raise(ErrorCode::bad_file, format.get(), fmt::make_format_args(arguments...));
  }

 private:
  friend JsonFile;
  friend class Entries;
  friend class PathFinder;
  /// Doubles hold every integer up to here, and sums of a few stay far inside 64 bits.
  static constexpr std::uint64_t max_integer = (std::uint64_t{1} << 53U) - 1;

  [[noreturn]] void raise(ErrorCode code, fmt::string_view format, fmt::format_args arguments) const;

  const JsonFile* file_ = nullptr;
  JsonPlace place_;  // with a missing key, that of the object that lacks it
  // The missing key. As a string_view, it would make every cursor 8 bytes larger.
  const char* key_ = nullptr;
  std::uint32_t key_size_ = 0;
  Kind kind_ = Kind::missing;
};

struct JsonMember {
  std::string_view key;  ///< Empty in an array.
  Json value;
  bool asked;  ///< Whether any cursor has stepped to it.
};

/// Steps through an object or an array, in the order of its text. Anything else has no entries.
class Entries {
 public:
  explicit Entries(Json container);

  /// Moves to the next entry, at first to the first. False at the end.
  bool next();
  [[nodiscard]] Json value() const { return value_; }
  /// Between its quotes, with its escapes.
  [[nodiscard]] std::string_view raw_key() const { return key_; }
  /// Valid until the next step, and if it is `raw_key`, as long as the file.
  [[nodiscard]] std::string_view key();

 private:
  Json value_;
  std::string_view key_;
  std::string unescaped_;
  JsonPlace rest_;
  bool in_object_ = false;
};

/// Gives `Json::path`. For values in the order of their text, all the searches together cost O(the text).
class PathFinder {
 public:
  [[nodiscard]] std::string path_of(Json value);

 private:
  struct Step {
    Json container;
    Entries entries;
    std::size_t count = 0;  ///< Of the entries that it has stepped to.
  };
  std::vector<Step> steps_;  // to the last value
};

/// How deep values may lie in each other.
struct Nesting {
  std::uint32_t most = 0;
  /// In a scene document or a prefab, it counts afresh in each node, so the nodes themselves may have any depth.
  bool within_nodes = false;
};

/// The checked text of one JSON object. Its cursors point into it, so it stays where it is.
class JsonFile {
 public:
  /// `borrowed` must outlive it. `name` starts each error, unless it is empty.
  JsonFile(std::string_view borrowed, std::string name, Nesting nesting, const OnProgress& on_progress = {});
  JsonFile(Bytes bytes, std::string name, Nesting nesting, const OnProgress& on_progress = {});
  JsonFile(const JsonFile&) = delete;
  JsonFile& operator=(const JsonFile&) = delete;

  /// For JSON whose entries refer to each other by number, as glTF's do. From now on, any entry is found at once, null
  /// counts as missing, and the file is for one thread, as cursors leave marks in it. Returns the bytes that it takes.
  std::uint64_t build_index(std::uint64_t most_bytes, const OnProgress& on_progress);

  [[nodiscard]] Json root() const { return at(root_); }
  [[nodiscard]] Json at(JsonPlace place) const;
  [[nodiscard]] std::size_t size() const { return text_.size(); }

 private:
  friend Json;
  friend Entries;
  class Scanner;
  struct Range {
    std::uint32_t start = 0;
    std::uint32_t size = 0;
  };
  struct IndexEntry {
    static constexpr std::uint32_t escaped = 0xffffffff;
    Range key;  ///< Of the text. With escapes, its size is `escaped`, and it is in `unescaped_`.
    JsonPlace value;
  };

  [[nodiscard]] std::span<const IndexEntry> entries_of(const Json& container) const;
  [[nodiscard]] std::string_view key_of(const IndexEntry& entry) const;
  /// `raw` is a string of the text, between its quotes.
  [[nodiscard]] std::string_view keep_unescaped(std::string_view raw) const;
  [[nodiscard]] Json ask_for(const IndexEntry& entry) const;

  Bytes owned_;
  std::string_view text_;
  std::string name_;
  JsonPlace root_;
  std::vector<JsonPlace> ends_;  // for each object and array: the place past its closing bracket
  std::uint32_t value_count_ = 0;

  std::vector<IndexEntry> index_;
  std::vector<Range> ranges_;                                         // for each object and array: its part of `index_`
  mutable std::vector<bool> asked_;                                   // for each of `index_`
  mutable std::unordered_map<std::uint32_t, std::string> unescaped_;  // by offset
};

/// Of a checked string, between its quotes.
[[nodiscard]] std::string unescaped(std::string_view raw);
/// Of the checked number at the start of `digits`. Infinite if it is too large.
[[nodiscard]] double number_of(std::string_view digits);
/// Past a byte-order mark and white space.
[[nodiscard]] std::string_view from_first_token(std::string_view text);

}  // namespace myriad::formats
