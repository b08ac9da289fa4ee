// COLLADA and 3MF. Assimp parses their XML; this only steps from tag to tag.
#include <assimp/fast_atof.h>

#include <algorithm>
#include <functional>

#include "base/fail.hpp"
#include "formats/assimp/screening.hpp"
#include "formats/json.hpp"

namespace myriad::formats::assimp {
namespace {

struct Tag {
  std::string_view name;
  std::string_view attributes;
  std::string_view text;  ///< Up to the next tag.
  std::size_t depth = 0;

  /// A view into the file. `key` may have any prefix.
  [[nodiscard]] std::string_view operator[](std::string_view key) const {
    for (std::string_view rest = attributes;;) {
      const std::size_t open = rest.find_first_of("\"'");
      const std::size_t close = open == rest.npos ? open : rest.find(rest[open], open + 1);
      if (close == rest.npos) {
        return {};
      }
      const std::string_view own = trimmed(rest.substr(0, std::min(rest.find('='), open)));
      if (own.substr(own.find(':') + 1) == key && !own.starts_with("xml")) {
        return rest.substr(open + 1, close - open - 1);
      }
      rest.remove_prefix(close + 1);
    }
  }
};

/// Past the markup that starts at `at`, or npos.
std::size_t end_of_markup(std::string_view xml, std::size_t at) {
  for (const auto& [open, close] : {std::pair<std::string_view, std::string_view>{"<!--", "-->"}, {"<![", "]]>"}}) {
    if (xml.substr(at).starts_with(open)) {
      const std::size_t end = xml.find(close, at);
      return end == xml.npos ? end : end + close.size();
    }
  }
  for (char quote = 0; at < xml.size(); ++at) {
    if (quote == 0 && xml[at] == '>') {
      return at + 1;
    }
    if (xml[at] == quote || (quote == 0 && (xml[at] == '"' || xml[at] == '\''))) {
      quote = quote == 0 ? xml[at] : '\0';
    }
  }
  return xml.npos;
}

/// Calls `visit` for each tag that opens an element.
void for_each_tag(std::string_view xml, const Reading& reading, const std::function<void(const Tag&)>& visit) {
  std::size_t depth = 0;
  bool whole = false;
  for (std::size_t at = xml.find('<'); at != xml.npos;) {
    const std::size_t end = end_of_markup(xml, at);
    if (end == xml.npos) {
      break;
    }
    const std::string_view inside = xml.substr(at + 1, end - at - 2);
    at = xml.find('<', end);
    if (inside.starts_with('/')) {
      depth -= depth > 0 ? 1 : 0;
      whole = depth == 0;
    } else if (!inside.starts_with('?') && !inside.starts_with('!')) {
      const std::string_view name = inside.substr(0, inside.find_first_of(" \t\n/"));
      visit({name, inside.substr(name.size()), xml.substr(end, at - end), depth});
      reading.check_nesting(depth += inside.ends_with('/') ? 0 : 1);
      whole = depth == 0;
    }
  }
  if (!whole) {
    fail(ErrorCode::bad_file, "the file is cut short, or is not XML: its elements are not all closed");
  }
}

/// The nodes of a COLLADA file, which name each other by id or by name.
class ColladaNodes {
 public:
  void note(const Tag& tag) {
    std::erase_if(open_, [&](const auto& node) { return node.first >= tag.depth; });
    const bool is_node = tag.name == "node" || tag.name == "visual_scene";
    if (is_node) {
      const std::string own = std::to_string(++count_) + " (" + std::string{tag["id"]} + ')';
      if (!open_.empty()) {
        placements_.add(open_.back().second, own);
      }
      by_id_.try_emplace(tag["id"], own);
      by_name_.try_emplace(tag["name"], own);
      open_.emplace_back(tag.depth, own);
    } else if (tag.name == "instance_node" && !open_.empty() && tag["url"].starts_with('#')) {
      instances_.emplace_back(open_.back().second, tag["url"].substr(1));
    }
  }

  void check(Reading& reading) {
    by_id_.merge(by_name_);
    for (const auto& [holder, target] : instances_) {
      if (const auto found = by_id_.find(target); found != by_id_.end()) {
        placements_.add(holder, found->second);
      }
    }
    placements_.check(reading);
  }

