// What a glTF file says besides what it draws, on its way through reading, cooking and saving.
#include <myriad/export.hpp>
#include <myriad/shapes.hpp>

#include "formats/samples.hpp"
#include "scene/far_places.hpp"

namespace myriad::test {
namespace {

using testing::Key;
using testing::UnorderedElementsAre;

GltfFile saved(const ModelData& model) { return GltfFile::from_glb(write_glb(model)); }

/// As a program that does not know our extension leaves it.
GltfFile without_ours(GltfFile file) {
  file.root["extensions"].erase("MYRIAD_model");
  return file;
}

/// A JSON pointer and its value, for each place that is kept.
const std::vector<std::pair<std::string, std::string>> words{
    {"/asset/copyright", R"("© Example, CC-BY-4.0")"},
    {"/asset/extras", R"({"author": "Example", "id": 18446744073709551615})"},
    {"/extras", R"({"root": [1, null, 2.5]})"},
    {"/nodes/0/extras", R"({"part": "A-113", "none": null})"},
    {"/nodes/1/extras", R"("only text")"},
    {"/meshes/0/extras", R"({"kind": "pump", "targetNames": ["open"]})"},
    {"/meshes/0/primitives/0/extras", R"({"kind": "casing"})"},
    {"/materials/0/extras", "[1, 2]"},
    {"/scenes/0/extras", R"({"floor": 2})"},
    {"/skins/0/name", R"("Armature")"},
    {"/skins/0/skeleton", "1"},
    {"/skins/0/extras", R"({"rig": true})"},
    {"/animations/0/extras", R"({"loop": false})"},
    {"/cameras/0/name", R"("Wide")"},
    {"/cameras/0/extras", R"({"iso": 100})"},
    {"/cameras/0/perspective/aspectRatio", "2.39"},
    {"/cameras/1/orthographic/xmag", "3"},
    {"/extensions/KHR_lights_punctual/lights/0/name", R"("Key")"},
    {"/extensions/KHR_lights_punctual/lights/0/extras", R"({"watts": 60})"}};

GltfFile wordy_file() {
  GltfFile file = GltfFile::triangle();
  file.primitive()["targets"] = {{{"POSITION", 0}}};
  file.set("/meshes/0/primitives/0/material", "0").set("/scenes/0/nodes", "[0, 1, 2]").set("/skins/0/joints", "[1]");
  file.set("/nodes/1", R"({"camera": 0, "extensions": {"KHR_lights_punctual": {"light": 0}}})")
      .set("/nodes/2/camera", "1");
  file.set("/extensions/KHR_lights_punctual/lights/0/type", R"("point")");
  file.set("/cameras/0", R"({"type": "perspective", "perspective": {"yfov": 0.5, "znear": 1}})");
  file.set("/cameras/1", R"({"type": "orthographic", "orthographic": {"ymag": 2, "znear": 0, "zfar": 9}})");
  file.set("/animations/0/channels/0", R"({"sampler": 0, "target": {"node": 0, "path": "translation"}})");
  file.root["animations"][0]["samplers"][0] = {{"input", file.add_accessor<float>({0, 1, 2}, "SCALAR")}, {"output", 0}};
  for (const auto& [pointer, value] : words) {
    file.set(pointer, value);
  }
  return file;
}

void expect_the_words(const GltfFile& file) {
  for (const auto& [pointer, value] : words) {
    EXPECT_EQ(file.root.value(json::json_pointer{pointer}, json{}), json::parse(value)) << pointer;
  }
}

GltfFile cooked(const GltfFile& file) {
  const Folder folder;
  cook_model(folder.write("in.glb", file.glb()), folder / "out.glb");
  return GltfFile::from_glb(folder.read("out.glb"));
}

TEST(Metadata, ExtrasBecomeProperties) {
  const ModelData model = wordy_file().read();
  EXPECT_EQ(model.copyright, "© Example, CC-BY-4.0");
  EXPECT_EQ(model.properties["id"], std::numeric_limits<std::uint64_t>::max());
  EXPECT_EQ(model.properties["gltf_root"].json(), R"({ "root": [1, null, 2.5] })");
  EXPECT_EQ(model.nodes[0].properties.json(), R"({ "none": null, "part": "A-113" })");
  EXPECT_EQ(model.nodes[1].properties["extras"], "only text");
  EXPECT_EQ(model.meshes[0].properties.json(), R"({ "gltf_primitive": { "kind": "casing" }, "kind": "pump" })");
  EXPECT_EQ(model.lens_metadata.at(1).aspect_ratio, 2.39);
  EXPECT_EQ(model.lens_metadata.at(2).aspect_ratio, 1.5);
  EXPECT_EQ(model.light_metadata.at(1).name, "Key");
  EXPECT_THAT(model.warnings, IsEmpty());
  EXPECT_THAT(model.left_out, IsEmpty());
}

TEST(Metadata, EveryWordIsSavedWhereItWas) {
  const GltfFile once = saved(wordy_file().read());
  expect_the_words(once);
  EXPECT_EQ(saved(once.read()).glb(), once.glb());
  EXPECT_THAT(once.read().left_out, IsEmpty());
  expect_the_words(saved(without_ours(once).read()));
  expect_the_words(saved(cooked(once).read()));
}

TEST(Metadata, AWarningNamesAllThatASaveLeavesOut) {
  for (const auto& [pointer, value, path] : std::vector<std::array<std::string, 3>>{
           {"/accessors/1/name", R"("corners")", "accessors[1].name"},
           {"/bufferViews/0/extras", "1", "bufferViews[0].extras"},
           {"/buffers/0/extensions/ACME_fast", "{}", "buffers[0].extensions.ACME_fast"},
           {"/asset/extensions/KHR_xmp", R"({"packet": 0})", "asset.extensions.KHR_xmp"},
           {"/asset/copyright", "2024", "asset.copyright"},
           {"/nodes/2/colour", R"("red")", "nodes[2].colour"},
           {"/nodes/2/extras", R"({"a": 1e308, "deep": )" + std::string(64, '[') + std::string(64, ']') + '}',
            "nodes[2].extras"},
           {"/materials/0/pbrMetallicRoughness/extras", R"({"a": 1})", "materials[0].pbrMetallicRoughness.extras"},
           {"/animations/0/channels/0/extras", R"({"a": 1})", "animations[0].channels[0].extras"},
           {"/cameras/2/name", R"("unused")", "cameras[2]"},
           {"/cameras/0/perspective/aspectRatio", "0", "cameras[0].perspective.aspectRatio"},
           {"/images/0/uri", R"("unused.png")", "images"},
           {"/meshes/0/primitives/0/targets/0/_HEAT", "2", "meshes[0].primitives[0].targets[0]._HEAT"},
           {"/meshes/0/primitives/0/attributes/_HEAT", "99", "meshes[0].primitives[0].attributes._HEAT"},
           {"/meshes/0/primitives/0/attributes/TANGENT", "0", "meshes[0].primitives[0].attributes.TANGENT"}}) {
    const Folder folder;
    const ModelData model = wordy_file().set(pointer, value).read();
    EXPECT_THAT(model.warnings, IsEmpty()) << pointer;
    EXPECT_THAT(save_model(model, folder / "out.glb"), ElementsAre(testing::StartsWith(path))) << pointer;
  }
}

TEST(Metadata, WhatIsLeftOutManyTimesIsNamedOnce) {
  GltfFile file = GltfFile::triangle();
  file.set("/accessors/0/name", R"("a")").set("/accessors/1/name", R"("b")").set("/accessors/0/extras", "{}");
  EXPECT_THAT(file.read().left_out,
              ElementsAre("accessors[0].name and 1 more: not saved, as Myriad has no place for it"));
}

TEST(Metadata, WhatAnotherProgramAddsToASavedFileIsKeptOrNamed) {
  GltfFile file = saved(wordy_file().read());
  file.set("/nodes/0/extras/part", R"("B")").set("/accessors/0/extras", "1");
  file.primitive()["attributes"]["_HEAT"] = file.add_accessor<float>({1, 2, 3}, "SCALAR");
  const ModelData model = file.read();
  EXPECT_EQ(model.nodes[0].properties["part"], "B");
  EXPECT_THAT(model.meshes[0].data.attributes, ElementsAre(Key("_HEAT")));
  EXPECT_THAT(model.left_out, ElementsAre(HasSubstr("accessors[0].extras")));
}

TEST(Metadata, MeshesThatDifferOnlyInTheirWordsComeAfterAllOthers) {
  GltfFile file = GltfFile::triangle();
  file.root["meshes"] = std::vector(4, file.root["meshes"][0]);
  file.set("/meshes/1/extras/id", "1").set("/meshes/3/name", R"("other")");
  file.primitive(2)["attributes"]["_HEAT"] = file.add_accessor<float>({1, 2, 3}, "SCALAR");
  file.add_mesh(shapes::box());
  for (int mesh = 1; mesh < 5; ++mesh) {
    file.add("nodes", {{"mesh", mesh}});
  }
  const ModelData model = file.read();
  std::vector<ModelData::Index> meshes;
  meshes.reserve(model.nodes.size());
  for (const ModelData::Node& node : model.nodes) {
    meshes.push_back(*node.parts.at(0).mesh);
  }
  EXPECT_THAT(meshes, ElementsAre(0, 2, 3, 0, 1));
  EXPECT_EQ(model.meshes[2].properties["id"], 1);
  EXPECT_THAT(model.meshes[3].data.attributes, ElementsAre(Key("_HEAT")));
  EXPECT_THAT(model.left_out, ElementsAre(HasSubstr("meshes[3].name")));
}

TEST(Metadata, ExtrasCountTowardTheLimitOfBytes) {
  GltfFile file = GltfFile::triangle();
  file.root["meshes"][0]["extras"]["note"] = std::string(100'000, 'x');
  for (int copy = 0; copy < 100; ++copy) {
    file.primitive(0, copy) = file.primitive();
    file.primitive(0, copy)["extras"]["copy"] = copy;
  }
  EXPECT_TRUE(
      refuses([&] { return file.read({.limits = {.bytes = 5'000'000}}); }, "ReadLimits::bytes", ErrorCode::limit));
}

/// Each vertex's attribute "_PLACE" is its position, so any mix-up of vertices shows.
void expect_places(const ModelData& model) {
  for (const ModelData::Mesh& mesh : model.meshes) {
    const Attribute& places = mesh.data.attributes.at("_PLACE");
    ASSERT_EQ(places.size(), mesh.data.positions.size());
    for (std::size_t vertex = 0; vertex < places.size(); ++vertex) {
      ASSERT_EQ(Vec3(places.at(vertex, 0), places.at(vertex, 1), places.at(vertex, 2)), mesh.data.positions[vertex]);
    }
  }
}

GltfFile ball_with_places() {
  const MeshData ball = shapes::sphere();
  GltfFile file;
  file.add("nodes", {{"mesh", file.add_mesh(ball)}});
  file.primitive()["attributes"]["_PLACE"] = file.add_accessor(ball.positions, "VEC3");
  return file;
}

TEST(NamedAttributes, TheyFollowTheirVerticesThroughSplitsCookingAndSaving) {
  GltfFile file = ball_with_places();
  file.primitive(0, 1) = file.primitive();
  file.primitive(0, 1)["indices"] = file.add_accessor(Indices{90, 7, 40}, "SCALAR", u32);
  ASSERT_EQ(file.read().meshes.at(1).data.positions.size(), 3);
  ASSERT_NE(cooked(file).read().meshes[0].data.positions, file.read().meshes[0].data.positions);
  expect_places(file.read());
  expect_places(cooked(file).read());
  expect_places(cooked(saved(file.read())).read());
}

TEST(NamedAttributes, TheyComeOutOfDracoAndMeshopt) {
  GltfFile draco = draco_file(shapes::sphere(), DracoMethod::edgebreaker, 1);
  draco.primitive()["attributes"]["_PLACE"] = draco.add("accessors", json(draco.root["accessors"][0]));
  draco.primitive()["extensions"]["KHR_draco_mesh_compression"]["attributes"]["_PLACE"] = 2;
  GltfFile meshopt = ball_with_places();
  compress_view(meshopt, meshopt.root["bufferViews"].size() - 1, sizeof(Vec3), "ATTRIBUTES");
  for (const GltfFile& file : {draco, meshopt}) {
    expect_places(file.read());
    expect_places(saved(cooked(file).read()).read());
  }
  draco.root["extensionsUsed"] = draco.root["extensionsRequired"];
  EXPECT_THAT(draco.read().left_out,
              ElementsAre(HasSubstr("KHR_draco_mesh_compression; the meshes are saved uncompressed")));
}

TEST(NamedAttributes, CookingWeldsNoVerticesThatDifferInTheLastBit) {
  const std::vector<Vec3> corners{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 1, 0}, {1, 0, 0}, {1, 1, 0}};
  const std::vector<double> times{1e9, 1e9 + 1e-6, 1e9, 1e9, 1e9 + 2e-6, 1e9};
  const ModelData model{.meshes = {{.data = {.positions = corners, .attributes = {{"time", {times}}}}}},
                        .nodes = {{.parts = {{0}}}}};
  const MeshData welded = cooked(saved(model)).read().meshes.at(0).data;
  EXPECT_EQ(welded.positions.size(), 5);
  std::vector<double> found;
  found.reserve(welded.indices.size());
  for (const std::uint32_t vertex : welded.indices) {
    found.push_back(welded.attributes.at("time").at(vertex));
  }
  EXPECT_THAT(found, testing::UnorderedElementsAreArray(times));
}

TEST(NamedAttributes, FurtherSetsKeepTheirNamesAndTypes) {
  GltfFile file = GltfFile::triangle();
  json& attributes = file.primitive()["attributes"];
  for (const float set : {0.F, 1.F, 2.F}) {
    attributes["TEXCOORD_" + std::to_string(static_cast<int>(set))] =
        file.add_accessor(std::vector(3, Vec2{set}), "VEC2");
  }
  attributes["COLOR_0"] = 0;
  attributes["COLOR_1"] = file.add_accessor(std::vector(3, Rgba8{255, 0, 51, 255}), "VEC4", u8, true);
  attributes["_CUSTOM0"] = file.add_accessor<std::uint16_t>({7, 8, 9}, "SCALAR", u16);
  GltfFile out = saved(file.read());
  EXPECT_EQ(out.primitive()["attributes"].size(), attributes.size());
  for (const GltfFile& again : {file, out, without_ours(out)}) {
    const MeshData mesh = again.read().meshes.at(0).data;
    ASSERT_THAT(mesh.attributes, UnorderedElementsAre(Key("TEXCOORD_2"), Key("COLOR_1"), Key("_CUSTOM0")));
    EXPECT_EQ(mesh.attributes.at("TEXCOORD_2").at(2, 1), 2);
    EXPECT_EQ(mesh.attributes.at("COLOR_1").at(1, 2), 0.2);
    EXPECT_TRUE(mesh.attributes.at("_CUSTOM0") == (Attribute{std::vector<std::uint16_t>{7, 8, 9}}));
  }

  file.root["materials"][0]["emissiveTexture"] = {{"index", file.add_texture({})}, {"texCoord", 2}};
  const MeshData swapped = file.set("/meshes/0/primitives/0/material", "0").read().meshes.at(0).data;
  EXPECT_EQ(swapped.uv1.at(0), Vec2{2});
  EXPECT_EQ(swapped.attributes.at("TEXCOORD_2").at(0), 1);
}

GltfFile file_with_image(const Bytes& bytes, bool is_webp) {
  GltfFile file = GltfFile::triangle();
  file.add("images", {{"bufferView", file.add_view(bytes)}});
  file.set(is_webp ? "/textures/0/extensions/EXT_texture_webp/source" : "/textures/0/source", "0");
  return file.set("/materials/0/emissiveTexture/index", "0");
}

Bytes first_image_of(const GltfFile& file) {
  const json& view = file.root["bufferViews"][file.root["images"][0]["bufferView"].get<std::size_t>()];
  const auto start = file.binary.begin() + view["byteOffset"].get<std::ptrdiff_t>();
  return {start, start + view["byteLength"].get<std::ptrdiff_t>()};
}

TEST(ImageBytes, AnUneditedImageIsSavedAsItCameAndAnEditedOneAsItIs) {
  Bytes png = png_of({1, 2, 3, 255});
  formats::append(png, bytes_of("no encoder writes this"));
  for (const bool is_webp : {false, true}) {
    const Bytes original = is_webp ? webp_of(Image::filled({4, 4}, {1, 2, 3, 255})) : png;
    ModelData model = file_with_image(original, is_webp).read();
    const GltfFile out = saved(model);
    EXPECT_EQ(first_image_of(out), original);
    EXPECT_EQ(out.root["images"][0]["mimeType"], is_webp ? "image/webp" : "image/png");
    EXPECT_EQ(out.root.contains("extensionsRequired"), is_webp);
    EXPECT_THAT(out.read().warnings, IsEmpty());
    EXPECT_EQ(saved(out.read()).glb(), out.glb());

    model.textures[0].image.at(1, 1).g = 99;
    EXPECT_EQ(saved(model).read().textures.at(0).image, model.textures[0].image);
    EXPECT_FALSE(saved(model).root.contains("extensionsRequired"));
  }
}

/// Where a program that works in doubles puts the second node, below the first and any node above that.
DVec3 place_for_others(const GltfFile& file) {
  const json& nodes = file.root["nodes"];
  const auto xyz = [](const json& array) {
    return DVec3{array[0].get<double>(), array[1].get<double>(), array[2].get<double>()};
  };
  DVec3 place = xyz(nodes[1]["translation"]);
  for (std::size_t above = 0; above < nodes.size(); above += 2) {
    const json& node = nodes[above];
    const json turn = node.value("rotation", json{0, 0, 0, 1});
    place *= xyz(node.value("scale", json{1, 1, 1}));
    place += 2.0 * glm::cross(xyz(turn), glm::cross(xyz(turn), place) + (turn[3].get<double>() * place));
    if (node.contains("matrix")) {
      place = std::bit_cast<DMat4>(node["matrix"].get<std::array<double, 16>>()) * glm::dvec4{place, 1};
    }
  }
  return place;
}

TEST(FarModels, ASavedOneIsInPlaceForUsAndForOthers) {
  for (const Space& space : spaces()) {
    const GltfFile file = saved(space.model());
    EXPECT_TRUE(close_to(place_for_others(file), site));
    for (const GltfFile& read : {file, without_ours(file)}) {
      Scene scene = Space{UpAxis::z, 0.001}.scene();
      EXPECT_TRUE(is_at(scene, scene.spawn(scene.add_model(read.read())).find("mark")));
    }
  }
}

TEST(FarModels, AnyTurnAndScaleAboveOneIsSavedUnrounded) {
  for (const char* pose : {R"({"rotation": [-0.7071067811865476, 0, 0, 0.7071067811865476]})",
                           R"({"rotation": [0, 0.6, 0, 0.8], "scale": [0.3048, 0.3048, 0.1]})"}) {
    GltfFile file;
    file.set("/nodes/0", pose).set("/nodes/0/children", "[1]").set("/nodes/1/translation", "[431250, 6581400, 12]");
    EXPECT_TRUE(close_to(place_for_others(saved(file.read())), place_for_others(file)));
  }
}

}  // namespace
}  // namespace myriad::test
