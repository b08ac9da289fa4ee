// What becomes of the files around a document, and of the assets that came from them.
#include <sys/resource.h>

#include <myriad/export.hpp>

#include "documents/document_fixture.hpp"
#include "documents/stored_content.hpp"

namespace myriad::test {
namespace {

namespace fs = std::filesystem;
using testing::Contains;

constexpr fs::perms for_owner = fs::perms::owner_read | fs::perms::owner_write;

class DocumentFiles : public DocumentTest {
 protected:
  void write_model(const std::string& name, float side) const {
    save_model({.meshes = {{.data = shapes::box(Vec3{side})}}, .nodes = {{.parts = {{.mesh = 0}}}}}, folder / name);
  }
  [[nodiscard]] static std::string mesh_named(const std::string& name) {
    return R"({"component": "mesh_renderer", "material": "none", "mesh": ")" + name + "\"}";
  }
  [[nodiscard]] double width_in(const std::string& document) const {
    Scene loaded;
    open_file(loaded, folder / document);
    return loaded.bounds().size().x;
  }
  [[nodiscard]] std::size_t asset_count() const {
    const detail::SceneState& state = detail::Access::state(scene);
    return state.models.count() + state.meshes.count() + state.materials.count() + state.textures.count() +
           state.level_groups.count() + state.shaders.count();
  }
};

TEST_F(DocumentFiles, ModelThatWasDeletedOrReplacedIsSavedAsItWasOpened) {
  write("post.json", prefab_of(R"({"components": [)" + mesh_named("m.glb") + "]}"));
  for (const std::string& component :
       {std::string{}, mesh_named("m.glb"), mesh_named("gltf-primitive:./m.glb#0"), link_to("post.json")}) {
    write_model("m.glb", 2);
    scene.clear();
    component.empty() ? open_file(scene, folder / "m.glb") : open(with_components(component));
    write_model("m.glb", 2);
    save();
    EXPECT_EQ(report.files.size(), 1) << "the same bytes, written again: " << component;
    write_model("m.glb", 4);
    save();
    EXPECT_THAT(report.warnings, Contains(HasSubstr("\"m.glb\" is no longer the file that was opened")));
    EXPECT_EQ(width_in("out.scene.json"), 2) << component;
    fs::remove(folder / "m.glb");
    save();
    EXPECT_THAT(report.warnings, Contains(HasSubstr("\"m.glb\" is gone")));
    EXPECT_EQ(width_in("out.scene.json"), 2) << component;
  }
}

TEST_F(DocumentFiles, ChangedBufferOfAModelCountsAsAChangedModel) {
  write("m.gltf", R"({"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
      "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
      "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "m.bin", "byteLength": 36}]})");
  const auto write_buffer = [&](float width) {
    const std::array<Vec3, 3> corners{{{0, 0, 0}, {width, 0, 0}, {0, 1, 0}}};
    folder.write("m.bin", std::as_bytes(std::span{corners}));
  };
  for (const bool through_document : {false, true}) {
    write_buffer(2);
    scene.clear();
    through_document ? open(with_components(mesh_named("m.gltf"))) : open_file(scene, folder / "m.gltf");
    write_buffer(4);
    save();
    EXPECT_EQ(width_in("out.scene.json"), 2);
  }
}

TEST_F(DocumentFiles, OnlyTheChangedImagePanoramaAndPrefabAreCopied) {
  write_model("m.glb", 2);
  save_png(stored::swatch(1), folder / "spark.png");
  save_png(Image::filled({4, 2}), folder / "sky.png");
  write("post.json", prefab_of(R"({"name": "post"})"));
  open(R"({"myriad": {"environment": {"panorama": "sky.png"}}, "nodes": [{"name": "it", "components": [
      {"component": "particle_emitter", "texture": "spark.png"}, )" +
       link_to("post.json") + R"(]}, {"components": [)" + mesh_named("m.glb") + "]}]}");
  save_png(stored::swatch(2), folder / "spark.png");
  fs::remove(folder / "sky.png");
  write("post.json", prefab_of(R"({"name": "pole"})"));
  EXPECT_THAT(save(), HasSubstr(R"("m.glb")"));
  Scene loaded;
  EXPECT_THAT(open_file(loaded, folder / "out.scene.json").warnings, IsEmpty());
  EXPECT_EQ(loaded.find("it").emitter()->texture.image(), stored::swatch(1));
  EXPECT_EQ(loaded.environment()->panorama.images().front().width, 4);
  EXPECT_TRUE(loaded.find("post"));
}

