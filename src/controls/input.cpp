#include <algorithm>
#include <glm/geometric.hpp>
#include <myriad/input.hpp>

namespace myriad {
namespace {

constexpr double click_slip = 4;

DVec2 middle_of(const std::vector<Touch>& touches) {
  DVec2 sum{0};
  for (const Touch& touch : touches) {
    sum += touch.position;
  }
  return sum / static_cast<double>(touches.size());
}

double spread_of(const std::vector<Touch>& touches) {
  const DVec2 middle = middle_of(touches);
  double sum = 0;
  for (const Touch& touch : touches) {
    sum += glm::distance(touch.position, middle);
  }
  return std::max(sum, 1.0);  // two fingers may be reported in one place
}

}  // namespace

void Input::set_key(Key key, bool down) {
  if (keys_down_[index(key)] != down) {
    keys_modified_[index(key)] = has_modifier();
    keys_down_[index(key)] = down;
    (down ? keys_pressed_ : keys_released_)[index(key)] = true;
  }
}

void Input::move_pointer(DVec2 position) {
  for (ButtonState& button : buttons_) {
    if (button.dragging) {
      button.frame.drag += position - pointer_;
    } else if (button.down && glm::distance(position, button.origin) > click_slip * scale_) {
      button.dragging = true;
      button.frame.drag += position - button.origin;
    }
  }
  pointer_ = position;
}

void Input::set_button(Button button, bool down) {
  ButtonState& held = buttons_[static_cast<std::size_t>(button)];
  if (held.down == down) {
    return;
  }
  if (down) {
    held.origin = pointer_;
    held.frame.pressed = true;
  } else {
    held.frame.released = true;
    held.frame.clicked = held.frame.clicked || !held.dragging;
  }
  held.down = down;
  held.dragging = false;
}

void Input::cancel(Button button) {
  ButtonState& held = buttons_[static_cast<std::size_t>(button)];
  held.dragging = held.down;
  set_button(button, false);
}

void Input::touch(const Touch& finger) {
  const auto known = std::ranges::find(touches_, finger.id, &Touch::id);
  if (known == touches_.end()) {
    cancel(Button::left);
    touches_.push_back(finger);
    pointer_ = middle_of(touches_);
    set_button(Button::left, touches_.size() == 1);
    return;
  }
  const double spread = spread_of(touches_);
  known->position = finger.position;
  const DVec2 middle = middle_of(touches_);
  if (touches_.size() > 1) {
    pinch_ *= spread_of(touches_) / spread;
    swipe_ += middle - pointer_;
  }
  move_pointer(middle);
}

void Input::lift(std::int64_t id) {
  if (std::erase_if(touches_, [id](const Touch& touch) { return touch.id == id; }) == 0) {
    return;
  }
  set_button(Button::left, false);
  if (!touches_.empty()) {
    pointer_ = middle_of(touches_);
  }
}

void Input::release_all() {
  keys_released_ |= keys_down_;
  keys_down_.reset();
  for (const Button button : {Button::left, Button::middle, Button::right}) {
    cancel(button);
  }
  touches_.clear();
}

void Input::next_frame() {
  keys_pressed_.reset();
  keys_released_.reset();
  for (ButtonState& button : buttons_) {
    button.frame = {};
  }
  wheel_ = swipe_ = DVec2{0};
  pinch_ = 1;
  dropped_.clear();
}

}  // namespace myriad
