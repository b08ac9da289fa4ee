#include <myriad/export.hpp>

#include "documents/document_fixture.hpp"
#include "scene/rigged_models.hpp"

namespace myriad::test {
namespace {

using Saving = DocumentTest;
using testing::AllOf;

/// Laid out as a save lays it out.
const std::string odd_document = R"({
  "nodes": [
    {
      "components": [
        { "rate": 1.50, "component": "plugin", "big": 123456789012345678901234567890, "deep": [{}, [null]] },
        { "material": "lit-shadow", "component": "meshRenderer", "mesh": "cube", "cull_mode": "back", "lod": 2 },
        { "component": "fog", "color": "#C8D2DC", "height": 3 },
        { "component": "skybox", "enabled": false }
      ],
      "tag": "\u00e9",
      "transform": { "rotation": { "y": 4.0 }, "pivot": 1, "position": { "x": 1 } },
      "children": [
        {}
      ],
      "name": "odd"
    }
  ],
  "extensions": [{ "id": "x", "version": 1, "payload": [1e2] }],
  "version": 1.0
}
)";

std::string replaced(std::string text, const std::string& old, const std::string& fresh) {
  return text.replace(text.find(old), old.size(), fresh);
}

TEST_F(Saving, WhatIsNotUnderstoodStaysWithItsOrderAndSpelling) {
  open(odd_document);
  scene.advance(1);
  EXPECT_EQ(save(), odd_document);
  EXPECT_THAT(report.warnings, IsEmpty());
}

TEST_F(Saving, TheReportHasTheRootsInTheOrderOfTheDocument) {
  const Node gone = scene.add();
  const Node first = scene.add({.name = "first"});
  scene.add({.parent = first});
  scene.remove(gone);
  const Node second = scene.add({.name = "second"});  // with a lower id
  std::ignore = save();
  EXPECT_EQ(report.roots, (std::vector{first, second}));
  Scene other;
  EXPECT_EQ(open_file(other, folder / "out.scene.json").roots.at(1).name(), "second");
}

TEST_F(Saving, EditChangesOnlyItsOwnKeys) {
  const Node node = open(odd_document).roots[0];
  node.set_position({1, 2, 3});
  node.set_visible(false);
  node.material().edit([](MaterialDesc& desc) { desc.cull = CullMode::front; });
  scene.set_fog(Fog{.color = scene.fog()->color, .density = 0.5F});
  std::string expected = replaced(odd_document, R"({ "x": 1 })", R"({ "x": 1, "y": 2, "z": 3 })");
  expected = replaced(expected, R"("cull_mode": "back")", R"("cullMode": "Front")");
  expected = replaced(expected, R"("height": 3)", R"("height": 3, "density": 0.5)");
  EXPECT_EQ(save(), replaced(expected, R"("odd")", "\"odd\",\n      \"myriad\": { \"visible\": false }"));
}

TEST_F(Saving, UnknownKeysInsideAValueThatChangesStay) {
  const Node node = open(with_nodes(R"({"transform": {"position": {"w": 1, "x": 1}},
      "components": [{"component": "light", "myriad": {"spot": {}, "later": 2}}]})"))
                        .roots[0];
  node.set_position({2, 0, 0});
  node.set_light(PointLight{});
  EXPECT_THAT(save(),
              AllOf(HasSubstr(R"({ "x": 2, "y": 0, "z": 0, "w": 1 })"), HasSubstr(R"("myriad": { "later": 2 })")));
}

TEST_F(Saving, ComponentsFollowWhatWasTakenAwayOrSwitchedOn) {
  open(odd_document).roots[0].set_parts({});
  scene.set_fog({});
  scene.set_sky(GradientSky{});
  EXPECT_THAT(save(), AllOf(HasSubstr("plugin"), Not(HasSubstr("cube")), Not(HasSubstr("fog"))));
  EXPECT_TRUE(same_scene(saved_and_loaded(), scene));
}

