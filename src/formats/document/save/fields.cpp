#include "formats/document/save/fields.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "formats/document/record.hpp"

namespace myriad::formats::document {
namespace {

template <class Vector>
std::string json_vector(const Vector& value) {
  return fmt::format(R"({{ "x": {}, "y": {}, "z": {} }})", value.x, value.y, value.z);
}

/// For an older spelling of a key, the one that Myriad writes instead. Otherwise empty.
std::string_view successor_of(std::string_view key) {
  if (key == "cull_mode") {
    return "cullMode";
  }
  for (const std::string_view color : {"color", "horizonColor", "zenithColor"}) {
    if (key.size() == color.size() + 1 && key.starts_with(color) && key.find_last_of("RGB") == color.size()) {
      return color;
    }
  }
  return {};
}

/// `now`, and after its members those of `original` that Myriad neither read nor writes. An empty text is no object.
std::string with_unknown_members(Json original, const std::string& before, const std::string& now) {
  const auto parse = [](std::string_view text) {
    return JsonFile{text.starts_with('{') ? text : "{}", "", {ReadLimits{}.nesting}};
  };
  const JsonFile old = parse(before);
  const JsonFile current = parse(now);
  std::set<std::string, std::less<>> known;
  std::vector<Member> members;
  for (Entries entries{old.root()}; entries.next();) {
    known.emplace(entries.key());
  }
  for (Entries entries{current.root()}; entries.next();) {
    known.emplace(entries.key());
    members.push_back({entries.raw_key(), entries.value().printed()});
  }
  for (Entries entries{original}; entries.next();) {
    if (!known.contains(entries.key())) {
      members.push_back({entries.raw_key(), entries.value().printed()});
    }
  }
  return members.empty() ? now : one_line(members).text;
}

}  // namespace

std::string json(bool value) { return value ? "true" : "false"; }
std::string json(std::uint32_t value) { return fmt::to_string(value); }
std::string json(std::uint64_t value) { return fmt::to_string(value); }
std::string json(float value) { return fmt::to_string(value); }
std::string json(double value) { return fmt::to_string(value); }
std::string json(const Vec3& value) { return json_vector(value); }
std::string json(const DVec3& value) { return json_vector(value); }
std::string json(const DVec2& value) { return list(std::array{value.x, value.y}).text; }
std::string json(const Vec4& value) { return list(std::array{value.x, value.y, value.z, value.w}).text; }

std::string json(const Color& value) {
  const std::array channels{value.r, value.g, value.b, value.a};
  return list(std::span{channels}.first(value.a == 1 ? 3 : 4)).text;
}

std::string json(std::string_view value) { return json_string(value); }

Raw one_line(const std::vector<Member>& members) {
  std::string text = "{";
  text.reserve(64 * members.size());
  for (const auto& [key, value] : members) {
    text.append(text.size() > 1 ? ", \"" : " \"").append(key).append("\": ").append(value);
  }
  text += members.empty() ? "}" : " }";
  return {std::move(text)};
}

Fields& Fields::add(std::string_view key, std::string text, State state) {
  const bool is_flag = text == "true" || text == "false";
  fields_.reserve(8);
  fields_.push_back({key, std::move(text), state, is_flag});
  return *this;
}

Fields& Fields::coupled() {
  if (whole_) {
    fields_.back().coupled = true;
  }
  return *this;
}

bool Fields::empty() const { return std::ranges::find(fields_, State::set, &Field::state) == fields_.end(); }

const Fields::Field* Fields::find(std::string_view key) const {
  const auto found = std::ranges::find(fields_, key, &Field::key);
  return found != fields_.end() ? &*found : nullptr;
}

std::vector<Member> Fields::merged_into(Json original, const Fields* before) const {
  const auto text_before = [&](const Field& field) {
    const Field* old = before->find(field.key);
    return old != nullptr ? old->text : "";
  };
  const auto is_new = [&](const Field& field) {
    const Field* old = before != nullptr ? before->find(field.key) : nullptr;
    return old == nullptr || old->text != field.text || (field.coupled && field.state != State::unset);
  };
  std::vector<Member> members;
  members.reserve(fields_.size());
  std::vector<bool> written(original ? fields_.size() : 0);
  for (Entries entries{original}; entries.next();) {
    const std::string_view successor = successor_of(entries.key());
    const Field* field = find(successor.empty() ? entries.key() : successor);
    if (field == nullptr || !is_new(*field)) {
      members.push_back({entries.raw_key(), entries.value().printed()});
      continue;
    }
    // Removing an object removes its unknown keys too, as they describe it. Added keys are kept or removed one by one.
    const bool is_merged = before != nullptr && entries.value().is(Kind::object) &&
                           (field->text.starts_with('{') || field->key == added_key);
    std::string text =
        is_merged ? with_unknown_members(entries.value(), text_before(*field), field->text) : field->text;
    if (auto done = written[static_cast<std::size_t>(field - fields_.data())]; !done && !text.empty()) {
      done = true;
      members.push_back({field->key, std::move(text)});
    }
  }
  for (std::size_t index = 0; index < fields_.size(); ++index) {
    if (const Field& field = fields_[index];
        field.state == State::set && (!original || (!written[index] && is_new(field)))) {
      members.push_back({field.key, field.text});
    }
  }
  return members;
}

}  // namespace myriad::formats::document
