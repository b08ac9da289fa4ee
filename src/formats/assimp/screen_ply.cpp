#include <algorithm>

#include "base/fail.hpp"
#include "formats/assimp/screening.hpp"
#include "formats/json.hpp"

namespace myriad::formats::assimp {
namespace {

struct Field {
  std::size_t length_size = 0;  // of a list; 0 for one value
  std::size_t size = 0;
  std::string name{};
};

struct Element {
  std::string name;
  std::uint64_t count = 0;
  std::vector<Field> fields{};
  std::string declaration{};

  /// Assimp loses its place in elements that it does not know.
  [[nodiscard]] bool is_read() const {
    return count > 0 && (name == "vertex" || name == "face" || name == "tristrips");
  }
};

struct Header {
  std::string format;
  std::string texture;
  std::vector<Element> elements;
};

std::size_t size_of_type(std::string_view type) {
  static const std::map<std::string_view, std::size_t> sizes{
      {"char", 1},  {"uchar", 1},   {"int8", 1},   {"uint8", 1},  {"short", 2}, {"ushort", 2},
      {"int16", 2}, {"uint16", 2},  {"int", 4},    {"uint", 4},   {"int32", 4}, {"uint32", 4},
      {"float", 4}, {"float32", 4}, {"double", 8}, {"float64", 8}};
  const auto found = sizes.find(type);
  if (found == sizes.end()) {
    fail(ErrorCode::bad_file, "the PLY header has a property of the unknown type {}", quote(type));
  }
  return found->second;
}

void add_field(std::string_view line, Element& element) {
  element.declaration.append("property ").append(trimmed(line)) += '\n';
  const std::string_view type = take_word(line);
  const std::size_t length_size = type == "list" ? size_of_type(take_word(line)) : 0;
  element.fields.push_back({length_size, size_of_type(length_size != 0 ? take_word(line) : type)});
  if (element.fields.back().name.assign(take_word(line)).empty()) {
    fail(ErrorCode::bad_file, "the PLY header has a property with no name");
  }
}

/// Of the properties that Assimp passes over.
void note_unread(const Element& element, Reading& reading) {
  constexpr auto read = std::to_array<std::string_view>({"x",
                                                         "y",
                                                         "z",
                                                         "nx",
                                                         "ny",
                                                         "nz",
                                                         "u",
                                                         "v",
                                                         "s",
                                                         "t",
                                                         "tx",
                                                         "ty",
                                                         "texture_u",
                                                         "texture_v",
                                                         "red",
                                                         "green",
                                                         "blue",
                                                         "alpha",
                                                         "r",
                                                         "g",
                                                         "b",
                                                         "vertex_index",
                                                         "vertex_indices",
                                                         "texcoord"});
  constexpr std::size_t longest = 1000;
  std::string names;
  for (const Field& field : element.fields) {
    if (std::ranges::find(read, field.name) == read.end() && names.size() < longest) {
      names += (names.empty() ? "" : ", ") + quote(as_utf8(field.name));
    }
  }
  if (!names.empty()) {
    reading.model.left_out.push_back(element.name + ": " + names +
                                     ": not saved, as Myriad does not read these properties");
  }
}

Header take_header(std::string_view& file) {
  Header header;
  if (lower_case(trimmed(take_line(file))) != "ply") {
    fail(ErrorCode::bad_file, "not a PLY file: its first line is not \"ply\"");
  }
  while (!file.empty()) {
    std::string_view line = take_line(file);
    const std::string_view word = take_word(line);
    if (word == "end_header") {
      return header;
    }
    if (word == "format") {
      header.format = take_word(line);
    } else if (word == "comment" && take_word(line) == "TextureFile" && header.texture.empty()) {
      header.texture = trimmed(line);
    } else if (word == "element") {
      Element& element = header.elements.emplace_back(Element{std::string{take_word(line)}});
      element.count = leading_number(line);
      element.declaration = "element " + element.name + ' ' + std::to_string(element.count) + '\n';
    } else if (word == "property" && !header.elements.empty()) {
      add_field(line, header.elements.back());
    }
  }
  fail(ErrorCode::bad_file, "the PLY file is cut short inside its header");
}

[[noreturn]] void fail_short(const Element& element, std::uint64_t found) {
  fail(ErrorCode::bad_file, "the PLY file is cut short: it has {} whole {} elements of the {} in its header", found,
       quote(element.name), element.count);
}

/// Moves the element's rows to `kept`, if Assimp reads it.
void take_text_rows(std::string_view& body, const Element& element, std::string& kept) {
  for (std::uint64_t row = 0; row < element.count; ++row) {
    std::string_view line;
    while (line.empty() && !body.empty()) {
      line = trimmed(take_line(body));
    }
    std::string_view ending = "\n";
    std::string_view rest = line;
    for (const Field& field : element.fields) {
      const bool is_list = field.length_size != 0;
      if (is_list && rest.empty() && element.name == "vertex" && &field == &element.fields.back() && !line.empty()) {
        ending = " 0\n";  // a list of a face's corners, left in the header when the faces were cut out
        break;
      }
      for (std::uint64_t left = is_list && !rest.empty() ? leading_number(take_word(rest)) : 1; left > 0; --left) {
        if (take_word(rest).empty()) {
          fail_short(element, row);
        }
      }
    }
    if (element.is_read()) {
      kept.append(line).append(ending);
    }
  }
}

void take_binary_rows(std::string_view& body, const Element& element, bool big_endian, std::string& kept) {
  std::uint64_t at = 0;
  for (std::uint64_t row = 0; row < element.count; ++row) {
    for (const Field& field : element.fields) {
      std::uint64_t length = field.length_size == 0 ? 1 : 0;
      for (std::size_t byte = 0; byte < field.length_size && at < body.size(); ++byte) {
        const std::uint64_t value = static_cast<unsigned char>(body[static_cast<std::size_t>(at++)]);
        length |= value << (8 * (big_endian ? field.length_size - 1 - byte : byte));
      }
      at += length * field.size;
      if (length > body.size() || at > body.size() || (at == body.size() && length == 0 && row + 1 < element.count)) {
        fail_short(element, row);
      }
    }
  }
  if (element.is_read()) {
    kept += body.substr(0, static_cast<std::size_t>(at));
  }
  body.remove_prefix(static_cast<std::size_t>(at));
}

}  // namespace

Screened screen_ply(std::string_view file, Reading& reading) {
  const bool is_text = file.substr(0, 256).find("binary_") == file.npos && file.find("format binary_") == file.npos;
  const std::string text = is_text ? plain_text(file) : "";
  std::string_view body = is_text ? text : file.substr(file.starts_with("\xef\xbb\xbf") ? 3 : 0);
  const Header header = take_header(body);
  const bool big_endian = header.format == "binary_big_endian";
  if (header.format != "ascii" && header.format != "binary_little_endian" && !big_endian) {
    fail(ErrorCode::bad_file, "the PLY header has the unknown format {}", quote(header.format));
  }
  std::string result = "ply\nformat " + header.format + " 1.0\n";
  result += header.texture.empty() ? "" : "comment TextureFile " + header.texture + '\n';
  std::set<std::string_view> seen;
  for (const Element& element : header.elements) {
    if (element.name == "vertex") {
      reading.check_vertices(element.count);
    }
    if (element.count > 0 && element.fields.empty()) {
      fail(ErrorCode::bad_file, "the PLY element {} has no properties", quote(element.name));
    }
    if (!element.is_read()) {
      if (element.count > 0) {
        reading.warn("skipped the PLY element " + quote(element.name));
      }
      continue;
    }
    if (seen.empty() != (element.name == "vertex") || seen.size() > 1) {
      fail(ErrorCode::unsupported, "a PLY file must have its vertices first, and at most one list of faces");
    }
    seen.insert(element.name);
    note_unread(element, reading);
    result += element.declaration;
  }
  if (seen.empty()) {
    fail(ErrorCode::bad_file, "the PLY file has no vertices");
  }
  result += "end_header\n";
  result.reserve(result.size() + body.size());
  for (const Element& element : header.elements) {
    header.format == "ascii" ? take_text_rows(body, element, result)
                             : take_binary_rows(body, element, big_endian, result);
  }
  return {std::move(result)};
}

}  // namespace myriad::formats::assimp
