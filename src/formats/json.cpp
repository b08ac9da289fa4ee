// The cursor's typed reads, and the index that finds entries at once.
#include "formats/json.hpp"

#include <fast_float/fast_float.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/huge_pages.hpp"
#include "formats/progress.hpp"

namespace myriad::formats {

// Breadth first, so that the entries of one container lie together, and nothing recurses.
std::uint64_t JsonFile::build_index(std::uint64_t most_bytes, const OnProgress& on_progress) {
  std::uint64_t memory = (std::uint64_t{value_count_} * sizeof(IndexEntry)) +
                         (std::uint64_t{ends_.size()} * (sizeof(JsonPlace) + sizeof(Range)));
  if (memory > std::min<std::uint64_t>(most_bytes, std::numeric_limits<std::ptrdiff_t>::max())) {
    fail(ErrorCode::limit, "{}the JSON would take {} bytes, past the limit of {} (ReadLimits::bytes)",
         located(name_, ""), memory, most_bytes);
  }
  reserve_in_huge_pages(index_, value_count_);
  ranges_.resize(ends_.size());
  const auto key_range = [&](std::string_view raw) -> Range {
    const auto start = static_cast<std::uint32_t>(raw.empty() ? 0 : raw.data() - text_.data());
    if (std::ranges::find(raw, '\\') == raw.end()) {
      return {start, static_cast<std::uint32_t>(raw.size())};
    }
    memory += sizeof(std::string) + keep_unescaped(raw).size();
    return {start, IndexEntry::escaped};
  };
  const auto key = [this](const IndexEntry& entry) { return key_of(entry); };
  index_.push_back({.value = root_});
  for (std::size_t next = 0; next < index_.size(); ++next) {
    const Json container = at(index_[next].value);
    if (container.kind() < Kind::array) {
      continue;
    }
    const auto first = static_cast<std::uint32_t>(index_.size());
    for (Entries entries{container}; entries.next();) {
      index_.push_back({key_range(entries.raw_key()), entries.value().place()});
      if (constexpr std::size_t step = std::size_t{1} << 16U; index_.size() % step == 0) {
        report(on_progress, static_cast<double>(index_.size()) / value_count_);
      }
    }
    if (container.is(Kind::object)) {  // of members with one name, the last stays
      const std::span members = std::span{index_}.subspan(first);
      std::ranges::sort(members, {},
                        [&](const IndexEntry& entry) { return std::pair{key(entry), ~entry.value.offset}; });
      index_.resize(index_.size() - std::ranges::unique(members, {}, key).size());
    }
    ranges_[container.place_.container] = {first, static_cast<std::uint32_t>(index_.size()) - first};
  }
  asked_.resize(index_.size());
  return memory;
}

std::span<const JsonFile::IndexEntry> JsonFile::entries_of(const Json& container) const {
  const Range range = ranges_.at(container.place_.container);
  return std::span{index_}.subspan(range.start, range.size);
}

std::string_view JsonFile::key_of(const IndexEntry& entry) const {
  const auto [start, size] = entry.key;
  return size == IndexEntry::escaped ? unescaped_.at(start) : std::string_view{text_.data() + start, size};
}

std::string_view JsonFile::keep_unescaped(std::string_view raw) const {
  std::string& kept = unescaped_[static_cast<std::uint32_t>(raw.data() - text_.data())];
  return kept.empty() ? kept = unescaped(raw) : kept;
}

Json JsonFile::ask_for(const IndexEntry& entry) const {
  asked_[static_cast<std::size_t>(&entry - index_.data())] = true;
  const Json value = at(entry.value);
  return value ? value : value.nothing();
}

void Json::expect(Kind wanted) const {
  static constexpr std::array words{"", "null", "true or false", "a number", "a string", "an array", "an object"};
  if (is(Kind::missing)) {
    fail("is missing");
  }
  if (!is(wanted)) {
    fail("must be {}, not {}", words[static_cast<std::size_t>(wanted)], words[static_cast<std::size_t>(kind_)]);
  }
}

Json Json::required() const {
  if (!*this) {
    fail("is missing");
  }
  return *this;
}

Json Json::nothing() const {
  Json emptied = *this;
  emptied.kind_ = Kind::missing;
  return emptied;
}

Json Json::operator[](std::string_view key) const {
  Json found = nothing();
  if (!*this) {
    return found;
  }
  expect(Kind::object);
  found.key_ = key.data();
  found.key_size_ = static_cast<std::uint32_t>(key.size());
  if (file_->index_.empty()) {
    for (Entries entries{*this}; entries.next();) {
      found = entries.key() == key ? entries.value() : found;
    }
    return found;
  }
  const std::span members = file_->entries_of(*this);
  const auto key_of = [this](const JsonFile::IndexEntry& entry) { return file_->key_of(entry); };
  // Most objects are small, and most of their keys differ in length from the one that is sought.
  const auto member = members.size() <= 16 ? std::ranges::find(members, key, key_of)
                                           : std::ranges::lower_bound(members, key, {}, key_of);
  return member != members.end() && key_of(*member) == key ? file_->ask_for(*member) : found;
}

std::vector<std::pair<std::string_view, Json>> Json::members() const {
  std::vector<std::pair<std::string_view, Json>> members;
  if (*this) {
    expect(Kind::object);
    for (const JsonFile::IndexEntry& entry : file_->entries_of(*this)) {
      if (const Json member = file_->ask_for(entry)) {
        members.emplace_back(file_->key_of(entry), member);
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
  return entry_count();
}

Json Json::at(std::size_t index) const {
  if (index >= size()) {
    fail("needs at least {} entries, and has {}", index + 1, size());
  }
  return file_->ask_for(file_->entries_of(*this)[index]).required();
}

std::vector<Json> Json::items() const {
  std::vector<Json> items(size());
  for (std::size_t index = 0; index < items.size(); ++index) {
    items[index] = at(index);
  }
  return items;
}

std::size_t Json::entry_count() const { return file_->entries_of(*this).size(); }

JsonMember Json::entry(std::size_t index) const {
  const JsonFile::IndexEntry& inner = file_->entries_of(*this)[index];
  return {file_->key_of(inner), file_->at(inner.value),
          file_->asked_[static_cast<std::size_t>(&inner - file_->index_.data())]};
}

void Json::expect_numbers(std::size_t count) const {
  if (size() != count) {
    fail("must have {} numbers, not {}", count, size());
  }
}

bool Json::flag() const {
  expect(Kind::flag);
  return file_->text_[place_.offset] == 't';
}

std::string Json::string() const {
  expect(Kind::string);
  const std::string_view quoted = source();
  return unescaped(quoted.substr(1, quoted.size() - 2));
}

std::string_view Json::text() const {
  expect(Kind::string);
  const std::string_view quoted = source();
  const std::string_view raw = quoted.substr(1, quoted.size() - 2);
  return raw.find('\\') == raw.npos ? raw : file_->keep_unescaped(raw);
}

double number_of(std::string_view digits) {
  double value = 0;
  fast_float::from_chars(std::to_address(digits.begin()), std::to_address(digits.end()), value);
  return value;
}

double Json::number() const {
  expect(Kind::number);
  const double value = number_of(file_->text_.substr(place_.offset));
  if (std::abs(value) > 3.4028235e38) {  // the largest float, as it is printed
    fail("{} is too large", std::isinf(value) ? quote(source()) : fmt::to_string(value));
  }
  constexpr double largest = std::numeric_limits<float>::max();
  return std::clamp(value, -largest, largest);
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

std::string Json::path() const { return PathFinder{}.path_of(*this); }

std::string Json::located(std::string_view message) const {
  return file_ == nullptr ? std::string{message} : formats::located(file_->name_, formats::located(path(), message));
}

void Json::raise(ErrorCode code, fmt::string_view format, fmt::format_args arguments) const {
  throw Error{code, located(fmt::vformat(format, arguments))};
}

}  // namespace myriad::formats
