#pragma once

#include <myriad/assets.hpp>
#include <myriad/files.hpp>
#include <myriad/view.hpp>

// Opening any file, be it a model or a scene document, and saving a scene as a document: see docs/documents.md.
namespace myriad {

namespace formats::document {
struct Contents;
struct FileSet;
}  // namespace formats::document

struct OpenOptions {
  /// Its limits cover the file and all that it names. `add_file` uses them too, and reports progress of its own.
  ReadOptions read{};
  Assets assets{};
  /// Gives a name that `assets` lacks a stand-in, where it would fail the load. A save keeps the name.
  bool placeholders = false;

  // The rest only `add_file` uses.
  Node parent{};
  /// Whether a document sets the scene's sky, fog, environment and ambient light, and adds a sun if there is no light.
  bool surroundings = true;
  std::optional<std::size_t> model_scene{};  ///< For a model file, as in SpawnDesc.
  std::string variant{};
  /// Whether the models, meshes, materials and textures of a document's files outlive its nodes. If not, those that
  /// nothing else uses are removed with its last node.
  bool keep_assets = false;
};

/// A model, or a document with all the files that it names, as plain data for any thread.
struct SceneFile {
  std::optional<ModelData> model{};  ///< This, or `document`.
  std::shared_ptr<const formats::document::Contents> document{};
  SceneOptions scene_options{};  ///< The up axis and the unit of the scene that a document was saved from.
  /// What was read from disk, the file itself first: watch these to reload. Empty for a file from memory. If you change
  /// `model`, clear them, or a save names the file in its place.
  std::vector<std::filesystem::path> files{};
  /// What a glTF model's files held, so that a save can tell whether they still do.
  std::shared_ptr<const formats::document::FileSet> model_source{};
};

/// Reads a scene document, a prefab, or anything that `read_model` does. Any thread may call it.
[[nodiscard]] SceneFile read_scene_file(const std::filesystem::path& file, const OpenOptions& options = {});
/// The same from memory. It reaches nothing but what `resolve` gives.
[[nodiscard]] SceneFile read_scene_file(std::span<const std::byte> bytes, const Resolver& resolve = {},
                                        const OpenOptions& options = {});

struct UnknownAsset {
  std::string kind;  ///< "mesh", "material" or "texture".
  std::string name;
  std::string path;     ///< The JSON path of its first use.
  std::string nearest;  ///< The known name that is most like it, if there is any.
};

/// How an orthographic camera's rectangle of the world meets a picture of another shape.
struct CameraWindow {
  enum class Scaling : std::uint8_t {
    fit,      ///< All of it shows.
    extend,   ///< As `fit`.
    fill,     ///< It covers the picture.
    stretch,  ///< It is the picture.
    screen,   ///< A pixel is one unit, whatever the rectangle.
  };
  DVec2 size{1};
  Scaling scaling = Scaling::fit;
  bool operator==(const CameraWindow&) const = default;
};

/// What a file put into a scene.
struct Opened {
  std::string name{};
  std::vector<Node> roots{};  ///< The file's top nodes. For a model, the one that `Scene::spawn` returned.
  Model model{};              ///< Empty for a document.
  /// A document's primary camera. It follows its node.
  std::optional<Camera> camera{};
  std::optional<CameraWindow> window{};  ///< Of that camera.
  /// The defaults, with a document's exposure, effects and shadow distance.
  ViewSettings view{};
  Node default_sun{};  ///< Added for a document with no light. A save leaves it out, unless the lights have changed.
  std::vector<std::string> warnings{};
  std::vector<UnknownAsset> unknown_assets{};  ///< Those that got placeholders.
  std::vector<std::filesystem::path> files{};  ///< As in SceneFile.
  std::vector<World> worlds{};

  /// `camera`, with its `window` fitted to a picture of this size.
  [[nodiscard]] std::optional<Camera> camera_for(Size picture) const;
};

/// Adds all of the file, or if it fails or is cancelled, nothing. The scene remembers what Myriad does not understand
/// of a document, for `save_document`. Move a model in, to save a copy.
Opened add_file(Scene& scene, SceneFile file, const OpenOptions& options = {});

/// `read_scene_file` and `add_file`, with one run of progress.
Opened open_file(Scene& scene, const std::filesystem::path& file, const OpenOptions& options = {});

struct SaveOptions {
  /// Nodes for which it is true are left out, with all below them: an editor's helpers, say.
  std::function<bool(Node)> skip{};
  /// A node with a lens, to be the primary camera. With none, the document's own stays, or else it is the first.
  Node camera{};
  std::optional<std::string> name{};  ///< With none, that of the document that was opened.
  std::shared_ptr<JobRunner> jobs{};  ///< Encodes textures. With none, the scene's.
  OnProgress on_progress{};
};

struct SaveReport {
  std::vector<std::filesystem::path> files{};  ///< The document, and then what was written beside it.
  std::vector<std::string> warnings{};         ///< All that was left out, or saved in another form.
  /// What earlier saves wrote beside the document, and this one does not need. Other documents may, so they stay.
  std::vector<std::filesystem::path> unused{};
  std::vector<Node> roots{};  ///< The top nodes that were saved, in the order in which `Opened::roots` will start.
};

/// Saves the scene as a document, usually named *.scene.json, with what has no name in a .glb beside it.
/// The document and those files change together or not at all.
[[nodiscard]] SaveReport save_document(const Scene& scene, const std::filesystem::path& file,
                                       const SaveOptions& options = {});

}  // namespace myriad
