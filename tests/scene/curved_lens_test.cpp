#include "scene/scene_fixture.hpp"

namespace myriad::test {
namespace {

const Camera::OpenCv calibration{.camera_matrix = {420.5, 0, 318.25, 0, 415.75, 243.5, 0, 0, 1},
                                 .size = {640, 480},
                                 .rvec = {0.3, -0.5, 0.2},
                                 .tvec = {0.1, -0.2, 3}};

void expect_round_trip(const Camera& camera, DVec3 point, Size size) {
  const DVec3 pixel = camera.project(point, size);
  EXPECT_TRUE(close_to(camera.unproject(pixel, size), point, 1e-5));
  EXPECT_TRUE(close_to(camera.ray(pixel, size).direction, glm::normalize(point - camera.position), 1e-5));
}

// The pixels are from `projectPoints` and `fisheye::projectPoints` of OpenCV 5.1.
TEST(CurvedLenses, PointsLandWhereOpenCvPutsThem) {
  const std::array<DVec3, 5> points{
      {{0, 0, 0}, {1.5, 0.4, -0.3}, {-1.6, 1.2, 0.5}, {0.3, -1.1, 0.2}, {-1.2, -0.6, 0.9}}};
  const auto expect = [&](const std::vector<double>& distortion, bool fisheye, const std::array<DVec2, 5>& pixels) {
    Camera::OpenCv desc = calibration;
    desc.distortion = distortion;
    desc.fisheye = fisheye;
    desc.tvec.z = fisheye ? 0.9 : 3;
    const Camera camera = Camera::opencv(desc);
    for (std::size_t index = 0; index < points.size(); ++index) {
      const DVec2 pixel = camera.project(points[index], desc.size);
      EXPECT_LT(glm::distance(pixel - 0.5, pixels[index]), 1e-3) << distortion.size() << ", " << index;
      EXPECT_LT(glm::distance(DVec2{camera.project(points[index], {320, 240})}, pixel / 2.0), 1e-6);
      expect_round_trip(camera, points[index], desc.size);
    }
  };
  expect({}, false,
         {{{332.2667, 215.7833}, {484.2648, 295.1713}, {56.2023, 326.0192}, {394.6671, 72.0211}, {154.8753, 78.4195}}});
  expect({-0.28, 0.09, 0.002, -0.003, -0.01}, false,
         {{{332.2314, 215.8439}, {476.2046, 292.8723}, {81.7502, 318.1599}, {390.1322, 81.7913}, {167.1297, 91.4518}}});
  expect({0.4, -0.2, -0.001, 0.002, 0.03, 0.6, -0.1, 0.02}, false,
         {{{332.2595, 215.8044}, {479.0231, 293.4237}, {79.1012, 318.7437}, {391.9029, 78.5228}, {165.1141, 88.3747}}});
  expect({-0.03, 0.01, -0.002, 0.0001}, true,
         {{{363.9651, 153.1026},
           {627.9995, 339.9080},
           {-138.3977, 387.2990},
           {478.0775, -115.1506},
           {10.8773, -67.0820}}});
}

// OpenCV divides by the depth first, so it has no answer here. Its polynomial does.
TEST(CurvedLenses, AFisheyeSeesPastHalfATurn) {
  const Size size{600, 600};
  const Camera camera{.lens = FisheyeLens{DVec2{140}, DVec2{300}, size, 0.05, no_far_plane, {-0.02, 0.003}}};
  for (const double angle : {1.5, std::numbers::pi / 2, 1.7, 2.1}) {
    const DVec3 point = 3.0 * DVec3{0.6 * std::sin(angle), 0.8 * std::sin(angle), -std::cos(angle)};
    const double radius = 140 * angle * (1 - (0.02 * std::pow(angle, 2)) + (0.003 * std::pow(angle, 4)));
    EXPECT_TRUE(close_to(camera.project(point, size), {300 + (0.6 * radius), 300 - (0.8 * radius), 3}));
    expect_round_trip(camera, point, size);
  }
}

TEST(CurvedLenses, APanoramaHasAheadInItsMiddle) {
  const Camera camera{.lens = EquirectangularLens{}};
  EXPECT_TRUE(close_to(camera.project({0, 0, -2}, {360, 180}), {180, 90, 2}));
  EXPECT_TRUE(close_to(camera.project({1, 0, 1}, {360, 180}), {315, 90, std::numbers::sqrt2}));
  EXPECT_TRUE(close_to(camera.project({-1, 1, 0}, {360, 180}), {90, 45, std::numbers::sqrt2}));
  expect_round_trip(camera, {0.3, -2, 1}, {360, 180});
}

TEST(CurvedLenses, ACalibrationThatCannotBeDrawnIsRefused) {
  const auto with = [](const auto& change) {
    return [change] {
      Camera::OpenCv desc = calibration;
      change(desc);
      return Camera::opencv(desc);
    };
  };
  EXPECT_TRUE(refuses(with([](auto& desc) { desc.camera_matrix[1] = 0.5; }), "skew"));
  EXPECT_TRUE(refuses(with([](auto& desc) { desc.distortion = {0.1, 0.2, 0.3}; }), "coefficients"));
  EXPECT_TRUE(refuses(with([](auto& desc) { desc.distortion = {not_a_number, 0, 0, 0}; }), "distortion"));
  EXPECT_TRUE(refuses(with([](auto& desc) { desc.camera_matrix[0] = 0; }), "focal"));
}

}  // namespace
}  // namespace myriad::test
