#include "formats/images.hpp"

#include <png.h>
#include <zlib.h>

// After <cstdio>, which it needs.
#include <jpeglib.h>

#include "formats/folder.hpp"

namespace myriad::test {
namespace {

using testing::ElementsAre;

struct PngSource {
  Size size;
  int type = PNG_COLOR_TYPE_RGB;
  int depth = 8;
  std::vector<png_byte> rows{};
  void (*add_chunks)(png_structp, png_infop) = [](png_structp, png_infop) {};
  int interlace = PNG_INTERLACE_NONE;
};

Bytes make_png(PngSource source) {
  Bytes bytes;
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  const auto put = [](png_structp writer, png_bytep data, std::size_t count) {
    formats::append(*static_cast<Bytes*>(png_get_io_ptr(writer)), std::as_bytes(std::span{data, count}));
  };
  png_set_write_fn(png, &bytes, put, [](png_structp) {});
  png_set_IHDR(png, info, source.size.width, source.size.height, source.depth, source.type, source.interlace, 0, 0);
  source.add_chunks(png, info);
  std::vector<png_bytep> rows(source.size.height);
  for (std::size_t y = 0; y < rows.size(); ++y) {
    rows[y] = &source.rows[y * source.rows.size() / rows.size()];
  }
  png_set_rows(png, info, rows.data());
  png_write_png(png, info, PNG_TRANSFORM_IDENTITY, nullptr);
  png_destroy_write_struct(&png, &info);
  return bytes;
}

/// 21 x 19 pixels of one colour, which has one, three or four channels.
Bytes make_jpeg(const std::vector<JSAMPLE>& color, bool progressive) {
  jpeg_compress_struct jpeg{};
  jpeg_error_mgr errors{};
  jpeg.err = jpeg_std_error(&errors);
  jpeg_create_compress(&jpeg);
  std::vector<unsigned char> buffer(1 << 16);
  unsigned char* start = buffer.data();
  unsigned long size = buffer.size();
  jpeg_mem_dest(&jpeg, &start, &size);
  jpeg.image_width = 21;
  jpeg.image_height = 19;
  jpeg.input_components = static_cast<int>(color.size());
  jpeg.in_color_space = std::array{JCS_GRAYSCALE, JCS_UNKNOWN, JCS_RGB, JCS_CMYK}[color.size() - 1];
  jpeg_set_defaults(&jpeg);
  jpeg_set_quality(&jpeg, 100, TRUE);
  if (progressive) {
    jpeg_simple_progression(&jpeg);
  }
  jpeg_start_compress(&jpeg, TRUE);
  std::vector<JSAMPLE> row;
  for (JDIMENSION x = 0; x < jpeg.image_width; ++x) {
    row.insert(row.end(), color.begin(), color.end());
  }
  for (JSAMPROW data = row.data(); jpeg.next_scanline < jpeg.image_height;) {
    jpeg_write_scanlines(&jpeg, &data, 1);
  }
  jpeg_finish_compress(&jpeg);
  jpeg_destroy_compress(&jpeg);
  const ByteSpan bytes = std::as_bytes(std::span{start, size});
  return {bytes.begin(), bytes.end()};
}

std::vector<Rgba8> pixels_of(const PngSource& source) { return read_image(make_png(source)).pixels; }

TEST(Png, GreyOfAnyDepthSpreadsToAllChannels) {
  EXPECT_THAT(pixels_of({{2, 1}, PNG_COLOR_TYPE_GRAY, 1, {0x80}}),
              ElementsAre(Rgba8{255, 255, 255, 255}, Rgba8{0, 0, 0, 255}));
  EXPECT_THAT(pixels_of({{1, 1}, PNG_COLOR_TYPE_GRAY_ALPHA, 8, {70, 9}}), ElementsAre(Rgba8{70, 70, 70, 9}));
}

TEST(Png, SixteenBitsRoundToEight) {
  EXPECT_THAT(pixels_of({{1, 1}, PNG_COLOR_TYPE_RGB, 16, {0xff, 0xff, 0x80, 0x80, 0x00, 0xff}}),
              ElementsAre(Rgba8{255, 128, 1, 255}));
}

TEST(Png, PaletteEntriesKeepTheirAlpha) {
  const auto palette = [](png_structp png, png_infop info) {
    const std::array<png_color, 2> colors{{{1, 2, 3}, {4, 5, 6}}};
    const png_byte alpha = 77;
    png_set_PLTE(png, info, colors.data(), 2);
    png_set_tRNS(png, info, &alpha, 1, nullptr);
  };
  EXPECT_THAT(pixels_of({{2, 1}, PNG_COLOR_TYPE_PALETTE, 4, {0x10}, palette}),
              ElementsAre(Rgba8{4, 5, 6, 255}, Rgba8{1, 2, 3, 77}));
}

TEST(Png, KeyColourIsTransparentAndGammaIsIgnored) {
  const auto chunks = [](png_structp png, png_infop info) {
    const png_color_16 key{.red = 10, .green = 20, .blue = 30};
    png_set_tRNS(png, info, nullptr, 0, &key);
    png_set_gAMA(png, info, 1.0);
  };
  EXPECT_THAT(pixels_of({{2, 1}, PNG_COLOR_TYPE_RGB, 8, {10, 20, 30, 64, 128, 192}, chunks}),
              ElementsAre(Rgba8{10, 20, 30, 0}, Rgba8{64, 128, 192, 255}));
}

TEST(Png, InterlacedRowsOfOddSizeComeInOrder) {
  PngSource source{.size = {13, 11}, .type = PNG_COLOR_TYPE_GRAY, .interlace = PNG_INTERLACE_ADAM7};
  std::vector<Rgba8> expected;
  for (std::uint8_t value = 0; value < 13 * 11; ++value) {
    source.rows.push_back(value);
    expected.push_back({value, value, value, 255});
  }
  EXPECT_EQ(pixels_of(source), expected);
}

TEST(Png, HugeSizeInASmallFileIsRefusedBeforeAllocating) {
  const auto with_side = [](std::uint32_t side) {
    Bytes bytes = make_png({{1, 1}, PNG_COLOR_TYPE_GRAY, 8, {0}});
    auto* data = reinterpret_cast<png_bytep>(bytes.data());
    png_save_uint_32(data + 16, side);
    png_save_uint_32(data + 20, side);
    png_save_uint_32(data + 29, static_cast<png_uint_32>(crc32(0, data + 12, 17)));
    return read_image(bytes);
  };
  EXPECT_TRUE(refuses([&] { return with_side(100'000); }, "100000x100000", ErrorCode::limit));
  EXPECT_TRUE(refuses([&] { return with_side(16'000); }, "too few", ErrorCode::bad_file));
}

TEST(Jpeg, BaselineProgressiveAndGreyLoad) {
  for (const bool progressive : {false, true}) {
    const Image color = read_image(make_jpeg({200, 100, 50}, progressive));
    ASSERT_EQ((Size{color.width, color.height}), (Size{21, 19}));
    const Rgba8 last = color.at(20, 18);
    EXPECT_TRUE(close_to({last.r, last.g, last.b}, {200, 100, 50}, 2));
    EXPECT_EQ(last.a, 255);
    EXPECT_EQ(read_image(make_jpeg({90}, progressive)), Image::filled({21, 19}, {90, 90, 90, 255}));
  }
}

TEST(Images, OtherKindsAreNamed) {
  EXPECT_TRUE(refuses([] { return read_image(make_jpeg({1, 2, 3, 4}, false)); }, "CMYK", ErrorCode::unsupported));
  EXPECT_TRUE(refuses([] { return read_image(bytes_of("\xabKTX 20")); }, "image/ktx2", ErrorCode::unsupported));
  EXPECT_TRUE(refuses([] { return read_image(bytes_of("GIF89a")); }, "magick IN OUT.png", ErrorCode::unsupported));
  const Folder folder;
  EXPECT_TRUE(refuses([&] { return read_image(folder.write("a.png", bytes_of("hello"))); },
                      "a.png: not a PNG, JPEG or WebP", ErrorCode::bad_file));
}

TEST(Images, EveryTruncationIsAnErrorAndDamagePrintsNothing) {
  testing::internal::CaptureStderr();
  for (const Bytes& whole : {make_png({{2, 1}, PNG_COLOR_TYPE_GRAY, 8, {1, 2}}), make_jpeg({9, 99, 199}, false),
                             make_jpeg({9, 99, 199}, true)}) {
    for (std::size_t at = 0; at < whole.size(); ++at) {
      EXPECT_TRUE(refuses([&] { return read_image(ByteSpan{whole}.first(at)); }, "", ErrorCode::bad_file)) << at;
      Bytes damaged = whole;
      damaged[at] ^= std::byte{0x15};
      try {
        EXPECT_FALSE(read_image(damaged).empty());
      } catch (const Error& error) {
        EXPECT_NE(error.code(), ErrorCode::io);
      }
    }
  }
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

TEST(Saving, PngKeepsEveryByteOfNoise) {
  const Folder folder;
  std::mt19937 random{1};  // NOLINT(bugprone-random-generator-seed): repeatable
  for (const Size size : {Size{1, 1}, Size{1, 3000}, Size{301, 203}}) {
    Image image = Image::filled(size);
    for (Rgba8& pixel : image.pixels) {
      pixel = std::bit_cast<Rgba8>(static_cast<std::uint32_t>(random()));
    }
    save_png(image, folder / "out.png");
    EXPECT_EQ(read_image(folder / "out.png"), image);
  }
  EXPECT_EQ(folder.count(), 1);
}

TEST(Saving, LabelsHaveRedAsTheLowestByte) {
  const Folder folder;
  save_png(ImageOf<std::uint32_t>{2, 1, {0x04030201, 0x00000007}}, folder / "ids.png");
  EXPECT_THAT(read_image(folder / "ids.png").pixels, ElementsAre(Rgba8{1, 2, 3, 4}, Rgba8{7, 0, 0, 0}));
}

TEST(Saving, PfmRunsFromTheBottomRowUp) {
  const Folder folder;
  save_pfm({1, 2, {1.0F, 2.0F}}, folder / "depth.pfm");
  using namespace std::string_view_literals;
  EXPECT_EQ(formats::as_text(folder.read("depth.pfm")), "Pf\n1 2\n-1.0\n\0\0\0\x40\0\0\x80\x3f"sv);
}

TEST(Saving, FailureLeavesTheOldFileAndNoDraft) {
  const Folder folder;
  const Image image = Image::filled({1, 1});
  folder.write("out.png", bytes_of("old"));
  EXPECT_TRUE(refuses([&] { save_png(Image{2, 2, {{}}}, folder / "out.png"); }, "2x2 and has 1 pixels"));
  EXPECT_TRUE(refuses([&] { save_png(image, folder / "missing/out.png"); }, "cannot write", ErrorCode::io));
  EXPECT_TRUE(refuses([&] { save_png(image, folder / "."); }, "cannot write", ErrorCode::io));
  EXPECT_EQ(formats::as_text(folder.read("out.png")), "old");
  EXPECT_EQ(folder.count(), 1);
}

TEST(Saving, ALinkAndPermissionsStay) {
  namespace fs = std::filesystem;
  const Folder folder;
  const fs::perms owner_only = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(folder.write("real.png", bytes_of("old")), owner_only);
  fs::create_symlink("real.png", folder / "link.png");
  save_png(Image::filled({3, 1}), folder / "link.png");
  EXPECT_EQ(read_image(folder / "real.png").width, 3);
  EXPECT_EQ(fs::status(folder / "real.png").permissions(), owner_only);
}

}  // namespace
}  // namespace myriad::test
