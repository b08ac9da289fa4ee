// What the formats share.
#include "formats/assimp/screening.hpp"

#include <algorithm>
#include <charconv>

#include "base/fail.hpp"
#include "formats/json.hpp"

namespace myriad::formats::assimp {
namespace {

/// About what Assimp and we together take for one, however few bytes it has in the file.
constexpr std::uint64_t bytes_per_node = 2048;

std::string from_utf16(std::string_view file) {
  const unsigned low = file.starts_with('\xff') ? 0 : 1;
  std::u16string text;
  for (std::size_t at = 2; at + 1 < file.size(); at += 2) {
    const auto byte = [&](unsigned own) { return unsigned{static_cast<unsigned char>(file[at + own])}; };
    text += static_cast<char16_t>(byte(low) | (byte(1 - low) << 8U));
  }
  try {
    return utf8(text);
  } catch (const std::system_error&) {
    fail(ErrorCode::bad_file, "its UTF-16 is broken");
  }
}

}  // namespace

std::string plain_text(std::string_view file) {
  const bool is_wide = is_utf16(file);
  std::string text = is_wide ? from_utf16(file) : std::string{};
  if (!is_wide) {
    text.reserve(file.size() + 64);
    text = file;
  }
  if (text.starts_with("\xef\xbb\xbf")) {
    text.erase(0, 3);
  }
  text.resize(text.find_last_not_of('\0') + 1);  // some programs write a C string's end too
  if (text.find('\r') != text.npos) {
    std::size_t length = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
      if (text[at] != '\r' || text[at + 1] != '\n') {
        text[length++] = text[at] == '\r' ? '\n' : text[at];
      }
    }
    text.resize(length);
  }
  if (!text.ends_with('\n')) {
    text += '\n';
  }
  return text;
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

std::uint64_t leading_number(std::string_view text) {
  std::uint64_t number = 0;
  text = trimmed(text);
  const std::errc error = std::from_chars(text.data(), text.data() + text.size(), number).ec;
  return error == std::errc::result_out_of_range ? std::numeric_limits<std::uint64_t>::max() : number;
}

std::size_t Placements::number_of(std::string_view name) {
  const auto [entry, is_new] = numbers_.try_emplace(std::string{name}, objects_.size());
  if (is_new) {
    objects_.push_back({entry->first});
  }
  return entry->second;
}

void Placements::add(std::string_view holder, std::string_view held) {
  const std::size_t number = number_of(held);
  objects_[number_of(holder)].held.push_back(number);
}

void Placements::count(Object& object, std::uint64_t depth, const Reading& reading) {
  if (object.open) {
    fail(ErrorCode::bad_file, "the object {} is its own ancestor", quote(object.name));
  }
  reading.check_nesting(depth + object.height);
  if (object.nodes != 0) {
    return;
  }
  object.open = true;
  object.nodes = 1;
  for (const std::size_t held : object.held) {
    count(objects_[held], depth + 1, reading);
    object.height = std::max(object.height, objects_[held].height + 1);
    reading.check_nodes(object.nodes += objects_[held].nodes);
  }
  object.open = false;
}

void Placements::check(Reading& reading) {
  std::uint64_t most = 0;
  for (Object& object : objects_) {
    count(object, 0, reading);
    most = std::max(most, object.nodes);
  }
  reading.spend(most * bytes_per_node);
}

}  // namespace myriad::formats::assimp
