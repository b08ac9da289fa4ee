#include "formats/json.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>

#include "formats/progress.hpp"

namespace myriad::formats {
namespace {

/// What parsing would take.
struct Survey {
  std::uint64_t depth = 0;
  std::uint64_t memory = 0;
};

/// A value of two bytes in the text can take fifty times that once parsed. The sizes allow for the allocator's own
/// headers, and for arrays that double as they grow.
Survey survey(std::string_view text) {
  constexpr std::uint64_t element = 32, member = 64, container = 80, string = 48;  // NOLINT(*-isolate-declaration)
  Survey found;
  std::uint64_t depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '"') {
      const std::size_t start = at;
      for (++at; at < text.size() && text[at] != '"'; ++at) {
        at += text[at] == '\\' ? 1 : 0;
      }
      const bool is_key = at + 1 < text.size() && text[at + 1] == ':';
      found.memory += (at - start) + (is_key ? 0 : string);
    } else if (letter == ',' || letter == ':') {
      found.memory += letter == ',' ? element : member;
    } else if (letter == '[' || letter == '{') {
      found.depth = std::max(found.depth, ++depth);
      found.memory += container + element;
    } else if ((letter == ']' || letter == '}') && depth > 0) {
      --depth;
    }
  }
  return found;
}

/// The parser has no hook for progress but the iterator that it reads through.
class ReportingIterator {
 public:
  using iterator_category = std::forward_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  ReportingIterator(std::string_view text, std::size_t at, const OnProgress& on_progress)
      : text_{text}, at_{at}, on_progress_{&on_progress} {}

  reference operator*() const { return text_[at_]; }
  bool operator==(const ReportingIterator& other) const { return at_ == other.at_; }
  ReportingIterator& operator++() {
    if (constexpr std::size_t step = std::size_t{1} << 18U; ++at_ % step == 0) {
      report(*on_progress_, static_cast<double>(at_) / static_cast<double>(text_.size()));
    }
    return *this;
  }

 private:
  std::string_view text_;
  std::size_t at_;
  const OnProgress* on_progress_;
};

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

/// The steps from `root` down to `target`. It keeps its own stack, so that any depth is safe.
std::string path_to(const nlohmann::json& root, const nlohmann::json* target) {
  struct Step {
    const nlohmann::json* parent;
    nlohmann::json::const_iterator child;
  };
  std::vector<Step> steps;
  for (const nlohmann::json* value = &root; value != target; value = &*steps.back().child) {
    if (value->is_structured() && !value->empty()) {
      steps.push_back({value, value->begin()});
    } else {
      while (++steps.back().child == steps.back().parent->end()) {
        steps.pop_back();
      }
    }
  }
  std::string path;
  for (const auto& [parent, child] : steps) {
    path += parent->is_array() ? fmt::format("[{}]", child - parent->begin()) : step_to(child.key());
  }
  return path;
}

}  // namespace

std::string quote(std::string_view text) {
  constexpr std::size_t longest = 120;
  return fmt::format("{:?}{}", text.substr(0, longest), text.size() > longest ? "..." : "");
}

std::string located(std::string_view place, std::string_view message) {
  return place.empty() ? std::string{message} : fmt::format("{}: {}", place, message);
}

JsonFile::JsonFile(std::string_view text, std::string name, const ReadLimits& limits, const OnProgress& on_progress)
    : name_{std::move(name)} {
  const auto [depth, memory] = survey(text);
  if (depth > limits.nesting) {
    fail(ErrorCode::limit, "{}the JSON nests more than {} deep (ReadLimits::nesting)", located(name_, ""),
         limits.nesting);
  }
  if (memory > std::min<std::uint64_t>(limits.bytes, std::numeric_limits<std::ptrdiff_t>::max())) {
    fail(ErrorCode::limit, "{}the JSON would take {} bytes, past the limit of {} (ReadLimits::bytes)",
         located(name_, ""), memory, limits.bytes);
  }
  memory_ = memory;
  // Freeing a tree allocates, so running out of memory halfway would end the process. This fails first, and at once.
  ::operator delete(::operator new(static_cast<std::size_t>(memory)));
  try {
    root_ = std::make_unique<nlohmann::json>(nlohmann::json::parse(ReportingIterator{text, 0, on_progress},
                                                                   ReportingIterator{text, text.size(), on_progress}));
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
  const std::string path = path_to(*file_->root_, nearest_) + (missing_key_.empty() ? "" : step_to(missing_key_));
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
