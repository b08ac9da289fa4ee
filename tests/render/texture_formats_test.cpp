#include "math/texture_formats.hpp"

#include <glm/packing.hpp>

#include "gpu/context.hpp"
#include "render/render_fixture.hpp"
#include "scene/texels.hpp"

namespace myriad::test {
namespace {

using enum TextureFormat;

constexpr Rgba8 orange{255, 132, 0, 255};
constexpr Rgba8 azure{0, 132, 255, 255};
constexpr Sampler sharp{.magnify = Filter::nearest};

Vec4 fractions(Rgba8 bytes) { return Vec4{bytes.r, bytes.g, bytes.b, bytes.a} / 255.0F; }

/// One pixel or block whose channels read as these bytes would, as data or as colours.
std::vector<std::byte> unit_of(TextureFormat format, Rgba8 bytes, bool as_color) {
  const FormatInfo& info = info_of(format);
  if (is_compressed(format)) {
    return repeated(solid_block(format, bytes));
  }
  std::vector<std::byte> unit;
  for (int channel = 0; channel < info.channels; ++channel) {
    const float share = fractions(bytes)[channel];
    const bool is_alpha = channel == 3 || (channel == 1 && info.channels == 2);
    const float linear = as_color && !is_alpha ? linear_from_srgb(share) : share;
    const std::map<Scalar, std::vector<std::byte>> forms{
        {Scalar::uint8, repeated<std::uint8_t>({byte_of(share)})},
        {Scalar::uint16, repeated<std::uint16_t>({static_cast<std::uint16_t>(byte_of(share) * 257)})},
        {Scalar::float16, repeated<std::uint16_t>({static_cast<std::uint16_t>(glm::packHalf2x16({linear, 0}))})},
        {Scalar::float32, repeated<float>({linear})}};
    unit.insert(unit.end(), forms.at(info.scalar).begin(), forms.at(info.scalar).end());
  }
  return unit;
}

/// Four pixels or blocks each way: `corner` in the top left quarter, and `rest` elsewhere.
TextureData with_corner(TextureFormat format, Rgba8 corner, Rgba8 rest, bool as_color) {
  const TexelBlock block = info_of(format).block;
  TextureData data{format, {4U * block.width, 4U * block.height}, {{}}};
  for (int index = 0; index < 16; ++index) {
    const auto unit = unit_of(format, index < 8 && index % 4 < 2 ? corner : rest, as_color);
    data.levels[0].insert(data.levels[0].end(), unit.begin(), unit.end());
  }
  return data;
}

/// Level n is all of `colors[n]`.
TextureData with_mips(TextureFormat format, Size size, const std::vector<Rgba8>& colors) {
  TextureData data{format, size};
  for (std::uint32_t level = 0; level < colors.size(); ++level) {
    data.levels.push_back(filled(format, mip_size(size, level), unit_of(format, colors[level], true)).levels[0]);
  }
  return data;
}

Color decoded(Rgba8 bytes) {
  const Vec4 shares = fractions(bytes);
  return Color::srgb(shares.r, shares.g, shares.b);
}

class TextureFormats : public RenderTest {
 protected:
  /// It shows the texture as colours, or with `data_shader`, its first three channels as data.
  void show(TextureData data, Shader shader = {}) {
    texture.set(std::move(data));
    material.edit([&](MaterialDesc& desc) { desc.shader = shader; });
  }
  Shader data_shader(const std::string& result = "texel") {
    return scene.add_shader({.wgsl = "fn surface(in: SurfaceInput, given: Surface) -> Surface { var out = given; "
                                     "let texel = sample_map(DATA_MAP0, in.uv0).rgb; out.base_color = vec4f(" +
                                     result + ", 1.0); return out; }"});
  }
  /// On a device that lacks the format, it checks the error instead.
  bool is_drawn(TextureFormat format) {
    if (renderer->device().supports(format)) {
      return true;
    }
    EXPECT_TRUE(is_compressed(format));
    EXPECT_TRUE(
        refuses([&] { return frame(); }, "\"it\" is " + std::string{to_string(format)}, ErrorCode::unsupported));
    return false;
  }
  void expect_every_format();

