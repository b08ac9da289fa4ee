#include <cmath>
#include <myriad/scene.hpp>

#include "formats/gltf_file.hpp"

namespace myriad::test {
namespace {

using Textures = decltype(ModelData::Material::textures);

MeshData mesh_of(const GltfFile& file) { return file.read().meshes.at(0).data; }

TEST(GltfMeshes, PrimitiveWithNoMaterialGetsOneWhiteRoughMetal) {
  GltfFile file = GltfFile::triangle();
  file.primitive(0, 1) = json(file.primitive());
  file.add("materials", {{"name", "own"}});
  const ModelData model = file.read();
  ASSERT_EQ(model.materials.size(), 2);
  EXPECT_EQ(model.materials[1].desc, (MaterialDesc{.name = "default", .metallic = 1, .roughness = 1}));
  EXPECT_EQ(model.materials[0].desc, (MaterialDesc{.name = "own", .metallic = 1, .roughness = 1}));
  EXPECT_EQ(model.nodes[0].parts.at(1).material, 1);
  EXPECT_THAT(model.warnings, IsEmpty());
}

TEST(GltfMeshes, StripsFansAndLoopsBecomeLists) {
  GltfFile file;
  file.add_mesh({.positions = std::vector<Vec3>(4)});
  const auto in_mode = [&](int mode, Topology topology) {
    file.primitive()["mode"] = mode;
    EXPECT_EQ(mesh_of(file).topology, topology);
    return mesh_of(file).indices;
  };
  EXPECT_THAT(in_mode(0, Topology::points), IsEmpty());
  EXPECT_THAT(in_mode(1, Topology::lines), IsEmpty());
  EXPECT_THAT(in_mode(2, Topology::lines), ElementsAre(0, 1, 1, 2, 2, 3, 3, 0));
  EXPECT_THAT(in_mode(3, Topology::lines), ElementsAre(0, 1, 1, 2, 2, 3));
  EXPECT_THAT(in_mode(4, Topology::triangles), ElementsAre(0, 1, 2));
  EXPECT_THAT(in_mode(5, Topology::triangles), ElementsAre(0, 1, 2, 1, 3, 2));
  file.primitive()["indices"] = file.add_accessor<std::uint8_t>({3, 2, 1, 0}, "SCALAR", u8);
  EXPECT_THAT(in_mode(6, Topology::triangles), ElementsAre(2, 1, 3, 1, 0, 3));
}

TEST(GltfMeshes, InterleavedAttributesAreTakenApart) {
  GltfFile file;
  file.add_view<float>({1, 2, 3, 0.25, 0.5, 4, 5, 6, 0.75, 1});
  file.set("/bufferViews/0/byteStride", "20")
      .set("/accessors", R"([{"bufferView": 0, "count": 2, "type": "VEC3", "componentType": 5126},
                             {"bufferView": 0, "count": 2, "type": "VEC2", "componentType": 5126, "byteOffset": 12}])")
      .set("/meshes/0/primitives/0", R"({"mode": 1, "attributes": {"POSITION": 0, "TEXCOORD_1": 1}})");
  EXPECT_THAT(mesh_of(file).positions, ElementsAre(Vec3{1, 2, 3}, Vec3{4, 5, 6}));
  EXPECT_THAT(mesh_of(file).uv1, ElementsAre(Vec2{0.25, 0.5}, Vec2{0.75, 1}));
}

TEST(GltfMeshes, SparseValuesReplaceStoredOnesOrZeros) {
  GltfFile file = GltfFile::triangle();
  file.root["accessors"][0]["sparse"] = file.sparse<Vec3>({2}, {{7, 8, 9}});
  EXPECT_THAT(mesh_of(file).positions, ElementsAre(Vec3{0}, Vec3{1, 0, 0}, Vec3{7, 8, 9}));
  file.root["accessors"][0].erase("bufferView");
  EXPECT_THAT(mesh_of(file).positions, ElementsAre(Vec3{0}, Vec3{0}, Vec3{7, 8, 9}));
}

TEST(GltfMeshes, QuantizedAttributesFollowTheSpecificationsFormulas) {
  GltfFile file;
  file.set("/extensionsRequired", R"(["KHR_mesh_quantization"])").primitive() = {
      {"mode", 0},
      {"attributes",
       {{"POSITION", file.add_accessor<std::array<std::int16_t, 3>>({{-300, 0, 7}}, "VEC3", i16)},
        {"NORMAL", file.add_accessor<std::array<std::int8_t, 3>>({{-128, 127, 0}}, "VEC3", i8, true)},
        {"TEXCOORD_0", file.add_accessor<std::array<std::uint16_t, 2>>({{65535, 13107}}, "VEC2", u16, true)},
        {"COLOR_0", file.add_accessor<std::array<std::uint8_t, 3>>({{255, 51, 0}}, "VEC3", u8, true)}}}};
  const MeshData mesh = mesh_of(file);
  EXPECT_THAT(mesh.positions, ElementsAre(Vec3{-300, 0, 7}));
  EXPECT_THAT(mesh.normals, ElementsAre(Vec3{-1, 1, 0}));
  EXPECT_THAT(mesh.uv0, ElementsAre(Vec2{1, 0.2F}));
  EXPECT_THAT(mesh.colors, ElementsAre(Color{1, 0.2F, 0, 1}));
}

TEST(GltfMeshes, TangentsCountOnlyBesideFiniteNormals) {
  GltfFile file = GltfFile::triangle();
  json& attributes = file.primitive()["attributes"];
  attributes["TANGENT"] = file.add_accessor(std::vector(3, Vec4{1, 0, 0, -1}), "VEC4");
  EXPECT_THAT(mesh_of(file).tangents, IsEmpty());
  attributes["NORMAL"] = file.add_accessor(std::vector(3, Vec3{0, 0, 1}), "VEC3");
  EXPECT_EQ(mesh_of(file).tangents, std::vector(3, Vec4{1, 0, 0, -1}));
  attributes["NORMAL"] = file.add_accessor(std::vector(3, Vec3{NAN}), "VEC3");
  EXPECT_THAT(mesh_of(file).normals, IsEmpty());
  EXPECT_THAT(file.read().warnings, ElementsAre(HasSubstr("attributes.NORMAL: skipped")));
}

TEST(GltfMeshes, PrimitivesThatShareAccessorsHoldOnlyWhatTheyUse) {
  GltfFile file;
  std::vector<Vec3> positions(3000);
  for (std::size_t index = 0; index < positions.size(); ++index) {
    positions[index].x = static_cast<float>(index);
  }
  const json shared = file.make_primitive({.positions = positions});
  for (std::size_t index = 0; index < 100; ++index) {
    const auto first = static_cast<std::uint32_t>(index * 30);
    file.primitive(0, index) = shared;
    file.primitive(0, index)["indices"] =
        file.add_accessor<std::uint32_t>({first + 9, first, first + 4}, "SCALAR", u32);
  }
  file.primitive(1, 0) = json(file.primitive(0, 5));
  const ModelData model = file.read({.limits = {.bytes = 400'000}});  // half is JSON; whole copies would take 3.6 MB
  ASSERT_EQ(model.meshes.size(), 100);
  EXPECT_THAT(model.meshes[1].data.positions, ElementsAre(Vec3{30, 0, 0}, Vec3{34, 0, 0}, Vec3{39, 0, 0}));
  EXPECT_THAT(model.meshes[1].data.indices, ElementsAre(2, 0, 1));
}

TEST(GltfMaterials, FactorsAndModesAreRead) {
  const ModelData model = GltfFile{}
                              .set("/materials/0", R"({
      "pbrMetallicRoughness": {"baseColorFactor": [0.5, 0.25, 1, 0.75], "metallicFactor": 0, "roughnessFactor": 1.5},
      "emissiveFactor": [1, 0.5, 0], "alphaMode": "MASK", "alphaCutoff": 0.25, "doubleSided": true,
      "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4}, "KHR_materials_unlit": {}}})")
                              .read();
  EXPECT_EQ(model.materials.at(0).desc, (MaterialDesc{.base_color = {0.5, 0.25, 1, 0.75},
                                                      .metallic = 0,
                                                      .roughness = 1,
                                                      .emissive = {4, 2, 0, 1},
                                                      .unlit = true,
                                                      .alpha_mode = AlphaMode::masked,
                                                      .alpha_cutoff = 0.25,
                                                      .cull = CullMode::none}));
  EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("roughnessFactor: is out of range")));
}

TEST(GltfMaterials, MapsKeepTheirSamplerAndTransform) {
  GltfFile file;
  file.add_texture({1, 2, 3, 4});
  file.set("/samplers/0", R"({"magFilter": 9728, "minFilter": 9985, "wrapS": 33071, "wrapT": 33648})")
      .set("/textures/0/sampler", "0")
      .set("/materials/0/normalTexture", R"({"index": 0, "scale": -2, "extensions": {"KHR_texture_transform":
                                             {"offset": [1, 2], "rotation": 0.5, "scale": [3, 4], "texCoord": 1}}})");
  const ModelData model = file.read();
  const Sampler sampler{Filter::nearest, Filter::linear, MipFilter::nearest, Wrap::clamp, Wrap::mirror};
  EXPECT_EQ(model.materials[0].desc.normal_map, (TextureMap{{}, sampler, 1, {1, 2}, 0.5, {3, 4}}));
  EXPECT_EQ(model.materials[0].desc.normal_scale, -2);
  EXPECT_EQ(model.materials[0].textures, (Textures{std::nullopt, std::nullopt, 0, std::nullopt, std::nullopt}));
  EXPECT_EQ(model.textures.at(0).image, Image::filled({3, 2}, {1, 2, 3, 4}));
}

