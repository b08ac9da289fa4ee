#pragma once

#include <SDL3/SDL_events.h>

#include <myriad/input.hpp>

#include "app/desktop/window.hpp"

namespace myriad::app {

/// The input that widgets have captured. Releases and moves still reach the program, so that nothing stays held.
struct CapturedInput {
  bool pointer = false;
  bool keys = false;
};

void feed(Input& input, const SDL_Event& event, const Window& window, CapturedInput taken);

}  // namespace myriad::app