 private:
  Placements placements_;
  std::size_t count_ = 0;
  std::vector<std::pair<std::size_t, std::string>> open_;  // with their depths
  std::map<std::string_view, std::string> by_id_;
  std::map<std::string_view, std::string> by_name_;
  std::vector<std::pair<std::string, std::string_view>> instances_;
};

double metres_in(std::string_view unit) {
  static const std::map<std::string_view, double> metres{{"", 1e-3},           {"micron", 1e-6}, {"millimeter", 1e-3},
                                                         {"centimeter", 1e-2}, {"inch", 0.0254}, {"foot", 0.3048},
                                                         {"meter", 1}};
  const auto found = metres.find(unit);
  if (found == metres.end()) {
    fail(ErrorCode::bad_file, "{} is not one of 3MF's units", quote(unit));
  }
  return found->second;
}

/// With XML's five named entities decoded.
std::string text_in(std::string_view xml) {
  constexpr auto entities = std::to_array<std::pair<std::string_view, char>>(
      {{"&amp;", '&'}, {"&lt;", '<'}, {"&gt;", '>'}, {"&quot;", '"'}, {"&apos;", '\''}});
  std::string text;
  while (!xml.empty()) {
    const auto entity = std::ranges::find_if(entities, [&](const auto& known) { return xml.starts_with(known.first); });
    text += entity != entities.end() ? entity->second : xml.front();
    xml.remove_prefix(entity != entities.end() ? entity->first.size() : 1);
  }
  return as_utf8(text);
}

/// Assimp uses them as they are.
void check_indices(const Tag& tag, std::initializer_list<std::string_view> keys, std::uint64_t count) {
  for (const std::string_view key : keys) {
    const std::string_view index = trimmed(tag[key]);
    if (!index.empty() && (index[0] < '0' || index[0] > '9' || leading_number(index) >= count)) {
      fail(ErrorCode::bad_file, "{} of a <{}> is {}, but there are {} to choose from", key, tag.name, quote(index),
           count);
    }
  }
}

/// Slicers keep objects in model files of their own, which Assimp does not open. This joins them into one, with new
/// ids, as each file numbers its own.
class ModelJoiner {
 public:
  ModelJoiner(const Archive& archive, Reading& reading) : archive_{archive}, reading_{reading} {}

  std::string join(const std::string& root) {
    std::string model = renumbered(root, true);
    std::string resources;
    for (const std::string& part : std::set{parts_}) {
      const std::string text = renumbered(part, false);
      const std::size_t start = text.find('>', text.find("<resources"));
      if (const std::size_t end = text.rfind("</resources"); start < end && end != text.npos) {
        resources.append(text, start + 1, end - start - 1);
      }
    }
    for (const auto& [holder, held] : links_) {
      if (!objects_.contains(held)) {
        fail(ErrorCode::bad_file, "the 3MF file places an object that it does not hold");
      }
      placements_.add(holder, held);
    }
    placements_.check(reading_);
    reading_.model.properties = Properties{std::move(properties_)};
    const std::size_t start = model.find('>', model.find("<resources"));
    if (start == model.npos) {
      fail(ErrorCode::bad_file, "the 3MF file has no resources");
    }
    return std::move(model.insert(start + 1, resources));
  }

 private:
  std::string id_of(const std::string& part, std::string_view id) {
    return std::to_string(ids_.try_emplace({part, leading_number(id)}, ids_.size() + 1).first->second);
  }

  /// Assimp reads none of it.
  void note_metadata(const Tag& tag, bool is_of_model) {
    const std::string text = text_in(trimmed(tag.text));
    if (is_of_model && tag["name"] == "Copyright") {
      reading_.model.copyright = text;
    } else if (is_of_model && !text.empty()) {
      reading_.spend(sizeof(Properties::Entry) + tag["name"].size() + text.size());
      properties_.push_back({text_in(tag["name"]), text});
    } else if (tag.depth > 1 && reading_.model.left_out.empty()) {
      reading_.model.left_out.emplace_back("the metadata of objects: not saved, as Myriad does not read it");
    }
  }