TEST_F(Saving, KeysThatHangOnEachOtherAreWrittenTogether) {
  const Node node = open_components(R"({"component": "mesh_renderer", "mesh": "cube", "material": "lit-shadow",
      "additive": true}, {"component": "ambient_light", "intensity": 0.5, "colorR": 1, "colorG": 0, "colorB": 0},
      {"component": "particle_emitter", "texture": "none", "spawnRate": 0})");
  node.material().edit([](MaterialDesc& desc) { desc.alpha_mode = AlphaMode::blended; });
  node.set_emitter(ParticleEmitter{});
  scene.set_ambient({0.1F, 0.2F, 0.3F});
  EXPECT_TRUE(same_scene(saved_and_loaded(), scene));
}

TEST_F(Saving, DuplicateKeepsUnknownDataAndSkippedNodesAreLeftOut) {
  const Node node = open(odd_document).roots[0];
  scene.duplicate(node).set_name("twin");
  EXPECT_EQ(save({.skip = [&](Node any) { return any == node; }}), replaced(odd_document, "odd", "twin"));
}

TEST_F(Saving, NodeInARemovedOnesSlotInheritsNothing) {
  scene.remove(open(odd_document).roots[0]);
  scene.add({.name = "new"});
  EXPECT_THAT(save(), AllOf(Not(HasSubstr("plugin")), HasSubstr("extensions"), HasSubstr("fog")));
}

TEST_F(Saving, DefaultSunIsSavedOnlyOnceTheLightsHaveChanged) {
  open(with_components(a_cube));
  EXPECT_THAT(save(), Not(HasSubstr("un")));
  const Node lamp = scene.add_tree({.light = PointLight{}});
  EXPECT_THAT(save(), HasSubstr("Directional"));
  scene.remove(lamp);
  scene.remove(scene.find("default sun"));
  EXPECT_EQ(saved_and_loaded().node_count(), 1);
}

TEST_F(Saving, CameraThatWasMovedIsSavedAsEyeAndCenter) {
  for (const std::string other : {"", R"(, {"component": "light"})"}) {
    open_components(R"({"component": "camera"})" + other);
    opened.camera->node.set_position({1, 2, 5});
    EXPECT_THAT(save(), AllOf(HasSubstr(R"("eye": { "x": 1, "y": 2, "z": 5 }, "center": { "x": 1, "y": 2, "z": 0 })"),
                              Not(HasSubstr("transform"))));
  }
}

TEST_F(Saving, ChosenCameraBecomesThePrimary) {
  open_components(R"({"component": "camera"})");
  save({.camera = scene.add_tree({.name = "mine", .lens = OrthographicLens{}})});
  Scene loaded;
  EXPECT_EQ(open_file(loaded, folder / "out.scene.json").camera->node.name(), "mine");
}

TEST_F(Saving, UnnamedAssetsGoIntoOneGlb) {
  const Mesh mesh = scene.add_mesh(shapes::cone());
  scene.add({.mesh = mesh});
  scene.add({.mesh = mesh});
  scene.add({.mesh = Assets{}.mesh(scene, "cube")});
  EXPECT_THAT(save(), AllOf(HasSubstr("gltf-primitive:out.scene.myriad-"), HasSubstr(R"("mesh": "cube")")));
  EXPECT_EQ(read_model(report.files.at(1)).meshes.size(), 1);
  Assets{}.mesh(scene, "cube").set(shapes::torus());
  const Scene loaded = saved_and_loaded();
  EXPECT_TRUE(same_scene(loaded, scene));
  EXPECT_EQ(loaded.meshes().size(), 2);
  EXPECT_THAT(loaded.models(), IsEmpty());
  EXPECT_EQ(report.files.size(), 2);
}

TEST_F(Saving, SaveThatFailsOrIsCancelledLeavesBothOldFiles) {
  const Node node = scene.add({.mesh = scene.add_mesh(shapes::cone())});
  const std::string before = save();
  node.mesh().set(shapes::torus());
  for (const double stop : {0.0, 0.2, 0.8}) {
    EXPECT_TRUE(refuses([&] { return save({.on_progress = [&](double done) { return done < stop; }}); }, "",
                        ErrorCode::cancelled));
  }
  std::filesystem::create_directory(folder / "taken.scene.json");
  EXPECT_TRUE(refuses([&] { return save_document(scene, folder / "taken.scene.json"); }, "taken", ErrorCode::io));
  EXPECT_TRUE(refuses([&] { return save_document(scene, folder / "model.glb"); }, "*.scene.json"));
  EXPECT_EQ(text_of("out.scene.json"), before);
  EXPECT_EQ(folder.count(), 3);
  Scene loaded;
  EXPECT_EQ(open_file(loaded, folder / "out.scene.json").roots[0].mesh().data().indices, shapes::cone().indices);
}

