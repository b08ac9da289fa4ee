#pragma once

#include <myriad/color.hpp>
#include <myriad/math.hpp>
#include <optional>

#include "formats/json.hpp"

// Writing JSON objects, and merging them into those that were read. All is spaced as `Json::printed` spaces it, so that
// what one save writes, the next keeps byte for byte.
namespace myriad::formats::document {

/// Text that is JSON already.
struct Raw {
  std::string text;
  bool operator==(const Raw&) const = default;
};

[[nodiscard]] inline std::string json(Raw value) { return std::move(value.text); }
[[nodiscard]] std::string json(bool value);
[[nodiscard]] std::string json(std::uint32_t value);
[[nodiscard]] std::string json(std::uint64_t value);
[[nodiscard]] std::string json(float value);
[[nodiscard]] std::string json(double value);
/// Bytes that are no UTF-8 become U+FFFD.
[[nodiscard]] std::string json(std::string_view value);
[[nodiscard]] std::string json(const Vec3& value);
[[nodiscard]] std::string json(const DVec3& value);
[[nodiscard]] std::string json(const DVec2& value);
[[nodiscard]] std::string json(const Vec4& value);
[[nodiscard]] std::string json(const Color& value);

/// An array of what `write` gives for each item.
template <class Items, class Write>
[[nodiscard]] Raw list(const Items& items, const Write& write) {
  std::string text = "[";
  for (const auto& item : items) {
    text += text.size() > 1 ? ", " : "";
    text += json(write(item));
  }
  return {text + ']'};
}

template <class Items>
[[nodiscard]] Raw list(const Items& items) {
  return list(items, [](const auto& item) { return item; });
}

struct Member {
  std::string_view key;  ///< As it is written between its quotes.
  std::string text;
};

[[nodiscard]] Raw one_line(const std::vector<Member>& members);

/// The keys that Myriad knows of one object, and their values. Keys are string literals.
class Fields {
 public:
  /// With `whole`, it also notes the keys that it leaves out, which `merged_into` needs.
  explicit Fields(bool whole = false) : whole_{whole} {}

  template <class Type>
  Fields& put(std::string_view key, const Type& value) {
    return add(key, json(value), State::set);
  }
  template <class Type>
  Fields& put(std::string_view key, const std::optional<Type>& value) {
    return value ? put(key, *value) : unset(key);
  }
  /// Left out if it is the default.
  template <class Type>
  Fields& put(std::string_view key, const Type& value, const std::type_identity_t<Type>& fallback) {
    if (value != fallback) {
      return put(key, value);
    }
    return whole_ ? add(key, json(value), State::implied) : *this;
  }
  /// Left out if it is empty.
  Fields& nest(std::string_view key, const Fields& inner) {
    return inner.empty() ? unset(key) : put(key, inner.object());
  }
  Fields& unset(std::string_view key) { return whole_ ? add(key, "", State::unset) : *this; }
  /// The last key is rewritten whenever its object changes, as its meaning in the file may depend on another key.
  /// Flags always are.
  Fields& coupled();

  [[nodiscard]] bool whole() const { return whole_; }
  [[nodiscard]] bool empty() const;
  [[nodiscard]] Raw object() const { return one_line(merged_into({}, nullptr)); }
  /// Merges these fields into `original`, the JSON that `before` was read from. Its members keep their order, unchanged
  /// and unknown ones keep their text, and new ones follow.
  [[nodiscard]] std::vector<Member> merged_into(Json original, const Fields* before) const;

  bool operator==(const Fields&) const = default;

 private:
  enum class State : std::uint8_t { set, implied, unset };
  struct Field {
    std::string_view key;
    std::string text;
    State state;
    bool coupled;
    bool operator==(const Field&) const = default;
  };

  Fields& add(std::string_view key, std::string text, State state);
  [[nodiscard]] const Field* find(std::string_view key) const;

  std::vector<Field> fields_;
  bool whole_;
};

}  // namespace myriad::formats::document
