// What an earlier release stored must open whole in every later one.
#include "documents/document_fixture.hpp"
#include "documents/stored_content.hpp"
#include "export/same_model.hpp"

namespace myriad::test {
namespace {

const std::filesystem::path stored_folder = std::filesystem::path{MYRIAD_SOURCE_DIR} / "tests/stored";

/// Each starts at its least corner, and they are sorted, so that the order of vertices and triangles does not count.
std::vector<std::array<float, 9>> triangles_of(const MeshData& mesh) {
  std::vector<std::array<float, 9>> triangles(mesh.indices.size() / 3);
  for (std::size_t index = 0; index < triangles.size(); ++index) {
    std::array<std::array<float, 9>, 3> turns{};
    for (std::size_t turn = 0; turn < 3; ++turn) {
      for (std::size_t number = 0; number < 9; ++number) {
        const std::uint32_t vertex = mesh.indices[(3 * index) + ((turn + (number / 3)) % 3)];
        turns[turn][number] = mesh.positions[vertex][static_cast<int>(number % 3)];
      }
    }
    triangles[index] = std::ranges::min(turns);
  }
  std::ranges::sort(triangles);
  return triangles;
}

TEST(StoredFiles, SavedModelOpensWhole) {
  const ModelData model = read_model(stored_folder / "workshop.glb");
  EXPECT_THAT(model.warnings, IsEmpty());
  expect_same_model(model, stored::workshop());
}

TEST(StoredFiles, CookedModelOpensWholeWithItsLevels) {
  ModelData cooked = read_model(stored_folder / "arm-cooked.glb");
  ModelData expected = stored::arm();
  EXPECT_THAT(cooked.warnings, IsEmpty());
  const ModelData::Mesh& hand = cooked.meshes.at(0);
  EXPECT_EQ(triangles_of(hand.data), triangles_of(expected.meshes[0].data));
  EXPECT_EQ(hand.data.skin0, expected.meshes[0].data.skin0);
  EXPECT_EQ(hand.data.morph_targets.at(0).positions, expected.meshes[0].data.morph_targets[0].positions);
  ASSERT_TRUE(hand.levels);
  std::vector<std::size_t> triangles;
  for (const DetailLevel& level : hand.levels->coarser) {
    triangles.push_back(level.indices.size() / 3);
  }
  ASSERT_THAT(triangles, ElementsAre(256, 127, 63, 30, 15, 7, 4));
  EXPECT_FLOAT_EQ(hand.levels->coarser.front().error, 0.0210558046F);
  cooked.meshes = expected.meshes = {};
  expect_same_model(cooked, expected);
}

TEST(StoredFiles, SceneDocumentOpensWholeAndPlaysOn) {
  Scene scene;
  const Opened opened = open_file(scene, stored_folder / "fair.scene.json");
  EXPECT_THAT(opened.warnings, IsEmpty());
  EXPECT_EQ(opened.name, "Fair");
  const Environment environment = scene.environment().value();
  EXPECT_TRUE(std::ranges::equal(environment.panorama.images(), stored::dusk().images()));

  Scene expected;
  stored::build_fair(expected);
  expected.set_environment(Environment{environment.panorama, 2, 1});
  EXPECT_TRUE(same_scene(scene, expected));
  EXPECT_THAT(scene.models().at(0).variants(), ElementsAre("Winter"));
  EXPECT_EQ(scene.find("gloved arm").player().weight("Swell"), 0.25F);
  scene.advance(0.5);
  EXPECT_EQ(scene.find("owner").position(), (DVec3{4, 0, 0}));
  EXPECT_TRUE(close_to(scene.find("plain arm").player().joint_pose("shoulder").position, {75, 0, 0}, 1e-4));
}

}  // namespace
}  // namespace myriad::test