TEST_F(DocumentFiles, DocumentThatIsSavedOverItsPrefabHoldsItsNodes) {
  write("out.scene.json", prefab_of(R"({"name": "post"})"));
  open_components(link_to("out.scene.json"));
  EXPECT_TRUE(saved_and_loaded().find("post"));
}

TEST_F(DocumentFiles, SavedThroughALinkItsGlbLiesBesideTheDocumentAndBothNamesOpen) {
  fs::create_directory(folder / "real");
  fs::create_symlink("real/yard.scene.json", folder / "out.scene.json");
  const Mesh mesh = scene.add_mesh(shapes::box());
  scene.add({.mesh = mesh});
  for (const float side : {2.F, 3.F}) {  // at first the link leads to no file
    mesh.set(shapes::box(Vec3{side}));
    save();
    EXPECT_TRUE(fs::is_symlink(folder / "out.scene.json"));
    EXPECT_EQ(folder.count(), 2);
    EXPECT_EQ(width_in("real/yard.scene.json"), side);
    EXPECT_EQ(width_in("out.scene.json"), side);
  }
}

TEST_F(DocumentFiles, FilesBesideALinkAreFoundAndASaveBringsThemToTheDocument) {
  write_model("m.glb", 2);
  write("real/yard.scene.json", with_components(mesh_named("m.glb")));
  fs::create_symlink("real/yard.scene.json", folder / "out.scene.json");
  open_file(scene, folder / "out.scene.json");
  save();
  EXPECT_EQ(width_in("real/yard.scene.json"), 2);
}

TEST_F(DocumentFiles, OldGlbStaysForWhoeverNamesItAndIsReported) {
  fs::create_directory(folder / "below");
  const Mesh mesh = scene.add_mesh(shapes::box(Vec3{2}));
  scene.add({.mesh = mesh});
  const SaveReport first = save_document(scene, folder / "below/a.scene.json");
  EXPECT_THAT(first.unused, IsEmpty());
  write("above.scene.json",
        with_components(mesh_named("gltf-primitive:below/" + first.files.at(1).filename().string() + "#0")));
  mesh.set(shapes::box(Vec3{3}));
  EXPECT_THAT(save_document(scene, folder / "below/a.scene.json").unused, ElementsAre(first.files[1]));
  EXPECT_EQ(width_in("above.scene.json"), 2);
}

TEST_F(DocumentFiles, PrivateDocumentHasAPrivateGlb) {
  save();
  fs::permissions(folder / "out.scene.json", for_owner);
  scene.add({.mesh = scene.add_mesh(shapes::box())});
  save();
  EXPECT_EQ(fs::status(report.files.at(0)).permissions(), for_owner);
  EXPECT_EQ(fs::status(report.files.at(1)).permissions(), for_owner);
}

TEST_F(DocumentFiles, DraftOfAPrivateFileIsPrivateWhileItIsWritten) {
  write("secret", "old");
  fs::permissions(folder / "secret", for_owner);
  const auto die_while_writing = [&] {
    const rlimit no_core{};
    const rlimit ten_bytes{10, 10};
    setrlimit(RLIMIT_CORE, &no_core);
    setrlimit(RLIMIT_FSIZE, &ten_bytes);
    write("secret", "more than ten bytes");
  };
  EXPECT_EXIT(die_while_writing(), testing::KilledBySignal(SIGXFSZ), "");
  ASSERT_EQ(folder.count(), 2);
  for (const fs::directory_entry& file : fs::directory_iterator{folder / ""}) {
    EXPECT_EQ(file.status().permissions(), for_owner) << file;
  }
}

