#pragma once

#include <memory>
#include <myriad/math.hpp>
#include <string>

#include "gpu/surface.hpp"

struct SDL_Window;

namespace myriad::app {

/// A window of the desktop, through SDL. For the main thread alone.
class Window {
 public:
  /// `size` is in the desktop's units.
  Window(const std::string& title, Size size);

  [[nodiscard]] gpu::NativeWindow native();
  [[nodiscard]] Size pixels() const;
  /// False while it is minimised or hidden.
  [[nodiscard]] bool showing() const;
  /// Pixels to a unit of the desktop.
  [[nodiscard]] float scale() const;
  void set_title(const std::string& title);
  [[nodiscard]] SDL_Window* get() const { return window_.get(); }

 private:
  /// Holds SDL's video subsystem, which counts its users.
  struct Video {
    Video();
    Video(const Video&) = delete;
    Video& operator=(const Video&) = delete;
    ~Video();
  };

  Video video_;
  std::unique_ptr<SDL_Window, void (*)(SDL_Window*)> window_;
  std::unique_ptr<void, void (*)(void*)> metal_view_;
};

}  // namespace myriad::app
