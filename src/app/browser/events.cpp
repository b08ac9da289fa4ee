// What input.js calls.
#include <emscripten/emscripten.h>

#include <algorithm>
#include <array>
#include <new>
#include <string_view>

#include "app/browser/page.hpp"

namespace myriad::app {
namespace {

/// The browser's codes for the keys from Key::f1 on. The last four end in Left or Right.
constexpr auto codes = std::to_array<std::string_view>(
    {"F1",     "F2",       "F3",          "F4",           "F5",         "F6",        "F7",        "F8",        "F9",
     "F10",    "F11",      "F12",         "ArrowLeft",    "ArrowRight", "ArrowUp",   "ArrowDown", "Home",      "End",
     "PageUp", "PageDown", "Escape",      "Enter",        "Tab",        "Space",     "Backspace", "Insert",    "Delete",
     "Minus",  "Equal",    "BracketLeft", "BracketRight", "Backslash",  "Semicolon", "Quote",     "Backquote", "Comma",
     "Period", "Slash",    "Shift",       "Control",      "Alt",        "Meta"});
static_assert(static_cast<std::size_t>(Key::f1) + codes.size() == key_count);

std::optional<Key> key_of(std::string_view code) {
  const auto after = [](Key first, std::ptrdiff_t steps) { return static_cast<Key>(static_cast<int>(first) + steps); };
  if (code.size() == 4 && code.starts_with("Key") && code[3] >= 'A' && code[3] <= 'Z') {
    return after(Key::a, code[3] - 'A');
  }
  if (code.size() == 6 && code.starts_with("Digit") && code[5] >= '0' && code[5] <= '9') {
    return after(Key::digit0, code[5] - '0');
  }
  if (code == "NumpadEnter") {
    return Key::enter;
  }
  auto found = std::ranges::find(codes, code);
  if (found == codes.end()) {
    found = std::find_if(codes.end() - 4, codes.end(), [&](std::string_view name) { return code.starts_with(name); });
  }
  return found != codes.end() ? std::optional{after(Key::f1, found - codes.begin())} : std::nullopt;
}

Input& input() { return Page::current()->loop().input(); }

DVec2 in_pixels(double x, double y) {
  const Size size = Page::current()->size();
  return {x * size.width, y * size.height};
}

}  // namespace

extern "C" {

EMSCRIPTEN_KEEPALIVE bool myriad_app_key(const char* code, bool down) {
  const std::optional<Key> key = key_of(code);
  if (key) {
    input().set_key(*key, down);
  }
  return key.has_value();
}

EMSCRIPTEN_KEEPALIVE void myriad_app_pointer(double x, double y, unsigned buttons) {
  input().move_pointer(in_pixels(x, y));
  input().set_button(Button::left, (buttons & 1U) != 0);
  input().set_button(Button::right, (buttons & 2U) != 0);
  input().set_button(Button::middle, (buttons & 4U) != 0);
}

EMSCRIPTEN_KEEPALIVE void myriad_app_touch(int id, double x, double y, bool down) {
  if (down) {
    input().touch({id, in_pixels(x, y)});
  } else {
    input().lift(id);
  }
}

EMSCRIPTEN_KEEPALIVE void myriad_app_wheel(double x, double y, double pinch) {
  input().scroll({x, y});
  input().add_pinch(pinch);
}

EMSCRIPTEN_KEEPALIVE void myriad_app_release() { input().release_all(); }

/// Returns where its bytes go. `bytes` is negative if it could not be read.
EMSCRIPTEN_KEEPALIVE const std::byte* myriad_app_drop(const char* name, double bytes) {
  const char* fault = bytes < 0 ? ": the browser cannot read it" : ": it does not fit in the program's memory";
  if (bytes >= 0 && bytes < static_cast<double>(PTRDIFF_MAX)) {
    try {
      input().drop({name, std::vector<std::byte>(static_cast<std::size_t>(bytes))});
      return input().dropped().back().bytes.data();
    } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): told below
    }
  }
  Page::current()->loop().tell(std::string{name} + fault);
  return nullptr;
}
}

}  // namespace myriad::app
