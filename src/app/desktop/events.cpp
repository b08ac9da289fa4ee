#include "app/desktop/events.hpp"

#include <algorithm>

namespace myriad::app {
namespace {

/// Scancodes that follow each other as their keys do.
struct KeyRun {
  SDL_Scancode first;
  Key key;
  int count = 1;
};

constexpr KeyRun key_runs[]{{SDL_SCANCODE_A, Key::a, 26},        {SDL_SCANCODE_0, Key::digit0},
                            {SDL_SCANCODE_1, Key::digit1, 9},    {SDL_SCANCODE_F1, Key::f1, 12},
                            {SDL_SCANCODE_LEFT, Key::left},      {SDL_SCANCODE_RIGHT, Key::right},
                            {SDL_SCANCODE_UP, Key::up},          {SDL_SCANCODE_DOWN, Key::down},
                            {SDL_SCANCODE_HOME, Key::home},      {SDL_SCANCODE_END, Key::end},
                            {SDL_SCANCODE_PAGEUP, Key::page_up}, {SDL_SCANCODE_PAGEDOWN, Key::page_down},
                            {SDL_SCANCODE_ESCAPE, Key::escape},  {SDL_SCANCODE_RETURN, Key::enter},
                            {SDL_SCANCODE_KP_ENTER, Key::enter}, {SDL_SCANCODE_TAB, Key::tab},
                            {SDL_SCANCODE_SPACE, Key::space},    {SDL_SCANCODE_BACKSPACE, Key::backspace},
                            {SDL_SCANCODE_INSERT, Key::insert},  {SDL_SCANCODE_DELETE, Key::del},
                            {SDL_SCANCODE_MINUS, Key::minus, 5}, {SDL_SCANCODE_SEMICOLON, Key::semicolon, 6}};

void feed_key(Input& input, const SDL_KeyboardEvent& event, CapturedInput taken) {
  input.set_key(Key::shift, (event.mod & SDL_KMOD_SHIFT) != 0);
  input.set_key(Key::control, (event.mod & SDL_KMOD_CTRL) != 0);
  input.set_key(Key::alt, (event.mod & SDL_KMOD_ALT) != 0);
  input.set_key(Key::meta, (event.mod & SDL_KMOD_GUI) != 0);
  if (event.down && (taken.keys || event.repeat)) {
    return;
  }
  for (const KeyRun& run : key_runs) {
    if (const int offset = event.scancode - run.first; offset >= 0 && offset < run.count) {
      input.set_key(static_cast<Key>(static_cast<int>(run.key) + offset), event.down);
    }
  }
}

void feed_finger(Input& input, const SDL_TouchFingerEvent& event, Size picture, CapturedInput taken) {
  if (event.touchID == SDL_PEN_TOUCHID || SDL_GetTouchDeviceType(event.touchID) > SDL_TOUCH_DEVICE_DIRECT) {
    return;  // a pen or a trackpad, which moves the mouse
  }
  const Touch finger{static_cast<std::int64_t>(event.fingerID),
                     DVec2{event.x, event.y} * DVec2{picture.width, picture.height}};
  const bool known = std::ranges::count(input.touches(), finger.id, &Touch::id) > 0;
  if (event.type == SDL_EVENT_FINGER_CANCELED) {
    input.release_all();
  } else if (event.type == SDL_EVENT_FINGER_UP) {
    input.lift(finger.id);
  } else if (known || (event.type == SDL_EVENT_FINGER_DOWN && !taken.pointer)) {
    input.touch(finger);
  }
}

}  // namespace

void feed(Input& input, const SDL_Event& event, const Window& window, CapturedInput taken) {
  const double density = SDL_GetWindowPixelDensity(window.get());
  switch (event.type) {
    case SDL_EVENT_KEY_DOWN:
    case SDL_EVENT_KEY_UP:
      feed_key(input, event.key, taken);
      break;
    case SDL_EVENT_MOUSE_MOTION:
      if (event.motion.which != SDL_TOUCH_MOUSEID) {
        input.move_pointer(DVec2{event.motion.x, event.motion.y} * density);
      }
      break;
    case SDL_EVENT_MOUSE_BUTTON_DOWN:
    case SDL_EVENT_MOUSE_BUTTON_UP:
      if (event.button.which != SDL_TOUCH_MOUSEID && event.button.button <= SDL_BUTTON_RIGHT &&
          !(event.button.down && taken.pointer)) {
        input.move_pointer(DVec2{event.button.x, event.button.y} * density);
        input.set_button(static_cast<Button>(event.button.button - SDL_BUTTON_LEFT), event.button.down);
      }
      break;
    case SDL_EVENT_MOUSE_WHEEL:
      if (!taken.pointer) {
        input.scroll({event.wheel.x, event.wheel.y});
      }
      break;
    case SDL_EVENT_FINGER_DOWN:
    case SDL_EVENT_FINGER_MOTION:
    case SDL_EVENT_FINGER_UP:
    case SDL_EVENT_FINGER_CANCELED:
      feed_finger(input, event.tfinger, window.pixels(), taken);
      break;
    case SDL_EVENT_PINCH_UPDATE:
      if (!taken.pointer && input.touches().empty()) {
        input.add_pinch(event.pinch.scale);
      }
      break;
    case SDL_EVENT_DROP_FILE:
      input.drop({.path = event.drop.data});
      break;
    case SDL_EVENT_WINDOW_FOCUS_LOST:
      input.release_all();
      break;
    default:
      break;
  }
}

}  // namespace myriad::app
