#include "formats/gltf/reader.hpp"
#include "formats/samples.hpp"

// Which image a texture gets, and what happens when it cannot be had.
namespace myriad::test {
namespace {

constexpr Rgba8 red{255, 0, 0, 255};
constexpr Rgba8 blue{0, 0, 255, 128};

/// One material, whose base colour is textures[0]: a red PNG. images[1] is a blue WebP.
GltfFile textured() {
  GltfFile file = GltfFile::triangle();
  file.add_texture(red);
  file.add("images", {{"bufferView", file.add_view(webp_of(Image::filled({2, 2}, blue)))}});
  return file.set("/materials/0/pbrMetallicRoughness/baseColorTexture/index", "0");
}

Rgba8 base_color_of(const ModelData& model) {
  return model.textures.at(model.materials.at(0).textures[0].value()).image.at(0, 0);
}

TEST(Webp, KeepsItsPixelsAndAlpha) {
  const Image image{3, 1, {red, blue, {1, 2, 3, 4}}};
  const Bytes bytes = webp_of(image);
  EXPECT_EQ(read_image(bytes), image);
  EXPECT_TRUE(
      refuses([&] { return read_image(ByteSpan{bytes}.first(bytes.size() - 8)); }, "cut short", ErrorCode::bad_file));
}

TEST(Webp, OfOneColourMayBeFarSmallerThanAnyPng) {
  const Bytes bytes = webp_of(Image::filled({2048, 1024}, red));
  ASSERT_LT(bytes.size(), 2048 * 1024 / 8256);
  EXPECT_EQ(read_panorama(bytes).images()[0].at(9, 9), (Vec3{1, 0, 0}));
}

TEST(GltfTextures, WebpBeatsTheFallbackWhichStandsInWhenItIsMissing) {
  GltfFile file = textured().set("/extensionsRequired", R"(["EXT_texture_webp"])");
  file.set("/textures/0/extensions/EXT_texture_webp/source", "1");
  EXPECT_EQ(base_color_of(file.read()), blue);
  EXPECT_EQ(file.read().textures.size(), 1);
  EXPECT_EQ(base_color_of(file.set("/images/1", R"({"uri": "gone.webp"})").read()), red);
}

TEST(GltfTextures, AKindThatWeLackUsesItsFallbackOrElseNamesAConverter) {
  for (const auto& [extension, tool] :
       std::map<std::string, std::string>{{"KHR_texture_basisu", "gltf-transform ktxdecompress"},
                                          {"EXT_texture_avif", "gltf-transform png"},
                                          {"MSFT_texture_dds", "magick"}}) {
    GltfFile file = textured().set("/textures/0/extensions/" + extension + "/source", "1");
    file.root["extensionsUsed"] = file.root["extensionsRequired"] = {extension};
    EXPECT_EQ(base_color_of(file.read()), red);
    EXPECT_THAT(file.read().warnings, ElementsAre(HasSubstr("fallback images stand in for those of \"" + extension)));
    file.root["textures"][0].erase("source");
    EXPECT_TRUE(file.is_refused("textures[0]: needs " + extension, ErrorCode::unsupported));
    EXPECT_TRUE(file.is_refused(tool, ErrorCode::unsupported));
  }
}

TEST(GltfTextures, ADamagedImageIsLeftOutWithItsGlowAndTheOthersStay) {
  const Bytes whole = png_of(blue);
  for (const std::ptrdiff_t size : {std::ptrdiff_t{3}, std::ssize(whole) - 16}) {  // in its header, and in its pixels
    GltfFile file = textured();
    file.root["images"][1]["bufferView"] = file.add_view(Bytes{whole.begin(), whole.begin() + size});
    file.set("/textures/1/source", "1").set("/materials/1", file.root["materials"][0].dump());
    file.set("/materials/0", R"({"emissiveTexture": {"index": 1}, "emissiveFactor": [1, 1, 1]})");
    const ModelData model = file.read();
    EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("images[1]: skipped: ")));
    EXPECT_THAT(model.materials[0].textures, testing::Each(std::nullopt));
    EXPECT_EQ(model.materials[0].desc.emissive, Color::black());
    EXPECT_EQ(model.materials[1].textures[0], 0);
    ASSERT_EQ(model.textures.size(), 1);
    EXPECT_EQ(model.textures[0].image.at(0, 0), red);
  }
}

const std::array authors_paths{R"(C:\Users\Zoë\wood.png)", "/home/zoe/wood.png", "file:///C:/art/wood.png",
                               "FILE:///art/wood.png", R"(\\studio\share\wood.png)"};

TEST(GltfTextures, OfAPathOnTheAuthorsMachineACallersResolverGetsOnlyTheName) {
  for (const char* uri : authors_paths) {
    GltfFile file = textured();
    file.root["images"][0] = {{"uri", uri}};
    const Resolver resolve = [&](const std::string& path) {
      EXPECT_EQ(path, "wood.png") << uri;
      return png_of(blue);
    };
    EXPECT_EQ(base_color_of(read_model(file.glb(), resolve)), blue) << uri;
  }
}

TEST(GltfTextures, NamedFilesAreThoseThatTheResolverIsAskedFor) {
  GltfFile file = textured().set("/textures/0/extensions/EXT_texture_webp/source", "1");
  file.set("/images", R"([{"uri": "fallback.png"}, {"uri": "/art/a%20b.webp"}, {"uri": "unused.png"}])");
  file.set("/buffers/0/uri", R"("data/mesh.bin")").set("/buffers/1/uri", R"("data:,")");
  EXPECT_THAT(formats::gltf::named_files(file.glb()), ElementsAre("a b.webp", "data/mesh.bin"));
}

TEST(GltfTextures, ThousandsOfMissingImagesGiveABoundedListOfWarnings) {
  GltfFile file;
  const auto add_missing = [&](int number) {
    file.add("images", {{"uri", std::to_string(number)}});
    file.add("materials", {{"normalTexture", {{"index", file.add("textures", {{"source", number}})}}}});
  };
  for (int number = 0; number < 10'000; ++number) {
    add_missing(number);
  }
  const std::vector<std::string> warnings = file.read().warnings;
  ASSERT_EQ(warnings.size(), 101);
  EXPECT_EQ(warnings.back(), "and 9900 more warnings");
  add_missing(10'000);
  EXPECT_TRUE(file.is_refused("more than 10000 of the model's images", ErrorCode::limit));
}

}  // namespace
}  // namespace myriad::test