TEST_F(DocumentFiles, AssetsGoWithTheDocumentsLastNode) {
  std::ignore = Assets{}.mesh(scene, "cube");
  std::ignore = Assets{}.material(scene, "lit-shadow");
  const std::size_t registered = asset_count();
  const std::vector<Node> roots = open_file(scene, MYRIAD_SOURCE_DIR "/tests/stored/fair.scene.json").roots;
  const std::size_t opened_count = asset_count();
  const Node twin = scene.duplicate(scene.find("plain arm"));
  scene.remove(roots);
  EXPECT_EQ(asset_count(), opened_count);
  scene.remove(twin);
  EXPECT_EQ(asset_count(), registered);

  save_png(stored::swatch(1), folder / "spark.png");
  options.placeholders = true;
  scene.remove(open(with_components(mesh_named("unknown") + R"(, {"component": "pbr_material", "metallic": 1},
      {"component": "particle_emitter", "texture": "spark.png"}, {"component": "light"})"))
                   .roots);
  EXPECT_EQ(asset_count(), registered);
  EXPECT_EQ(scene.node_count(), 0);
}

TEST_F(DocumentFiles, AssetsThatOthersUseOrThatAreKeptStay) {
  save_model(stored::arm(), folder / "arm.glb");
  const Node root = open_components(mesh_named("arm.glb"));
  const Material bare = root.find("skin").material();
  scene.add({.mesh = scene.add_mesh(shapes::box()), .material = bare});
  scene.remove(root);
  EXPECT_TRUE(bare.desc().base_color_map.texture.alive());
  EXPECT_EQ(asset_count(), 3);

  const Node again = open_components(mesh_named("arm.glb"));
  const Node copy = scene.spawn(scene.models().at(0));
  scene.remove(again);
  scene.models().at(0).set_variant(copy, "Winter");
  EXPECT_EQ(copy.find("skin").material().desc().name, "Gloved");

  options.keep_assets = true;
  scene.remove(open_components(mesh_named("arm.glb")));
  EXPECT_EQ(scene.models().size(), 1);
}

TEST_F(DocumentFiles, RemovingADocumentsModelRemovesItsNodesToo) {
  write_model("m.glb", 2);
  const Node root = open_components(mesh_named("m.glb"));
  scene.remove(scene.models().at(0));
  EXPECT_FALSE(root.alive());
  EXPECT_EQ(asset_count(), 0);
}

TEST_F(DocumentFiles, CallbackThatTakesTheSceneAwayEndsALoadOrASave) {
  write_model("m.glb", 2);
  open_file(scene, folder / "m.glb");
  std::ignore = save_document(scene, folder / "a.scene.json");
  for (const bool replaces : {false, true}) {
    const auto take_away = [&](double done) {
      if (done > 0.6) {
        replaces ? void(scene = Scene{}) : scene.clear();
      }
      return true;
    };
    for (const char* name : {"m.glb", "a.scene.json"}) {
      EXPECT_TRUE(refuses([&] { return open_file(scene, folder / name, {.read = {.on_progress = take_away}}); },
                          "a callback cleared or replaced the scene"));
      EXPECT_EQ(scene.node_count(), 0U);
    }
    scene.add();
    EXPECT_TRUE(refuses([&] { return save_document(scene, folder / "a.scene.json", {.on_progress = take_away}); },
                        "while it was being saved"));
  }
  scene.add();
  const auto removing = [&](Node node) {
    scene.remove(node);
    return false;
  };
  EXPECT_TRUE(
      refuses([&] { return save_document(scene, folder / "a.scene.json", {.skip = removing}); }, "being saved"));
  EXPECT_DOUBLE_EQ(width_in("a.scene.json"), 2);
}

}  // namespace
}  // namespace myriad::test
