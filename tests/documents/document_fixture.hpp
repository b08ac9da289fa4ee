#pragma once

#include <myriad/document.hpp>

#include "documents/yard.hpp"
#include "formats/folder.hpp"
#include "scene/scene_fixture.hpp"

namespace myriad::test {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

inline const std::string a_cube = R"({"component": "mesh_renderer", "mesh": "cube", "material": "lit-shadow"})";

[[nodiscard]] inline std::string with_nodes(const std::string& nodes) {
  return R"({"version": 1, "nodes": [)" + nodes + "]}";
}
/// A document of one node, named "it".
[[nodiscard]] inline std::string with_components(const std::string& components) {
  return with_nodes(R"({"name": "it", "components": [)" + components + "]}");
}
[[nodiscard]] inline std::string link_to(const std::string& path) {
  return R"({"component": "prefab_link", "path": ")" + path + "\"}";
}
[[nodiscard]] inline std::string prefab_of(const std::string& root) { return R"({"guid": "g", "root": )" + root + '}'; }

/// Whether two scenes hold the same: their trees, what the nodes have, their assets' data, and their surroundings.
/// Rotations and the colours of sky and fog may differ by rounding, and the names of materials do not count.
[[nodiscard]] testing::AssertionResult same_scene(const Scene& actual, const Scene& expected);

class DocumentTest : public testing::Test {
 protected:
  void write(const std::string& name, const std::string& text) const { folder.write(name, bytes_of(text)); }
  [[nodiscard]] std::string text_of(const std::string& name) const {
    return std::string{formats::as_text(folder.read(name))};
  }
  /// From "in.scene.json", into `scene`.
  Opened open(const std::string& text) {
    write("in.scene.json", text);
    return open_file(scene, folder / "in.scene.json", options);
  }
  /// The first node of a document, in a scene that is cleared first.
  Node open_components(const std::string& components) {
    scene.clear();
    opened = open(with_components(components));
    return opened.roots.front();
  }
  testing::AssertionResult is_refused(const std::string& text, const std::string& words,
                                      ErrorCode code = ErrorCode::bad_file) {
    return refuses([&] { return open(text); }, words, code);
  }
  /// Saves `scene` as "out.scene.json", and gives the text.
  std::string save(const SaveOptions& choices = {}) {
    report = save_document(scene, folder / "out.scene.json", choices);
    return text_of("out.scene.json");
  }
  /// Saves `scene` and loads that. Saving the result again must change no byte.
  Scene saved_and_loaded();

  Folder folder;
  Scene scene;
  OpenOptions options;
  Opened opened;
  SaveReport report;
};

}  // namespace myriad::test