  Texture texture = scene.add_texture(Image::filled({1, 1}), "it");
  Material material =
      scene.add_material({.unlit = true, .base_color_map = {texture, sharp}, .custom_data_map0 = {texture, sharp}});
  Node card = add_square(material, DVec3{0}, 4);
};

void TextureFormats::expect_every_format() {
  const Shader as_data = data_shader();
  for (std::size_t index = 0; index < texture_formats().size(); ++index) {
    const auto format = static_cast<TextureFormat>(index);
    const int channels = info_of(format).channels;
    SCOPED_TRACE(to_string(format));
    for (const bool as_color : {true, false}) {
      show(with_corner(format, orange, azure, as_color), as_color ? Shader{} : as_data);
      if (!is_drawn(format) || format == bc6h) {  // its bytes are not fractions
        continue;
      }
      const Image picture = frame();
      for (const DVec3 place : {DVec3{-1, 1, 0}, DVec3{1, 1, 0}, DVec3{-1, -1, 0}, DVec3{1.8, -1.8, 0}}) {
        Rgba8 bytes = place.x < 0 && place.y > 0 ? orange : azure;
        if (channels < 3) {
          bytes = channels == 2 && !as_color ? Rgba8{bytes.r, bytes.g, 0} : Rgba8{bytes.r, bytes.r, bytes.r};
        }
        const int steps = is_compressed(format) ? 3 : 1;
        const Rgba8 seen = at(picture, place);
        // Data is compared in linear steps, since one of those near black is many of sRGB.
        const Color linear = decoded(seen);
        const Rgba8 read = as_color ? seen : Rgba8{byte_of(linear.r), byte_of(linear.g), byte_of(linear.b), seen.a};
        EXPECT_TRUE(shows(read, decoded(bytes), steps)) << (as_color ? "as colours" : "as data");
      }
    }
  }
}

TEST_F(TextureFormats, EachShowsItsTexelsAsColoursAndAsData) {
  EXPECT_TRUE(renderer->device().supports(bc1));  // or no block would be tested
  expect_every_format();
}

TEST_F(TextureFormats, AtWebGpusDefaultsAllButBlocksWorkAndThoseAreNamed) {
  use(Gpu::portable);
  EXPECT_FALSE(renderer->device().supports(bc7));
  expect_every_format();
}

TEST_F(TextureFormats, FloatsAboveOneSurviveInEmissionAndItsMips) {
  material.set({.base_color = black, .emissive = Color::grey(1.0F / 16), .emissive_map = {texture}});
  for (const Gpu kind : {Gpu::native, Gpu::portable}) {
    use(kind);
    restart_view();
    texture.set(filled<float>(rgb32_float, {256, 256}, {16, 0, 4, 0, 0, 4}));
    EXPECT_TRUE(shows(at(frame()), {0.5F, 0, 0.25F}));
    texture.set(filled<std::uint16_t>(r16_float, {256, 256}, {0x4800}));
    EXPECT_TRUE(shows(at(frame()), Color::grey(0.5F)));
    texture.set(filled<float>(r32_float, {256, 256}, {1e30F}));
    EXPECT_TRUE(shows(at(frame()), white));
  }
  use(Gpu::native);
  restart_view();
  texture.set(filled(bc6h, {8, 8}, solid_block(bc6h, {244, 211, 0})));
  EXPECT_TRUE(shows(at(frame()), {0.5F, 0.25F, 0}));
}

TEST_F(TextureFormats, SixteenBitsOfDataKeepTheirLastBitOrAsManyAsAHalf) {
  show(filled<std::uint16_t>(r16, {4, 4}, {60001}), data_shader("(texel * 65535.0 - 59998.0) / 4.0"));
  for (const Gpu kind : {Gpu::native, Gpu::portable}) {
    use(kind);
    restart_view();
    const float held =
        gpu::Context::of(renderer->device()).capabilities().filters_float32 ? 60001 : 65535 * 1875.0F / 2048;
    EXPECT_TRUE(shows(at(frame()), Color::grey((held - 59998) / 4)));
  }
}

TEST_F(TextureFormats, MadeMipsAverageLightAndNotItsEncoding) {
  const Shader as_data = data_shader();
  for (const Shader shader : {Shader{}, as_data}) {
    show(filled(r8, {256, 256}, {0, 255}), shader);
    EXPECT_TRUE(shows(at(frame()), Color::grey(0.5F)));
    show(filled<std::uint16_t>(rgb16, {250, 255}, {0, 0, 0, 65535, 65535, 65535}), shader);
    EXPECT_TRUE(shows(at(frame()), Color::grey(0.5F), 2));
  }
}

TEST_F(TextureFormats, GivenMipsAreUsedAsFarAsTheyGo) {
  const std::vector<Rgba8> colors{orange, azure, {132, 0, 0, 255}, {255, 255, 0, 255}, {0, 0, 132, 255}, orange, azure};
  for (const TextureFormat format : {rgba8, rgb16, rgba32_float, bc1, bc7, etc2_rgb, astc_8x8, astc_6x5}) {
    for (const std::size_t count : {7, 3}) {
      show(with_mips(format, {64, 64}, {colors.begin(), colors.begin() + static_cast<std::ptrdiff_t>(count)}));
      for (std::size_t level = 0; level < 7 && is_drawn(format); ++level) {
        material.edit(
            [&](MaterialDesc& desc) { desc.base_color_map.scale = Vec2{static_cast<float>(1 << level) / 2}; });
        EXPECT_TRUE(shows(at(frame()), decoded(colors[std::min(level, count - 1)]), 3))
            << to_string(format) << " level " << level << " of " << count;
      }
    }
  }
}

TEST_F(TextureFormats, BlocksThatDoNotTileTheImageAreNeitherStretchedNorLost) {
  TextureData data = with_corner(bc1, orange, azure, true);
  data.size = {13, 14};
  show(data);
  const Image picture = frame();
  EXPECT_TRUE(shows(picture.at(19, 17), decoded(orange), 3));  // the corner ends at 32 * 8 / 13 and 32 * 8 / 14
  EXPECT_TRUE(shows(picture.at(20, 17), decoded(azure), 3));
  EXPECT_TRUE(shows(picture.at(19, 18), decoded(azure), 3));
  EXPECT_TRUE(shows(picture.at(31, 31), decoded(azure), 3));
}

TEST_F(TextureFormats, TheSecondOfTwoChannelsIsTheAlphaOfAColour) {
  material.edit([](MaterialDesc& desc) { desc.alpha_mode = AlphaMode::blended; });
  for (const TextureFormat format : {rg8, rg16, rg16_float, bc5}) {
    show(filled(format, {4, 4}, unit_of(format, {255, 51}, true)));
    EXPECT_TRUE(shows(at(frame()), Color::grey(0.2F))) << to_string(format);
  }
  show(filled<float>(rg32_float, {256, 256}, {0.5F, 1, 1, 0}));  // the clear white tints no mip
  EXPECT_TRUE(shows(at(frame()), Color::grey(0.25F)));

  material.edit([](MaterialDesc& desc) { desc.alpha_mode = AlphaMode::masked; });
  show(with_corner(bc3, {255, 0, 0, 255}, {}, true));
  EXPECT_EQ(count_of(frame(), red), 16 * 16);
}

TEST_F(TextureFormats, OneOrTwoChannelsMeanWhatEachMapNeeds) {
  using M = MaterialDesc;
  struct Case {
    TextureMap M::* map;
    std::vector<std::uint8_t> narrow;
    Rgba8 wide;
  };
  add_sun({0.4F, 0.2F, 1}, 2);
  scene.set_ambient(Color::grey(0.2F));
  const M desc{.base_color = {0.6F, 0.3F, 0.1F}, .metallic = 0.5F, .roughness = 0.6F, .anisotropy = 1};
  material.set(desc);
  const Image without = frame();
  for (const auto& [map, narrow, wide] : std::vector<Case>{{&M::normal_map, {204, 128}, {204, 128, 229, 255}},
                                                           {&M::metallic_roughness_map, {150, 40}, {0, 150, 40, 255}},
                                                           {&M::metallic_roughness_map, {150}, {0, 150, 150, 255}},
                                                           {&M::anisotropy_map, {128, 255}, {128, 255, 255, 255}},
                                                           {&M::specular_map, {10}, {0, 0, 0, 10}},
                                                           {&M::occlusion_map, {10, 200}, {10, 0, 0, 255}}}) {
    M mapped = desc;
    (mapped.*map).texture = texture;
    material.set(mapped);
    texture.set(Image::filled({4, 4}, wide));
    const Color expected = decoded(at(frame()));
    EXPECT_FALSE(shows(at(without), expected, 2));
    texture.set(filled(narrow.size() == 1 ? r8 : rg8, {4, 4}, narrow));
    EXPECT_TRUE(shows(at(frame()), expected)) << testing::PrintToString(wide);
    const TextureFormat blocks = narrow.size() == 1 ? bc4 : bc5;
    texture.set(filled(blocks, {4, 4}, solid_block(blocks, {narrow.front(), narrow.back()})));
    EXPECT_TRUE(shows(at(frame()), expected)) << testing::PrintToString(wide);
  }
}

TEST_F(TextureFormats, ManyOfOneShapeShareAnArrayAndNoOthersJoinIt) {
  scene.remove(card);
  const std::vector<Rgba8> shades{orange, azure, {132, 132, 255, 255}};
  const std::vector<std::pair<TextureFormat, std::size_t>> shapes{
      {rgb8, 1}, {rgb8, 3}, {rgb16_float, 1}, {bc1, 1}, {bc1, 5}};
  const auto place = [](std::size_t shape, std::size_t copy) {
    return DVec3{(static_cast<double>(copy) - 7.5) / 4, (static_cast<double>(shape) - 2.5) / 4, 0};
  };
  for (std::size_t shape = 0; shape < shapes.size(); ++shape) {
    for (std::size_t copy = 0; copy < 16; ++copy) {
      const auto [format, levels] = shapes[shape];
      const Texture tile =
          scene.add_texture(with_mips(format, {16, 16}, std::vector(levels, shades[(shape + copy) % 3])));
      add_square(scene.add_material({.unlit = true, .base_color_map = {tile}}), place(shape, copy), 0.25F);
    }
  }
  EXPECT_EQ(counted_frame().batches, shapes.size());
  const Image picture = frame();
  for (std::size_t number = 0; number < 16 * shapes.size(); ++number) {
    const std::size_t shape = number / 16;
    EXPECT_TRUE(shows(at(picture, place(shape, number % 16)), decoded(shades[(shape + (number % 16)) % 3]), 3))
        << number;
  }
}

TEST_F(TextureFormats, MemoryIsCountedAsItIsHeld) {
  material.set({.occlusion_map = {texture}});
  const auto bytes_with = [&](TextureData data) {
    texture.set(std::move(data));
    return counted_frame().memory.textures;
  };
  const std::uint64_t others = bytes_with(filled(r8, {1, 1}, {0})) - 1;
  EXPECT_EQ(bytes_with(filled(bc4, {96, 96}, {0})) - others, 96 * 96 / 2);
  EXPECT_EQ(bytes_with(filled(r8, {96, 96}, {0})) - others, 96 * 96 * 4 / 3);
  EXPECT_EQ(bytes_with(filled(rgb16_float, {96, 96}, {0})) - others, 96 * 96 * 8 * 4 / 3);
}

TEST_F(TextureFormats, AViewDrawsIntoAnyThatIsNotCompressed) {
  const Scene empty;
  View painter{{.background = {0.5F, 0.25F, 0}, .tone_map = ToneMap::none}};
  for (const TextureData& data : {filled(rgb8, {64, 64}, {9}), filled(rgba16_float, {64, 64}, {0}),
                                  with_mips(rgba16, {64, 64}, {azure, azure})}) {
    show(data);
    renderer->render(empty, camera, painter, texture);
    EXPECT_TRUE(shows(at(frame()), {0.5F, 0.25F, 0})) << to_string(data.format);
  }
  show(filled(bc1, {4, 4}, {0}));
  EXPECT_TRUE(refuses([&] { renderer->render(empty, camera, painter, texture); }, "\"it\", which is bc1"));
}

}  // namespace
}  // namespace myriad::test
