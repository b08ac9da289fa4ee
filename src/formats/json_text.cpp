// The text was checked and is one object, so nothing here looks for its end.
#include "formats/json_text.hpp"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <limits>

#include "formats/json.hpp"

namespace myriad::formats {
namespace {

/// The high bit of each byte that is this letter, and maybe of bytes after the first such.
constexpr std::uint64_t bytes_equal(std::uint64_t word, char letter) {
  constexpr std::uint64_t ones = 0x0101010101010101;
  const std::uint64_t difference = word ^ (ones * static_cast<std::uint8_t>(letter));
  return (difference - ones) & ~difference & (ones << 7U);
}

/// Most of a document is short strings, so this takes eight bytes at a time, as far as `end` lets it.
inline const char* past_string(const char* quote, const char* end) {
  const char* at = quote + 1;
  for (; end - at >= 8; at += 8) {
    const auto word = load<std::uint64_t>(reinterpret_cast<const std::byte*>(at));
    if (const std::uint64_t found = bytes_equal(word, '"') | bytes_equal(word, '\\'); found != 0) {
      at += std::countr_zero(found) / 8;
      break;
    }
  }
  while (*at != '"') {
    at += *at == '\\' ? 2 : 1;
  }
  return at + 1;
}

inline const char* past_scalar(const char* at, const char* end) {
  if (*at == '"') {
    return past_string(at, end);
  }
  while (*at > ' ' && *at != ',' && *at != '}' && *at != ']') {
    ++at;
  }
  return at;
}

/// Past white space, and this separator.
const char* next_token(const char* at, char separator) {
  while (*at <= ' ' || *at == separator) {
    ++at;
  }
  return at;
}

void append_utf8(std::string& text, std::uint32_t code) {
  if (code < 0x80) {
    text += static_cast<char>(code);
    return;
  }
  const unsigned following = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  text += static_cast<char>((0xff80U >> following) | (code >> (6 * following)));
  for (unsigned index = following; index-- > 0;) {
    text += static_cast<char>(0x80U | ((code >> (6 * index)) & 0x3fU));
  }
}

/// Of the \uXXXX at the start of `text`, or 0.
std::uint32_t escaped_code(std::string_view text) {
  std::uint32_t code = 0;
  if (text.starts_with("\\u")) {
    std::from_chars(text.data() + 2, text.data() + 6, code, 16);
  }
  return code;
}

}  // namespace

std::string unescaped(std::string_view raw) {
  std::string text;
  for (std::size_t slash = 0; (slash = raw.find('\\')) != raw.npos;) {
    text += raw.substr(0, slash);
    raw.remove_prefix(slash);
    if (raw[1] != 'u') {
      const std::size_t control = std::string_view{"bfnrt"}.find(raw[1]);
      text += control != raw.npos ? "\b\f\n\r\t"[control] : raw[1];
      raw.remove_prefix(2);
      continue;
    }
    std::uint32_t code = escaped_code(raw);
    raw.remove_prefix(6);
    if (const std::uint32_t low = escaped_code(raw); code >> 10U == 0x36 && low >> 10U == 0x37) {
      code = 0x10000 + ((code & 0x3ffU) << 10U) + (low & 0x3ffU);
      raw.remove_prefix(6);
    }
    append_utf8(text, code >> 11U == 0x1b ? 0xfffd : code);  // half a pair is no character
  }
  text += raw;
  return text;
}

double number_of(std::string_view digits) {
  double value = 0;
  fast_float::from_chars(std::to_address(digits.begin()), std::to_address(digits.end()), value);
  return value;
}

std::string step_to(std::string_view key) {
  const bool plain = key.size() < 80 && std::ranges::all_of(key, [](char letter) { return letter > ' '; });
  return plain ? fmt::format(".{}", key) : fmt::format("[{}]", quote(key));
}

std::string_view words_for(Kind kind) {
  constexpr std::array names{"nothing", "null", "true or false", "a number", "a string", "an array", "an object"};
  return names[static_cast<std::size_t>(kind)];
}

Kind Value::kind() const { return kind_of(text_ != nullptr ? text_->chars()[at_] : '\0'); }

void Value::expect(Kind wanted) const {
  if (!is(wanted)) {
    fail("must be {}, not {}", words_for(wanted), words_for(kind()));
  }
}

bool Value::flag() const {
  expect(Kind::flag);
  return text_->chars()[at_] == 't';
}

double Value::number() const {
  expect(Kind::number);
  const double value = number_of(raw());
  if (std::abs(value) > 3.4028235e38) {  // the largest float, as it is printed
    fail("{} is too large", quote(raw()));
  }
  constexpr double largest = std::numeric_limits<float>::max();
  return std::clamp(value, -largest, largest);
}

std::string Value::string() const {
  expect(Kind::string);
  const std::string_view quoted = raw();
  return unescaped(quoted.substr(1, quoted.size() - 2));
}

Value Value::operator[](std::string_view key) const {
  Value found;
  for (Entries entries{is(Kind::object) ? *this : Value{}}; entries.next();) {
    found = entries.key() == key ? entries.value() : found;
  }
  return found;
}

std::string_view Value::raw() const {
  const char* start = text_->chars() + at_;
  return {start, *start == '{' || *start == '[' ? text_->chars() + text_->boxes_[box_].end
                                                : past_scalar(start, text_->chars() + text_->size())};
}

std::string Value::printed() const {
  const std::string_view source = raw();
  std::string line;
  line.reserve(source.size() + 8);
  for (const char* at = source.data(); at != source.data() + source.size(); ++at) {
    if (*at == '"') {
      const char* end = past_string(at, source.data() + source.size());
      line.append(at, end);
      at = end - 1;
    } else if (*at == '}' && line.ends_with("{ ")) {
      line.back() = '}';
    } else if (*at == '}') {
      line += " }";
    } else if (*at > ' ') {
      line += *at;
      if (*at == '{' || *at == ',' || *at == ':') {
        line += ' ';
      }
    }
  }
  return line;
}

std::string Value::path() const { return PathFinder{}.path_of(*this); }

std::string PathFinder::path_of(Value value) {
  const auto holds = [&](Value outer) { return outer.at_ <= value.at_ && value.at_ < outer.at_ + outer.raw().size(); };
  while (!steps_.empty() && (steps_.back().container.text_ != value.text_ || !holds(steps_.back().container) ||
                             steps_.back().entries.value().at_ > value.at_)) {
    steps_.pop_back();
  }
  for (Value outer = steps_.empty() ? value.text_->root() : steps_.back().container; outer != value;) {
    if (steps_.empty() || steps_.back().container != outer) {
      steps_.push_back({outer, Entries{outer}});
    }
    auto& [container, entries, count] = steps_.back();
    while (count == 0 || !holds(entries.value())) {
      entries.next();
      ++count;
    }
    outer = entries.value();
  }

  // Of a very deep value, only both ends.
  constexpr std::size_t end_steps = 32;
  std::string path;
  for (std::size_t depth = 0; depth < steps_.size(); ++depth) {
    if (depth == end_steps && steps_.size() > 4 * end_steps) {
      depth = steps_.size() - end_steps;
      path += fmt::format(" ({} more steps) ", depth - end_steps);
    }
    auto& [container, entries, count] = steps_[depth];
    path += container.is(Kind::array) ? fmt::format("[{}]", count - 1) : step_to(entries.key());
  }
  return path.starts_with('.') ? path.substr(1) : path;
}

std::string Value::located(std::string_view message) const {
  return text_ == nullptr ? std::string{message} : formats::located(text_->name_, formats::located(path(), message));
}

void Value::raise(ErrorCode code, fmt::string_view format, fmt::format_args arguments) const {
  throw Error{code, located(fmt::vformat(format, arguments))};
}

Entries::Entries(Value container) {
  if (const Kind kind = container.kind(); kind == Kind::object || kind == Kind::array) {
    value_ = container;
    at_ = container.at_ + 1;
    box_ = container.box_ + 1;
    in_object_ = kind == Kind::object;
  }
}

bool Entries::next() {
  if (value_.text_ == nullptr) {
    return false;
  }
  const Text& text = *value_.text_;
  const char* at = next_token(text.chars() + at_, ',');
  if (*at == '}' || *at == ']') {
    return false;
  }
  if (in_object_) {
    const char* end = past_string(at, text.chars() + text.size());
    key_ = {at + 1, end - 1};
    at = next_token(end, ':');
  }
  value_ = {&text, static_cast<std::uint32_t>(at - text.chars()), box_};
  if (*at == '{' || *at == '[') {
    at_ = text.boxes_[box_].end;
    box_ = text.boxes_[box_].next;
  } else {
    at_ = static_cast<std::uint32_t>(past_scalar(at, text.chars() + text.size()) - text.chars());
  }
  return true;
}

std::string_view Entries::key() {
  if (std::ranges::find(key_, '\\') == key_.end()) {
    return key_;
  }
  unescaped_ = unescaped(key_);
  return unescaped_;
}

}  // namespace myriad::formats
