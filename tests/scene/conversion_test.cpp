#include "scene/far_places.hpp"
#include "scene/scene_fixture.hpp"

namespace myriad::test {
namespace {

const Space drawing{UpAxis::z, 0.001};

TEST(Conversion, AFarModelLandsWithinAMicrometreBetweenAnyTwoSpaces) {
  for (const Space& from : spaces()) {
    for (const Space& to : spaces()) {
      Scene scene = to.scene();
      const Node copy = scene.spawn(scene.add_model(from.model()));
      EXPECT_TRUE(is_at(scene, copy.find("mark")));
      EXPECT_EQ(copy.find("mark").position(), from.from_metres(site));
      EXPECT_TRUE(is_at(scene, scene.duplicate(copy).find("mark")));
      copy.set_position(to.from_metres({1, 2, 3}));
      detail::Access::state(scene).publish();
      EXPECT_TRUE(is_at(scene, copy.find("mark"), site + DVec3{1, 2, 3}));
    }
  }
}

TEST(Conversion, MatricesAndNewParentsKeepThePlace) {
  Scene scene = Space{UpAxis::y, 0.3048}.scene();
  const Node copy = scene.spawn(scene.add_model(drawing.model()));
  const Node group = copy.find("group");
  const Node mark = copy.find("mark");
  EXPECT_TRUE(close_to(group.world_from_local() * glm::dvec4{mark.position(), 1}, site / 0.3048));
  group.set_parent({}, Keep::world_pose);
  EXPECT_TRUE(is_at(scene, mark));
  mark.set_parent({}, Keep::world_pose);
  EXPECT_TRUE(is_at(scene, mark));
  mark.set_parent(group, Keep::world_pose);
  EXPECT_TRUE(is_at(scene, mark));
  EXPECT_TRUE(close_to(mark.position(), drawing.from_metres(site), 1e-3));
}

TEST(Conversion, AModelsOwnTurnAndScaleJoinTheScenes) {
  ModelData data = Space{UpAxis::z, 0.0254}.model();  // whose group converts it to metres, as exporters do
  data.up = UpAxis::y;
  data.metres_per_unit = 1;
  data.nodes[0].matrix = DMat4{{0.0254, 0, 0, 0}, {0, 0, -0.0254, 0}, {0, 0.0254, 0, 0}, {0, 0, 0, 1}};
  for (const Space& to : spaces()) {
    Scene scene = to.scene();
    EXPECT_TRUE(is_at(scene, scene.spawn(scene.add_model(data)).find("mark")));
  }
}

TEST(Conversion, ClipsAndJointsLandThereToo) {
  ModelData data = Space{}.model();
  data.nodes.push_back({.name = "joint", .position = site});
  data.skins = {{{2}}};
  data.clips = {
      {"rise", {{1, Property::position, Interpolation::linear, {0, 2}, {431250, 0, -6581400, 431250, 8, -6581400}}}}};
  for (const Space& to : spaces()) {
    Scene scene = to.scene();
    const Node copy = scene.spawn(scene.add_model(data)).play("rise");
    const Node joint = copy.player().joint("joint");
    scene.advance(1);
    EXPECT_TRUE(is_at(scene, copy.find("mark"), {site.x, 4, site.z}));
    EXPECT_TRUE(is_at(scene, joint));
  }
}

TEST(Conversion, AnotherScaleEndsTheExactOneAndUndoingBringsItBack) {
  Scene scene;
  const Node mark = scene.spawn(scene.add_model(drawing.model())).find("mark");
  const Node converter = mark.parent().parent();
  const Vec3 before = converter.scale();
  converter.set_scale(Vec3{0.5F});
  EXPECT_TRUE(is_at(scene, mark, site * 500.0));
  converter.set_scale(before);
  EXPECT_TRUE(is_at(scene, mark));
}

TEST(Conversion, QuarterTurnsAreExactAndSlightTurnsStay) {
  Scene scene;
  const Node top = scene.add();
  const Node child = scene.add({.position = site, .parent = top});
  top.set_euler({degrees(90), 0, 0});
  EXPECT_EQ(child.world_position(), DVec3(site.x, -site.z, site.y));
  top.set_euler({0, degrees(180), 0});
  EXPECT_EQ(child.world_position(), DVec3(-site.x, site.y, -site.z));
  top.set_euler({degrees(90), 0, degrees(90)});
  EXPECT_EQ(child.world_position(), DVec3(site.z, site.x, site.y));
  top.set_euler({1e-7F, 0, 0});
  EXPECT_NEAR(child.world_position().y, site.y - (site.z * 1e-7), 1e-6);
  top.set_euler({degrees(90) + 1e-5F, 0, 0});
  EXPECT_NEAR(child.world_position().z, site.y - (site.z * 1e-5), 2);
}

}  // namespace
}  // namespace myriad::test
