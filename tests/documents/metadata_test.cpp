// Properties, named attributes, credits and far places, through saving a document and opening it.
#include <myriad/export.hpp>

#include "documents/document_fixture.hpp"
#include "formats/images.hpp"
#include "scene/far_places.hpp"

namespace myriad::test {
namespace {

class Credits : public DocumentTest {
 protected:
  /// A textured box and a camera.
  static ModelData model_by(const std::string& author) {
    const Image image = Image::filled({2, 2}, {9, 8, 7, 255});
    Bytes png = formats::encode_png({2, 2}, std::as_bytes(std::span{image.pixels}));
    formats::append(png, bytes_of(author));
    MeshData box = shapes::box();
    box.attributes["heat"] = {std::vector(box.positions.size(), 0.1)};
    return {
        .name = author,
        .meshes = {{.data = box, .properties = {{"kind", "box"}}}},
        .textures = {{"paint", image, png}},
        .materials = {{{.properties = {{"code", 7}}}, {0}}},
        .nodes = {{.name = "box", .parts = {{0, 0}}, .properties = {{"part", "A-113"}}}, {.lens = PerspectiveLens{}}},
        .skins = {{.joints = {1}, .name = "Armature"}},
        .copyright = "(c) " + author,
        .properties = {{"author", author}},
        .lens_metadata = {{1, {"Wide", {}, 2.39}}}};
  }
  [[nodiscard]] ModelData companion() const { return read_model(report.files.at(1)); }
};

TEST_F(Credits, AModelsWordsAndImagesGoIntoItsCompanion) {
  const ModelData model = model_by("Ann");
  scene.spawn(scene.add_model(model));
  const Scene loaded = saved_and_loaded();
  EXPECT_TRUE(same_scene(loaded, scene));
  EXPECT_EQ(loaded.find("box").property("part"), "A-113");
  const ModelData packed = companion();
  EXPECT_EQ(packed.copyright, model.copyright);
  EXPECT_EQ(packed.properties, model.properties);
  EXPECT_EQ(packed.meshes[0].properties, model.meshes[0].properties);
  EXPECT_TRUE(packed.meshes[0].data.attributes == model.meshes[0].data.attributes);
  EXPECT_EQ(packed.textures[0].encoded, model.textures[0].encoded);
  EXPECT_TRUE(packed.lens_metadata == model.lens_metadata);
  EXPECT_EQ(packed.skins[0].name, "Armature");
  EXPECT_THAT(report.warnings, IsEmpty());
}

TEST_F(Credits, EveryEditOfAFilesModelIsSaved) {
  save_model(model_by("Ann"), folder / "ann.glb");
  const auto reopened = [&](const std::function<void(Model)>& edit) {
    scene.clear();
    edit(open_file(scene, folder / "ann.glb").model);
    return saved_and_loaded();
  };
  EXPECT_EQ(reopened([](Model model) { model.set_property("n", 1); }).models().at(0).property("n"), 1);
  EXPECT_EQ(reopened([](Model model) { model.meshes()[0].set_property("n", 2); }).find("box").mesh().property("n"), 2);
  EXPECT_EQ(
      reopened([](Model model) { model.materials()[0].set_property("n", 3); }).find("box").material().property("n"), 3);
  EXPECT_EQ(reopened([&](Model) { scene.find("box").set_property("n", 4); }).find("box").property("n"), 4);
  EXPECT_TRUE(reopened([&](Model) { scene.find("box").set_properties({}); }).find("box").properties().empty());
  EXPECT_TRUE(reopened([](Model model) { model.meshes()[0].set_attribute("heat", {}); })
                  .meshes()
                  .at(0)
                  .data()
                  .attributes.empty());
  const Image blank = Image::filled({2, 2});
  EXPECT_EQ(reopened([&](Model model) { model.textures()[0].set(blank); }).textures().at(0).image(), blank);
}

TEST_F(Credits, AssetsTakeTheirModelsCreditsAlong) {
  const Model ann = scene.add_model(model_by("Ann"));
  scene.add({.mesh = ann.meshes()[0]});
  save();
  EXPECT_EQ(companion().copyright, "(c) Ann");
  EXPECT_EQ(companion().properties, ann.properties());

  for (const std::string author : {"Bo", "Cy", "Bo"}) {
    scene = saved_and_loaded();
    EXPECT_THAT(scene.copyrights(), ElementsAre(HasSubstr("(c) Ann")));
    const Model other = scene.add_model(model_by(author));
    scene.add({.mesh = other.meshes()[0], .material = other.materials()[0]});
  }
  save();
  EXPECT_EQ(companion().copyright, "(c) Ann\n(c) Bo\n(c) Cy");
  EXPECT_EQ(companion().properties.json(),
            R"({ "myriad_sources": [{ "author": "Ann" }, { "author": "Bo" }, { "author": "Cy" }] })");
}

TEST_F(Credits, ACopyOfAModelWarnsOfWhatItsFileHadBesides) {
  ModelData model = model_by("Ann");
  model.left_out = {"accessors[0].name: not saved"};
  scene.spawn(scene.add_model(model));
  save();
  EXPECT_THAT(report.warnings, ElementsAre("the model \"Ann\": accessors[0].name: not saved"));
}

TEST_F(Credits, ANodesPropertiesAreInTheDocumentAndFollowEdits) {
  const Node node =
      open(with_nodes(R"({"myriad": {"properties": {"z": 1.50, "old": {"a": 1}, "children": [1]}}})")).roots.at(0);
  EXPECT_EQ(node.property("z"), 1.5);
  EXPECT_THAT(save(), HasSubstr(R"("z": 1.50, "old")"));
  node.set_properties({{"id", std::uint64_t{1} << 63U}, {"old", Properties{{"b", nullptr}}}});
  EXPECT_THAT(save(), HasSubstr(R"("properties": { "id": 9223372036854775808, "old": { "b": null } })"));
  EXPECT_TRUE(same_scene(saved_and_loaded(), scene));
  node.set_properties({});
  EXPECT_THAT(save(), Not(HasSubstr("properties")));
  EXPECT_TRUE(
      is_refused(with_nodes(R"({"myriad": {"properties": 3}})"), "nodes[0].myriad.properties: must be an object"));
}

TEST_F(Credits, ARegisteredMeshThatWasGivenPropertiesIsSavedWithThem) {
  open_components(a_cube).mesh().set_property("kind", "crate");
  EXPECT_EQ(saved_and_loaded().find("it").mesh().property("kind"), "crate");
}

using FarDocuments = DocumentTest;

TEST_F(FarDocuments, AFarModelStaysInPlaceThroughEverySaveAndEverySpace) {
  const std::vector<Space> few{{}, {UpAxis::z, 0.001}, {UpAxis::y, 0.3048}};
  for (const Space& of_model : few) {
    for (const Space& of_document : few) {
      for (const bool edited : {false, true}) {
        scene = of_document.scene();
        scene.spawn(scene.add_model(of_model.model())).find("group").set_label(edited ? 1 : 0);
        save();
        for (const Space& of_scene : few) {
          Scene other = of_scene.scene();
          open_file(other, folder / "out.scene.json");
          EXPECT_TRUE(is_at(other, other.find("mark")));
          std::ignore = save_document(other, folder / "again.scene.json");
          Scene last;
          open_file(last, folder / "again.scene.json");
          EXPECT_TRUE(is_at(last, last.find("mark")));
          std::ignore = save_document(last, folder / "again.scene.json");
          scene.clear();
          open_file(scene, folder / "again.scene.json");
          EXPECT_TRUE(is_at(scene, scene.find("mark")));
        }
      }
    }
  }
}

}  // namespace
}  // namespace myriad::test
