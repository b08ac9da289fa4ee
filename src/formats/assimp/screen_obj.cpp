#include <algorithm>

#include "base/fail.hpp"
#include "formats/assimp/screening.hpp"
#include "formats/json.hpp"

namespace myriad::formats::assimp {
namespace {

// About what Assimp and we together take for each, however few bytes it has in the file.
constexpr std::uint64_t bytes_per_obj_group = 4096;
constexpr std::uint64_t bytes_per_obj_material = 32768;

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
      // A group is the same to Assimp, but for a search of all the objects before it.
      text[static_cast<std::size_t>(word.data() - text.data())] = 'g';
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

}  // namespace myriad::formats::assimp
