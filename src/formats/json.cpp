#include "formats/json.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>

namespace myriad::formats {
namespace {

bool nests_deeper_than(int limit, std::string_view text) {
  int depth = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < text.size() && depth >= 0; ++at) {
    const char letter = text[at];
    if (letter == '"') {
      in_string = !in_string;
    } else if (in_string) {
      at += letter == '\\' ? 1 : 0;
    } else if (letter == ']' || letter == '}') {
      --depth;
    } else if ((letter == '[' || letter == '{') && ++depth > limit) {
      return true;
    }
  }
  return false;
}

/// Without the library's own prefix, and without the token that it quotes, which can be megabytes of anything.
std::string_view reason_of(const nlohmann::json::exception& error) {
  std::string_view reason = error.what();
  reason.remove_prefix(reason.find("] ") + 2);
  return reason.substr(0, std::min<std::size_t>(reason.find("; last read"), 200));
}

std::string step_to(std::string_view key) {
  const bool plain = key.size() < 80 && std::ranges::all_of(key, [](char letter) { return letter > ' '; });
  return plain ? fmt::format(".{}", key) : fmt::format("[{}]", quote(key));
}

/// Puts the steps from `from` down to `target` in front of `path`, if it is there.
bool find_path(const nlohmann::json& from, const nlohmann::json* target, std::string& path) {
  if (&from == target || !from.is_structured()) {
    return &from == target;
  }
  for (auto child = from.begin(); child != from.end(); ++child) {
    if (find_path(*child, target, path)) {
      path.insert(0, from.is_array() ? fmt::format("[{}]", child - from.begin()) : step_to(child.key()));
      return true;
    }
  }
  return false;
}

}  // namespace

std::string quote(std::string_view text) {
  constexpr std::size_t longest = 120;
  return fmt::format("{:?}{}", text.substr(0, longest), text.size() > longest ? "..." : "");
}

std::string located(std::string_view place, std::string_view message) {
  return place.empty() ? std::string{message} : fmt::format("{}: {}", place, message);
}

JsonFile::JsonFile(std::string_view text, std::string name) : name_{std::move(name)} {
  if (nests_deeper_than(max_depth, text)) {
    throw Error{ErrorCode::limit, located(name_, fmt::format("the JSON nests more than {} deep", max_depth))};
  }
  try {
    root_ = std::make_unique<nlohmann::json>(nlohmann::json::parse(text));
  } catch (const nlohmann::json::exception& error) {
    throw Error{ErrorCode::bad_file, located(name_, fmt::format("JSON {}", reason_of(error)))};
  }
}

JsonFile::~JsonFile() = default;

Json::Json(const JsonFile& file, const nlohmann::json& value)
    : file_{&file}, value_{value.is_null() ? nullptr : &value}, nearest_{&value} {}

Json Json::required() const {
  if (!*this) {
    fail("is missing");
  }
  return *this;
}

Json Json::nothing() const {
  Json emptied = *this;
  emptied.value_ = nullptr;
  return emptied;
}

Json Json::operator[](std::string_view key) const {
  if (!*this) {
    return *this;
  }
  expect(value_->is_object(), "an object");
  if (const auto member = value_->find(key); member != value_->end()) {
    return {*file_, *member};
  }
  Json missing = nothing();
  missing.missing_key_ = key;
  return missing;
}

std::vector<std::pair<std::string_view, Json>> Json::members() const {
  std::vector<std::pair<std::string_view, Json>> members;
  if (*this) {
    expect(value_->is_object(), "an object");
    for (auto member = value_->begin(); member != value_->end(); ++member) {
      if (!member->is_null()) {
        members.emplace_back(member.key(), Json{*file_, *member});
      }
    }
  }
  return members;
}

std::size_t Json::size() const {
  if (!*this) {
    return 0;
  }
  expect(value_->is_array(), "an array");
  return value_->size();
}

Json Json::at(std::size_t index) const {
  if (index >= size()) {
    fail("needs at least {} entries, and has {}", index + 1, size());
  }
  return Json{*file_, (*value_)[index]}.required();
}

std::vector<Json> Json::items() const {
  std::vector<Json> items;
  items.reserve(size());
  for (std::size_t index = 0; index < size(); ++index) {
    items.push_back(at(index));
  }
  return items;
}

bool Json::is_object() const { return *this && value_->is_object(); }
bool Json::is_array() const { return *this && value_->is_array(); }
bool Json::is_text() const { return *this && value_->is_string(); }

bool Json::flag_or(bool fallback) const {
  if (!*this) {
    return fallback;
  }
  expect(value_->is_boolean(), "true or false");
  return value_->get<bool>();
}

std::string_view Json::text() const {
  expect(raw().is_string(), "a string");
  return value_->get_ref<const std::string&>();
}

double Json::number() const {
  expect(raw().is_number(), "a number");
  const auto value = value_->get<double>();
  if (std::abs(value) > std::numeric_limits<float>::max()) {
    fail("{} is too large", value);
  }
  return value;
}

std::uint64_t Json::integer(std::uint64_t least, std::uint64_t most) const {
  const double value = number();
  if (value != std::floor(value)) {
    fail("must be a whole number, not {}", value);
  }
  if (value < static_cast<double>(least)) {
    fail("must be at least {}, not {}", least, value);
  }
  if (value > static_cast<double>(most)) {
    fail("must be at most {}, not {}", most, value);
  }
  return static_cast<std::uint64_t>(value);
}

std::uint32_t Json::index_in(Json array) const {
  const std::uint64_t index = integer();
  if (index >= array.size()) {
    fail("there is no {}[{}]; the file has {}", array.path(), index, array.size());
  }
  return static_cast<std::uint32_t>(index);
}

std::size_t Json::choice(std::initializer_list<std::string_view> names) const {
  const auto* found = std::ranges::find(names, text());
  if (found == names.end()) {
    fail("must be one of {}, not {}", fmt::to_string(fmt::join(names.begin(), names.end(), ", ")), quote(text()));
  }
  return static_cast<std::size_t>(found - names.begin());
}

std::string Json::path() const {
  std::string path = missing_key_.empty() ? "" : step_to(missing_key_);
  find_path(*file_->root_, nearest_, path);
  return path.starts_with('.') ? path.substr(1) : path;
}

void Json::raise(ErrorCode code, fmt::string_view format, fmt::format_args arguments) const {
  throw Error{code, located(file_->name_, located(path(), fmt::vformat(format, arguments)))};
}

void Json::expect(bool is_right, const char* kind) const {
  if (!is_right) {
    fail("must be {}, not {} {}", kind, value_->is_structured() ? "an" : "a", value_->type_name());
  }
}

}  // namespace myriad::formats
