#include "formats/json.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>

#include "base/huge_pages.hpp"
#include "formats/progress.hpp"

namespace myriad::formats {

std::string quote(std::string_view text) {
  constexpr std::size_t longest = 120;
  return fmt::format("{:?}{}", text.substr(0, longest), text.size() > longest ? "..." : "");
}

std::string located(std::string_view place, std::string_view message) {
  return place.empty() ? std::string{message} : fmt::format("{}: {}", place, message);
}

JsonFile::JsonFile(std::string_view text, std::string name, const ReadLimits& limits, const OnProgress& on_progress)
    : text_{text.substr(0, text.find_last_not_of('\0') + 1)},  // some writers pad a .glb's chunk with zeros
      name_{std::move(name)} {
  const Text checked{text_, name_, {limits.nesting}, part_of(on_progress, 0, 0.4)};
  memory_ = std::uint64_t{checked.value_count()} * sizeof(JsonEntry);
  if (memory_ > std::min<std::uint64_t>(limits.bytes, std::numeric_limits<std::ptrdiff_t>::max())) {
    fail(ErrorCode::limit, "{}the JSON would take {} bytes, past the limit of {} (ReadLimits::bytes)",
         located(name_, ""), memory_, limits.bytes);
  }
  reserve_in_huge_pages(entries_, checked.value_count());
  add_all(checked.root(), part_of(on_progress, 0.4, 1));
  asked_.resize(entries_.size());
}

/// A container's entries are added together, and then those inside each of them. It does not recurse.
void JsonFile::add_all(Value root, const OnProgress& on_progress) {
  struct Open {
    Entries entries;
    std::uint32_t next = 0;  // in `entries_`
    JsonEntry::Range* members = nullptr;
  };
  std::vector<Open> open;
  const auto enter = [&](Value container, std::uint32_t index) {
    const auto first = static_cast<std::uint32_t>(entries_.size());
    for (Entries entries{container}; entries.next();) {
      add(entries.value(), entries.raw_key());
      if (constexpr std::size_t step = std::size_t{1} << 16U; entries_.size() % step == 0) {
        report(on_progress, static_cast<double>(entries_.size()) / static_cast<double>(entries_.capacity()));
      }
    }
    JsonEntry::Range& range = entries_[index].inside;
    range = {first, static_cast<std::uint32_t>(entries_.size()) - first};
    open.push_back({Entries{container}, first, container.is(Kind::object) ? &range : nullptr});
  };
  add(root, {});
  enter(root, 0);
  while (!open.empty()) {
    if (Open& last = open.back(); !last.entries.next()) {
      if (last.members != nullptr) {
        sort_members(*last.members);
      }
      open.pop_back();
    } else if (const std::uint32_t index = last.next++; last.entries.value().kind() >= Kind::array) {
      enter(last.entries.value(), index);
    }
  }
}

void JsonFile::add(Value value, std::string_view raw_key) {
  const std::string_view source = value.raw();
  entries_.push_back({{value.offset(), static_cast<std::uint32_t>(source.size())},
                      keep(raw_key),
                      source.front() == '"' ? keep(source.substr(1, source.size() - 2)) : JsonEntry::Range{}});
}

/// Of members with one name, the last stays.
void JsonFile::sort_members(JsonEntry::Range& members) {
  const auto all = std::span{entries_}.subspan(members.start, members.size);
  std::ranges::sort(all, {},
                    [&](const JsonEntry& entry) { return std::pair{text_of(entry.key), ~entry.source.start}; });
  const auto repeats = std::ranges::unique(all, {}, [&](const JsonEntry& entry) { return text_of(entry.key); });
  members.size -= static_cast<std::uint32_t>(repeats.size());
}

JsonEntry::Range JsonFile::keep(std::string_view raw) {
  if (raw.empty()) {
    return {};
  }
  if (raw.find('\\') == raw.npos) {
    return {static_cast<std::uint32_t>(raw.data() - text_.data()), static_cast<std::uint32_t>(raw.size())};
  }
  memory_ += sizeof(std::string) + unescaped_.emplace_back(unescaped(raw)).size();
  return {static_cast<std::uint32_t>(unescaped_.size() - 1), JsonEntry::Range::escaped};
}

std::string_view JsonFile::text_of(JsonEntry::Range range) const {
  return range.size == JsonEntry::Range::escaped ? unescaped_[range.start] : text_.substr(range.start, range.size);
}

Json JsonFile::ask_for(const JsonEntry& entry) const {
  asked_[static_cast<std::size_t>(&entry - entries_.data())] = true;
  return {*this, entry};
}

std::span<const JsonEntry> JsonFile::inside(const JsonEntry& container) const {
  return std::span{entries_}.subspan(container.inside.start, container.inside.size);
}

Json::Json(const JsonFile& file, const JsonEntry& value)
    : file_{&file},
      value_{kind_of(file.text_[value.source.start]) == Kind::null ? nullptr : &value},
      nearest_{&value} {}

Kind Json::kind() const { return *this ? kind_of(file_->text_[value_->source.start]) : Kind::missing; }

std::string_view Json::source() const { return file_->text_of(required().value_->source); }

nlohmann::json Json::tree() const {
  nlohmann::json parsed = nlohmann::json::parse(source(), nullptr, false);
  if (parsed.is_discarded()) {
    fail("cannot be rewritten: its JSON has a number that is too large, or half of a \\u pair");
  }
  return parsed;
}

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
  expect(Kind::object);
  const std::span<const JsonEntry> members = file_->inside(*value_);
  const auto key_of = [&](const JsonEntry& entry) { return file_->text_of(entry.key); };
  // Most objects are small, and most of their keys differ in length from the one that is sought.
  const auto member = members.size() <= 16 ? std::ranges::find(members, key, key_of)
                                           : std::ranges::lower_bound(members, key, {}, key_of);
  if (member != members.end() && key_of(*member) == key) {
    return file_->ask_for(*member);
  }
  Json missing = nothing();
  missing.missing_key_ = key;
  return missing;
}

