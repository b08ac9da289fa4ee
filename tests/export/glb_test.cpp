#include <glm/ext/matrix_transform.hpp>
#include <myriad/export.hpp>
#include <myriad/scene.hpp>
#include <myriad/shapes.hpp>

#include "export/same_model.hpp"
#include "formats/folder.hpp"

namespace myriad::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

MeshData triangle() { return {.positions = {{0, 0, 0}, {1, 0, 0}, {0, 2, 0}}}; }

/// With a vertex that no triangle uses, tangents without normals, and weights in no order.
MeshData untidy_mesh() {
  const std::vector<Vec4> fours{{1, 0, 0, 1}, {0, 1, 0, -1}, {0, 0, 1, 1}, {0.1F, 0.2F, 0.3F, 1}};
  const std::vector<Vec3> threes{{0, 0, 0}, {1, 0, 0}, {9, 9, 9}, {0, 1, 0.1F}};
  return {.positions = threes,
          .tangents = fours,
          .uv1 = {{0, 0}, {1, 0}, {0, 1}, {0.3F, 0.7F}},
          .colors = std::vector<Color>(4, {0.1F, 0.2F, 0.3F, 0.4F}),
          .custom0 = fours,
          .custom1 = std::vector<Vec4>(4, Vec4{-7}),
          .skin0 = std::vector<JointWeights>(4, {{1, 0, 1, 0}, {0, 0.25F, 0, 2}}),
          .skin1 = std::vector<JointWeights>(4),
          .morph_targets = {{.name = "still"}, {.name = "笑", .positions = threes, .normals = threes}},
          .indices = {0, 1, 3}};
}

ModelData::Material layered_material() {
  ModelData::Material material{{.name = "everything", .base_color = {0.1F, 0.2F, 0.3F, 0.4F}, .metallic = 0.3F}};
  MaterialDesc& desc = material.desc;
  desc.emissive = {3.3F, 0.1F, 0};
  desc.alpha_mode = AlphaMode::masked;
  desc.cull = CullMode::none;
  float share = 0;
  for (float* factor : {&desc.alpha_cutoff,
                        &desc.normal_scale,
                        &desc.occlusion_strength,
                        &desc.specular,
                        &desc.transmission,
                        &desc.thickness,
                        &desc.attenuation_distance,
                        &desc.dispersion,
                        &desc.clearcoat,
                        &desc.clearcoat_roughness,
                        &desc.clearcoat_normal_scale,
                        &desc.sheen_roughness,
                        &desc.iridescence,
                        &desc.iridescence_thickness_min,
                        &desc.iridescence_thickness_max,
                        &desc.anisotropy,
                        &desc.anisotropy_rotation,
                        &desc.specular_color.g,
                        &desc.attenuation_color.b,
                        &desc.sheen_color.r}) {
    *factor = share += 0.043F;
  }
  desc.ior = 1.7F;
  desc.iridescence_ior = 1.9F;
  for (std::uint8_t slot = 0; material_maps[slot] != &MaterialDesc::custom_color_map0; ++slot) {
    const auto number = static_cast<float>(slot);
    material.textures[slot] = 2 - (slot % 2);
    desc.*material_maps[slot] = {
        .sampler = {static_cast<Filter>(slot / 6 % 2), static_cast<Filter>(slot % 2), static_cast<MipFilter>(slot % 3),
                    static_cast<Wrap>(slot / 2 % 3), static_cast<Wrap>(slot / 3 % 3)},
        .uv_set = static_cast<std::uint8_t>(slot % 2),
        .offset = {0.1F * number, 0},
        .rotation = 0.2F * number,
        .scale = {1, 1.F + number}};
  }
  return material;
}

/// With all that glTF has no word for.
ModelData::Material own_material() {
  ModelData::Material material = layered_material();
  MaterialDesc& desc = material.desc;
  desc.base_color.r = 4;
  desc.emissive.a = desc.sheen_color.a = 0.5F;
  desc.alpha_mode = AlphaMode::additive;
  desc.cull = CullMode::front;
  desc.object_effects = desc.shadow_catcher = true;
  desc.parameters[2] = {1, 2, 3, 4.5F};
  desc.base_color_map.sampler.anisotropy = 8;
  desc.custom_color_map0.rotation = 1;
  material.textures.back() = 1;
  return material;
}

