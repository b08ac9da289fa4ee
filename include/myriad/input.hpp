#pragma once

#include <array>
#include <bitset>
#include <cstddef>
#include <myriad/math.hpp>
#include <string>
#include <vector>

namespace myriad {

/// A key, named for its place on a US keyboard whatever the layout, so that W, A, S and D stay together.
// clang-format off
enum class Key : std::uint8_t {
  a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z,
  digit0, digit1, digit2, digit3, digit4, digit5, digit6, digit7, digit8, digit9,
  f1, f2, f3, f4, f5, f6, f7, f8, f9, f10, f11, f12,
  left, right, up, down, home, end, page_up, page_down,
  escape, enter, tab, space, backspace, insert, del,
  minus, equals, left_bracket, right_bracket, backslash, semicolon, apostrophe, grave, comma, period, slash,
  shift, control, alt, meta,  // on either side
};
// clang-format on
inline constexpr std::size_t key_count = static_cast<std::size_t>(Key::meta) + 1;

/// Of the mouse. One finger alone counts as the left button.
enum class Button : std::uint8_t { left, middle, right };

struct Touch {
  std::int64_t id = 0;
  DVec2 position{0};
};

struct DroppedFile {
  std::string path{};              ///< In UTF-8. In a browser, its name alone.
  std::vector<std::byte> bytes{};  ///< In a browser only, where there is no path to read.
};

/// What is held now, and what happened since the last frame. Places are in the picture's pixels, from the top left.
/// `run` fills one; with a window of your own, fill it yourself. A plain value, for any thread.
class Input {
 public:
  [[nodiscard]] bool down(Key key) const { return keys_down_[index(key)]; }
  /// A press and its release may come in one frame. A key that repeats is pressed once.
  [[nodiscard]] bool pressed(Key key) const { return keys_pressed_[index(key)]; }
  [[nodiscard]] bool released(Key key) const { return keys_released_[index(key)]; }
  /// Whether it is held as part of a shortcut such as Ctrl+S: with Ctrl, Alt or Meta, or since it was pressed with one.
  [[nodiscard]] bool in_shortcut(Key key) const { return down(key) && (has_modifier() || keys_modified_[index(key)]); }
  [[nodiscard]] bool any_key_down() const { return keys_down_.any(); }

  /// The mouse, or the middle of the fingers.
  [[nodiscard]] DVec2 pointer() const { return pointer_; }
  [[nodiscard]] bool down(Button button) const { return state(button).down; }
  [[nodiscard]] bool pressed(Button button) const { return state(button).frame.pressed; }
  [[nodiscard]] bool released(Button button) const { return state(button).frame.released; }
  /// Whether it was released without having been dragged.
  [[nodiscard]] bool clicked(Button button = Button::left) const { return state(button).frame.clicked; }
  /// Where it was last pressed.
  [[nodiscard]] DVec2 press_point(Button button = Button::left) const { return state(button).origin; }
  /// How far the pointer moved with it held. The first few pixels count only once they are too many for a click.
  [[nodiscard]] DVec2 drag(Button button = Button::left) const { return state(button).frame.drag; }
  /// In notches, which may be fractions: y is away from the user, and x to the right.
  [[nodiscard]] DVec2 wheel() const { return wheel_; }

  [[nodiscard]] const std::vector<Touch>& touches() const { return touches_; }
  /// How many times as far apart two or more fingers are as in the last frame.
  [[nodiscard]] double pinch() const { return pinch_; }
  /// How far their middle moved.
  [[nodiscard]] DVec2 swipe() const { return swipe_; }

  [[nodiscard]] const std::vector<DroppedFile>& dropped() const { return dropped_; }

  // For whoever owns the window.
  void set_key(Key key, bool down);
  void move_pointer(DVec2 position);
  /// At the pointer's place.
  void set_button(Button button, bool down);
  void scroll(DVec2 notches) { wheel_ += notches; }
  /// A finger came down, or moved.
  void touch(const Touch& finger);
  void lift(std::int64_t id);
  /// A trackpad's pinch.
  void add_pinch(double factor) { pinch_ *= factor; }
  void drop(DroppedFile file) { dropped_.push_back(std::move(file)); }
  /// Lets go of everything, with no click, as when the window loses the keyboard.
  void release_all();
  /// Pixels to a unit of the desktop. A click may slip by 4 units.
  void set_scale(double scale) { scale_ = scale; }
  /// Forgets what happened, and keeps what is held.
  void next_frame();

 private:
  struct ButtonState {
    bool down = false;
    bool dragging = false;
    DVec2 origin{0};
    struct Frame {
      bool pressed = false;
      bool released = false;
      bool clicked = false;
      DVec2 drag{0};
    } frame;
  };
  [[nodiscard]] static std::size_t index(Key key) { return static_cast<std::size_t>(key); }
  [[nodiscard]] const ButtonState& state(Button button) const { return buttons_[static_cast<std::size_t>(button)]; }
  [[nodiscard]] bool has_modifier() const { return down(Key::control) || down(Key::alt) || down(Key::meta); }
  void cancel(Button button);

  std::bitset<key_count> keys_down_;
  std::bitset<key_count> keys_pressed_;
  std::bitset<key_count> keys_released_;
  std::bitset<key_count> keys_modified_;
  std::array<ButtonState, 3> buttons_{};
  DVec2 pointer_{0};
  DVec2 wheel_{0};
  DVec2 swipe_{0};
  double pinch_ = 1;
  double scale_ = 1;
  std::vector<Touch> touches_;
  std::vector<DroppedFile> dropped_;
};

}  // namespace myriad
