#include <myriad/scene.hpp>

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

}  // namespace
}  // namespace myriad::test
