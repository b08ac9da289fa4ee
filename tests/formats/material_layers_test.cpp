#include <myriad/scene.hpp>

#include "formats/gltf_file.hpp"

namespace myriad::test {
namespace {

/// A triangle whose material has these extensions.
GltfFile with_extensions(std::string_view extensions) {
  GltfFile file = GltfFile::triangle();
  file.set("/materials/0/extensions", extensions).set("/meshes/0/primitives/0/material", "0");
  for (const auto& extension : file.root["materials"][0]["extensions"].items()) {
    file.root["extensionsRequired"].push_back(extension.key());
  }
  return file;
}

Rgba8 texel_of(const TextureMap& map) { return map.texture.image().at(0, 0); }

/// As a scene takes it.
MaterialDesc added_to(Scene& scene, const GltfFile& file, std::size_t material = 0) {
  return scene.add_model(file.read()).materials().at(material).desc();
}

TEST(GltfLayers, EveryFactorArrives) {
  const ModelData model = with_extensions(R"({
      "KHR_materials_ior": {"ior": 1.25},
      "KHR_materials_specular": {"specularFactor": 0.5, "specularColorFactor": [2, 1, 0]},
      "KHR_materials_transmission": {"transmissionFactor": 0.75},
      "KHR_materials_volume": {"thicknessFactor": 3, "attenuationDistance": 4, "attenuationColor": [0, 0.5, 1]},
      "KHR_materials_dispersion": {"dispersion": 5},
      "KHR_materials_clearcoat": {"clearcoatFactor": 0.25, "clearcoatRoughnessFactor": 0.125},
      "KHR_materials_sheen": {"sheenColorFactor": [1, 0, 0.5], "sheenRoughnessFactor": 0.375},
      "KHR_materials_iridescence": {"iridescenceFactor": 0.625, "iridescenceIor": 2,
                                    "iridescenceThicknessMinimum": 500, "iridescenceThicknessMaximum": 50},
      "KHR_materials_anisotropy": {"anisotropyStrength": 0.875, "anisotropyRotation": -6}})")
                              .read();
  EXPECT_EQ(model.materials[0].desc, (MaterialDesc{.metallic = 1,
                                                   .roughness = 1,
                                                   .ior = 1.25F,
                                                   .specular = 0.5F,
                                                   .specular_color = {2, 1, 0},
                                                   .transmission = 0.75F,
                                                   .thickness = 3,
                                                   .attenuation_distance = 4,
                                                   .attenuation_color = {0, 0.5F, 1},
                                                   .dispersion = 5,
                                                   .clearcoat = 0.25F,
                                                   .clearcoat_roughness = 0.125F,
                                                   .sheen_color = {1, 0, 0.5F},
                                                   .sheen_roughness = 0.375F,
                                                   .iridescence = 0.625F,
                                                   .iridescence_ior = 2,
                                                   .iridescence_thickness_min = 500,
                                                   .iridescence_thickness_max = 50,
                                                   .anisotropy = 0.875F,
                                                   .anisotropy_rotation = -6}));
  EXPECT_THAT(model.warnings, IsEmpty());
}

TEST(GltfLayers, EveryMapArrivesInItsPlace) {
  const std::vector<std::pair<std::string, TextureMap MaterialDesc::*>> maps{
      {"specular/specular", &MaterialDesc::specular_map},
      {"specular/specularColor", &MaterialDesc::specular_color_map},
      {"transmission/transmission", &MaterialDesc::transmission_map},
      {"volume/thickness", &MaterialDesc::thickness_map},
      {"clearcoat/clearcoat", &MaterialDesc::clearcoat_map},
      {"clearcoat/clearcoatRoughness", &MaterialDesc::clearcoat_roughness_map},
      {"clearcoat/clearcoatNormal", &MaterialDesc::clearcoat_normal_map},
      {"sheen/sheenColor", &MaterialDesc::sheen_color_map},
      {"sheen/sheenRoughness", &MaterialDesc::sheen_roughness_map},
      {"iridescence/iridescence", &MaterialDesc::iridescence_map},
      {"iridescence/iridescenceThickness", &MaterialDesc::iridescence_thickness_map},
      {"anisotropy/anisotropy", &MaterialDesc::anisotropy_map}};
  GltfFile file = with_extensions(R"({"KHR_materials_clearcoat": {"clearcoatNormalTexture": {"scale": -2}}})");
  for (std::size_t index = 0; index < maps.size(); ++index) {
    file.set("/materials/0/extensions/KHR_materials_" + maps[index].first + "Texture/index",
             std::to_string(file.add_texture({static_cast<std::uint8_t>(index), 0, 0, 255})));
  }
  Scene scene;
  const MaterialDesc desc = added_to(scene, file);
  for (std::size_t index = 0; index < maps.size(); ++index) {
    EXPECT_EQ(texel_of(desc.*maps[index].second).r, index) << maps[index].first;
  }
  EXPECT_EQ(desc.clearcoat_normal_scale, -2);
}

TEST(GltfLayers, FactorsOutOfRangeWarnAndStillLoad) {
  const GltfFile file = with_extensions(R"({"KHR_materials_ior": {"ior": 0.5},
      "KHR_materials_volume": {"attenuationDistance": 0}, "KHR_materials_sheen": {"sheenColorFactor": [3, 0, 0]}})");
  Scene scene;
  EXPECT_EQ(added_to(scene, file), (MaterialDesc{.metallic = 1, .roughness = 1, .ior = 1, .sheen_color = {1, 0, 0}}));
  EXPECT_THAT(file.read().warnings,
              ElementsAre(HasSubstr("ior.ior"), HasSubstr("attenuationDistance"), HasSubstr("sheenColorFactor[0]")));
  EXPECT_EQ(added_to(scene, with_extensions(R"({"KHR_materials_ior": {"ior": 0}})")).ior, 0);
}

