#include <gtest/gtest.h>

#include <glm/gtc/quaternion.hpp>
#include <myriad/controls.hpp>
#include <myriad/shapes.hpp>

namespace myriad {
namespace {

constexpr Size picture{400, 200};

#define EXPECT_CLOSE(a, b, tolerance) EXPECT_LT(glm::distance(a, b), tolerance)

struct Rig {
  Scene scene{};
  Camera camera = Camera::perspective({.eye = {0, 0, 5}});
  CameraControls controls{};
  Input input{};
  Rect area{0, 0, picture.width, picture.height};

  bool step(double seconds = 0.1) {
    const bool moved = controls.update(input, scene, camera, area, seconds);
    input.next_frame();
    return moved;
  }
  bool drag(Button button, DVec2 from, DVec2 by) {
    input.move_pointer(from);
    input.set_button(button, true);
    input.move_pointer(from + by);
    input.set_button(button, false);
    return step();
  }
  void scroll(DVec2 at, double notches) {
    input.move_pointer(at);
    input.scroll({0, notches});
    step();
  }
  [[nodiscard]] DVec2 pixel_of(DVec3 point) const { return camera.project(point, picture); }
};

TEST(Controls, DragOfHalfThePicturesHeightOrbitsAQuarterTurn) {
  Rig rig;
  rig.drag(Button::left, {200, 100}, {100, 0});
  EXPECT_CLOSE(rig.camera.position, DVec3(-5, 0, 0), 1e-6);
  EXPECT_CLOSE(rig.pixel_of({0, 0, 0}), DVec2(200, 100), 1e-3);
}

TEST(Controls, OrbitKeepsTheScenesOwnUpAxis) {
  Rig rig{Scene{{.up = UpAxis::z}}, Camera::perspective({.eye = {0, -4, 3}, .up = {0, 0, 1}})};
  rig.drag(Button::left, {200, 100}, {-100, 0});
  EXPECT_CLOSE(rig.camera.position, DVec3(4, 0, 3), 1e-5);
  EXPECT_NEAR(rig.pixel_of({0, 0, 1}).x, 200, 1e-3);
}

TEST(Controls, OrbitStopsStraightAboveAndComesBack) {
  Rig rig;
  rig.drag(Button::left, {200, 0}, {0, 190});
  EXPECT_CLOSE(rig.camera.position, DVec3(0, 5, 0), 1e-5);
  rig.drag(Button::left, {200, 150}, {0, -100});
  EXPECT_CLOSE(rig.camera.position, DVec3(0, 0, 5), 1e-5);
}

TEST(Controls, TargetStaysInTheMiddleThroughManyOrbits) {
  Rig rig;
  for (int turn = 0; turn < 5000; ++turn) {
    rig.controls.orbit(rig.scene, rig.camera, {0.0123, turn % 200 < 100 ? 0.007 : -0.007});
  }
  EXPECT_CLOSE(rig.pixel_of({0, 0, 0}), DVec2(200, 100), 0.05);
  EXPECT_NEAR(glm::length(rig.camera.position), 5, 1e-6);
}

TEST(Controls, PanAndZoomKeepThePointUnderThePointerForEitherLensAlsoAtTheEarthsRadius) {
  for (const DVec3 place : {DVec3{0}, DVec3{6.4e6, 0, 0}}) {
    const DVec3 eye = place + DVec3{0.01, 0.02, 0.03};
    for (const Camera& camera : {Camera::perspective({.eye = eye, .target = place}),
                                 Camera::orthographic({.eye = eye, .target = place, .height = 0.05})}) {
      Rig rig{.camera = camera, .controls = {.target = place}};
      const DVec3 point = camera.unproject({300, 50, glm::distance(eye, place)}, picture);
      rig.drag(Button::right, {300, 50}, {-40, 30});
      EXPECT_CLOSE(rig.pixel_of(point), DVec2(260, 80), 0.01);
      const double apart = glm::distance(rig.pixel_of(point), rig.pixel_of(place));
      rig.scroll({260, 80}, 2);
      EXPECT_CLOSE(rig.pixel_of(point), DVec2(260, 80), 0.01);
      EXPECT_NEAR(glm::distance(rig.pixel_of(point), rig.pixel_of(place)), apart * 1.44, 0.01);
    }
  }
}

TEST(Controls, ZoomKeepsToItsLimitsAndNeverCutsTheTargetOff) {
  Rig rig{.controls = {.min_distance = 0.001, .max_distance = 50}};
  rig.camera.lens = PerspectiveLens{.far_plane = 10};
  rig.scroll({200, 100}, 1000);
  EXPECT_NEAR(rig.camera.position.z, 0.001, 1e-9);
  EXPECT_LT(std::get<PerspectiveLens>(rig.camera.lens).near_plane, 0.001);
  rig.scroll({200, 100}, -1e6);
  EXPECT_NEAR(rig.camera.position.z, 50, 1e-6);
  EXPECT_GT(std::get<PerspectiveLens>(rig.camera.lens).far_plane, 50);
}

TEST(Controls, ZoomApproachesTheSurfaceUnderThePointer) {
  Rig rig{.controls = {.target = DVec3{0, 0, -100}, .find_surface = nearest_surface}};
  rig.scene.add({.mesh = rig.scene.add_mesh(shapes::box())});
  rig.scroll({200, 100}, 1);
  EXPECT_NEAR(rig.camera.position.z, 0.5 + (4.5 / 1.2), 1e-6);
}

TEST(Controls, PinchZooms) {
  Rig rig;
  rig.input.touch({1, {150, 100}});
  rig.input.touch({2, {250, 100}});
  rig.input.touch({1, {100, 100}});
  rig.input.touch({2, {300, 100}});
  rig.step();
  EXPECT_CLOSE(rig.camera.position, DVec3(0, 0, 2.5), 1e-9);
}

TEST(Controls, KeysFlyButNotInAShortcut) {
  Rig rig{.controls = {.speed = 10}};
  rig.input.set_key(Key::w, true);
  rig.input.set_key(Key::e, true);
  rig.step(0.1);
  EXPECT_CLOSE(rig.camera.position, DVec3(0, 1, 4), 1e-9);
  rig.input.set_key(Key::control, true);
  EXPECT_FALSE(rig.step());
}

TEST(Controls, InFlightADragTurnsOnTheSpot) {
  Rig rig{.controls = {.mode = ControlMode::fly}};
  rig.drag(Button::left, {100, 100}, {200, 0});
  EXPECT_EQ(rig.camera.position, DVec3(0, 0, 5));
  EXPECT_CLOSE(rig.pixel_of({3, 0, 5}), DVec2(200, 100), 1e-3);
}

TEST(Controls, DragThatStartsOutsideTheViewportIsNotFollowed) {
  Rig rig{.area = {100, 0, 400, 200}};
  EXPECT_FALSE(rig.drag(Button::left, {50, 100}, {200, 0}));
  EXPECT_TRUE(rig.drag(Button::left, {450, 100}, {200, 0}));
}

TEST(Controls, FramedBoundsBecomeTheTarget) {
  Rig rig;
  rig.controls.frame(rig.camera, {{10, 10, 10}, {12, 14, 16}}, picture);
  rig.drag(Button::left, {200, 100}, {77, 33});
  EXPECT_CLOSE(rig.pixel_of({11, 12, 13}), DVec2(200, 100), 1e-3);
}

TEST(Controls, CameraWithTheDefaultUpIsStoodUprightInAZUpScene) {
  for (const DVec3 eye : {DVec3{5, 0, 2}, DVec3{0, 5, 2}, DVec3{3, -4, 2}}) {
    Rig rig{.scene = Scene{{.up = UpAxis::z}}, .camera = Camera::perspective({.eye = eye})};
    EXPECT_TRUE(rig.step());
    EXPECT_CLOSE(rig.camera.project({0, 0, 1}, picture),
                 Camera::perspective({.eye = eye, .up = {0, 0, 1}}).project({0, 0, 1}, picture), 1e-3);
    EXPECT_FALSE(rig.step());
  }
  for (const Camera& meant : {Camera::perspective({}), Camera::perspective({.eye = {5, 0, 2}, .up = {0, 1, 1}})}) {
    EXPECT_FALSE((Rig{.scene = Scene{{.up = UpAxis::z}}, .camera = meant}.step()));
  }
}

TEST(Controls, LetterOfAShortcutDoesNotFlyOnceCtrlIsLetGo) {
  Rig rig;
  rig.input.set_key(Key::control, true);
  rig.input.set_key(Key::s, true);
  EXPECT_FALSE(rig.step());
  rig.input.set_key(Key::control, false);
  EXPECT_FALSE(rig.step());
  rig.input.set_key(Key::s, false);
  rig.input.set_key(Key::s, true);
  rig.step();
  EXPECT_CLOSE(rig.camera.position, DVec3(0, 0, 5.5), 1e-9);
}

TEST(Controls, FindSurfaceMayReplaceTheControlsAndTheScene) {
  Rig rig;
  rig.controls.find_surface = [&rig, point = std::make_shared<DVec3>(0, 0, 2)](const Scene&, const Ray&) {
    rig.controls = {};
    rig.scene = Scene{};
    return *point;
  };
  rig.scroll({200, 100}, 1);
  EXPECT_CLOSE(rig.camera.position, DVec3(0, 0, 4.5), 1e-9);
  EXPECT_CLOSE(rig.controls.target.value(), DVec3(0, 0, 2), 1e-9);
}

}  // namespace
}  // namespace myriad
