// Text, names, other files and limits.
#include <myriad/export.hpp>

#include "documents/document_fixture.hpp"
#include "scene/rigged_models.hpp"

namespace myriad::test {
namespace {

using Opening = DocumentTest;

std::string drawing(const std::string& mesh, const std::string& material = "lit-shadow") {
  return R"({"component": "mesh_renderer", "mesh": ")" + mesh + R"(", "material": ")" + material + "\"}";
}

TEST_F(Opening, FileAsWindowsSavesItGivesTheSameSceneAndTheSameSave) {
  open(std::string{yard_document});
  const std::string clean = save();
  std::string text = "\xef\xbb\xbf";
  for (const char letter : yard_document) {
    text += letter == '\n' ? "\r\n\t" : std::string{letter};
  }
  write("Hof für 庭.SCENE.JSON", text);
  Scene other;
  open_file(other, folder / "Hof für 庭.SCENE.JSON");
  EXPECT_TRUE(same_scene(other, scene));
  scene = std::move(other);
  EXPECT_EQ(save(), clean);
}

TEST_F(Opening, NumbersAreReadAndWrittenAlikeInAnyLocale) {
  struct Commas : std::numpunct<char> {
    [[nodiscard]] char do_decimal_point() const override { return ','; }
  };
  const std::locale before = std::locale::global({std::locale::classic(), new Commas});
  const Node node = open(with_nodes(R"({"transform": {"position": {"x": 1.5, "y": -25E-2, "z": 1e-999}}})")).roots[0];
  const DVec3 position = node.position();
  node.set_position({2.5, 0, 0});
  const std::string text = save();
  std::locale::global(before);
  EXPECT_EQ(position, (DVec3{1.5, -0.25, 0}));
  EXPECT_THAT(text, HasSubstr(R"("x": 2.5,)"));
}

TEST_F(Opening, EscapesAreDecodedInNamesAndKeys) {
  EXPECT_EQ(open(with_nodes(R"({"n\u0061me": "a\"\\\n\u00e9\u5ead\ud83d\ude00\ud83d"})")).roots[0].name(),
            "a\"\\\né庭😀\xef\xbf\xbd");
}

TEST_F(Opening, BrokenJsonIsRefusedWithItsLineAndCause) {
  EXPECT_TRUE(is_refused("{\n \"nodes\": [{},]\n}", "line 2, column 15: JSON allows no comma after the last entry"));
  EXPECT_TRUE(is_refused("{ // note\n}", "JSON has no comments"));
  EXPECT_TRUE(is_refused(R"({"name": "C:\maps"})", "no escape of JSON"));
  EXPECT_TRUE(is_refused("{\"name\": \"f\xfcr\"}", "not UTF-8"));
  EXPECT_TRUE(is_refused(std::string{"\xff\xfe{\0}\0", 6}, "UTF-16"));
  EXPECT_TRUE(is_refused(R"({"version": 01})", "a comma or }"));
  EXPECT_TRUE(is_refused("{} {}", "the end of the file"));
  EXPECT_TRUE(is_refused("[]", "must be an object"));
  EXPECT_TRUE(is_refused("", "the JSON ends"));
}

TEST_F(Opening, EveryDocumentThatIsCutShortIsRefused) {
  for (std::size_t length = 1; length < yard_document.size(); ++length) {
    EXPECT_TRUE(refuses([&] { return read_scene_file(bytes_of(yard_document.substr(0, length))); }, "line ",
                        ErrorCode::bad_file));
  }
}

TEST_F(Opening, RegisteredAssetIsBuiltOnFirstUseAndOnce) {
  int builds = 0;
  options.assets.add_mesh("cone", [&] { return ++builds, shapes::cone(); });
  options.assets.add_texture("bark", [] { return Image::filled({1, 1}); });
  options.assets.add_material("wood", [](Scene& into, const Assets& assets) {
    return MaterialDesc{.roughness = 1, .base_color_map = {assets.texture(into, "bark")}};
  });
  open(with_components(a_cube));
  EXPECT_EQ(builds, 0);
  const Node first = open(with_components(drawing("cone", "wood"))).roots[0];
  EXPECT_EQ(open(with_components(drawing("cone"))).roots[0].mesh(), first.mesh());
  EXPECT_EQ(options.assets.mesh(scene, "cone"), first.mesh());
  EXPECT_EQ(builds, 1);
  EXPECT_EQ(first.material().desc().base_color_map.texture.name(), "bark");
  EXPECT_TRUE(refuses([&] { return Assets{}.mesh(scene, "cone"); }, "no mesh is named \"cone\""));
}

TEST_F(Opening, BuiltInMeshesHaveTheFormatsSizesAndColours) {
  const Assets assets;
  const MeshData cube = assets.mesh(scene, "cube").data();
  EXPECT_EQ(cube.positions.size(), 24);
  EXPECT_EQ(cube.colors[5].g, cube.positions[5].y + 0.5F);
  EXPECT_TRUE(spans(assets.mesh(scene, "sphere").bounds(), DVec3{-0.5}, DVec3{0.5}));
  EXPECT_TRUE(spans(assets.mesh(scene, "ground").bounds(), {-5, 0, -5}, {5, 0, 5}));
  EXPECT_TRUE(spans(assets.mesh(scene, "plane").bounds(), {-2.5, 0, -2.5}, {2.5, 0, 2.5}));
}

TEST_F(Opening, UnknownNameFailsWithItsPathAndTheNearestName) {
  EXPECT_TRUE(
      is_refused(with_components(drawing("cub")),
                 R"(in.scene.json: nodes[0].components[0].mesh: no mesh is named "cub" (did you mean "cube"?))"));
}

TEST_F(Opening, PlaceholdersStandInAndKeepTheirNames) {
  options.placeholders = true;
  opened = open(with_nodes(R"({"components": [)" + drawing("tree", "bark") + R"(]}, {"components": [)" +
                           drawing("tree") + R"(]}, {"components": [)" + drawing("gone.glb") + "]}"));
  ASSERT_EQ(opened.unknown_assets.size(), 3);
  EXPECT_EQ(opened.unknown_assets[1].kind, "material");
  EXPECT_EQ(opened.unknown_assets[1].path, "nodes[0].components[0].material");
  EXPECT_TRUE(spans(opened.roots[2].world_bounds(), DVec3{-0.5}, DVec3{0.5}));
  opened.roots[0].set_casts_shadows(false);
  EXPECT_THAT(save(), HasSubstr(R"("mesh": "tree", "material": "bark", "castsShadows": false)"));
  EXPECT_EQ(report.files.size(), 1);
}

TEST_F(Opening, MissingImageIsAWarning) {
  EXPECT_TRUE(open_components(R"({"component": "particle_emitter", "texture": "dust.png"})").emitter());
  EXPECT_THAT(opened.warnings, ElementsAre(HasSubstr("components[0].texture: cannot read")));
}

TEST_F(Opening, NodeThatNamesAModelIsItsCopy) {
  save_model(arm_model(bound_to(shapes::box(), 0)), folder / "Arm.GLB");
  const Node copy =
      open_components(drawing("./Arm.GLB") + R"(, {"component": "pbr_material", "baseColorFactor": 0.5})");
  copy.play("Leap");
  scene.advance(0.5);
  EXPECT_TRUE(close_to(copy.world_bounds().center(), {50, 0, 0}, 1e-4));
  EXPECT_EQ(copy.find("skin").color(), Color::grey(0.5F));
  EXPECT_EQ(opened.files.size(), 2);
}

TEST_F(Opening, ModelInADocumentOfAnotherUnitIsConvertedOnce) {
  save_model({.meshes = {{.data = shapes::box({2, 4, 6})}}, .nodes = {{.parts = {{.mesh = 0}}}}}, folder / "box.glb");
  scene = Scene{{.up = UpAxis::z, .metres_per_unit = 0.5}};
  open(with_components(drawing("box.glb")));
  EXPECT_TRUE(spans(scene.bounds(), {-2, -6, -4}, {2, 6, 4}));
  EXPECT_TRUE(spans(saved_and_loaded().bounds(), {-2, -6, -4}, {2, 6, 4}));
}

TEST_F(Opening, PrimitiveOfAModelIsAMesh) {
  save_model({.meshes = {{.data = shapes::box()}, {.data = shapes::box({2, 4, 6})}}}, folder / "two.glb");
  EXPECT_EQ(open_components(drawing("gltf-primitive:two.glb#1")).mesh().bounds().max, (DVec3{1, 2, 3}));
  EXPECT_TRUE(is_refused(with_components(drawing("gltf-primitive:two.glb#2")), "has no mesh 2: it has 2"));
}

TEST_F(Opening, ModelOpensThroughTheSameCall) {
  save_model(arm_model(bound_to(shapes::box(), 0)), folder / "arm.glb");
  opened = open_file(scene, folder / "arm.glb");
  EXPECT_EQ(opened.model.clips().size(), 3);
  EXPECT_TRUE(opened.roots.at(0).player());
  EXPECT_TRUE(read_scene_file(bytes_of(R"({"nodes": [{}], "asset": {"version": "2.0"}})")).model);
  EXPECT_TRUE(read_scene_file(bytes_of(R"({"nodes": [{"asset": 1}], "name": "asset"})")).document);
}

TEST_F(Opening, PrefabsRootBecomesTheLinksOnlyChild) {
  write("parts/lamp.json", prefab_of(R"({"name": "lamp", "transform": {"position": {"y": 2}}})"));
  write("parts/post.json", prefab_of(R"({"name": "post", "components": [)" + link_to("parts\\\\lamp.json") + "]}"));
  open(with_nodes(R"({"transform": {"position": {"x": 1}}, "components": [)" + link_to("parts/post.json") + "]}"));
  EXPECT_EQ(scene.find("lamp").world_position(), (DVec3{1, 2, 0}));
  EXPECT_EQ(scene.find("lamp").parent(), scene.find("post"));
}

TEST_F(Opening, PrefabsAreFoundFromTheRootThatIsGiven) {
  write("parts/lamp.json", prefab_of(R"({"name": "lamp"})"));
  write("scenes/a.scene.json", with_components(link_to("parts/lamp.json")));
  open_file(scene, folder / "scenes/a.scene.json", {.read = {.root = folder / ""}});
  EXPECT_TRUE(scene.find("lamp"));
}

TEST_F(Opening, PrefabThatHoldsItselfOrHasALinkWithChildrenIsRefused) {
  write("a.json", prefab_of(R"({"components": [)" + link_to("b.json") + "]}"));
  write("b.json", prefab_of(R"({"components": [)" + link_to("./a.json") + "]}"));
  write("c.json", prefab_of("{}"));
  EXPECT_TRUE(is_refused(with_components(link_to("a.json")), R"(holds itself: "a.json" > "b.json" > "a.json")"));
  EXPECT_TRUE(is_refused(with_nodes(R"({"children": [{}], "components": [)" + link_to("c.json") + "]}"),
                         "nodes[0].children: a node with a prefab_link cannot"));
  EXPECT_TRUE(is_refused(with_components(link_to("d.json")), "components[0].path: cannot read", ErrorCode::io));
}

TEST_F(Opening, PrefabsThatDoubleAreRefusedWithoutExpanding) {
  write("0.json", prefab_of("{}"));
  for (int level = 1; level <= 100; ++level) {
    const std::string child = R"({"components": [)" + link_to(std::to_string(level - 1) + ".json") + "]}";
    std::string twins = R"({"children": [)";
    write(std::to_string(level) + ".json", prefab_of(twins.append(child).append(",").append(child).append("]}")));
  }
  EXPECT_TRUE(is_refused(with_components(link_to("100.json")), "ReadLimits::nodes", ErrorCode::limit));
  options.read.limits.nodes = 13;
  EXPECT_TRUE(is_refused(with_components(link_to("2.json")), "has 14 nodes", ErrorCode::limit));
  options.read.limits.nodes = 14;
  EXPECT_EQ(open(with_components(link_to("2.json"))).roots.size(), 1);
}

TEST_F(Opening, NestingAndBytesHaveLimits) {
  const std::string deep = R"({"x": )" + std::string(2000, '[') + std::string(2000, ']') + '}';
  EXPECT_TRUE(is_refused(deep, "more than 1024 deep", ErrorCode::limit));
  write("big.json", prefab_of("{}") + std::string(900, ' '));
  options.read.limits.bytes = 1000;
  EXPECT_TRUE(is_refused(with_components(link_to("big.json")), "ReadLimits::bytes", ErrorCode::limit));
}

TEST_F(Opening, DocumentReachesNothingOutsideItsFolder) {
  write("secret.json", prefab_of("{}"));
  save_model({}, folder / "secret.glb");
  save_png(Image::filled({1, 1}), folder / "a.png");
  for (const std::string& component : {link_to("../secret.json"), drawing("../secret.glb"),
                                       std::string{R"({"component": "particle_emitter", "texture": "../a.png"})"}}) {
    write("inner/a.scene.json", with_components(component));
    EXPECT_TRUE(refuses([&] { return open_file(scene, folder / "inner/a.scene.json"); }, "--root", ErrorCode::io));
  }
}

TEST_F(Opening, BytesReachOnlyWhatTheResolverGives) {
  std::vector<std::string> asked;
  const Resolver resolve = [&](const std::string& path) {
    asked.push_back(path);
    const std::string text = prefab_of(R"({"name": "given"})");
    return Bytes{bytes_of(text).begin(), bytes_of(text).end()};
  };
  const std::string link = R"({"components": [)" + link_to("a/b.json") + "]}";
  const SceneFile file = read_scene_file(bytes_of(with_nodes(link + ',' + link)), resolve);
  add_file(scene, file);
  add_file(scene, file);
  EXPECT_EQ(scene.node_count(), 9);
  EXPECT_TRUE(refuses([&] { return read_scene_file(bytes_of(with_components(link_to("/b.json"))), resolve); },
                      "no relative path", ErrorCode::io));
  EXPECT_TRUE(refuses([&] { return read_scene_file(bytes_of(with_nodes(link))); }, "needs a Resolver", ErrorCode::io));
  EXPECT_THAT(asked, ElementsAre("a/b.json"));
}

TEST_F(Opening, DocumentBelowAParentCanLeaveTheSurroundingsAlone) {
  options.parent = scene.add({.position = {0, 0, 10}});
  options.surroundings = false;
  opened = open(std::string{yard_document});
  EXPECT_EQ(opened.roots.size(), 4);
  EXPECT_EQ(opened.camera->node.world_position(), (DVec3{0, 4, 18}));
  EXPECT_FALSE(scene.fog());
}

}  // namespace
}  // namespace myriad::test