TEST(GltfLayers, AttenuationDistanceFollowsTheScenesUnit) {
  Scene millimetres{{.metres_per_unit = 0.001}};
  const MaterialDesc desc = added_to(
      millimetres, with_extensions(R"({"KHR_materials_volume": {"attenuationDistance": 2, "thicknessFactor": 3}})"));
  EXPECT_FLOAT_EQ(desc.attenuation_distance, 2000);
  EXPECT_EQ(desc.thickness, 3);
}

TEST(GltfLayers, SpecularGlossinessBecomesADielectricOfThatReflectance) {
  Scene scene;
  EXPECT_EQ(
      added_to(scene, with_extensions(R"({"KHR_materials_pbrSpecularGlossiness": {
                "diffuseFactor": [0.5, 0, 0, 1], "specularFactor": [1, 0.75, 0.25], "glossinessFactor": 0.75}})")),
      (MaterialDesc{.base_color = {0.5F, 0, 0}, .roughness = 0.25F, .ior = 0, .specular_color = {1, 0.75F, 0.25F}}));
}

TEST(GltfLayers, GlossinessMapBecomesRoughnessWithItsFactorInIt) {
  GltfFile file = with_extensions(R"({"KHR_materials_pbrSpecularGlossiness": {
      "specularGlossinessTexture": {"index": 0, "texCoord": 1}, "diffuseTexture": {"index": 1}, "glossinessFactor": 0.5}})");
  file.add_texture({10, 20, 30, 200});
  file.add_texture({1, 2, 3, 255});
  file.add("materials", json(file.root["materials"][0]));
  Scene scene;
  const MaterialDesc desc = added_to(scene, file, 1);
  EXPECT_EQ(desc.roughness, 1);
  EXPECT_EQ(texel_of(desc.metallic_roughness_map).g, 155);
  EXPECT_EQ(desc.metallic_roughness_map.uv_set, 1);
  EXPECT_EQ(texel_of(desc.specular_color_map), (Rgba8{10, 20, 30, 200}));
  EXPECT_EQ(texel_of(desc.base_color_map), (Rgba8{1, 2, 3, 255}));
  EXPECT_EQ(scene.textures().size(), 3);
}

/// Its second part is "red" in the variant Day, "blue" in Night, and otherwise "plain" like its first.
GltfFile shoe() {
  GltfFile file = GltfFile::triangle();
  file.set("/materials", R"([{"name": "plain"}, {"name": "red"}, {"name": "blue"}])")
      .set("/extensions/KHR_materials_variants/variants", R"([{"name": "Day"}, {"name": "Night"}, {"name": "Day"}])")
      .set("/meshes/0/primitives/0/material", "0");
  file.primitive(0, 1) = json(file.primitive());
  return file.set("/meshes/0/primitives/1/extensions/KHR_materials_variants/mappings",
                  R"([{"material": 1, "variants": [0]}, {"material": 2, "variants": [1]}])");
}

std::string materials_of(Node copy) {
  const std::vector<Part> parts = copy.children().at(0).parts();
  return parts.at(0).material.desc().name + ' ' + parts.at(1).material.desc().name;
}

TEST(GltfVariants, EachCopyShowsItsOwnAlsoAfterCooking) {
  const Folder folder;
  cook_model(folder.write("shoe.glb", shoe().glb()), folder / "cooked.glb");
  for (const char* name : {"shoe.glb", "cooked.glb"}) {
    Scene scene;
    const Model model = scene.add_model(read_model(folder / name));
    EXPECT_THAT(model.variants(), ElementsAre("Day", "Night", "Day #2"));
    const Node first = scene.spawn(model);
    const Node second = scene.spawn(model, {.variant = "Night"});
    EXPECT_EQ(materials_of(first), "plain plain");
    model.set_variant(first, "Day");
    EXPECT_EQ(materials_of(first), "plain red");
    EXPECT_EQ(materials_of(second), "plain blue");
    model.set_variant(first, "Day #2");
    model.set_variant(second, "");
    EXPECT_EQ(materials_of(first), "plain plain");
    EXPECT_EQ(materials_of(second), "plain plain");
  }
}

TEST(GltfVariants, SwitchingLeavesTheNodeThatTookARemovedPartsPlace) {
  Scene scene;
  const Model model = scene.add_model(shoe().read());
  const Node copy = scene.spawn(model);
  scene.remove(copy.children().at(0));
  const std::array others{scene.add({.mesh = model.meshes()[0]}), scene.add({.mesh = model.meshes()[0]})};
  model.set_variant(copy, "Day");
  EXPECT_FALSE(others[0].material() || others[1].material());
}

TEST(GltfVariants, WrongNamesNodesAndIndicesAreRefused) {
  Scene scene;
  const Model model = scene.add_model(shoe().read());
  EXPECT_TRUE(refuses([&] { return scene.spawn(model, {.variant = "Noon"}); }, R"("Noon": it has "Day", "Night")"));
  EXPECT_EQ(scene.node_count(), 0);
  EXPECT_TRUE(refuses([&] { model.set_variant(scene.add(), "Day"); }, "not one that spawning"));
  EXPECT_TRUE(shoe()
                  .set("/meshes/0/primitives/1/extensions/KHR_materials_variants/mappings/1/variants/0", "3")
                  .is_refused("mappings[1].variants[0]: there is no extensions.KHR_materials_variants.variants[3]"));
  EXPECT_TRUE(
      refuses([&] { return scene.add_model({.variants = {"A"}, .swaps = {{{0, 0}}}}); }, "swaps[0]: material 0"));
}

}  // namespace
}  // namespace myriad::test