TEST(GltfMaterials, AnImageIsFetchedOnceAndOnlyIfAMaterialUsesIt) {
  GltfFile file;
  file.set("/images", R"([{"uri": "unused.png"}, {"uri": "a%20b.png"}, {"uri": "a%20b.png"}])")
      .set("/textures", R"([{"source": 0}, {"source": 1}, {"source": 1}, {"source": 2}])")
      .set("/materials", R"([{"normalTexture": {"index": 1}, "emissiveTexture": {"index": 2}},
                             {"occlusionTexture": {"index": 3}},
                             {"normalTexture": {"index": 0}, "extensions": {"KHR_materials_unlit": {}}}])");
  std::vector<std::string> asked;
  const ModelData model = read_model(file.glb(), [&](const std::string& path) {
    asked.push_back(path);
    return png_of({});
  });
  EXPECT_THAT(asked, ElementsAre("a b.png"));
  EXPECT_EQ(model.textures.size(), 1);
}

TEST(GltfMaterials, HighUvSetTakesAFreePlaceOrIsSkipped) {
  GltfFile file = GltfFile::triangle();
  file.add_texture({});
  file.primitive()["material"] = 0;
  file.primitive()["attributes"]["TEXCOORD_2"] = file.add_accessor(std::vector(3, Vec2{2, 2}), "VEC2");
  file.set("/materials/0", R"({"normalTexture": {"index": 0, "texCoord": 2}, "emissiveTexture": {"index": 0}})");
  EXPECT_EQ(file.read().materials[0].desc.normal_map.uv_set, 1);
  EXPECT_EQ(mesh_of(file).uv1, std::vector(3, Vec2{2, 2}));

  const ModelData full = file.set("/materials/0/occlusionTexture", R"({"index": 0, "texCoord": 1})").read();
  EXPECT_EQ(full.materials[0].textures, (Textures{std::nullopt, std::nullopt, std::nullopt, 0, 0}));
  EXPECT_THAT(full.warnings, ElementsAre(HasSubstr("materials[0].normalTexture: skipped")));
}

