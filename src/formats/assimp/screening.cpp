// What the formats share, and the two simplest: OBJ and STL.
#include "formats/assimp/screening.hpp"

#include <algorithm>
#include <charconv>

#include "base/fail.hpp"
#include "formats/json.hpp"

namespace myriad::formats::assimp {
namespace {

constexpr std::size_t stl_header_size = 84;
constexpr std::size_t stl_triangle_size = 50;
// About what Assimp and we together take for each, however few bytes it has in the file.
constexpr std::uint64_t bytes_per_node = 2048;
constexpr std::uint64_t bytes_per_obj_group = 4096;
constexpr std::uint64_t bytes_per_obj_material = 32768;

std::uint64_t stl_triangles(std::string_view file) {
  return load<std::uint32_t>(&bytes_of(file)[stl_header_size - sizeof(std::uint32_t)]);
}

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

/// One `mtllib` line names a file with spaces in its name, or several files.
void add_materials(std::string_view names, Reading& reading, std::set<std::string>& tried, std::string& materials) {
  std::string failure;
  const auto add = [&](const std::string& path, std::string& why) {
    if (!tried.insert(path).second) {
      return true;
    }
    const auto found = reading.fetch({&path, 1}, why);
    if (found) {
      materials += plain_text(as_text(found->second));
      const std::string folder = path.substr(0, path.rfind('/') + 1);
      if (std::ranges::count(reading.texture_folders, folder) == 0) {
        reading.texture_folders.insert(reading.texture_folders.end() - 1, folder);
      }
    }
    return found.has_value();
  };
  const std::string whole = clean_path(names);
  if (add(whole, failure)) {
    return;
  }
  std::string ignored;
  bool found = false;
  if (const std::string lower = lower_case(whole); lower.find(".mtl") != lower.rfind(".mtl")) {
    found = true;
    for (std::string_view rest = whole; !rest.empty();) {
      found = add(clean_path(take_word(rest)), ignored) && found;
    }
  }
  // People rename a model and its materials, but not the line that links them.
  const std::string own = reading.stem() + ".mtl";
  if (!found && (reading.stem().empty() || tried.contains(own) || !add(own, ignored))) {
    reading.warn("draws without the materials in " + quote(whole) + ": " + failure);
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

std::string_view take_word(std::string_view& text) {
  const auto is_space = [](char letter) { return letter == ' ' || letter == '\t' || letter == '\r'; };
  const auto start = std::ranges::find_if_not(text, is_space);
  const std::string_view word{start, std::find_if(start, text.end(), is_space)};
  text.remove_prefix(static_cast<std::size_t>(start - text.begin()) + word.size());
  return word;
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

Screened screen_obj(std::string_view file, Reading& reading) {
  Screened screened{plain_text(file)};
  std::string& text = screened.model;
  if (text.find('\0') != text.npos) {
    fail(ErrorCode::bad_file, "not an OBJ file: it holds bytes that are not text");
  }
  std::set<std::string> tried;
  std::set<std::string_view> materials;
  std::uint64_t vertices = 0;
  for (std::string_view rest = text; !rest.empty();) {
    std::string_view line = take_line(rest);
    const std::string_view word = take_word(line);
    if (word == "o" || word == "g" || word == "usemtl") {
      reading.spend(bytes_per_obj_group);
    }
    if (word == "usemtl" && materials.insert(trimmed(line)).second) {
      reading.spend(bytes_per_obj_material);
    }
    if (word == "v") {
      reading.check_vertices(++vertices);
    } else if (word == "o") {
      text[static_cast<std::size_t>(word.data() - text.data())] =
          'g';  // the same to Assimp, but for a search of all the objects before it
    } else if (word == "mtllib") {
      if (!trimmed(line).empty()) {
        add_materials(line, reading, tried, screened.materials);
      }
      text[static_cast<std::size_t>(word.data() - text.data())] = '#';
    }
  }
  if (vertices == 0) {
    fail(ErrorCode::bad_file, "the OBJ file has no vertices");
  }
  for (std::string_view rest = screened.materials; !rest.empty();) {
    std::string_view line = take_line(rest);
    if (take_word(line) == "newmtl" && !materials.contains(trimmed(line))) {
      reading.spend(bytes_per_obj_material);
    }
  }
  if (!screened.materials.empty()) {
    text.insert(0, "mtllib " + std::string{materials_file} + '\n');
  }
  text += "# end of the file\n";  // Assimp refuses very short files, and reads on past a last line that ends in '\'
  return screened;
}

bool fits_binary_stl(std::string_view file) {
  return file.size() >= stl_header_size && file.size() == stl_header_size + (stl_triangles(file) * stl_triangle_size);
}

Screened screen_stl(std::string_view file, Reading& reading) {
  // Binary files may start with "solid" too, but their count has a zero byte.
  const std::string_view head = file.substr(0, stl_header_size);

  if (!fits_binary_stl(file) && (is_utf16(file) || head.find('\0') == head.npos)) {
    std::string text{trimmed(plain_text(file))};
    text = text.starts_with("SOLID") ? lower_case(text) : std::move(text);
    if (text.starts_with("solid")) {
      const std::size_t end = text.rfind("endsolid");
      if (end == text.npos || text.find("endfacet", end) != text.npos) {
        fail(ErrorCode::bad_file, "the STL file is cut short: it does not end with \"endsolid\"");
      }
      std::uint64_t triangles = 0;
      for (std::size_t at = text.find("endfacet"); at != text.npos; at = text.find("endfacet", at + 1)) {
        reading.check_vertices(3 * ++triangles);
      }
      return {std::move(text += '\n')};
    }
  }
  if (file.size() < stl_header_size) {
    fail(ErrorCode::bad_file, "the STL file is cut short inside its header");
  }
  const std::uint64_t triangles = stl_triangles(file);
  reading.check_vertices(3 * triangles);
  const std::uint64_t room = (file.size() - stl_header_size) / stl_triangle_size;
  if (triangles > room) {
    fail(ErrorCode::bad_file, "the STL file is cut short: it has {} of its {} triangles", room, triangles);
  }
  return {std::string{file.substr(0, static_cast<std::size_t>(stl_header_size + (triangles * stl_triangle_size)))}};
}

}  // namespace myriad::formats::assimp