ModelData full_model() {
  const Mat4 sheared{{1, 0, 0, 0}, {0.5F, 1, 0, 0}, {0, 0, -1, 0}, {1, 2, 3, 1}};
  ModelData model{.name = "all of it"};
  model.meshes = {{"unused", shapes::box(), MeshLevels{.coarser = {{{0, 1, 2}, 0.1F}}}},
                  {"untidy", untidy_mesh()},
                  {"empty", {.topology = Topology::lines}},
                  {"triangle", triangle()},
                  {"", {.topology = Topology::points, .positions = {{1, 2, 3}}}},
                  {"", {.topology = Topology::lines, .positions = {{1, 2, 3}, {4, 5, 6}}}}};
  model.textures = {{"unused", Image::filled({1, 1})},
                    {"a", Image::filled({3, 2}, {1, 2, 3, 0})},
                    {"", Image::filled({2, 5}, {9, 8, 7, 255})}};
  model.materials = {{}, layered_material(), own_material(), {{.normal_scale = 2, .lit_when_additive = true}}};
  model.level_groups = {{{{3, 1, 10}, {1, {}, std::numeric_limits<float>::infinity()}}, LevelMetric::distance},
                        {{{4, {}, 0.5F}}, LevelMetric::screen_size, 0.25F}};
  model.variants = {"day", "night"};
  model.swaps = {{}, {{0, 2}, {1, 3}}};
  model.nodes = {
      {.name = "Tree_LOD0", .position = {6378137.001, 0, 0.1}, .parts = {{3}}, .children = {2, 3}},
      {.name = "Tree_LOD1", .rotation = Quat::wxyz(2, 0, 2, 0), .parts = {{.material = 0, .levels = 0}}},
      {.rotation = from_euler({0.1F, 0.2F, 0.3F}), .parts = {{1, 1}, {2}, {3, 2, {}, 1}}, .skin = 0, .weights = {0.5F}},
      {.position = {1, 0, 0}, .matrix = DMat4{sheared}, .light = SpotLight{.direction = {1, -1, 0}, .range = 3}},
      {.matrix = DMat4{sheared}, .parts = {{4}, {5, 0}}, .copies = {Mat4{1}, sheared}, .skin = 1},
      {.parts = {{3, 1}}, .copies = {glm::translate(Mat4{1}, {1, 2, 3})}, .light = PointLight{.range = 2}},
      {.copies = {Mat4{1}}, .light = DirectionalLight{.color = {2, 1, 0}, .casts_shadows = true}, .weights = {1, 2}},
      {.lens = PerspectiveLens{}},
      {.lens = OrthographicLens{.near_plane = -4}},
      {.lens = PinholeLens{{500, 510}, {320.5, 240.5}, {640, 480}}},
      {.lens = MatrixLens{DMat4{sheared}, ClipDepth::minus_one_to_one}}};
  model.skins = {{{0, 3}, {Mat4{1}, sheared}}, {{1}}};
  model.clips = {{"nothing"},
                 {"walk",
                  {{3, Property::position, Interpolation::step, {0, 1}, {0, 0, 0, 1, 2, 3}},
                   {3, Property::rotation, Interpolation::linear, {0, 1}, {0, 0, 0, 1, 0, 3, 0, 0}},
                   {0, Property::scale, Interpolation::cubic, {0.5F}, {1, 2, 3, 4, 5, 6, 7, 8, 9}},
                   {1, Property::weights, Interpolation::linear, {0, 2}, {0, 1, 1, 0}}}},
                 {}};
  model.scenes = {{"first", {5, 1, 0}}, {"second", {4, 0, 6, 7}}, {}};
  model.default_scene = 1;
  return model;
}

Bytes replaced(Bytes bytes, std::string_view from, std::string_view to) {
  const std::string_view text = formats::as_text(bytes);
  for (std::size_t at = text.find(from); at != text.npos; at = text.find(from, at + 1)) {
    to.copy(reinterpret_cast<char*>(&bytes[at]), from.size());
  }
  return bytes;
}

/// As a program that does not know our extension sees it.
ModelData read_plain(const ModelData& model) {
  return read_model(replaced(write_glb(model), "MYRIAD_model", "OTHERS_model"));
}

void expect_round_trip(const ModelData& model) {
  const ModelData back = read_model(write_glb(model));
  expect_same_model(back, model);
  EXPECT_EQ(back.name, model.name);
  EXPECT_THAT(back.warnings, testing::IsEmpty());
  EXPECT_THAT(back.left_out, testing::IsEmpty());
}

TEST(Glb, AllThatAModelHoldsComesBack) { expect_round_trip(full_model()); }

