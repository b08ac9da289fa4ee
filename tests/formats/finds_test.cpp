#include <draco/core/draco_types.h>

#include <myriad/scene.hpp>
#include <myriad/shapes.hpp>

#include "formats/samples.hpp"

// What the fuzzers in fuzz/ have found, each cut down to its cause.
namespace myriad::test {
namespace {

TEST(FuzzFinds, WeightsOfAMeshWhosePrimitivesAreAllSkippedAreNotAnimated) {
  GltfFile file = moving_file();
  file.primitive()["attributes"].erase("POSITION");
  const ModelData model = file.read();
  EXPECT_EQ(model.clips.at(0).tracks.size(), 2);
  EXPECT_THAT(model.warnings, testing::Contains(HasSubstr("channels[1].target: skipped")));
  Scene scene;
  EXPECT_NO_THROW(scene.spawn(scene.add_model(model)));
}

TEST(FuzzFinds, DracoAttributeOfBooleansIsRefused) {
  GltfFile file = draco_file(shapes::box(), DracoMethod::points);
  const std::array<char, 4> uvs{3, draco::DT_FLOAT32, 2, 0};  // its kind, type and width, and not normalised
  const std::size_t at = formats::as_text(file.binary).find(std::string_view{uvs.data(), uvs.size()});
  ASSERT_NE(at, std::string_view::npos);
  file.binary[at + 1] = std::byte{draco::DT_BOOL};
  EXPECT_TRUE(refuses([&] { return file.read(); }, "holds booleans", ErrorCode::bad_file));
}

}  // namespace
}  // namespace myriad::test
