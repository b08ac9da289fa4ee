// Steps through the text. It was checked and is one object, so nothing here looks for its end.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>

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

/// One step of a path: `.key`, or `["odd key"]`.
std::string step_to(std::string_view key) {
  const bool plain = key.size() < 80 && std::ranges::all_of(key, [](char letter) { return letter > ' '; });
  return plain ? fmt::format(".{}", key) : fmt::format("[{}]", quote(key));
}

/// The kind of the value that starts with each letter.
constexpr auto kinds = [] {
  std::array<Kind, 128> table{};
  table.fill(Kind::number);
  table['n'] = Kind::null;
  table['t'] = table['f'] = Kind::flag;
  table['"'] = Kind::string;
  table['['] = Kind::array;
  table['{'] = Kind::object;
  return table;
}();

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

Json JsonFile::at(JsonPlace place) const {
  Json value;
  value.file_ = this;
  value.place_ = place;
  value.kind_ = kinds[static_cast<unsigned char>(text_[place.offset])];
  return value;
}

std::string_view Json::source() const {
  if (is(Kind::missing)) {
    fail("is missing");
  }
  const char* text = file_->text_.data();
  const char* start = text + place_.offset;
  return {start, kind_ >= Kind::array ? text + file_->ends_[place_.container].offset
                                      : past_scalar(start, text + file_->size())};
}

std::string Json::printed() const {
  const std::string_view source = this->source();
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

std::string PathFinder::path_of(Json value) {
  const std::uint32_t offset = value.place_.offset;
  const auto holds = [&](Json outer) { return offset - outer.place_.offset < outer.source().size(); };
  while (!steps_.empty() &&
         (steps_.back().container.file_ != value.file_ || !holds(steps_.back().container) ||
          steps_.back().container.place_.offset == offset || steps_.back().entries.value().place_.offset > offset)) {
    steps_.pop_back();
  }
  for (Json outer = steps_.empty() ? value.file_->root() : steps_.back().container; outer.place_.offset != offset;) {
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
  path += value.key_size_ == 0 ? "" : step_to({value.key_, value.key_size_});
  return path.starts_with('.') ? path.substr(1) : path;
}

Entries::Entries(Json container)
    : value_{container.kind() >= Kind::array ? container : Json{}},
      rest_{container.place_.offset + 1, container.place_.container + 1},
      in_object_{container.is(Kind::object)} {}

bool Entries::next() {
  if (value_.file_ == nullptr) {
    return false;
  }
  const JsonFile& file = *value_.file_;
  const char* text = file.text_.data();
  const char* at = next_token(text + rest_.offset, ',');
  if (*at == '}' || *at == ']') {
    return false;
  }
  if (in_object_) {
    const char* end = past_string(at, text + file.size());
    key_ = {at + 1, end - 1};
    at = next_token(end, ':');
  }
  value_ = file.at({static_cast<std::uint32_t>(at - text), rest_.container});
  if (value_.kind() >= Kind::array) {
    rest_ = file.ends_[rest_.container];
  } else {
    rest_.offset = static_cast<std::uint32_t>(past_scalar(at, text + file.size()) - text);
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
