#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <myriad/properties.hpp>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace myriad {
namespace {

using Entry = Properties::Entry;
using List = PropertyValue::List;

/// `depth` counts the lists and objects that it lies in.
void check_value(std::string_view key, const PropertyValue& value, std::size_t depth) {
  const PropertyValue::Variant& held = value.variant();
  const auto* list = std::get_if<List>(&held);
  const auto* object = std::get_if<Properties>(&held);
  if ((list != nullptr || object != nullptr) && depth == max_property_depth) {
    fail(ErrorCode::limit, "the property {} nests more than {} deep", json_string(key), max_property_depth);
  }
  if (list != nullptr) {
    for (const PropertyValue& item : *list) {
      check_value(key, item, depth + 1);
    }
  } else if (object != nullptr) {
    for (const Entry& entry : *object) {
      check_value(key, entry.value, depth + 1);
    }
  } else if (const auto* text = std::get_if<std::string>(&held); text != nullptr && !is_utf8(*text)) {
    fail(ErrorCode::invalid_argument, "the property {} holds text that is not UTF-8", json_string(key));
  } else if (!std::isfinite(value.number().value_or(0))) {
    fail(ErrorCode::invalid_argument,
         "the property {} holds {}, but numbers must be finite; use null for a missing one", json_string(key),
         *value.number());
  }
}

void check_entry(std::string_view key, const PropertyValue& value) {
  if (!is_utf8(key)) {
    fail(ErrorCode::invalid_argument, "the name of the property {} is not UTF-8", json_string(key));
  }
  check_value(key, value, 1);
}

std::string_view key_of(const Entry& entry) { return entry.key; }

std::shared_ptr<const std::vector<Entry>> shared(std::vector<Entry> entries) {
  return entries.empty() ? nullptr : std::make_shared<const std::vector<Entry>>(std::move(entries));
}

void append_json(const PropertyValue& value, std::string& text);

/// Spaced as scene documents are.
void append_json(const Properties& object, std::string& text) {
  text += '{';
  for (const Entry& entry : object) {
    text.append(&entry == object.begin() ? " " : ", ").append(json_string(entry.key)).append(": ");
    append_json(entry.value, text);
  }
  text += object.empty() ? "}" : " }";
}

void append_json(const PropertyValue& value, std::string& text) {
  const auto append = [&]<class Held>(const Held& held) {
    if constexpr (std::is_same_v<Held, std::nullptr_t>) {
      text += "null";
    } else if constexpr (std::is_same_v<Held, std::string>) {
      text += json_string(held);
    } else if constexpr (std::is_same_v<Held, Properties>) {
      append_json(held, text);
    } else if constexpr (std::is_same_v<Held, List>) {
      text += '[';
      for (const PropertyValue& item : held) {
        text += &item == held.data() ? "" : ", ";
        append_json(item, text);
      }
      text += ']';
    } else {
      const std::string digits = fmt::to_string(held);
      const bool looks_whole = std::is_same_v<Held, double> && digits.find_first_of(".en") == digits.npos;
      text.append(digits).append(looks_whole ? ".0" : "");
    }
  };
  std::visit(append, value.variant());
}

/// A number that is whole as an integer, so that each number has one form.
PropertyValue::Variant plainest(const PropertyValue& number) {
  if (const std::optional<std::int64_t> whole = number.integer()) {
    return *whole;
  }
  const auto* real = std::get_if<double>(&number.variant());
  if (real != nullptr && *real >= 0x1p63 && *real < 0x1p64) {
    return static_cast<std::uint64_t>(*real);
  }
  return number.variant();
}

template <class Wanted>
std::optional<Wanted> held_as(const PropertyValue::Variant& value) {
  const Wanted* held = std::get_if<Wanted>(&value);
  return held != nullptr ? std::optional<Wanted>{std::in_place, *held} : std::nullopt;
}

}  // namespace

Properties::Properties(std::initializer_list<Entry> entries) : Properties{std::vector<Entry>{entries}} {}

Properties::Properties(std::vector<Entry> entries) {
  for (const auto& [key, value] : entries) {
    check_entry(key, value);
  }
  std::ranges::reverse(entries);
  std::ranges::stable_sort(entries, {}, key_of);
  entries.erase(std::ranges::unique(entries, {}, key_of).begin(), entries.end());
  entries_ = shared(std::move(entries));
}

std::size_t Properties::size() const { return empty() ? 0 : entries_->size(); }
const Entry* Properties::begin() const { return empty() ? nullptr : entries_->data(); }
const Entry* Properties::end() const { return begin() + size(); }
bool Properties::equals(const Properties& other) const { return std::ranges::equal(*this, other); }

const PropertyValue* Properties::find(std::string_view key) const {
  const Entry* found = std::ranges::lower_bound(*this, key, {}, key_of);
  return found != end() && found->key == key ? &found->value : nullptr;
}

PropertyValue Properties::operator[](std::string_view key) const {
  const PropertyValue* value = find(key);
  return value != nullptr ? *value : PropertyValue{};
}

void Properties::set(std::string key, PropertyValue value) {
  check_entry(key, value);
  const Entry* place = std::ranges::lower_bound(*this, std::string_view{key}, {}, key_of);
  const Entry* rest = place != end() && place->key == key ? place + 1 : place;
  std::vector<Entry> entries;
  entries.reserve(size() + (rest == place ? 1 : 0));
  entries.insert(entries.end(), begin(), place);
  entries.push_back({std::move(key), std::move(value)});
  entries.insert(entries.end(), rest, end());
  entries_ = shared(std::move(entries));
}

void Properties::erase(std::string_view key) {
  if (find(key) != nullptr) {
    std::vector<Entry> entries = *entries_;
    entries.erase(std::ranges::lower_bound(entries, key, {}, key_of));
    entries_ = shared(std::move(entries));
  }
}

std::string Properties::json() const { return PropertyValue{*this}.json(); }

std::optional<bool> PropertyValue::flag() const { return held_as<bool>(value_); }
std::optional<std::string> PropertyValue::text() const { return held_as<std::string>(value_); }
List PropertyValue::list() const { return held_as<List>(value_).value_or(List{}); }
Properties PropertyValue::object() const { return held_as<Properties>(value_).value_or(Properties{}); }
PropertyValue PropertyValue::operator[](std::string_view key) const { return object()[key]; }

std::optional<double> PropertyValue::number() const {
  if (const auto* whole = std::get_if<std::int64_t>(&value_)) {
    return static_cast<double>(*whole);
  }
  if (const auto* large = std::get_if<std::uint64_t>(&value_)) {
    return static_cast<double>(*large);
  }
  return held_as<double>(value_);
}

std::optional<std::int64_t> PropertyValue::integer() const {
  const auto* real = std::get_if<double>(&value_);
  if (real != nullptr && *real == std::trunc(*real) && *real >= -0x1p63 && *real < 0x1p63) {
    return static_cast<std::int64_t>(*real);
  }
  return held_as<std::int64_t>(value_);
}

std::string PropertyValue::json() const {
  std::string result;
  append_json(*this, result);
  return result;
}

bool PropertyValue::operator==(const PropertyValue& other) const {
  return number() && other.number() ? plainest(*this) == plainest(other) : value_ == other.value_;
}

}  // namespace myriad
