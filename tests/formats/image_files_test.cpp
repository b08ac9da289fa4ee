#include <zlib.h>

#include <myriad/files.hpp>
#include <myriad/image_files.hpp>

#include "formats/folder.hpp"

namespace myriad::test {
namespace {

using testing::HasSubstr;

template <class Value>
Value value_at(const Bytes& bytes, std::size_t offset) {
  Value value{};
  std::memcpy(&value, &bytes.at(offset + sizeof value - 1) + 1 - sizeof value, sizeof value);
  return value;
}

TEST(ImageFiles, ANumpyArrayHasItsTypeItsShapeAndAlignedRows) {
  const Folder folder;
  save_npy(ImageOf<Vec2>{3, 1, {{1, 2}, {3, 4}, {5, 6}}}, folder / "flow.npy");
  save_npy(ImageOf<std::uint32_t>::filled({3, 2}, 7), folder / "ids.npy");
  const Bytes flow = folder.read("flow.npy");
  EXPECT_THAT(formats::as_text(flow), HasSubstr("{'descr': '<f4', 'fortran_order': False, 'shape': (1, 3, 2), }"));
  EXPECT_EQ(value_at<std::uint16_t>(flow, 8) + 10, 128);
  EXPECT_EQ(value_at<float>(flow, 128 + 20), 6);
  EXPECT_EQ(flow.size(), 128 + 24);
  EXPECT_THAT(std::string{formats::as_text(folder.read("ids.npy"))},
              HasSubstr("'<u4', 'fortran_order': False, 'shape': (2, 3)"));
}

TEST(ImageFiles, AnExrHoldsEachLinesChannelsInTheOrderOfTheAlphabet) {
  const Folder folder;
  auto image = ImageOf<Vec3>::filled({40, 18}, {1, 2, 3});
  image.at(5, 17) = {0.25F, -7, 1e9F};
  save_exr(image, folder / "a.exr");
  const Bytes file = folder.read("a.exr");
  const std::size_t table = formats::as_text(file).find("screenWindowWidth") + sizeof "screenWindowWidth\0float" + 9;
  const auto block = value_at<std::uint64_t>(file, table + 8);
  EXPECT_EQ(value_at<int>(file, block), 16);
  std::vector<std::uint8_t> steps(std::size_t{2} * 3 * 40 * 4);
  uLongf size = steps.size();
  ASSERT_EQ(uncompress(steps.data(), &size, reinterpret_cast<const Bytef*>(&file.at(block + 8)),
                       value_at<std::uint32_t>(file, block + 4)),
            Z_OK);
  Bytes lines(size);
  for (std::size_t index = 0, sum = 128; index < size; ++index) {
    sum += steps[index] + 128;
    lines[(2 * index % size) + (2 * index / size)] = static_cast<std::byte>(sum);
  }
  const auto channel = [&](std::size_t index) { return value_at<float>(lines, 4 * (((3 + index) * 40) + 5)); };
  EXPECT_EQ((Vec3{channel(2), channel(1), channel(0)}), image.at(5, 17));
}

TEST(ImageFiles, AJpegAndASixteenBitPngCanBeReadAndABadSaveKeepsTheOldFile) {
  const Folder folder;
  save_jpeg(Image::filled({16, 8}, {200, 100, 50, 255}), folder / "a.jpg");
  EXPECT_TRUE(refuses([&] { save_jpeg(Image::filled({1, 1}), folder / "a.jpg", 0); }, "quality"));
  EXPECT_TRUE(refuses([&] { save_jpeg(Image{2, 2, {}}, folder / "a.jpg"); }, "a.jpg"));
  const Rgba8 pixel = read_image(folder / "a.jpg").at(15, 7);
  EXPECT_TRUE(close_to({pixel.r, pixel.g, pixel.b}, {200, 100, 50}, 3));
  save_png(ImageOf<std::uint16_t>::filled({3, 2}, 0xc010), folder / "a.png");
  EXPECT_EQ(value_at<std::uint8_t>(folder.read("a.png"), 24), 16);
  EXPECT_NEAR(read_image(folder / "a.png").at(2, 1).r, 0xc0, 1);
}

}  // namespace
}  // namespace myriad::test
