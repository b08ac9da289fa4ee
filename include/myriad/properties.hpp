#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

// Your own values on nodes, meshes, materials and models: see docs/properties.md. Plain values, for any thread.
namespace myriad {

class PropertyValue;

/// How deep lists and objects may lie in each other, with the Properties that holds them.
inline constexpr std::size_t max_property_depth = 64;

/// Named values, as in a JSON object, in the order of their keys. An empty one allocates nothing, and copies share
/// their values until one changes.
/// It refuses what no file could hold: text that is not UTF-8, and numbers that are not finite.
class Properties {
 public:
  struct Entry;

  Properties() = default;
  /// Of equal keys, the last counts.
  Properties(std::initializer_list<Entry> entries);
  explicit Properties(std::vector<Entry> entries);

  /// From the text of a JSON object.
  [[nodiscard]] static Properties from_json(std::string_view text);
  /// On one line.
  [[nodiscard]] std::string json() const;

  [[nodiscard]] bool empty() const { return !entries_; }
  [[nodiscard]] std::size_t size() const;
  // These pointers are valid until the next change.
  [[nodiscard]] const Entry* begin() const;
  [[nodiscard]] const Entry* end() const;
  /// Null if there is no such key.
  [[nodiscard]] const PropertyValue* find(std::string_view key) const;
  /// A null value if there is no such key.
  [[nodiscard]] PropertyValue operator[](std::string_view key) const;

  /// Each costs O(size). To build many at once, pass them to the constructor.
  void set(std::string key, PropertyValue value);
  void erase(std::string_view key);

  bool operator==(const Properties& other) const { return entries_ == other.entries_ || equals(other); }

 private:
  [[nodiscard]] bool equals(const Properties& other) const;

  std::shared_ptr<const std::vector<Entry>> entries_;  // null if there are none
};

/// Null, a flag, a number, text, a list or an object. Whole numbers keep all of their 64 bits, and 1 equals 1.0.
class PropertyValue {
 public:
  using List = std::vector<PropertyValue>;
  /// A whole number is unsigned only if it is too large to be signed.
  using Variant =
      std::variant<std::nullptr_t, bool, std::int64_t, std::uint64_t, double, std::string, List, Properties>;

  PropertyValue() = default;
  // NOLINTBEGIN(google-explicit-constructor): written as `set_property("mass", 2.5)`
  PropertyValue(std::nullptr_t /*null*/) {}
  template <std::same_as<bool> Flag>
  PropertyValue(Flag value) : value_{value} {}
  template <std::integral Whole>
    requires(!std::same_as<Whole, bool>)
  PropertyValue(Whole value) : value_{static_cast<std::int64_t>(value)} {
    if (std::cmp_greater(+value, std::numeric_limits<std::int64_t>::max())) {
      value_ = static_cast<std::uint64_t>(value);
    }
  }
  PropertyValue(double value) : value_{value} {}
  PropertyValue(const char* value) : value_{std::string{value}} {}
  PropertyValue(std::string_view value) : value_{std::string{value}} {}
  PropertyValue(std::string value) : value_{std::move(value)} {}
  PropertyValue(List value) : value_{std::move(value)} {}
  PropertyValue(Properties value) : value_{std::move(value)} {}
  // NOLINTEND(google-explicit-constructor)

  [[nodiscard]] bool is_null() const { return value_.index() == 0; }
  // Each is empty for a value of another kind.
  [[nodiscard]] std::optional<bool> flag() const;
  /// Also of a whole number.
  [[nodiscard]] std::optional<double> number() const;
  /// Also of 2.0, but not of 2.5.
  [[nodiscard]] std::optional<std::int64_t> integer() const;
  [[nodiscard]] std::optional<std::string> text() const;
  [[nodiscard]] List list() const;
  [[nodiscard]] Properties object() const;
  /// An object's member, or else a null value.
  [[nodiscard]] PropertyValue operator[](std::string_view key) const;
  /// For `std::visit`.
  [[nodiscard]] const Variant& variant() const { return value_; }
  /// On one line.
  [[nodiscard]] std::string json() const;

  bool operator==(const PropertyValue& other) const;

 private:
  Variant value_;
};

struct Properties::Entry {
  std::string key{};
  PropertyValue value{};
  bool operator==(const Entry&) const = default;
};

}  // namespace myriad
