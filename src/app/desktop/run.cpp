#include <SDL3/SDL_log.h>
#include <SDL3/SDL_timer.h>

#include <atomic>
#include <mutex>
#include <utility>

#include "app/desktop/gui.hpp"
#include "app/desktop/gui_painter.hpp"
#include "app/loop.hpp"
#include "gpu/device_choice.hpp"

namespace myriad {
namespace app {
namespace {

constexpr int soon_ms = 16;
/// Between frames that drew nothing, however fast a mouse reports or `wake` is called.
constexpr double shortest_idle_frame = 0.008;
/// Widgets take some frames to lay out, and tool tips wait before they show.
constexpr double widgets_settle = 0.7;

double seconds_now() { return static_cast<double>(SDL_GetTicksNS()) / 1e9; }

/// Ends a wait for events, from any thread, for as long as there is a window.
struct WaitInterrupter {
  std::mutex mutex;
  bool armed = true;

  void interrupt() {
    const std::scoped_lock lock{mutex};
    if (armed && !SDL_HasEvent(SDL_EVENT_USER)) {
      SDL_Event event{.type = SDL_EVENT_USER};
      SDL_PushEvent(&event);
    }
  }
  void disarm() {
    const std::scoped_lock lock{mutex};
    armed = false;
  }
};

/// Widgets see one state a frame, and know what is under the pointer only from the frame after it moved. A click or a
/// shortcut that shared its frame with the next move, or with the release of Ctrl, would be lost.
bool needs_own_frame(const SDL_Event& event) {
  return event.type == SDL_EVENT_MOUSE_BUTTON_DOWN || event.type == SDL_EVENT_MOUSE_BUTTON_UP ||
         (event.type == SDL_EVENT_KEY_DOWN && !event.key.repeat &&
          (event.key.mod & (SDL_KMOD_CTRL | SDL_KMOD_GUI | SDL_KMOD_ALT)) != 0);
}

class Desktop final : public Host {
 public:
  Desktop(const AppOptions& options, Scene scene, const Camera& camera, std::function<void(const Tick&)> update)
      : window_{options.title, options.size}, loop_{*this, options, std::move(scene), camera, std::move(update)} {
    SDL_AddEventWatch(watch, this);
  }
  Desktop(const Desktop&) = delete;
  Desktop& operator=(const Desktop&) = delete;
  ~Desktop() override {
    SDL_RemoveEventWatch(watch, this);
    interrupter_->disarm();
  }

  void run() {
    connect();
    if (loop_.options().imgui || loop_.options().overlay) {
      gui_.emplace(window_);
    }
    for (Next next = Next::now; next != Next::never;) {
      wait(next);
      if (!take_events()) {
        return;
      }
      try {
        next = loop_.frame(frame_start_);
      } catch (const Error& error) {
        if (!loop_.survives(error)) {
          throw;
        }
        connect();
        next = Next::now;
      }
    }
  }

  [[nodiscard]] Size size() const override { return size_; }
  [[nodiscard]] float scale() const override { return window_.scale(); }
  [[nodiscard]] bool showing() const override { return window_.showing(); }
  [[nodiscard]] std::function<void()> waker() override {
    return [interrupter = interrupter_] { interrupter->interrupt(); };
  }
  void log(const std::string& message) override { SDL_Log("%s", message.c_str()); }

  [[nodiscard]] Target acquire() override {
    if (!has_widgets()) {
      return surface_->acquire(size_);
    }
    stale_ = true;
    return painter().picture(size_);
  }

  void present(Loop& /*loop*/) override {
    window_.set_title(loop_.title());
    const ImDrawData* widgets = gui_ ? &gui_->end(loop_) : nullptr;
    if (!has_widgets()) {
      painter_.reset();
    } else if (showing() && size_.width > 0 && size_.height > 0) {
      if (painter().take(*widgets)) {
        stale_ = true;
        last_widget_change_ = frame_start_;
      }
      if (stale_ && painter_->picture_size() == size_) {
        if (const Target target = surface_->acquire(size_); target.color != nullptr) {
          painter_->paint(target);
          stale_ = false;
        }
      }
    }
    surface_->present();
  }