TEST(GltfNodes, PosesKeepDoublePrecision) {
  const ModelData model = GltfFile{}
                              .set("/nodes", R"([
      {"translation": [6378137.001, 0, 0], "rotation": [0, 2, 0, 0], "scale": [-1, 2, 3]},
      {"matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 5, 6378137.001, 7, 1]}])")
                              .read();
  EXPECT_EQ(model.nodes[0].position.x, 6378137.001);
  EXPECT_EQ(model.nodes[0].rotation, Quat::wxyz(0, 0, 1, 0));
  EXPECT_EQ(model.nodes[0].scale, (Vec3{-1, 2, 3}));
  EXPECT_EQ(DVec3{model.nodes[1].matrix.value()[3]}, (DVec3{5, 6378137.001, 7}));
}

TEST(GltfNodes, AFieldOfViewInDegreesIsAWarning) {
  GltfFile file;
  file.set("/cameras", R"([{"type": "perspective", "perspective": {"yfov": 45, "znear": 1}}])")
      .set("/nodes", R"([{"camera": 0}])");
  const ModelData model = file.read();
  EXPECT_EQ(std::get<PerspectiveLens>(model.nodes[0].lens.value()).fov, PerspectiveLens{}.fov);
  EXPECT_THAT(model.warnings, testing::ElementsAre(testing::HasSubstr("yfov: is pi radians or more")));
}

TEST(GltfJson, KeysMayBeEscapedOrRepeatedAndTheLastCounts) {
  std::string many;  // past the size at which members are searched for by halves
  for (char letter = 'a'; letter <= 'z'; ++letter) {
    many += std::string{'"', letter, '"', ':', '0', ','};
  }
  for (const std::string& others : {std::string{}, many}) {
    const std::string text = R"({"asset": {"version": "2.0"}, "nodes": [{"name": "old", "scale": [2, 2, 2], )" +
                             others +
                             R"("n\u0061me": "a\/\u00e9", "scale": null, "translation": [1e2, -0.5, 1e-999]}]})";
    const ModelData::Node node = read_model(bytes_of(text + std::string(3, '\0'))).nodes.at(0);
    EXPECT_EQ(node.name, "a/é");
    EXPECT_EQ(node.scale, Vec3{1});
    EXPECT_EQ(node.position, DVec3(100, -0.5, 0));
  }
}

TEST(GltfNodes, CamerasAndLightsAreRead) {
  GltfFile file;
  file.set("/cameras", R"([{"type": "perspective", "perspective": {"yfov": 0.5, "znear": 0.25}},
                           {"type": "orthographic", "orthographic": {"xmag": 1, "ymag": 3, "znear": 0, "zfar": 9}}])")
      .set("/extensions/KHR_lights_punctual/lights", R"([{"type": "directional"},
           {"type": "point", "color": [1, 0.5, 0], "intensity": 20, "range": 4},
           {"type": "spot", "spot": {"innerConeAngle": 0.25}}])")
      .set("/nodes", R"([{"camera": 0}, {"camera": 1}, {}])");
  for (std::size_t node = 0; node < 3; ++node) {
    file.root["nodes"][node]["extensions"]["KHR_lights_punctual"]["light"] = node;
  }
  const std::vector<ModelData::Node> nodes = file.read().nodes;
  const auto perspective = std::get<PerspectiveLens>(nodes[0].lens.value());
  EXPECT_EQ((DVec3{perspective.fov, perspective.near_plane, perspective.far_plane}), (DVec3{0.5, 0.25, no_far_plane}));
  EXPECT_EQ(std::get<OrthographicLens>(nodes[1].lens.value()).height, 6);
  EXPECT_EQ(nodes[0].light, (Light{DirectionalLight{.toward_light = {0, 0, 1}, .intensity = 1}}));
  EXPECT_EQ(nodes[1].light, (Light{PointLight{{1, 0.5, 0}, 20, 4}}));
  EXPECT_EQ(nodes[2].light, (Light{SpotLight{.direction = {0, 0, -1}, .intensity = 1, .inner_angle = 0.25}}));
}