  std::string renumbered(const std::string& part, bool is_root) {
    const auto found = archive_.find(part);
    if (found == archive_.end()) {
      fail(ErrorCode::bad_file, "the 3MF archive lacks {}", quote(part));
    }
    const std::string xml = plain_text(found->second);
    std::string result;
    std::size_t copied = 0;
    std::string object;
    std::uint64_t object_vertices = 0;
    std::string group;  // the resource that the tags are in
    for_each_tag(xml, reading_, [&](const Tag& tag) {
      if (tag.name == "vertex") {
        reading_.check_vertices(++vertices_);
        ++object_vertices;
        return;
      }
      if (is_root && tag.depth == 0) {
        reading_.model.metres_per_unit = metres_in(tag["unit"]);
      }
      if (tag.name == "metadata") {
        note_metadata(tag, is_root && tag.depth == 1);
      }
      std::map<const char*, std::pair<std::size_t, std::string>> changes;
      const auto change = [&](std::string_view key, const std::string& owner) {
        const std::string_view id = tag[key];
        return id.empty() ? "" : (changes[id.data()] = {id.size(), id_of(owner, id)}).second;
      };
      if (tag.name == "triangle") {
        check_indices(tag, {"v1", "v2", "v3"}, object_vertices);
      }
      if (const std::string properties = change("pid", part); group_sizes_.contains(properties)) {
        check_indices(tag, {"p1", "p2", "p3", "pindex"}, group_sizes_[properties]);
      }
      if (tag.depth == 3) {
        ++group_sizes_[group];
      }
      if (tag.name == "component" || tag.name == "item") {
        const std::string_view path = tag["path"];
        const std::string owner = path.empty() ? part : std::string{path.substr(path.starts_with('/') ? 1 : 0)};
        if (owner != part) {
          parts_.insert(owner);
        }
        const std::string held = change("objectid", owner);
        if (is_root || tag.name == "component") {
          links_.emplace_back(tag.name == "item" ? "" : object, held);
        }
      } else if (tag.name != "triangle") {
        change("texid", part);
        const std::string id = change("id", part);
        if (tag.depth == 2) {
          group_sizes_[group = id] = 0;
        }
        if (tag.name == "object") {
          objects_.insert(object = id);
        }
        object_vertices = tag.name == "vertices" ? 0 : object_vertices;
      }
      for (const auto& [place, id] : changes) {
        const auto at = static_cast<std::size_t>(place - xml.data());
        result.append(xml, copied, at - copied).append(id.second);
        copied = at + id.first;
      }
    });
    return std::move(result.append(xml, copied));
  }

  const Archive& archive_;
  Reading& reading_;
  std::map<std::pair<std::string, std::uint64_t>, std::size_t> ids_;
  std::vector<Properties::Entry> properties_;
  std::set<std::string> parts_;
  std::set<std::string> objects_;
  std::map<std::string, std::uint64_t> group_sizes_;
  std::vector<std::pair<std::string, std::string>> links_;
  Placements placements_;
  std::uint64_t vertices_ = 0;
};

}  // namespace

Screened screen_collada(std::string_view file, Reading& reading) {
  Screened screened{plain_text(file)};
  ColladaNodes nodes;
  std::string_view section;
  std::uint64_t corners = 0;
  std::string named;  // the file so far, with a name for each camera: Assimp skips those that have none
  std::size_t copied = 0;
  for_each_tag(screened.model, reading, [&](const Tag& tag) {
    nodes.note(tag);
    section = tag.depth == 1 ? tag.name : section;
    if (section == "asset" && tag.name == "unit" && !tag["meter"].empty()) {
      Assimp::fast_atoreal_move(std::string{trimmed(tag["meter"])}.c_str(), reading.model.metres_per_unit);
    } else if (section == "asset" && tag.name == "up_axis") {
      reading.model.up = trimmed(tag.text) == "Z_UP" ? UpAxis::z : UpAxis::y;
      if (trimmed(tag.text) == "X_UP") {
        screened.turn = {{0, 1, 0, 0}, {-1, 0, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}};
      }
    }
    if (tag.name == "camera" && tag["name"].data() == nullptr) {
      const auto at = static_cast<std::size_t>(tag.attributes.data() - screened.model.data());
      named.append(screened.model, copied, at - copied).append(R"( name="camera")");
      copied = at;
    }
    const std::uint64_t count = leading_number(tag["count"]);
    if (tag.name == "triangles" || tag.name == "polylist") {
      reading.check_vertices(corners += std::min(count, std::uint64_t{1} << 40U));
    }
    // Each thing counted takes a digit and a space.
    if (count > (tag.name.ends_with("_array") ? tag.text.size() + 1 : screened.model.size()) / 2) {
      fail(ErrorCode::bad_file, "the file has no room for the {} entries that a <{}> counts", count, tag.name);
    }
  });
  nodes.check(reading);
  screened.model.replace(0, copied, named);
  return screened;
}

Screened screen_3mf(std::string_view file, Reading& reading) {
  Archive archive = unzip(file, {".rels", ".model", ".png", ".jpg", ".jpeg"}, reading);
  const std::string links = "_rels/.rels";
  std::string root;
  if (archive.contains(links)) {
    for_each_tag(plain_text(archive[links]), reading, [&](const Tag& tag) {
      if (tag["Type"].ends_with("/3dmodel")) {
        root = tag["Target"].substr(tag["Target"].starts_with('/') ? 1 : 0);
      }
    });
  }
  if (root.empty()) {
    fail(ErrorCode::bad_file, "this is a zip archive, but not a 3MF file; unpack it, and open the model inside");
  }
  reading.model.up = UpAxis::z;
  std::string model = ModelJoiner{archive, reading}.join(root);
  std::erase_if(archive, [](const auto& entry) { return lower_case(entry.first).ends_with(".model"); });
  archive[root] = std::move(model);
  return {zip(archive)};
}

}  // namespace myriad::formats::assimp
