#pragma once

#include <fmt/base.h>

#include <myriad/error.hpp>
#include <string>

#include "base/text.hpp"
#include "formats/can_fail.hpp"
#include "formats/file_io.hpp"

// JSON that is read where it lies. A tree of a million nodes would not fit the time or the memory that a load has, and
// a save must give back each number as it was spelled, so the text stays, with an index of its objects and arrays.
namespace myriad::formats {

class Text;

enum class Kind : std::uint8_t { missing, null, flag, number, string, array, object };

/// Of the checked value that starts with this letter.
[[nodiscard]] constexpr Kind kind_of(char first) {
  switch (first) {
    case '\0':
      return Kind::missing;
    case '{':
      return Kind::object;
    case '[':
      return Kind::array;
    case '"':
      return Kind::string;
    case 'n':
      return Kind::null;
    case 't':
    case 'f':
      return Kind::flag;
    default:
      return Kind::number;
  }
}
/// For messages: "an array".
[[nodiscard]] std::string_view words_for(Kind kind);

/// A place in a Text, or none. Reading it as the wrong kind raises an Error that starts with the file and the path.
class Value : public CanFail<Value> {
 public:
  Value() = default;

  /// False for null too.
  explicit operator bool() const { return kind() > Kind::null; }
  [[nodiscard]] Kind kind() const;
  [[nodiscard]] bool is(Kind wanted) const { return kind() == wanted; }
  void expect(Kind wanted) const;

  [[nodiscard]] bool flag() const;
  [[nodiscard]] double number() const;
  [[nodiscard]] std::string string() const;
  /// The last member of that name. None, if there is none or this is no object.
  [[nodiscard]] Value operator[](std::string_view key) const;
  /// As it is written.
  [[nodiscard]] std::string_view raw() const;
  /// On one line, spaced as Myriad writes, and otherwise as it is written.
  [[nodiscard]] std::string printed() const;

  /// `nodes[3].components[0].mesh`. Costs O(the entries of all that it is in).
  [[nodiscard]] std::string path() const;
  /// `file: path: message`.
  [[nodiscard]] std::string located(std::string_view message) const;

  /// In bytes, from the start of the text.
  [[nodiscard]] std::uint32_t offset() const { return at_; }
  bool operator==(const Value& other) const { return text_ == other.text_ && at_ == other.at_ && box_ == other.box_; }

 private:
  friend CanFail<Value>;
  friend Text;
  friend class Entries;
  friend class PathFinder;
  Value(const Text* text, std::uint32_t at, std::uint32_t box) : text_{text}, at_{at}, box_{box} {}
  [[noreturn]] void raise(ErrorCode code, fmt::string_view format, fmt::format_args arguments) const;

  const Text* text_ = nullptr;
  std::uint32_t at_ = 0;
  std::uint32_t box_ = 0;  // the first object or array that starts here or later
};

/// Steps through an object or an array. Anything else has no entries.
class Entries {
 public:
  explicit Entries(Value container);

  /// Moves to the next entry, at first to the first. False at the end.
  bool next();
  [[nodiscard]] Value value() const { return value_; }
  /// Between its quotes, with its escapes.
  [[nodiscard]] std::string_view raw_key() const { return key_; }
  /// Valid until the next step, and if it is `raw_key`, as long as the text.
  [[nodiscard]] std::string_view key();

 private:
  Value value_;
  std::string_view key_;
  std::string unescaped_;
  std::uint32_t at_ = 0;
  std::uint32_t box_ = 0;
  bool in_object_ = false;
};

/// Gives `Value::path`. For values in the order of their text, all the searches together cost O(the text).
class PathFinder {
 public:
  [[nodiscard]] std::string path_of(Value value);

 private:
  struct Step {
    Value container;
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

/// Checked JSON. Its values point into it, so it stays where it is.
class Text {
 public:
  /// `name` starts each error, unless it is empty.
  Text(Bytes bytes, std::string name, Nesting nesting, const OnProgress& on_progress = {});
  /// The same, of text that outlives it.
  Text(std::string_view borrowed, std::string name, Nesting nesting, const OnProgress& on_progress = {});
  Text(const Text&) = delete;
  Text& operator=(const Text&) = delete;

  [[nodiscard]] Value root() const { return {this, start_, 0}; }
  [[nodiscard]] std::size_t size() const { return all_.size(); }
  /// At every depth, the root too.
  [[nodiscard]] std::uint32_t value_count() const { return value_count_; }

 private:
  friend Value;
  friend Entries;
  class Scanner;
  struct Box {
    std::uint32_t end = 0;   ///< Past its closing bracket.
    std::uint32_t next = 0;  ///< The first box that is not inside it.
  };

  void scan(Nesting nesting, const OnProgress& on_progress);
  [[nodiscard]] const char* chars() const { return all_.data(); }

  Bytes owned_;
  std::string_view all_;
  std::string name_;
  std::vector<Box> boxes_;  // in the order in which they open
  std::uint32_t start_ = 0;
  std::uint32_t value_count_ = 0;
};

/// Of a checked string, between its quotes.
[[nodiscard]] std::string unescaped(std::string_view raw);
/// Of a checked number. Infinite if it is too large.
[[nodiscard]] double number_of(std::string_view digits);
/// One step of a path: `.key`, or `["odd key"]`.
[[nodiscard]] std::string step_to(std::string_view key);

/// Past a byte-order mark and white space.
[[nodiscard]] std::string_view from_first_token(std::string_view text);

}  // namespace myriad::formats
