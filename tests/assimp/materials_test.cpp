#include "assimp/samples.hpp"

namespace myriad::test {
namespace {

using U8 = std::uint8_t;
using U16 = std::uint16_t;

constexpr Rgba8 red{255, 0, 0, 255};
constexpr Rgba8 blue{0, 0, 255, 255};
constexpr Rgba8 white{255, 255, 255, 255};
constexpr Rgba8 black{0, 0, 0, 255};

ModelData painted(const std::string& paint, Files files = {}, const ReadOptions& options = {}) {
  files["a.mtl"] = "newmtl paint\n" + paint;
  return read_text(obj_with_material, files, options);
}

const Image& image_in(const ModelData& model, std::size_t slot) {
  return model.textures.at(model.materials.at(0).textures[slot].value()).image;
}

Image decoded(const std::string& name, const std::string& file) {
  return image_in(painted("map_Kd " + name, {{name, file}}), 0);
}

TEST(Phong, ColoursAreSrgbAndTheExponentGivesRoughness) {
  const MaterialDesc desc = painted("Kd 0.5 0 1\nKs 1 1 1\nNs 30\nKe 0 0.5 0\nd 0.25").materials.at(0).desc;
  EXPECT_EQ(desc.name, "paint");
  EXPECT_NEAR(desc.base_color.r, 0.2140, 1e-4);
  EXPECT_NEAR(desc.emissive.g, 0.2140, 1e-4);
  EXPECT_FLOAT_EQ(desc.roughness, 0.5F);
  EXPECT_EQ(desc.metallic, 0);
  EXPECT_EQ(desc.base_color.a, 0.25F);
  EXPECT_EQ(desc.alpha_mode, AlphaMode::blended);
  EXPECT_EQ(painted("Ks 0 0 0\nNs 500").materials.at(0).desc.roughness, 1);
}

TEST(Phong, PhysicalFactorsWin) {
  const MaterialDesc desc = painted("Ks 1 1 1\nNs 30\nPr 0.125\nPm 0.75").materials.at(0).desc;
  EXPECT_EQ(desc.roughness, 0.125F);
  EXPECT_EQ(desc.metallic, 0.75F);
}

TEST(Phong, ATextureIsTintedButNotDimmed) {
  const Files files{{"a.png", png_of({white})}};
  EXPECT_EQ(painted("Kd 0 0 0\nmap_Kd a.png", files).materials.at(0).desc.base_color, Color{});
  EXPECT_EQ(painted("Kd 1 0 0\nmap_Kd a.png", files).materials.at(0).desc.base_color, (Color{1, 0, 0}));
}

TEST(Phong, SeparateMapsArePackedAsGltfHasThem) {
  const ModelData model =
      painted("map_Kd c.png\nmap_d o.png\nmap_Pr r.png\nmap_Pm o.png",
              {{"c.png", png_of({red})}, {"o.png", png_of({white, black})}, {"r.png", png_of({{9, 9, 9, 255}})}});
  EXPECT_EQ(model.textures.size(), 2);
  EXPECT_EQ(model.materials.at(0).desc.alpha_mode, AlphaMode::masked);
  EXPECT_TRUE(image_in(model, 0).pixels == (std::vector<Rgba8>{red, {255, 0, 0, 0}}));
  EXPECT_TRUE(image_in(model, 1).pixels == (std::vector<Rgba8>{{255, 9, 255, 255}, {255, 9, 0, 255}}));
}

TEST(Phong, ABumpMapCountsOnlyIfItHoldsNormals) {
  EXPECT_TRUE(painted("map_Bump -bm 1 n.png", {{"n.png", png_of({{128, 128, 255, 255}})}}).materials.at(0).textures[2]);
  const ModelData heights = painted("map_Bump n.png", {{"n.png", png_of({white})}});
  EXPECT_THAT(heights.textures, IsEmpty());
  EXPECT_THAT(heights.warnings, Contains(HasSubstr("holds heights")));
}

TEST(MaterialFiles, MayBeSeveralLateOrInAFolderWithTheirTextures) {
  const Files files{{"sub/a.mtl", "newmtl other\n"},
                    {"sub/b.mtl", "\xef\xbb\xbfnewmtl paint\r\nmap_Kd my wood.png\r\n"},
                    {"sub/my wood.png", png_of({red})}};
  const ModelData model = read_text("usemtl paint\n" + obj_triangle + "mtllib sub/a.mtl sub\\b.mtl\n", files);
  EXPECT_EQ(model.textures.at(0).name, "my wood.png");
  EXPECT_THAT(model.warnings, IsEmpty());
}

TEST(MaterialFiles, AMissingOneIsAWarningUnlessOneHasTheModelsName) {
  EXPECT_THAT(read_text(obj_with_material).warnings, Contains(HasSubstr("without the materials in \"a.mtl\"")));
  const ModelData model = read_text(obj_with_material, {{"b.mtl", "newmtl paint\nKd 1 0 0"}}, {.name = "in/b.obj"});
  EXPECT_EQ(model.materials.at(0).desc.base_color, (Color{1, 0, 0}));
}

TEST(Textures, AMissingOrDamagedOneIsAWarning) {
  const ModelData model = painted("map_Kd gone.png\nmap_Ke cut.png", {{"cut.png", png_of({red}).substr(0, 45)}});
  EXPECT_THAT(model.warnings, testing::ElementsAre(HasSubstr("\"cut.png\""), HasSubstr("\"gone.png\"")));
  EXPECT_TRUE(spans(model, {0, 0, 0}, {1, 2, 3}));
}

TEST(Textures, OneConvertedToPngStandsIn) {
  const ModelData model = painted("map_Kd a.dds", {{"a.png", png_of({red})}});
  EXPECT_TRUE(image_in(model, 0).pixels.at(0) == red);
  EXPECT_THAT(model.warnings, Contains(HasSubstr("\"a.png\" stands in for \"a.dds\"")));
}

TEST(Textures, ANameInLatin1FindsTheFile) {
  EXPECT_EQ(painted("map_Kd t\xfcr.png", {{"tür.png", png_of({red})}}).textures.at(0).name, "tür.png");
}

TEST(Textures, OnePastThePixelLimitFailsTheLoad) {
  EXPECT_TRUE(
      refuses([] { return painted("map_Kd a.png", {{"a.png", png_of({red, red})}}, {.limits = {.pixels = 1}}); }, "2x1",
              ErrorCode::limit));
}

TEST(Textures, AnEmbeddedOneNeedsNoFile) {
  // A TGA of one red pixel, in Base64.
  const ModelData model = read_text(text_fbx({}, R"(Material: 3, "Material::paint", "" {
}
Texture: 4, "Texture::", "" {
RelativeFilename: "C:\art\red.tga"
}
Video: 5, "Video::", "Clip" {
RelativeFilename: "C:\art\red.tga"
Content: ,"AAACAAAAAAAAAAAAAQABABgAAAD/"
})",
                                             "C: \"OO\",3,2\nC: \"OP\",4,3, \"DiffuseColor\"\nC: \"OO\",5,4")
                                        .insert(text_fbx({}).find("PolygonVertexIndex"), R"(LayerElementMaterial: 0 {
MappingInformationType: "AllSame"
ReferenceInformationType: "IndexToDirect"
Materials: *1 {
a: 0
}
}
Layer: 0 {
LayerElement: {
Type: "LayerElementMaterial"
TypedIndex: 0
}
}
)"));
  EXPECT_TRUE(image_in(model, 0).pixels.at(0) == red);
}

