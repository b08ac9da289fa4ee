#include "formats/document/dependencies.hpp"

#include <unordered_set>

#include "formats/document/names.hpp"
#include "formats/document/record.hpp"
#include "formats/document/registry.hpp"
#include "formats/progress.hpp"

namespace myriad::formats::document {
namespace {

/// A quick filter, several times as fast as reading the keys, as most components name no file. A file's name has a dot
/// before a letter, or its key ends in "path". An escape could hide either.
bool may_name_a_file(Json component) {
  const std::string_view text = component.source();
  std::uint8_t found = 0;
  for (std::size_t at = 1; at < text.size(); ++at) {  // without branches, so that it is vectorised
    const char before = text[at - 1];
    const char letter = text[at];
    found |= static_cast<std::uint8_t>(before == '.') & static_cast<std::uint8_t>(letter > '9');
    found |= static_cast<std::uint8_t>(before == 't') & static_cast<std::uint8_t>(letter == 'h');  // "path"
    found |= static_cast<std::uint8_t>(before == 'f') & static_cast<std::uint8_t>(letter == '-');  // "gltf-"
    found |= static_cast<std::uint8_t>(letter == '\\');
  }
  return found != 0;
}

struct DependencyScanner {
  const Assets& assets;
  Dependencies found{};
  std::unordered_set<std::string_view> settled{};  ///< Components that would add nothing if they came again.
  std::uint64_t all_copies = 0;

  void note(FileKind kind, std::string path, Json place, std::uint64_t copies = 0) {
    found.files.try_emplace({kind, normal_path(std::move(path))}, place).first->second.copies += copies;
    all_copies += copies;
  }

  void note_path(FileKind kind, Json path, std::uint64_t copies = 0) {
    if (path.is(Kind::string) && !path.string().empty()) {
      note(kind, path.string(), path, copies);
    }
  }

  template <class H>
  void note_asset(Json value) {
    if (!value.is(Kind::string)) {
      return;
    }
    const std::string name = value.string();
    if (Registry::table<H>(assets).contains(name)) {
      return;
    }
    if (const std::optional<ModelEntry> entry = parse_entry(name, entry_prefix<H>)) {
      note(FileKind::model, entry->file, value);
    } else if (std::same_as<H, Mesh> && is_model_name(name)) {
      note(FileKind::model, name, value, 1);
    } else if (std::same_as<H, Texture> && is_image_name(name)) {
      note(FileKind::image, name, value);
    }
  }

  /// Returns its added keys.
  Json note_part(Json part) {
    Json added;
    for (Entries entries{part}; entries.next();) {
      if (const std::string_view key = entries.key(); key == "mesh") {
        note_asset<Mesh>(entries.value());
      } else if (key == "material") {
        note_asset<Material>(entries.value());
      } else if (key == added_key) {
        added = entries.value();
      }
    }
    return added;
  }

  void note_levels(Json owner) {
    for (Entries levels{owner.find("levels")}; levels.next();) {
      note_part(levels.value());
    }
  }

  void note_names(Json component) {
    const Json id_value = component.find("component");
    const std::string id = id_value.is(Kind::string) ? snake_case(id_value.string()) : "";
    if (id == "mesh_renderer") {
      const Json added = note_part(component);
      note_levels(added);
      for (Entries parts{added.find("moreParts")}; parts.next();) {
        note_part(parts.value());
        note_levels(parts.value());
      }
    } else if (id == "prefab_link") {
      note_path(FileKind::prefab, component.find("path"), 1);
    } else if (id == "particle_emitter") {
      note_asset<Texture>(component.find("texture"));
    } else if (id == "skybox") {
      note_path(FileKind::panorama, component.find("cubemapPath"));
    }
  }

  void note_component(Json component) {
    if (!may_name_a_file(component) || settled.contains(component.source())) {
      return;
    }
    const std::uint64_t copies_before = all_copies;
    note_names(component);
    if (constexpr std::size_t most = 4096; all_copies == copies_before && settled.size() < most) {
      settled.insert(component.source());
    }
  }

  void note_node(Json node, std::vector<Entries>& lists) {
    ++found.nodes;
    for (Entries entries{node}; entries.next();) {
      if (const std::string_view key = entries.key(); key == "components") {
        for (Entries components{entries.value()}; components.next();) {
          note_component(components.value());
        }
      } else if (key == "children") {
        lists.emplace_back(entries.value());
      } else if (key == added_key) {
        note_path(FileKind::model, entries.value().find("player").find("file"));
      }
    }
  }

  void note_environment(Json owner) {
    if (const Json panorama = owner.find("environment").find("panorama");
        panorama.is(Kind::string) && panorama.string() != studio_panorama) {
      note_path(FileKind::panorama, panorama);
    }
  }

  void note_head(Json added) {
    note_environment(added);
    for (Entries worlds{added.find("worlds")}; worlds.next();) {
      note_environment(worlds.value());
    }
    for (Entries shaders{added.find("shaders")}; shaders.next();) {
      for (Entries materials{shaders.value().find("materials")}; materials.next();) {
        note_asset<Material>(materials.value());
      }
    }
  }
};

}  // namespace

Dependencies find_dependencies(const JsonFile& text, const Assets& assets, const OnProgress& on_progress) {
  DependencyScanner scanner{assets};
  scanner.note_head(text.root()[added_key]);
  std::vector<Entries> lists{Entries{text.root().find("nodes")}};
  if (const Json root = text.root().find("root")) {
    scanner.note_node(root, lists);
  }
  for (std::uint32_t furthest = 0; !lists.empty();) {
    if (!lists.back().next()) {
      lists.pop_back();
      continue;
    }
    const Json node = lists.back().value();
    if (scanner.found.nodes % 8192 == 0) {
      furthest = std::max(furthest, node.place().offset);
      report(on_progress, static_cast<double>(furthest) / static_cast<double>(text.size()));
    }
    scanner.note_node(node, lists);
  }
  return std::move(scanner.found);
}

}  // namespace myriad::formats::document