TEST_F(Saving, WhatIsLeftOutIsReported) {
  const Mesh gone = scene.add_mesh(shapes::box());
  scene.add({.name = "ghost", .mesh = gone});
  scene.remove(gone);
  scene.add({.name = "f\xfcr"});
  scene.add_texture(Image::filled({1, 1}), "spare");
  scene.add_shader({});
  saved_and_loaded();
  EXPECT_THAT(report.warnings,
              ElementsAre(HasSubstr("\"ghost\" has a part"), HasSubstr("not UTF-8"),
                          HasSubstr("\"spare\" is not saved"), HasSubstr("shaders that nothing uses")));
}

TEST_F(Saving, PrefabStaysALinkUntilItsNodesAreEdited) {
  write("post.json", prefab_of(R"({"name": "post", "children": [{"name": "flag", "wave": 2}]})"));
  open_components(link_to("post.json")).set_position({1, 0, 0});
  EXPECT_THAT(save(), AllOf(HasSubstr("post.json"), Not(HasSubstr("flag"))));
  scene.find("flag").set_label(3);
  EXPECT_TRUE(same_scene(saved_and_loaded(), scene));
  EXPECT_THAT(save(), AllOf(Not(HasSubstr("post.json")), HasSubstr(R"("wave": 2)")));
  EXPECT_THAT(report.warnings, ElementsAre(HasSubstr("no longer links to its prefab")));
  scene.remove(scene.find("flag"));
  EXPECT_THAT(save(), Not(HasSubstr("post.json")));
}

TEST_F(Saving, PrefabThatWasOpenedIsSavedAsOne) {
  open(prefab_of(R"({"name": "post"})")).roots[0].set_name("pole");
  EXPECT_EQ(save(), "{\n  \"guid\": \"g\",\n  \"root\": {\n    \"name\": \"pole\"\n  }\n}\n");
}

TEST_F(Saving, InAnotherFolderItBringsItsFilesAndOverwritesNone) {
  write("parts/post.json", prefab_of(R"({"name": "post"})"));
  open_components(link_to("parts/post.json"));
  const Folder empty;
  const Folder taken;
  taken.write("parts/post.json", bytes_of("mine"));
  EXPECT_EQ(save_document(scene, empty / "a.scene.json").files.size(), 2);
  EXPECT_EQ(save_document(scene, taken / "a.scene.json").warnings.size(), 2);
  EXPECT_EQ(formats::as_text(taken.read("parts/post.json")), "mine");
  for (const Folder* place : {&empty, &taken}) {
    Scene loaded;
    open_file(loaded, *place / "a.scene.json");
    EXPECT_TRUE(same_scene(loaded, scene));
  }
}

TEST_F(Saving, ModelFileIsNamedWhileNobodyHasEditedIt) {
  save_model(arm_model(bound_to(shapes::box(), 0)), folder / "arm.glb");
  const Node copy = open_file(scene, folder / "arm.glb").roots[0].play("Leap");
  scene.advance(0.25);
  EXPECT_THAT(save(), AllOf(HasSubstr(R"("mesh": "arm.glb")"), Not(HasSubstr("skin"))));
  EXPECT_EQ(saved_and_loaded().find("arm").player().time(), 0.25);
  copy.find("skin").set_label(1);
  EXPECT_THAT(save(), HasSubstr("gltf-primitive:arm.glb#0"));
  EXPECT_EQ(report.files.size(), 1);
  copy.find("skin").mesh().set(bound_to(shapes::cone(), 1));
  EXPECT_TRUE(same_scene(saved_and_loaded(), scene));
  EXPECT_THAT(report.warnings, ElementsAre(HasSubstr("\"arm.glb\" was edited")));
}