std::string tga(U8 type, U8 bits, U8 layout, U16 palette_entries = 0) {
  return packed(U8{0}, U8{palette_entries > 0}, type, U16{0}, palette_entries, U8{24}, 0, U16{2}, U16{2}, bits, layout);
}

TEST(Tga, RowsRunsPalettesAndDepthsAreRead) {
  const Image expected{2, 2, {red, red, red, blue}};
  const std::string r{"\0\0\xff", 3};
  const std::string b{"\xff\0\0", 3};
  EXPECT_TRUE(decoded("a.TGA", tga(2, 24, 0) + r + b + r + r) == expected);
  EXPECT_TRUE(decoded("a.tga", tga(2, 24, 0x10) + b + r + r + r) == expected);
  EXPECT_TRUE(decoded("a.tga", tga(10, 32, 0x20) + '\x82' + r + '\0' + '\0' + b + '\0') == expected);
  EXPECT_TRUE(decoded("a.tga", tga(1, 8, 0x20, 2) + b + r + packed(0x00010101)) == expected);
  EXPECT_TRUE(decoded("a.tga", tga(2, 16, 0x20) + packed(0x7c007c00, 0x001f7c00)) == expected);
  EXPECT_TRUE(decoded("a.tga", tga(3, 8, 0x20) + packed(0xff)) == (Image{2, 2, {white, black, black, black}}));
}

std::string bmp(int height, U16 bits, int packing, const std::string& table, const std::string& rows) {
  const int start = 54 + static_cast<int>(table.size());
  return "BM" + packed(0, 0, start, 40, 2, height, U16{1}, bits, packing, 0, 0, 0, 0, 0) + table + rows;
}

TEST(Bmp, RowsPalettesAndMasksAreRead) {
  const Image expected{2, 2, {red, red, red, blue}};
  EXPECT_TRUE(decoded("a.bmp", bmp(2, 24, 0, "", packed(0xffff0000, 0, 0x00ff0000, 0xff00))) == expected);
  EXPECT_TRUE(decoded("a.bmp", bmp(-2, 1, 0, packed(0xff0000, 0xff), packed(0, 0x40))) == expected);
  EXPECT_TRUE(decoded("a.bmp", bmp(-2, 16, 3, packed(0xf800, 0x7e0, 0x1f), packed(0xf800f800, 0x001ff800))) ==
              expected);
  EXPECT_THAT(painted("map_Kd a.bmp", {{"a.bmp", bmp(30'000, 24, 0, "", "")}}).warnings,
              Contains(HasSubstr("cut short")));
}

TEST(Phong, AColourTexturesAlphaMasksOnlyIfItIsACutOut) {
  const auto mode_with = [](Rgba8 first, Rgba8 second) {
    return painted("map_Kd a.png", {{"a.png", png_of({first, second})}}).materials.at(0).desc.alpha_mode;
  };
  constexpr Rgba8 clear{9, 9, 9, 0};
  EXPECT_EQ(mode_with(red, clear), AlphaMode::masked);
  EXPECT_EQ(mode_with(red, blue), AlphaMode::opaque);
  EXPECT_EQ(mode_with(clear, clear), AlphaMode::opaque);
  EXPECT_EQ(mode_with(clear, {9, 9, 9, 128}), AlphaMode::opaque);
}

}  // namespace
}  // namespace myriad::test
