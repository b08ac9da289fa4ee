#include <gmock/gmock.h>

#include <myriad/export.hpp>
#include <myriad/files.hpp>

#include "formats/folder.hpp"
#include "math/expect.hpp"
#include "scene/texels.hpp"

namespace myriad::test {
namespace {

using enum TextureFormat;

ModelData with_texture(TextureData data, TextureMap MaterialDesc::* map = &MaterialDesc::base_color_map) {
  ModelData model{.textures = {{"plain", Image::filled({1, 1})}, {.name = "it", .data = std::move(data)}},
                  .materials = {{}}};
  model.materials[0].textures.at(std::ranges::find(material_maps, map) - material_maps.begin()) = 1;
  return model;
}

/// `to` is as long as `from`.
std::vector<std::byte> replaced(std::vector<std::byte> file, std::string_view from, std::string_view to) {
  for (auto found = std::ranges::search(file, std::as_bytes(std::span{from})); !found.empty();
       found = std::ranges::search(file, std::as_bytes(std::span{from}))) {
    std::ranges::copy(std::as_bytes(std::span{to}), found.begin());
  }
  return file;
}

Rgba8 seen_by_others(const ModelData& model) {
  const ModelData plain = read_model(replaced(write_glb(model), "MYRIAD_model", "UNKNOWN_name"), {});
  return plain.textures.at(0).image.at(0, 0);
}

TEST(SavedTextures, ComeBackWithTheirFormatAndEveryLevel) {
  for (auto format = r8; format <= astc_12x12; format = static_cast<TextureFormat>(static_cast<int>(format) + 1)) {
    TextureData data = filled(format, {13, 5}, {33});
    data.levels.push_back(filled(format, {6, 2}, {44}).levels[0]);
    const std::vector<std::byte> file = write_glb(with_texture(data));
    const ModelData back = read_model(file, {});
    EXPECT_EQ(back.textures.at(1).data, data) << to_string(format);
    EXPECT_EQ(back.textures[0].image, Image::filled({1, 1}));
    EXPECT_TRUE(back.warnings.empty() && back.left_out.empty());
    EXPECT_EQ(write_glb(back), file);
  }
}

TEST(SavedTextures, ShowOtherProgramsTheNearestInEightBits) {
  using M = MaterialDesc;
  EXPECT_EQ(seen_by_others(with_texture(filled<float>(rgb32_float, {2, 2}, {0.5F, 9, 0}))), (Rgba8{188, 255, 0, 255}));
  EXPECT_EQ(seen_by_others(with_texture(filled<std::uint16_t>(rg16, {2, 2}, {257, 514}))), (Rgba8{1, 1, 1, 2}));
  EXPECT_EQ(seen_by_others(with_texture(filled<float>(r32_float, {2, 2}, {0.2F}), &M::specular_map)),
            (Rgba8{51, 51, 51, 51}));
  EXPECT_EQ(seen_by_others(with_texture(filled(rg8, {2, 2}, {204, 128}), &M::normal_map)), (Rgba8{204, 128, 229, 255}));
  EXPECT_EQ(seen_by_others(with_texture(filled(rg8, {2, 2}, {7, 9}), &M::metallic_roughness_map)),
            (Rgba8{7, 7, 9, 255}));
  EXPECT_EQ(seen_by_others(with_texture(filled(bc5, {4, 4}, {0}), &M::normal_map)), (Rgba8{128, 128, 255, 255}));
}

TEST(SavedTextures, WarnOfBlocksThatOthersCannotSee) {
  const Folder folder;
  EXPECT_THAT(save_model(with_texture(filled(bc7, {4, 4}, {0})), folder / "a.glb"),
              testing::ElementsAre(testing::HasSubstr("\"it\" is bc7")));
  EXPECT_TRUE(save_model(with_texture(filled(r16, {4, 4}, {0})), folder / "a.glb").empty());
}

TEST(SavedTextures, AreCheckedWhenTheyAreRead) {
  const std::vector<std::byte> file = write_glb(with_texture(filled(bc7, {8, 8}, {0})));
  EXPECT_TRUE(refuses([&] { return read_model(replaced(file, "\"bc7\"", "\"bc1\""), {}); }, "in bc1 takes 32",
                      ErrorCode::bad_file));
  EXPECT_TRUE(
      refuses([&] { return read_model(replaced(file, "\"bc7\"", "\"bc9\""), {}); }, "bc9", ErrorCode::unsupported));
  EXPECT_TRUE(refuses([&] { return read_model(file, {}, {.limits = {.pixels = 63}}); }, "63 pixels", ErrorCode::limit));
}

}  // namespace
}  // namespace myriad::test
