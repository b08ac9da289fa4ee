#include <algorithm>
#include <cmath>
#include <glm/ext/matrix_clip_space.hpp>
#include <myriad/camera.hpp>
#include <myriad/scene.hpp>

#include "math/expect.hpp"

namespace myriad {
namespace {

using test::close_to;
using test::refuses;

constexpr Size picture{200, 100};
constexpr double right_angle = std::numbers::pi / 2;

double depth_at(const Lens& lens, double distance) {
  const glm::dvec4 clip = Camera{lens}.clip_from_view(picture) * glm::dvec4{0, 0, -distance, 1};
  return clip.z / clip.w;
}

std::vector<Lens> every_kind_of_lens() {
  return {PerspectiveLens{},
          PerspectiveLens{.fov = degrees(5), .far_plane = 50},
          OrthographicLens{},
          PinholeLens{.focal_length = {500, 450}, .principal_point = {250, 300}, .size = {640, 480}},
          MatrixLens{glm::frustumRH_NO(-0.1, 0.3, -0.1, 0.2, 0.2, 90.0), ClipDepth::minus_one_to_one},
          MatrixLens{glm::orthoRH_ZO(-1.0, 3.0, 0.0, 2.0, -1.0, 90.0), ClipDepth::zero_to_one}};
}

TEST(Camera, DepthFallsFromOneAtNearToZeroAtFar) {
  for (const Lens& lens :
       std::vector<Lens>{PerspectiveLens{.near_plane = 2, .far_plane = 10},
                         OrthographicLens{.near_plane = 2, .far_plane = 10}, PinholeLens{{1, 1}, {0, 0}, {1, 1}, 2, 10},
                         MatrixLens{glm::perspectiveRH_NO(1.0, 1.0, 2.0, 10.0), ClipDepth::minus_one_to_one},
                         MatrixLens{glm::perspectiveRH_ZO(1.0, 1.0, 2.0, 10.0), ClipDepth::zero_to_one},
                         MatrixLens{glm::perspectiveRH_ZO(1.0, 1.0, 10.0, 2.0), ClipDepth::one_to_zero}}) {
    EXPECT_NEAR(depth_at(lens, 2), 1, 1e-12);
    EXPECT_NEAR(depth_at(lens, 10), 0, 1e-12);
  }
}

TEST(Camera, WithNoFarPlaneNothingIsTooFar) {
  const Camera camera{PerspectiveLens{.near_plane = 2}};
  EXPECT_DOUBLE_EQ(depth_at(camera.lens, 1e20), 2e-20);
  EXPECT_TRUE(camera.frustum(picture).intersects({{0, 0, -1e30}, {1, 1, -1e30}}));
  EXPECT_FALSE(camera.frustum(picture).intersects({{0, 0, -1.9}, {1, 1, 5}}));
}

TEST(Camera, ProjectsToPixelsFromTheTopLeft) {
  const Camera camera = Camera::perspective({.eye = {5, 0, 0}, .fov = degrees(90)});
  EXPECT_TRUE(close_to(camera.project({0, 0, 0}, picture), {100, 50, 5}, 1e-4));
  EXPECT_TRUE(close_to(camera.project({0, 5, 10}, picture), {0, 0, 5}, 1e-4));
  EXPECT_NEAR(camera.project({7, 0, 0}, picture).z, -2, 1e-6);
  const Camera flat = Camera::orthographic({.height = 4});
  EXPECT_TRUE(close_to(flat.project({4, -2, -95}, picture), {200, 100, 100}));
}

TEST(Camera, PinholeFollowsItsIntrinsicsAndStretches) {
  const Camera camera{PinholeLens{.focal_length = {500, 400}, .principal_point = {300, 250}, .size = {640, 480}}};
  EXPECT_TRUE(close_to(camera.project({1, 1, -4}, {640, 480}), {425, 150, 4}));
  EXPECT_TRUE(close_to(camera.project({1, 1, -4}, {1280, 240}), {850, 75, 4}));
}

TEST(Camera, UnprojectAndRayUndoProjectAtTheEarthsRadius) {
  for (const Lens& lens : every_kind_of_lens()) {
    const Camera camera{lens, {6.4e6, -3e6, 1e6}, look_rotation({1, -2, 3})};
    const DVec3 point = camera.unproject({30.5, 80.5, 3}, picture);
    EXPECT_TRUE(close_to(camera.project(point, picture), {30.5, 80.5, 3}));
    const Ray ray = camera.ray({30.5, 80.5}, picture);
    EXPECT_TRUE(close_to(ray.origin + ray.direction * glm::distance(point, ray.origin), point, 1e-8));
    EXPECT_NEAR(depth_at(lens, camera.project(ray.origin, picture).z), 1, 1e-7);
    const DVec3 outside = camera.unproject({-0.01, 50, 3}, picture);
    EXPECT_TRUE(camera.frustum(picture).intersects({point, point}));
    EXPECT_FALSE(camera.frustum(picture).intersects({outside, outside}));
  }
}

TEST(Camera, EmptyPictureGivesFiniteAnswers) {
  for (const Lens& lens : every_kind_of_lens()) {
    for (const Size size : {Size{0, 0}, Size{5, 0}, Size{0, 5}}) {
      Camera camera{lens};
      EXPECT_FALSE(std::isnan(glm::length(camera.project({0, 0, 0}, size))));
      camera.frame({DVec3{0}, DVec3{1}}, size);
      EXPECT_TRUE(std::isfinite(glm::determinant(camera.clip_from_view(size))));
      EXPECT_TRUE(std::isfinite(glm::length(camera.ray({0, 0}, size).origin)));
    }
  }
}

TEST(Camera, BadLensesAreNamed) {
  const auto is_refused = [](const Lens& lens, const char* words) {
    return refuses([&] { return Camera{lens}.clip_from_view(picture); }, words);
  };
  EXPECT_TRUE(is_refused(PerspectiveLens{.fov = 50}, "radians"));
  EXPECT_TRUE(is_refused(PerspectiveLens{.near_plane = 0}, "0 < near_plane"));
  EXPECT_TRUE(is_refused(PerspectiveLens{.far_plane = NAN}, "far_plane"));
  EXPECT_TRUE(is_refused(OrthographicLens{.height = 0}, "height"));
  EXPECT_TRUE(is_refused(OrthographicLens{.far_plane = no_far_plane}, "finite"));
  EXPECT_TRUE(is_refused(PinholeLens{}, "focal_length"));
  EXPECT_TRUE(is_refused(PinholeLens{.focal_length = {1, 1}}, "size"));
  EXPECT_TRUE(is_refused(MatrixLens{DMat4{0}}, "inverse"));
  EXPECT_TRUE(refuses([] { return Camera::perspective({.fov = 0}); }, "fov"));
  EXPECT_TRUE(refuses([] { return Camera{.position = {NAN, 0, 0}}.world_from_view(); }, "position"));
}

// How far the corners reach from the picture's middle to its sides. They must all be between near and far.
double fill_of(const Camera& camera, const Bounds& box) {
  double fill = 0;
  for (int corner = 0; corner < 8; ++corner) {
    const glm::bvec3 upper{corner & 1, corner & 2, corner & 4};
    const DVec3 pixel = camera.project(glm::mix(box.min, box.max, upper), picture);
    EXPECT_GT(depth_at(camera.lens, pixel.z), 0);
    EXPECT_LT(depth_at(camera.lens, pixel.z), 1);
    fill = std::max({fill, std::abs(pixel.x / 100 - 1), std::abs(pixel.y / 50 - 1)});
  }
  return fill;
}

TEST(CameraFrame, StandsWhereTheFrontFaceFillsThePicture) {
  Camera camera = Camera::perspective({.fov = static_cast<float>(right_angle)});
  camera.frame({{0, 0, 0}, {2, 2, 2}}, picture, 0);
  EXPECT_TRUE(close_to(camera.position, {1, 1, 3}));
  EXPECT_EQ(std::get<PerspectiveLens>(camera.lens).far_plane, no_far_plane);
  Camera flat = Camera::orthographic({});
  flat.frame({{0, 0, 0}, {8, 1, 1}}, picture, 0.5F);
  EXPECT_DOUBLE_EQ(std::get<OrthographicLens>(flat.lens).height, 8);
}

TEST(CameraFrame, IsTightForEveryLensAndSize) {
  for (const Lens& lens : every_kind_of_lens()) {
    for (const double scale : {1e-9, 1.0, 1e12}) {
      for (const DVec3 size : {DVec3{1, 2, 3}, DVec3{5, 0, 5}, DVec3{9, 0, 0}}) {
        Camera camera{lens, {}, look_rotation({1, -1, -2})};
        const Bounds box{DVec3{scale}, (1.0 + size) * scale};
        camera.frame(box, picture, 0.25F);
        EXPECT_NEAR(fill_of(camera, box), 0.75, 1e-9) << lens.index() << " at " << scale;
        EXPECT_TRUE(close_to(DVec3{DVec2{camera.project(box.center(), picture)}, 0}, {100, 50, 0}));
        EXPECT_EQ(camera.rotation, look_rotation({1, -1, -2}));
      }
    }
  }
}

TEST(CameraFrame, ShowsAPointAndALineSeenEndOn) {
  for (const Lens& lens : every_kind_of_lens()) {
    for (const Bounds& box : {Bounds{DVec3{7}, DVec3{7}}, Bounds{{0, 0, 0}, {0, 0, 10}}}) {
      Camera camera{lens};
      camera.frame(box, picture);
      EXPECT_LE(fill_of(camera, box), 0.9 + 1e-7);
    }
  }
}

TEST(CameraFrame, LeavesRoomToOrbit) {
  const Bounds box{DVec3{-1}, DVec3{1}};
  for (const Lens& lens : {Lens{PerspectiveLens{.far_plane = 1}}, Lens{OrthographicLens{}}}) {
    Camera camera{lens};
    camera.frame(box, picture);
    camera.position = glm::normalize(DVec3{1}) * glm::length(camera.position);
    camera.look_at(DVec3{0});
    EXPECT_GT(fill_of(camera, box), 0.5);
  }
}

TEST(CameraFrame, IgnoresEmptyBoundsAndRefusesEndlessOnes) {
  Camera camera = Camera::perspective({});
  camera.frame({}, picture);
  EXPECT_TRUE(refuses([&] { camera.frame({DVec3{0}, DVec3{INFINITY}}, picture); }, "not finite"));
  EXPECT_TRUE(refuses([&] { camera.frame({DVec3{0}, DVec3{1}}, picture, 1); }, "margin"));
  EXPECT_EQ(camera.position, (DVec3{0, 0, 5}));
}

TEST(CameraOnNode, FollowsItAndIgnoresItsScale) {
  for (const Vec3 scale : {Vec3{1}, Vec3{2, 3, 4}, Vec3{-1, 1, 1}, Vec3{1, 1, 0}}) {
    Scene scene;
    const Node car = scene.add({.rotation = look_rotation({1, 0, 0}), .scale = scale});
    const Camera camera{.position = {0, 1, 5}, .node = car};
    car.set_position({100, 0, 0});
    const DMat4 pose = camera.world_from_view();
    EXPECT_TRUE(close_to(pose[0], {0, 0, 1}));
    EXPECT_TRUE(close_to(pose[2], {-1, 0, 0}));
    EXPECT_TRUE(close_to(pose[3], {95, 1, 0}, 1e-5));
  }
}

TEST(CameraOnNode, LooksAndFramesInTheWorld) {
  Scene scene;
  Camera camera{.node = scene.add({.position = {3, 4, 5}, .rotation = from_euler({1, 2, 3}), .scale = {2, 2, 5}})};
  camera.look_at({3, 4, 15});
  EXPECT_TRUE(close_to(camera.project({3, 4, 15}, picture), {100, 50, 10}, 1e-4));
  EXPECT_TRUE(close_to(camera.world_from_view()[1], {0, 1, 0}));
  const Bounds box{DVec3{20}, DVec3{23}};
  camera.frame(box, picture, 0);
  EXPECT_NEAR(fill_of(camera, box), 1, 1e-9);
}

TEST(Camera, DefaultPlanesHoldTheTargetInAnyUnit) {
  for (const double metre : {1e-3, 1.0, 1e3, 1e6}) {
    const Bounds cube{DVec3{-metre / 2}, DVec3{metre / 2}};
    for (const Camera& camera : {Camera::perspective({.eye = {0, 0, 3 * metre}}),
                                 Camera::orthographic({.eye = {0, 0, 3 * metre}, .height = 2 * metre}),
                                 Camera::orthographic({.eye = {0, 0, 5000 * metre}, .height = metre / 100})}) {
      for (const double z : {cube.min.z, cube.max.z}) {
        EXPECT_TRUE(camera.frustum({4, 3}).intersects({{0, 0, z}, {0, 0, z}})) << metre;
      }
    }
    // Depth has 2^24 steps, and one stays under a pixel of a picture 2160 high.
    EXPECT_LT(OrthographicLens{.height = metre}.far_plane / (1 << 24), metre / 2160);
  }
}

}  // namespace
}  // namespace myriad
