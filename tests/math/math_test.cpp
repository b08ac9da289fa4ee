#include <array>
#include <cmath>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <myriad/bounds.hpp>
#include <myriad/color.hpp>
#include <myriad/levels.hpp>

#include "math/expect.hpp"

namespace myriad {
namespace {

using test::close_to;
using test::refuses;

Bounds cube_at(DVec3 center, double half = 0.1) { return {center - half, center + half}; }

TEST(Euler, TurnsAboutFixedXThenYThenZ) {
  // +Y goes to +Z about X, then to +X about Y, and that to +Y about Z.
  EXPECT_TRUE(close_to(from_euler({degrees(90), degrees(90), 0}) * Vec3{0, 1, 0}, {1, 0, 0}));
  EXPECT_TRUE(close_to(from_euler(Vec3{degrees(90)}) * Vec3{0, 1, 0}, {0, 1, 0}));
  EXPECT_TRUE(close_to(from_euler({0, degrees(90), degrees(90)}) * Vec3{0, 0, 1}, {0, 1, 0}));
}

TEST(Euler, AnglesComeBack) {
  for (const Vec3 angles : {Vec3{0}, Vec3{0.3F, -1.2F, 2.9F}, Vec3{-3, 1.5F, -0.1F}}) {
    EXPECT_TRUE(close_to(to_euler(from_euler(angles)), angles, 1e-5));
    EXPECT_TRUE(close_to(to_euler(-from_euler(angles)), angles, 1e-5));
  }
}

TEST(Euler, RotationComesBackAtAndNearThePoles) {
  for (const float pitch : {90.F, -90.F, 89.999F, -89.9F}) {
    const Quat rotation = from_euler({0.4F, degrees(pitch), -1.1F});
    const Quat again = from_euler(to_euler(rotation));
    EXPECT_TRUE(close_to(again * Vec3{1, 2, 3}, rotation * Vec3{1, 2, 3}, 1e-5)) << pitch;
  }
}

TEST(LookRotation, PointsMinusZAlongTheDirectionAndKeepsTheHorizonLevel) {
  for (const double scale : {1e-200, 1.0, 1e200}) {
    const Quat rotation = look_rotation(DVec3{3, 4, 0} * scale);
    EXPECT_TRUE(close_to(rotation * Vec3{0, 0, -1}, {0.6, 0.8, 0}));
    EXPECT_TRUE(close_to(rotation * Vec3{0, 1, 0}, {-0.8, 0.6, 0}));
  }
}

TEST(LookRotation, WorksAlongUp) {
  for (const DVec3 up : {DVec3{1, 0, 0}, DVec3{0, 1, 0}, DVec3{0, 0, 1}, DVec3{0.6, 0, 0.8}}) {
    EXPECT_TRUE(close_to(look_rotation(up, up) * Vec3{0, 0, -1}, up));
    EXPECT_TRUE(close_to(look_rotation(-up, up) * Vec3{0, 0, -1}, -up));
  }
  EXPECT_TRUE(close_to(look_rotation({0, -1, 0}) * Vec3{1, 0, 0}, {1, 0, 0}));
}

TEST(LookRotation, ZeroDirectionDoesNotTurnAndNaNIsRefused) {
  EXPECT_EQ(look_rotation(DVec3{0}), no_rotation);
  EXPECT_TRUE(refuses([] { return look_rotation({NAN, 0, 1}); }, "finite"));
}

TEST(Bounds, GrowsFromEmpty) {
  Bounds box;
  box.include(Bounds{});
  EXPECT_TRUE(box.empty());
  box.include(DVec3{1, 2, 3});
  EXPECT_FALSE(box.empty());
  box.include(Bounds{{-1, 2, 4}, {0, 5, 4}});
  box.include(Bounds{{9, 9, 9}, {10, 10, 8}});
  EXPECT_EQ(box, (Bounds{{-1, 2, 3}, {1, 5, 4}}));
}

TEST(Bounds, TouchingBoxesIntersectAndEmptyOnesNever) {
  const Bounds box = cube_at(DVec3{0}, 1);
  EXPECT_TRUE(box.intersects(cube_at({2, 0, 0}, 1)));
  EXPECT_FALSE(box.intersects(cube_at({0, 0, 2.01}, 1)));
  EXPECT_FALSE(box.intersects({}));
}

TEST(Bounds, TransformedHoldsTheTurnedCorners) {
  const DMat4 matrix =
      glm::scale(glm::rotate(glm::translate(DMat4{1}, {10, 0, 0}), std::numbers::pi / 4, {0, 0, 1}), DVec3{1, 1, -2});
  const Bounds box = Bounds{{0, 0, 0}, {1, 1, 1}}.transformed(matrix);
  EXPECT_TRUE(close_to(box.min, {10 - std::sqrt(0.5), 0, -2}));
  EXPECT_TRUE(close_to(box.max, {10 + std::sqrt(0.5), std::sqrt(2), 0}));
  EXPECT_TRUE(Bounds{}.transformed(matrix).empty());
}

TEST(Frustum, KeepsWhatReachesInside) {
  for (const auto& [first, second] : {std::pair{1.0, 10.0}, std::pair{10.0, 1.0}}) {
    const Frustum frustum = Frustum::from_matrix(glm::perspectiveRH_ZO(std::numbers::pi / 2, 1.0, first, second));
    for (const DVec3 inside : {DVec3{0, 0, -0.95}, DVec3{0, 0, -10.05}, DVec3{5.15, 0, -5}, DVec3{5.1, -5.1, -5}}) {
      EXPECT_TRUE(frustum.intersects(cube_at(inside)));
    }
    for (const DVec3 outside : {DVec3{0, 0, -0.85}, DVec3{0, 0, -10.15}, DVec3{5.25, 0, -5}, DVec3{-5.25, 0, -5},
                                DVec3{0, 5.25, -5}, DVec3{0, -5.25, -5}, DVec3{0, 0, 5}}) {
      EXPECT_FALSE(frustum.intersects(cube_at(outside)));
    }
    EXPECT_TRUE(frustum.intersects(cube_at(DVec3{0}, 100)));
    EXPECT_FALSE(frustum.intersects({}));
  }
}

TEST(Frustum, OfABoxIsThatBox) {
  const Frustum frustum = Frustum::from_box({{0, 0, 0}, {1, 2, 3}});
  EXPECT_TRUE(frustum.intersects(cube_at({1.05, 2.05, -0.05})));
  EXPECT_FALSE(frustum.intersects(cube_at({0.5, 2.15, 1})));
  EXPECT_FALSE(frustum.intersects(cube_at({-0.15, 1, 1})));
  EXPECT_FALSE(Frustum::from_box({}).intersects(cube_at(DVec3{0}, 100)));
}

TEST(Color, FollowsTheSrgbCurve) {
  EXPECT_EQ(Color::srgb(0xffffff), Color{});
  EXPECT_EQ(Color::srgb(0x000000, 0), Color::transparent());
  const Color color = Color::srgb(0x80ff0a, 0.5F);
  EXPECT_NEAR(color.r, 0.2158605, 1e-6);
  EXPECT_NEAR(color.b, 0.0030353, 1e-6);
  EXPECT_EQ(color.a, 0.5F);
  EXPECT_EQ(std::lround(srgb_from_linear(0.5F) * 255), 188);
  for (int code = 0; code < 256; ++code) {
    EXPECT_NEAR(srgb_from_linear(linear_from_srgb(static_cast<float>(code) / 255)) * 255, code, 1e-3);
  }
}

TEST(Color, HexWithAlphaIsRefused) {
  EXPECT_TRUE(refuses([] { return Color::srgb(0xff0000ff); }, "0xRRGGBB"));
}

constexpr std::array limits{10.F, 20.F, 40.F};

TEST(SelectLevel, CountsTheLimitsPassed) {
  EXPECT_EQ(select_level(10, limits, -1, 0.1F), 0);
  EXPECT_EQ(select_level(10.01F, limits, -1, 0.1F), 1);
  EXPECT_EQ(select_level(1e30F, limits, -1, 0.1F), 3);
  EXPECT_EQ(select_level(5, {}, 2, 0.1F), 0);
}

TEST(SelectLevel, KeepsTheCurrentLevelInsideTheBand) {
  EXPECT_EQ(select_level(21.9F, limits, 1, 0.1F), 1);
  EXPECT_EQ(select_level(22.1F, limits, 1, 0.1F), 2);
  EXPECT_EQ(select_level(18.1F, limits, 2, 0.1F), 2);
  EXPECT_EQ(select_level(17.9F, limits, 2, 0.1F), 1);
}

TEST(SelectLevel, JumpsSeveralLevelsAtOnce) {
  EXPECT_EQ(select_level(100, limits, 0, 0.1F), 3);
  EXPECT_EQ(select_level(1, limits, 3, 0.1F), 0);
}

}  // namespace
}  // namespace myriad