 private:
  /// SDL never queues this event.
  static bool SDLCALL watch(void* self, SDL_Event* event) {
    if (event->type == SDL_EVENT_DID_ENTER_FOREGROUND) {
      static_cast<Desktop*>(self)->resumed_ = true;
      static_cast<Desktop*>(self)->interrupter_->interrupt();
    }
    return true;
  }

  [[nodiscard]] bool has_widgets() const { return gui_ && (loop_.options().imgui || loop_.overlay_shows()); }
  GuiPainter& painter() { return painter_ ? *painter_ : painter_.emplace(*device_); }

  void connect() {
    painter_.reset();
    surface_.reset();
    device_.reset();
    const gpu::NativeWindow native = window_.native();  // found first, so that with no display no device is started
    device_ = gpu::first_usable_device(
        loop_.options().device, [&](const Device& device) { surface_.emplace(device, native, loop_.options().vsync); });
    loop_.attach(*device_);
  }

  void wait(Next next) {
    if (next == Next::now) {
      return;
    }
    const bool widgets_active = has_widgets() && showing() &&
                                (stale_ || gui_->may_change() || frame_start_ < last_widget_change_ + widgets_settle);
    SDL_WaitEventTimeout(nullptr, next == Next::soon || widgets_active ? soon_ms : -1);
    if (const double left = frame_start_ + shortest_idle_frame - seconds_now(); left > 0) {
      SDL_DelayNS(static_cast<Uint64>(left * 1e9));
    }
  }

  /// Returns whether the window is still wanted.
  bool take_events() {
    std::vector<SDL_Event> events;
    const auto next = [](SDL_Event& event, SDL_EventAction action) {
      return SDL_PeepEvents(&event, 1, action, SDL_EVENT_FIRST, SDL_EVENT_LAST) == 1;
    };
    SDL_PumpEvents();
    for (SDL_Event event; next(event, SDL_PEEKEVENT);) {
      const bool alone = has_widgets() && needs_own_frame(event);
      if (alone && (!events.empty() || gui_->behind())) {
        break;
      }
      next(events.emplace_back(), SDL_GETEVENT);
      if (alone) {
        break;
      }
    }
    const double last_start = std::exchange(frame_start_, seconds_now());
    size_ = window_.pixels();
    CapturedInput taken;
    if (gui_) {
      for (const SDL_Event& event : events) {
        gui_->feed(event);
        last_widget_change_ = frame_start_;
      }
      taken = gui_->begin(frame_start_ - last_start);
    }

    bool closed = false;
    for (const SDL_Event& event : events) {
      feed(loop_.input(), event, window_, taken);
      closed = closed || event.type == SDL_EVENT_QUIT ||
               (event.type == SDL_EVENT_WINDOW_CLOSE_REQUESTED && SDL_GetWindowFromEvent(&event) == window_.get());
      if (event.type == SDL_EVENT_WINDOW_EXPOSED && has_widgets()) {
        stale_ = true;
      } else if (event.type == SDL_EVENT_WINDOW_EXPOSED) {
        loop_.redraw();
      }
    }
    if (resumed_.exchange(false)) {  // Android gives the app another native window
      surface_.reset();
      surface_.emplace(*device_, window_.native(), loop_.options().vsync);
      loop_.redraw();
    }
    return !closed || (loop_.options().on_close && !loop_.options().on_close());
  }

  Window window_;
  std::optional<Device> device_;
  std::optional<gpu::Surface> surface_;
  std::optional<GuiPainter> painter_;
  std::optional<Gui> gui_;
  std::shared_ptr<WaitInterrupter> interrupter_ = std::make_shared<WaitInterrupter>();
  Loop loop_;
  Size size_;
  double frame_start_ = 0;
  double last_widget_change_ = 0;
  std::atomic<bool> resumed_ = false;
  bool stale_ = false;  // the window lacks the newest picture or widgets
};

}  // namespace
}  // namespace app

// NOLINTNEXTLINE(performance-unnecessary-value-param): by value, because in a browser they outlive the call
int run(AppOptions options, Scene scene, Camera camera, std::function<void(const Tick&)> update) {
  try {
    app::Desktop{options, std::move(scene), camera, std::move(update)}.run();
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
