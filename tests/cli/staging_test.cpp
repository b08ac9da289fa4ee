#include <gtest/gtest.h>

#include <glm/geometric.hpp>
#include <myriad/error.hpp>
#include <myriad/shapes.hpp>
#include <myriad/staging.hpp>

namespace myriad {
namespace {

Vec3 toward(Node sun) {
  return glm::normalize(sun.world_rotation() * std::get<DirectionalLight>(*sun.light()).toward_light);
}

TEST(Staging, FrameLeavesOutHiddenObjectsAndFollowsTheUpAxis) {
  Scene scene{{.up = UpAxis::z}};
  const Mesh box = scene.add_mesh(shapes::box());
  scene.add({.mesh = box});
  scene.add({.mesh = box, .position = {100, 0, 0}, .visible = false});
  const Camera camera = frame_scene(scene, {100, 100}, {.toward_eye = {0, 0, 1}});
  const DVec3 corner = camera.project({0.5, -0.5, 0.5}, {100, 100});
  EXPECT_NEAR(corner.x, 94, 1e-3);
  EXPECT_NEAR(corner.y, 6, 1e-3);
}

TEST(Staging, AutomaticSunTurnsWithTheCameraAndAGivenOneDoesNot) {
  for (const bool is_given : {false, true}) {
    Scene scene;
    Stage stage{scene, {.toward_sun = is_given ? std::optional{Vec3{1, 1, 0}} : std::nullopt}};
    ShadowSettings shadows;
    stage.follow(scene, Camera::perspective({.eye = {0, 0, 5}}), shadows);
    const Vec3 before = toward(stage.nodes().at(0));
    stage.follow(scene, Camera::perspective({.eye = {0, 0, -5}}), shadows);
    EXPECT_NEAR(toward(stage.nodes().at(0)).x, is_given ? before.x : -before.x, 1e-5);
  }
}

TEST(Staging, WithoutShadowsItLeavesTheScenesLightsAloneAndMeasuresNothing) {
  Scene scene;
  const Node box = scene.add({.mesh = scene.add_mesh(shapes::box())});
  Stage automatic{scene, {.ground = true, .shadows = false}};
  ASSERT_EQ(scene.lights(), automatic.nodes());
  EXPECT_FALSE(std::get<DirectionalLight>(*scene.lights().at(0).light()).casts_shadows);
  EXPECT_TRUE(automatic.bounds().empty());
  automatic.strike(scene);

  box.set_light(DirectionalLight{});
  const Stage beside{scene, {.shadows = false}};
  EXPECT_EQ(scene.lights(), std::vector{box});
  EXPECT_EQ(box.light(), Light{DirectionalLight{}});
  EXPECT_TRUE(scene.owns(box) && !Scene{}.owns(box) && !scene.owns(Node{}));
}

TEST(Staging, StrikeLeavesTheSceneAsItWas) {
  Scene scene;
  scene.add({.mesh = scene.add_mesh(shapes::box())}).set_light(PointLight{});
  const Color ambient = scene.ambient();
  Stage stage{scene, {.environment = StageEnvironment::studio, .sun_intensity = 1, .ground = true}};
  EXPECT_EQ(scene.node_count(), 3);
  EXPECT_TRUE(std::get<PointLight>(*scene.nodes()[0].light()).casts_shadows);
  EXPECT_NEAR(stage.ground().position().y, -0.5, 1e-3);
  stage.strike(scene);
  EXPECT_EQ(scene.node_count(), 1);
  EXPECT_EQ(scene.meshes().size(), 1);
  EXPECT_EQ(scene.nodes()[0].light(), Light{PointLight{}});
  EXPECT_EQ(scene.ambient(), ambient);
  EXPECT_FALSE(scene.environment());
}

TEST(Staging, AuthoredSceneOrBadOptionsChangeNothing) {
  Scene scene;
  scene.add({.mesh = scene.add_mesh(shapes::box())});
  ShadowSettings shadows;
  Stage{scene, {.authored = true}}.follow(scene, Camera::perspective({}), shadows);
  EXPECT_THROW((Stage{scene, {.sun_intensity = 1, .ambient = -1}}), Error);
  EXPECT_THROW((Stage{scene, {.toward_sun = Vec3{0}}}), Error);
  EXPECT_EQ(scene.node_count(), 1);
  EXPECT_FALSE(scene.environment());
  EXPECT_FALSE(shadows.distance);
}

TEST(Staging, WithinALargeModelShadowsKeepTheirOwnCascades) {
  Scene scene;
  scene.add({.mesh = scene.add_mesh(shapes::box()), .scale = {2000, 10, 2000}});
  ShadowSettings shadows;
  Stage stage{scene};
  stage.follow(scene, Camera::perspective({.eye = {0, 20'000, 1}}), shadows);
  EXPECT_GT(shadows.distance.value(), 20'000);
  stage.follow(scene, Camera::perspective({.eye = {0, 7, 5}}), shadows);
  EXPECT_EQ(shadows, (ShadowSettings{.softness = shadows.softness}));
}

TEST(Staging, LampInABulbCastsNoShadowsAndOneInARoomDoes) {
  Scene scene;
  const Mesh box = scene.add_mesh(shapes::box());
  scene.add({.mesh = box, .scale = Vec3{4}});
  const Node bulb = scene.add({.mesh = box, .position = {1, 1, 1}, .scale = Vec3{0.1F}});
  const Node bare = scene.add({.position = {0.9, 1, 1}});
  bulb.set_light(PointLight{});
  bare.set_light(PointLight{});
  const Stage stage{scene};
  EXPECT_EQ(bulb.light(), Light{PointLight{}});
  EXPECT_EQ(bare.light(), Light{PointLight{.casts_shadows = true}});
}

}  // namespace
}  // namespace myriad