TEST(GltfNodes, InstancesAreScaledThenTurnedThenMoved) {
  GltfFile file = GltfFile::triangle();
  file.root["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"] = {
      {"TRANSLATION", file.add_accessor<Vec3>({{10, 0, 0}}, "VEC3")},
      {"ROTATION", file.add_accessor<std::array<std::int8_t, 4>>({{0, 0, 90, 90}}, "VEC4", i8, true)},
      {"SCALE", file.add_accessor<Vec3>({{2, 1, 1}}, "VEC3")}};
  EXPECT_TRUE(close_to(DVec3{file.read().nodes[0].copies.at(0) * Vec4{1, 0, 0, 1}}, {10, 2, 0}));
}

TEST(GltfNodes, FileWithNoScenesGetsOneOfAllRoots) {
  GltfFile file;
  EXPECT_THAT(file.set("/nodes", R"([{}, {"children": [0]}, {}])").read().scenes.at(0).roots, ElementsAre(1, 2));
  const ModelData model = file.set("/scenes", R"([{}, {"name": "B", "nodes": [2]}])").set("/scene", "1").read();
  EXPECT_EQ(model.scenes.at(model.default_scene).name, "B");
  EXPECT_THAT(model.scenes[1].roots, ElementsAre(2));
}

TEST(GltfNodes, ChainOfAHundredThousandLoads) {
  std::string text = R"({"asset": {"version": "2.0"}, "nodes": [)";
  for (int child = 1; child < 100'000; ++child) {
    text += R"({"translation": [1, 0, 0], "children": [)" + std::to_string(child) + "]},";
  }
  Scene scene;
  const Node root = scene.spawn(scene.add_model(read_model(bytes_of(text + R"({"name": "end"}]})"))));
  EXPECT_EQ(root.find("end").world_position().x, 99'999);
}

TEST(GltfWarnings, EachSkippedThingIsNamedOnce) {
  GltfFile file = GltfFile::triangle();
  file.set("/extensionsUsed", R"(["KHR_materials_unlit", "ACME_glitter"])")
      .set("/textures", "[{}]")
      .set("/materials/0/normalTexture/index", "0")
      .set("/meshes/0/primitives/0/targets", R"([{"COLOR_0": 0}])")
      .set("/meshes/1/primitives", R"([{"attributes": {}}, {"attributes": {"NORMAL": 0}}])");
  EXPECT_THAT(file.read().warnings, ElementsAre(HasSubstr(R"(skipped "ACME_glitter",)"), HasSubstr("textures[0]: "),
                                                HasSubstr("targets[0].COLOR_0: skipped"),
                                                "meshes[1].primitives[0] and 1 more: skipped, as it has no POSITION"));
}

TEST(GltfSample, LoadsWithNoWarnings) {
  const ModelData model = read_model(std::filesystem::path{MYRIAD_SOURCE_DIR} / "assets" / "sample.glb");
  EXPECT_THAT(model.warnings, IsEmpty());
  EXPECT_EQ(model.textures.size(), 1);
}

}  // namespace
}  // namespace myriad::test
