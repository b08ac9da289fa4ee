#include <SDL3/SDL_events.h>
#include <SDL3/SDL_log.h>

#include <chrono>
#include <myriad/app.hpp>

#include "app/window.hpp"
#include "gpu/surface.hpp"

namespace myriad {
namespace {

/// All that a running window owns. Whoever calls `frame` is the loop, so a browser's callback can be.
class Application {
 public:
  Application(const AppOptions& options, Scene scene, const Camera& camera, std::function<void(const Tick&)> update)
      : window_{options.title, options.size},
        native_{window_.native()},
        device_{Device::create(options.device)},
        surface_{device_, native_, options.vsync},
        scene_{std::move(scene)},
        camera_{camera},
        renderer_{device_},
        view_{options.view},
        update_{std::move(update)},
        advance_scene_{options.advance_scene} {}

  [[nodiscard]] const AdapterInfo& adapter() const { return device_.adapter(); }
  [[nodiscard]] std::vector<std::string> take_warnings() { return renderer_.take_warnings(); }
  /// Whether the last frame drew nothing, and so did not wait for the display.
  [[nodiscard]] bool idle() const { return idle_; }

  /// Takes events, updates and draws. Returns whether to go on.
  bool frame() {
    if (!window_.poll()) {
      return false;
    }
    const Clock::time_point now = Clock::now();
    if (frames_ == 0) {
      first_ = last_ = now;
    }
    const Size size = window_.pixels();
    const std::chrono::duration<double> step = now - last_;
    if (advance_scene_) {
      scene_.advance(step.count());
    }
    if (update_) {
      update_({.seconds = static_cast<float>(step.count()),
               .elapsed = std::chrono::duration<double>{now - first_}.count(),
               .frame = frames_,
               .size = size,
               .scene = scene_,
               .camera = camera_,
               .view = view_,
               .renderer = renderer_,
               .quit = [this] { quitting_ = true; }});
    }
    last_ = now;
    ++frames_;

    const Target target = surface_.acquire(window_.showing() ? size : Size{});
    idle_ = target.color == nullptr;
    renderer_.render(scene_, camera_, view_, target);
    surface_.present();
    return !quitting_;
  }

 private:
  using Clock = std::chrono::steady_clock;

  app::Window window_;
  gpu::NativeWindow native_;  // found first, so that with no display no device is started
  Device device_;
  gpu::Surface surface_;
  Scene scene_;
  Camera camera_;
  Renderer renderer_;
  View view_;
  std::function<void(const Tick&)> update_;
  bool advance_scene_;
  Clock::time_point first_;
  Clock::time_point last_;
  std::uint64_t frames_ = 0;
  bool idle_ = false;
  bool quitting_ = false;
};

void tell(const AppOptions& options, const std::string& message) {
  if (options.on_message) {
    options.on_message(message);
  } else {
    SDL_Log("%s", message.c_str());
  }
}

}  // namespace

// NOLINTNEXTLINE(performance-unnecessary-value-param): by value, because in a browser they outlive the call
int run(AppOptions options, Scene scene, Camera camera, std::function<void(const Tick&)> update) {
  constexpr int idle_frame_ms = 16;
  try {
    Application application{options, std::move(scene), camera, std::move(update)};
    if (application.adapter().kind == AdapterKind::software) {
      tell(options, "drawing with a software driver, " + application.adapter().name);
    }
    for (bool going = true; going;) {
      going = application.frame();
      for (const std::string& warning : application.take_warnings()) {
        tell(options, warning);
      }
      if (going && application.idle()) {
        SDL_WaitEventTimeout(nullptr, idle_frame_ms);
      }
    }
    return 0;
  } catch (const std::exception& error) {
    if (!options.on_message) {
      throw;
    }
    options.on_message(error.what());
    return 1;
  }
}

}  // namespace myriad