TEST_F(Saving, EditedCopyOfASkinnedModelPlaysOn) {
  const Node copy = scene.spawn(scene.add_model(arm_model(bound_to(shapes::box(), 1))));
  copy.find("skin").set_color({1, 0, 0});
  copy.player().blend({{"Bend", 0.5F}, {"Leap", 0.25F, {.loop = false, .speed = 0.5}}});
  copy.player().set_joint_pose("shoulder", {.position = {0, 3, 0}});
  scene.add({.name = "tool", .position = {1, 0, 0}, .parent = copy.player().joint("elbow")});
  scene.advance(0.25);
  copy.player().joint("elbow").translate({1, 0, 0});  // until the player next moves it
  Scene loaded = saved_and_loaded();
  scene.advance(0.5);
  loaded.advance(0.5);
  EXPECT_TRUE(close_to(loaded.find("tool").world_position(), scene.find("tool").world_position(), 1e-5));
  EXPECT_TRUE(spans(loaded.bounds(), scene.bounds().min, scene.bounds().max));
  loaded.remove(loaded.models().at(0));
  EXPECT_EQ(loaded.node_count(), 0);
}

TEST_F(Saving, ClipsOfYourOwnPlayerGoIntoTheGlb) {
  const Node owner = scene.add({.name = "owner"});
  const Node blob = scene.add({.name = "blob", .mesh = scene.add_mesh(with_shift(shapes::box(), {0, 4, 0}))});
  const Track swell{1, Property::weights, Interpolation::linear, {0, 1}, {0, 1}};
  owner.add_player({{"Go", {moves(1, Vec3{0}, {8, 0, 0}), swell}}}, std::array{owner, blob}).play("Go");
  scene.advance(0.25);
  Scene loaded = saved_and_loaded();
  loaded.advance(0.25);
  EXPECT_TRUE(close_to(loaded.find("blob").world_bounds().center(), {4, 2, 0}, 1e-5));
  loaded.find("owner").player().stop();
  EXPECT_EQ(loaded.find("blob").position(), DVec3{0});
}

TEST_F(Saving, ModelOfAnotherUnitKeepsItsSize) {
  scene = Scene{{.up = UpAxis::z, .metres_per_unit = 0.5}};
  scene.spawn(scene.add_model({.metres_per_unit = 4,
                               .meshes = {{.data = shapes::box({1, 2, 3})}},
                               .nodes = {{.parts = {{.mesh = 0}}, .light = PointLight{.range = 2}}}}));
  EXPECT_TRUE(same_scene(saved_and_loaded(), scene));
  EXPECT_EQ(read_scene_file(folder / "out.scene.json").scene_options.up, UpAxis::z);
}

TEST_F(Saving, PanoramaGoesIntoARadianceFile) {
  std::array<HdrImage, 6> faces;
  faces.fill(HdrImage::filled({2, 2}, Vec3{0.5F}));
  faces[0].at(1, 0) = {40, 2, 0.25F};
  scene.set_environment(Environment{Panorama::cube(faces), 2, 1});
  const Environment loaded = *saved_and_loaded().environment();
  EXPECT_TRUE(std::ranges::equal(loaded.panorama.images(), faces));
  EXPECT_EQ(loaded.rotation, 1);
}

TEST_F(Saving, VeryDeepTreeOpensUnderTheDefaultLimits) {
  Node last;
  for (int depth = 0; depth < 100'000; ++depth) {
    last = scene.add({.parent = last});
  }
  last.set_light(PointLight{});
  const std::string text = save();
  EXPECT_LT(text.size(), 40'000'000);
  EXPECT_THAT(report.warnings, IsEmpty());
  Scene loaded;
  open_file(loaded, folder / "out.scene.json");
  EXPECT_EQ(loaded.node_count(), 100'000);
  EXPECT_TRUE(is_refused(replaced(text, R"("light")", "7"), "children[0] (199939 more steps) [0].children[0]"));
}

TEST_F(Saving, NestingInsideANodeIsStillLimited) {
  std::string value = "1";
  for (int depth = 0; depth < 600; ++depth) {
    value.insert(0, R"({"children": [)").append("]}");
  }
  EXPECT_TRUE(is_refused(with_nodes(R"({"mine": )" + value + '}'), "ReadLimits::nesting", ErrorCode::limit));
}

}  // namespace
}  // namespace myriad::test
