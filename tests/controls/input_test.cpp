#include <gtest/gtest.h>

#include <myriad/input.hpp>

namespace myriad {
namespace {

TEST(Input, KeyTappedWithinOneFrameIsSeenOnce) {
  Input input;
  input.set_key(Key::space, true);
  input.set_key(Key::space, false);
  EXPECT_TRUE(input.pressed(Key::space) && input.released(Key::space));
  EXPECT_FALSE(input.down(Key::space));
  input.next_frame();
  EXPECT_FALSE(input.pressed(Key::space) || input.released(Key::space));
}

TEST(Input, RepeatingKeyIsPressedOnce) {
  Input input;
  input.set_key(Key::w, true);
  input.next_frame();
  input.set_key(Key::w, true);
  EXPECT_TRUE(input.down(Key::w));
  EXPECT_FALSE(input.pressed(Key::w));
}

TEST(Input, ClickMaySlipByFourUnitsOfTheDesktop) {
  for (const double slip : {8.0, 9.0}) {
    Input input;
    input.set_scale(2);
    input.set_button(Button::left, true);
    input.move_pointer({slip, 0});
    input.set_button(Button::left, false);
    EXPECT_EQ(input.clicked(), slip == 8);
    EXPECT_EQ(input.drag().x, slip == 8 ? 0 : 9);
  }
}

TEST(Input, DragCountsOnlyTheMovesWithTheButtonHeld) {
  Input input;
  input.move_pointer({100, 100});
  input.set_button(Button::right, true);
  input.move_pointer({130, 90});
  input.move_pointer({100, 101});
  input.set_button(Button::right, false);
  input.move_pointer({500, 500});
  EXPECT_EQ(input.drag(Button::right), DVec2(0, 1));
  EXPECT_EQ(input.drag(Button::left), DVec2(0));
  EXPECT_FALSE(input.clicked(Button::right));
}

TEST(Input, TapIsAClick) {
  Input input;
  input.touch({7, {40, 50}});
  input.lift(7);
  EXPECT_TRUE(input.clicked());
  EXPECT_EQ(input.pointer(), DVec2(40, 50));
}

TEST(Input, TwoFingersPinchAndSwipeAndNeitherDragNorClick) {
  Input input;
  input.touch({1, {100, 100}});
  input.touch({2, {200, 100}});
  input.touch({1, {50, 120}});
  input.touch({2, {250, 120}});
  EXPECT_DOUBLE_EQ(input.pinch(), 2);
  EXPECT_EQ(input.swipe(), DVec2(0, 20));
  input.lift(1);
  input.touch({2, {300, 300}});
  input.lift(2);
  EXPECT_EQ(input.drag(), DVec2(0));
  EXPECT_FALSE(input.clicked());
}

TEST(Input, LosingTheKeyboardLetsGoWithoutAClick) {
  Input input;
  input.set_key(Key::w, true);
  input.set_button(Button::left, true);
  input.release_all();
  EXPECT_FALSE(input.any_key_down() || input.down(Button::left) || input.clicked());
  EXPECT_TRUE(input.released(Key::w) && input.released(Button::left));
}

}  // namespace
}  // namespace myriad