std::vector<std::pair<std::string_view, Json>> Json::members() const {
  std::vector<std::pair<std::string_view, Json>> members;
  if (*this) {
    expect(Kind::object);
    for (const JsonEntry& entry : file_->inside(*value_)) {
      if (const Json member = file_->ask_for(entry)) {
        members.emplace_back(file_->text_of(entry.key), member);
      }
    }
  }
  return members;
}

std::size_t Json::size() const {
  if (!*this) {
    return 0;
  }
  expect(Kind::array);
  return value_->inside.size;
}

Json Json::at(std::size_t index) const {
  if (index >= size()) {
    fail("needs at least {} entries, and has {}", index + 1, size());
  }
  return file_->ask_for(file_->inside(*value_)[index]).required();
}

std::vector<Json> Json::items() const {
  std::vector<Json> items;
  items.reserve(size());
  for (std::size_t index = 0; index < size(); ++index) {
    items.push_back(at(index));
  }
  return items;
}

JsonMember Json::entry(std::size_t index) const {
  const std::size_t number = value_->inside.start + index;
  const JsonEntry& inner = file_->entries_[number];
  return {file_->text_of(inner.key), {*file_, inner}, kind_of(file_->text_[inner.source.start]), file_->asked_[number]};
}

bool Json::is_object() const { return kind() == Kind::object; }
bool Json::is_array() const { return kind() == Kind::array; }
bool Json::is_text() const { return kind() == Kind::string; }

bool Json::flag_or(bool fallback) const {
  if (!*this) {
    return fallback;
  }
  expect(Kind::flag);
  return source() == "true";
}

std::string_view Json::text() const {
  required().expect(Kind::string);
  return file_->text_of(value_->inside);
}

double Json::number() const {
  required().expect(Kind::number);
  const double value = number_of(source());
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
  const auto holds_it = [&](const JsonEntry& entry) {
    return nearest_->source.start - entry.source.start < entry.source.size;
  };
  std::string path;
  for (const JsonEntry* outer = file_->entries_.data(); outer != nearest_;) {
    const std::span<const JsonEntry> entries = file_->inside(*outer);
    const auto inner = std::ranges::find_if(entries, holds_it);
    path += Json{*file_, *outer}.is_array() ? fmt::format("[{}]", inner - entries.begin())
                                            : step_to(file_->text_of(inner->key));
    outer = &*inner;
  }
  path += missing_key_.empty() ? "" : step_to(missing_key_);
  return path.starts_with('.') ? path.substr(1) : path;
}

void Json::raise(ErrorCode code, fmt::string_view format, fmt::format_args arguments) const {
  throw Error{code, located(file_->name_, located(path(), fmt::vformat(format, arguments)))};
}

void Json::expect(Kind wanted) const {
  if (kind() != wanted) {
    fail("must be {}, not {}", words_for(wanted), words_for(kind()));
  }
}

}  // namespace myriad::formats
