#include "documents/document_fixture.hpp"

namespace myriad::test {
namespace {

using StoredWorlds = DocumentTest;

TEST_F(StoredWorlds, WorldsLensesAndLightsLayersComeBack) {
  const World lab = scene.add_world({.name = "lab", .ambient = Color::grey(0.5F), .background = Color{0, 0, 1}});
  scene.add_world({.environment = Environment{.intensity = 2}});
  const Node rig = scene.add({.name = "rig", .world = lab});
  scene.add({.name = "lamp", .parent = rig}).set_light(SpotLight{.layers = 6});
  const std::vector<Lens> lenses{PinholeLens{{50, 51}, {32, 24}, {64, 48}, 0.1, 9, {-0.25, 0.125}},
                                 FisheyeLens{{20, 21}, {32, 24}, {64, 48}, 0.1, 9, {0.25}, degrees(180)},
                                 EquirectangularLens{0.25, 50}};
  for (const Lens& lens : lenses) {
    scene.add({.name = "eye"}).set_lens(lens);
  }
  const Scene loaded = saved_and_loaded();
  const std::vector<World> worlds = loaded.worlds();
  ASSERT_EQ(worlds.size(), 2);
  EXPECT_EQ(worlds[0].desc(), lab.desc());
  EXPECT_EQ(worlds[1].desc().environment.value().intensity, 2);
  EXPECT_EQ(std::get<SpotLight>(worlds[0].find("lamp").light().value()).layers, 6);
  EXPECT_TRUE(
      std::ranges::equal(loaded.cameras(), lenses, {}, [](const Camera& camera) { return camera.node.lens(); }));
  EXPECT_FALSE(loaded.cameras()[0].seen_world());
}

TEST_F(StoredWorlds, ANodeInAWorldThatIsNotListedLeavesTheSceneAsItWas) {
  EXPECT_TRUE(
      is_refused(R"({"version": 1, "myriad": {"worlds": [{}]}, "nodes": [{"myriad": {"world": 1}}]})", "no world 1"));
  EXPECT_THAT(scene.worlds(), IsEmpty());
  EXPECT_THAT(scene.nodes(), IsEmpty());
}

}  // namespace
}  // namespace myriad::test
