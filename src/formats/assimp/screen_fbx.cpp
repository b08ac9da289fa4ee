#include <algorithm>

#include "formats/assimp/cursor.hpp"
#include "formats/assimp/screening.hpp"

namespace myriad::formats::assimp {
namespace {

/// The links between an FBX file's objects, and which of those are nodes.
struct Links {
  std::set<std::string> nodes{"0"};
  std::vector<std::pair<std::string, std::string>> child_and_parent;

  void note(std::string_view record, const std::vector<std::string>& values) {
    if (record == "Model" && !values.empty()) {
      nodes.insert(values[0]);
    } else if (record == "C" && values.size() >= 3 && values[0] == "OO") {
      child_and_parent.emplace_back(values[1], values[2]);
    }
  }

  void check(Reading& reading) const {
    Placements placements;
    for (const auto& [child, parent] : child_and_parent) {
      if (nodes.contains(child) && nodes.contains(parent)) {
        placements.add(parent, child);
      }
    }
    placements.check(reading);
  }
};

void check_version(std::uint64_t version) {
  if (version < 7100) {
    fail(ErrorCode::unsupported, "this is FBX {}.{}; save it again as FBX 2011 (7.1) or later", version / 1000,
         version % 1000 / 100);
  }
}

class BinaryWalk {
 public:
  BinaryWalk(std::string_view file, Reading& reading) : file_{file, "FBX file", 23}, reading_{reading} {}

  Links walk() {
    const auto version = file_.take<std::uint32_t>();
    check_version(version);
    wide_ = version >= 7500;
    while (record(0)) {
    }
    return std::move(links_);
  }

 private:
  std::uint64_t take_size() { return wide_ ? file_.take<std::uint64_t>() : file_.take<std::uint32_t>(); }

  /// False for the empty one that ends a list.
  bool record(std::uint64_t depth) {
    reading_.check_nesting(depth);
    const std::uint64_t end = take_size();
    const std::uint64_t count = take_size();
    static_cast<void>(take_size());
    const std::string_view name = file_.text(file_.take<std::uint8_t>());
    if (end == 0) {
      return false;
    }
    std::vector<std::string> values;
    for (std::uint64_t index = 0; index < count; ++index) {
      std::string text = value(name);
      if (index < 3) {
        values.push_back(std::move(text));
      }
    }
    links_.note(name, values);
    while (file_.place() < end && record(depth + 1)) {
    }
    if (file_.place() != end) {
      fail(ErrorCode::bad_file, "an FBX record ends at byte {}, but says that it ends at {}", file_.place(), end);
    }
    return true;
  }

  /// As text, if it could be an id or the kind of a link.
  std::string value(std::string_view record) {
    const char type = file_.take<char>();
    if (type == 'L') {
      return std::to_string(file_.take<std::int64_t>());
    }
    if (type == 'S' || type == 'R') {
      return std::string{file_.text(file_.take<std::uint32_t>()).substr(0, 3)};
    }
    constexpr std::string_view types = "CYIFDbcifdl";
    constexpr std::array sizes{1U, 2U, 4U, 4U, 8U, 1U, 1U, 4U, 4U, 8U, 8U};
    const std::size_t kind = types.find(type);
    if (kind == types.npos) {
      fail(ErrorCode::bad_file, "the FBX value at byte {} is of no known type", file_.place() - 1);
    }
    if (type < 'a') {
      file_.skip(sizes[kind]);
      return {};
    }
    const std::uint64_t count = file_.take<std::uint32_t>();
    file_.skip(sizeof(std::uint32_t));
    file_.skip(file_.take<std::uint32_t>());
    reading_.check_vertices(vertices_ += record == "Vertices" ? count / 3 : 0);
    reading_.spend(count * sizes[kind]);
    check_unpacked_size(file_.place() + file_.left(), unpacked_ += count * sizes[kind]);
    return {};
  }

  Cursor file_;
  Reading& reading_;
  Links links_;
  bool wide_ = false;
  std::uint64_t vertices_ = 0;
  std::uint64_t unpacked_ = 0;
};

std::vector<std::string> first_values(std::string_view list) {
  std::vector<std::string> values;
  while (!list.empty() && values.size() < 3) {
    const std::string_view value = list.substr(0, list.find_first_of(",{\n"));
    values.push_back(clean_path(value));
    list = list.substr(value.size()).starts_with(',') ? list.substr(value.size() + 1) : "";
  }
  return values;
}

Links walk_text(std::string_view text, Reading& reading) {
  Links links;
  std::uint64_t depth = 0;
  std::uint64_t vertices = 0;
  std::string_view record;
  bool has_links = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '"' || letter == ';') {
      at = std::min(text.find(letter == '"' ? '"' : '\n', at + 1), text.size());
    } else if (letter == '{') {
      reading.check_nesting(++depth);
    } else if (letter == '}') {
      depth -= depth > 0 ? 1 : 0;
    } else if (letter == '*') {
      const std::uint64_t count = leading_number(text.substr(at + 1, 32));
      reading.check_vertices(vertices += record == "Vertices" ? count / 3 : 0);
      if (count > text.size() - at) {
        fail(ErrorCode::bad_file, "the FBX file is cut short: it has no room for an array of {} numbers", count);
      }
    } else if (letter == ':') {
      record = text.substr(0, at);
      record.remove_prefix(record.find_last_of(" \t\n{}:") + 1);
      has_links = has_links || record == "Connections";
      if (record == "FBXVersion") {
        check_version(leading_number(text.substr(at + 1, 32)));
      } else if (record == "Model" || record == "C") {
        links.note(record, first_values(text.substr(at + 1, 256)));
      }
    }
  }
  if (depth > 0 || !has_links) {
    fail(ErrorCode::bad_file, "the FBX file is cut short: {}",
         depth > 0 ? "a '{' is not closed" : "it has no Connections");
  }
  return links;
}

}  // namespace

Screened screen_fbx(std::string_view file, Reading& reading) {
  if (file.starts_with(binary_fbx_magic)) {
    BinaryWalk{file, reading}.walk().check(reading);
    return {std::string{file}};
  }
  Screened screened{plain_text(file)};
  walk_text(screened.model, reading).check(reading);
  return screened;
}

}  // namespace myriad::formats::assimp