TEST(Glb, PropertiesOfEveryShapeComeBackFromEveryPlace) {
  const Properties object{{"a", 1}};
  for (const Properties& given : std::vector<Properties>{object,
                                                         {{"extras", 5}},
                                                         {{"extras", nullptr}},
                                                         {{"extras", object}},
                                                         {{"gltf_root", object}, {"gltf_primitive", "text"}},
                                                         {{"gltf_root", Properties{}}, {"gltf_primitive", nullptr}},
                                                         {{"targetNames", PropertyValue::List{"mine"}}}}) {
    SCOPED_TRACE(given.json());
    ModelData model = full_model();
    model.copyright = "© Us";
    model.properties = model.nodes[2].properties = model.materials[1].desc.properties = given;
    model.clips[0].properties = model.clips[1].properties = model.scenes[1].properties = given;
    model.skins[0].properties = model.meshes[1].properties = model.meshes[2].properties = given;
    model.meshes[4].properties = given;  // it shares a node with a mesh that has none
    model.light_metadata = {{3, {"turned", given}}, {5, {"plain"}}};
    model.lens_metadata = {{7, {"wide", given, 2.39}}, {8, {"", {}, 0.5}}, {10, {"matrix", given}}};
    expect_round_trip(model);
    model.meshes[3].properties = model.meshes[5].properties = given;
    expect_round_trip(model);
  }
}

TEST(Glb, AttributesOfEveryTypeAndNameComeBack) {
  ModelData model = full_model();
  std::map<std::string, Attribute>& attributes = model.meshes[1].data.attributes;
  const auto add = [&]<class Number>(const std::string& name, Number odd, std::uint8_t components,
                                     bool normalized = false) {
    std::vector<Number> values(std::size_t{4} * components, 1);
    values[values.size() - 2] = odd;
    attributes[name] = {values, components, normalized};
  };
  add("time", 1e300, 3);
  add("_time", 0.5, 1);
  add("_time_BITS0", 0.1F, 4);
  add("id", std::uint32_t{0xffffffff}, 2);
  add("small id", std::int32_t{-7}, 1);
  add("CUSTOM0", std::int8_t{-128}, 3, true);
  add("_CUSTOM1", std::uint8_t{255}, 1);
  add("_NORMAL", std::int16_t{-3}, 3);
  add("POSITION", std::uint16_t{9}, 1, true);
  add("TEXCOORD_2", 0.25F, 2);
  add("温度", 36.6F, 1);
  expect_round_trip(model);
  const ModelData plain = read_plain(model);
  EXPECT_EQ(plain.meshes.at(*plain.nodes.at(2).parts.at(0).mesh).data.attributes.at("_温度").at(0), 1);
}

TEST(Glb, UpAxisAndUnitComeBack) {
  ModelData model = full_model();
  model.up = UpAxis::z;
  model.metres_per_unit = 0.001;
  expect_round_trip(model);
  model.scenes = {};
  model.default_scene = 0;
  expect_round_trip(model);
}

TEST(Glb, AssetsWithNoNodesComeBack) {
  const ModelData full = full_model();
  expect_round_trip({.meshes = full.meshes, .textures = full.textures, .materials = full.materials});
  expect_round_trip({});
}

