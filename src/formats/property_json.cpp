#include "formats/property_json.hpp"

#include <charconv>
#include <cmath>

namespace myriad {
namespace formats {
namespace {

template <class Whole>
bool parse_whole(std::string_view digits, Whole& whole) {
  const char* end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(std::to_address(digits.begin()), end, whole);
  return error == std::errc{} && stop == end;
}

PropertyValue number_in(Json value) {
  if (std::int64_t whole = 0; parse_whole(value.source(), whole)) {
    return whole;
  }
  if (std::uint64_t large = 0; parse_whole(value.source(), large)) {
    return large;
  }
  const double real = number_of(value.source());
  if (!std::isfinite(real)) {
    value.fail("the number is too large");
  }
  return real;
}

/// `depth` counts the lists and objects that it lies in.
PropertyValue value_of(Json value, std::size_t depth) {
  const Kind kind = value.kind();
  if (kind >= Kind::array && depth == max_property_depth) {
    value.fail(ErrorCode::limit, "properties nest at most {} deep", max_property_depth);
  }
  if (kind == Kind::object) {
    std::vector<Properties::Entry> members;
    for (Entries entries{value}; entries.next();) {
      members.push_back({std::string{entries.key()}, value_of(entries.value(), depth + 1)});
    }
    return Properties{std::move(members)};
  }
  if (kind == Kind::array) {
    PropertyValue::List items;
    for (Entries entries{value}; entries.next();) {
      items.push_back(value_of(entries.value(), depth + 1));
    }
    return items;
  }
  if (kind == Kind::string) {
    return value.string();
  }
  if (kind == Kind::number) {
    return number_in(value);
  }
  return kind == Kind::flag ? PropertyValue{value.flag()} : PropertyValue{};
}

}  // namespace

Properties properties_of(Json object) {
  object.expect(Kind::object);
  return value_of(object, 0).object();
}

}  // namespace formats

Properties Properties::from_json(std::string_view text) {
  const formats::JsonFile checked{text, "", {ReadLimits{}.nesting}};
  return formats::properties_of(checked.root());
}

}  // namespace myriad
