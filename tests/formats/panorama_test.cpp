#include "formats/folder.hpp"
#include "formats/images.hpp"

namespace myriad::test {
namespace {

using Data = std::vector<std::uint8_t>;

Bytes hdr_file(const std::string& size, const Data& data, const std::string& header = "#?RADIANCE\n\n") {
  Bytes bytes;
  formats::append(bytes, bytes_of(header + size + '\n'));
  formats::append(bytes, std::as_bytes(std::span{data}));
  return bytes;
}

/// Flat pixels with these whole values in red.
Data flat(const Data& reds) {
  Data data;
  for (const std::uint8_t red : reds) {
    data.insert(data.end(), {red, 0, 0, 136});
  }
  return data;
}

Data reds_of(const HdrImage& image) {
  Data reds;
  for (const Vec3& pixel : image.pixels) {
    reds.push_back(static_cast<std::uint8_t>(pixel.r));
  }
  return reds;
}

Data reds_of(const Bytes& file) { return reds_of(formats::decode_radiance(file)); }

testing::AssertionResult is_refused(const Bytes& file, const std::string& words, ErrorCode code = ErrorCode::bad_file) {
  return refuses([&] { return read_panorama(file); }, words, code);
}

TEST(Radiance, PixelsAreMantissasTimesAPowerOfTwoUnderAnyUsualHeader) {
  for (const char* header : {"#?RGBE\n\n", "#?RADIANCE\n# a note\nGAMMA=1\nEXPOSURE=0\nFORMAT=32-bit_rle_rgbe\n\n",
                             "#?RADIANCE\r\nFORMAT= 32-bit_rle_rgbe \r\n\r\n"}) {
    const Panorama read = read_panorama(hdr_file("-Y 1  +X 2\r", {128, 64, 0, 130, 9, 9, 9, 0}, header));
    EXPECT_EQ(read.images()[0], (HdrImage{2, 1, {{2, 1, 0}, {0, 0, 0}}})) << header;
  }
}

TEST(Radiance, WhiteInXyzIsWhite) {
  const Bytes file = hdr_file("-Y 1 +X 1", {190, 200, 218, 136}, "#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n");
  EXPECT_TRUE(close_to(formats::decode_radiance(file).at(0, 0), Vec3{200}, 1));
}

TEST(Radiance, AllEightOrientationsGiveTheSamePicture) {
  const std::vector<std::pair<std::string, Data>> files{
      {"-Y 2 +X 3", {1, 2, 3, 4, 5, 6}}, {"-Y 2 -X 3", {3, 2, 1, 6, 5, 4}}, {"+Y 2 +X 3", {4, 5, 6, 1, 2, 3}},
      {"+Y 2 -X 3", {6, 5, 4, 3, 2, 1}}, {"+X 3 -Y 2", {1, 4, 2, 5, 3, 6}}, {"+X 3 +Y 2", {4, 1, 5, 2, 6, 3}},
      {"-X 3 -Y 2", {3, 6, 2, 5, 1, 4}}, {"-X 3 +Y 2", {6, 3, 5, 2, 4, 1}}};
  for (const auto& [size, reds] : files) {
    const HdrImage image = formats::decode_radiance(hdr_file(size, flat(reds)));
    EXPECT_EQ(image.width, 3) << size;
    EXPECT_EQ(reds_of(image), (Data{1, 2, 3, 4, 5, 6})) << size;
  }
}

Data scanline_with_runs() { return {2, 2, 0, 8, 128 + 5, 7, 3, 1, 2, 3, 128 + 8, 0, 128 + 8, 0, 128 + 8, 136}; }

TEST(Radiance, BothKindsOfRunsAreExpanded) {
  EXPECT_EQ(reds_of(hdr_file("-Y 1 +X 8", scanline_with_runs())), (Data{7, 7, 7, 7, 7, 1, 2, 3}));
  EXPECT_EQ(reds_of(hdr_file("-Y 1 +X 259", {5, 0, 0, 136, 1, 1, 1, 2, 1, 1, 1, 1})), Data(259, 5));
}

TEST(Radiance, DamageIsNamed) {
  const Bytes whole = hdr_file("-Y 1 +X 8", scanline_with_runs());
  for (Bytes cut; cut.size() < whole.size(); cut.push_back(whole[cut.size()])) {
    EXPECT_TRUE(is_refused(cut, "")) << cut.size();
  }
  EXPECT_TRUE(is_refused(hdr_file("-Y 2 +X 8", scanline_with_runs()), "scanline 2 of 2 is cut short"));
  EXPECT_TRUE(is_refused(hdr_file("-Y 1 +X 9", scanline_with_runs()), "another length"));
  EXPECT_TRUE(is_refused(hdr_file("-Y 1 +X 8", {2, 2, 0, 8, 128 + 9, 7}), "does not fit"));
  EXPECT_TRUE(is_refused(hdr_file("-Y 1 +X 2", {1, 1, 1, 1}), "does not fit"));
  for (const char* size : {"", "-Y 1 -Y 2", "-Y 0 +X 2", "-Y 1 +X 2x", "-Y 1 +X 99999999999", "Y 1 X 2"}) {
    EXPECT_TRUE(is_refused(hdr_file(size, flat({1, 2})), "expected a size")) << size;
  }
  EXPECT_TRUE(is_refused(hdr_file("-Y 50000 +X 100000", {}), "100000x50000", ErrorCode::limit));
  EXPECT_TRUE(is_refused(hdr_file("-Y 8000 +X 16000", {}), "too few"));
  EXPECT_TRUE(is_refused(hdr_file("", {}, "#?RADIANCE\nFORMAT=ascii\n\n"), "ascii", ErrorCode::unsupported));
}

/// Cells of 2 x 2 pixels. A cell with the digit n holds 10n, 10n + 1, 10n + 2 and 10n + 3, in reading order.
Bytes cube_file(const std::vector<std::string>& rows) {
  Data reds;
  for (std::size_t y = 0; y < 2 * rows.size(); ++y) {
    for (std::size_t x = 0; x < 2 * rows[0].size(); ++x) {
      reds.push_back(
          static_cast<std::uint8_t>((std::size_t{10} * (rows[y / 2][x / 2] - '0')) + (2 * (y % 2)) + (x % 2)));
    }
  }
  return hdr_file("-Y " + std::to_string(2 * rows.size()) + " +X " + std::to_string(2 * rows[0].size()), flat(reds));
}

TEST(Panoramas, StripsAndCrossesGiveTheSameCubeMirroredInX) {
  std::vector<Data> expected{{21, 20, 23, 22}, {11, 10, 13, 12}, {31, 30, 33, 32},
                             {41, 40, 43, 42}, {51, 50, 53, 52}, {61, 60, 63, 62}};
  const auto faces = [](const std::vector<std::string>& rows) {
    const Panorama read = read_panorama(cube_file(rows));
    std::vector<Data> reds;
    for (const HdrImage& face : read.images()) {
      reds.push_back(reds_of(face));
    }
    return reds;
  };
  EXPECT_EQ(faces({"123456"}), expected);
  EXPECT_EQ(faces({"1", "2", "3", "4", "5", "6"}), expected);
  EXPECT_EQ(faces({"0300", "2516", "0400"}), expected);
  expected[5] = {62, 63, 60, 61};  // at the foot of an upright cross, the back is upside down
  EXPECT_EQ(faces({"030", "251", "040", "060"}), expected);
}

TEST(Panoramas, PngIsSrgbAndOtherShapesAndFormatsAreNamed) {
  const Folder folder;
  save_png(Image::filled({4, 2}, {255, 188, 0, 255}), folder / "sky.png");
  EXPECT_TRUE(close_to(read_panorama(folder / "sky.png").images()[0].at(3, 1), Vec3{1, 0.5F, 0}, 0.004));
  save_png(Image::filled({16, 9}), folder / "photo.png");
  EXPECT_TRUE(refuses([&] { return read_panorama(folder / "photo.png"); }, "photo.png: the image is 16x9, but",
                      ErrorCode::unsupported));
  EXPECT_TRUE(refuses([&] { return read_panorama(bytes_of("v/1\x01")); }, "x-exr", ErrorCode::unsupported));
}

}  // namespace
}  // namespace myriad::test