TEST(Glb, IndicesPastSixteenBitsComeBack) {
  const MeshData mesh{.positions = std::vector<Vec3>(70'000, Vec3{1}), .indices = {0, 65'535, 69'999}};
  expect_round_trip({.meshes = {{"", mesh}}});
}

TEST(Glb, BytesDependOnNeitherThreadsNorAnEarlierSave) {
  const ModelData model = full_model();
  const Bytes bytes = write_glb(model);
  EXPECT_TRUE(write_glb(model, {serial_jobs()}) == bytes);
  EXPECT_TRUE(write_glb(read_model(bytes)) == bytes);
}

TEST(Glb, OthersSeeEveryStandardMaterialFieldAndMap) {
  const ModelData plain = read_plain(full_model());
  EXPECT_TRUE(plain.materials[1].desc == layered_material().desc);
  EXPECT_EQ(plain.textures[*plain.materials[1].textures[1]].name, "a");
  const MaterialDesc& own = plain.materials[2].desc;
  EXPECT_TRUE(own.unlit && own.alpha_mode == AlphaMode::blended && own.cull == CullMode::none);
  EXPECT_EQ(own.base_color.r, 1);
}

TEST(Glb, OthersSeeMetresWithYUp) {
  const ModelData model{.up = UpAxis::z,
                        .metres_per_unit = 0.01,
                        .meshes = {{"", triangle()}},
                        .nodes = {{.name = "part", .position = {0, 0, 300}, .parts = {{0}}},
                                  {.light = PointLight{.range = 500}, .lens = OrthographicLens{.height = 200}}}};
  const ModelData plain = read_plain(model);
  EXPECT_FLOAT_EQ(std::get<PointLight>(*plain.nodes[1].light).range, 5);
  EXPECT_DOUBLE_EQ(std::get<OrthographicLens>(*plain.nodes[1].lens).height, 2);
  Scene scene;
  scene.spawn(scene.add_model(plain));
  EXPECT_TRUE(close_to(scene.bounds().min, {0, 3, -0.02}, 1e-5));
  EXPECT_TRUE(close_to(scene.bounds().max, {0.01, 3, 0}, 1e-5));
}

TEST(Glb, OthersSeeALightPointTheSameWay) {
  const ModelData plain = read_plain({.nodes = {{.light = DirectionalLight{.toward_light = {0, 3, 4}}}}});
  const ModelData::Node& holder = plain.nodes.at(plain.nodes[0].children.at(0));
  const Vec3 toward = holder.rotation * std::get<DirectionalLight>(*holder.light).toward_light;
  EXPECT_TRUE(close_to(toward, {0, 0.6, 0.8}));
}

TEST(Glb, OthersSeeUnitNormalsWeightsThatSumToOneAndNoShear) {
  MeshData mesh = triangle();
  mesh.normals.assign(3, {0, 0, 2});
  mesh.skin0.assign(3, {{0, 1}, {3, 1, 0, 0}});
  DMat4 sheared{1};
  sheared[1][0] = 0.5;
  const ModelData model{.meshes = {{"", mesh}}, .nodes = {{.matrix = sheared, .parts = {{0}}}}, .scenes = {{"", {0}}}};
  const Bytes glb = write_glb(model);
  const auto holds = [&](const auto& values) {
    return formats::as_text(glb).find(formats::as_text(std::as_bytes(std::span{values}))) != std::string_view::npos;
  };
  EXPECT_TRUE(holds(std::vector(3, Vec3{0, 0, 1})));
  EXPECT_TRUE(holds(std::vector(3, Vec4{0.75, 0.25, 0, 0})));
  EXPECT_FALSE(read_plain(model).nodes[0].matrix);
  expect_round_trip(model);
}

TEST(Glb, OthersSeeCopiesAndVariants) {
  const ModelData plain = read_plain(full_model());
  EXPECT_EQ(plain.nodes[4].copies.size(), 2);
  EXPECT_TRUE(plain.nodes[5].copies == full_model().nodes[5].copies);
  EXPECT_TRUE(plain.swaps.at(*plain.nodes[2].parts.at(1).swaps) == full_model().swaps[1]);
}

TEST(Glb, AFileThatAnotherProgramChangedIsReadAsPlainGltf) {
  const Bytes bytes = write_glb({.meshes = {{"", triangle()}}, .nodes = {{.parts = {{0}}}}});
  const ModelData model = read_model(replaced(bytes, R"("nodes":1)", R"("nodes":2)"));
  EXPECT_THAT(model.warnings, Contains(HasSubstr("another program has changed the file")));
  EXPECT_TRUE(model.meshes.at(0).data.positions == triangle().positions);
  EXPECT_THAT(read_model(replaced(bytes, R"("version":1)", R"("version":2)")).warnings,
              Contains(HasSubstr("a later version of Myriad")));
}

TEST(Glb, CookingKeepsWhatOnlyWeRead) {
  const Folder folder;
  const ModelData model{.up = UpAxis::z,
                        .meshes = {{"box", shapes::box()}, {"ball", shapes::sphere()}},
                        .materials = {{{.shadow_catcher = true}}},
                        .nodes = {{.parts = {{1, 0}}}}};
  save_model(model, folder / "a.GLB");
  cook_model(folder / "a.GLB", folder / "b.glb");
  const ModelData cooked = read_model(folder / "b.glb");
  EXPECT_EQ(cooked.up, UpAxis::z);
  EXPECT_TRUE(cooked.materials.at(0).desc.shadow_catcher);
  EXPECT_EQ(cooked.meshes.at(1).data.indices.size(), model.meshes[1].data.indices.size());
  EXPECT_TRUE(cooked.meshes[1].levels);
}

TEST(Glb, WhatCannotBeSavedIsRefusedAndLeavesTheOldFile) {
  const Folder folder;
  const std::filesystem::path file = folder.write("a.glb", bytes_of("old"));
  // The model is a temporary that outlives the call.
  const auto saving = [&](const ModelData& model) { return [&file, held = &model] { save_model(*held, file); }; };
  Scene scene;
  const Shader shader = scene.add_shader({.wgsl = "fn surface(in: SurfaceInput, given: Surface) -> Surface {}"});
  EXPECT_TRUE(refuses(saving({.materials = {{{.name = "wave", .shader = shader}}}}), "(\"wave\") has a shader",
                      ErrorCode::unsupported));
  EXPECT_TRUE(refuses(saving({.nodes = {{.parts = {{7}}}}}), "nodes[0]: parts[0]: mesh 7 does not exist"));
  EXPECT_TRUE(refuses(saving({.nodes = {{.name = "caf\xe9"}}}), "not UTF-8"));
  EXPECT_TRUE(refuses([&] { save_model({}, folder / "a.gltf"); }, "saved as .glb"));
  EXPECT_EQ(formats::as_text(folder.read("a.glb")), "old");
  EXPECT_EQ(folder.count(), 1);
}

}  // namespace
}  // namespace myriad::test
