#include <emscripten/emscripten.h>

#include <algorithm>
#include <cmath>

#include "app/browser/page.hpp"
#include "base/fail.hpp"

// In page.js.
extern "C" {
int myriad_page_open(const char* selector, bool may_make);
bool myriad_page_wants_controls();
void myriad_page_wake();
void myriad_page_title(const char* title);
void myriad_page_log(const char* text);
void myriad_page_fail(const char* text);
}

namespace myriad {
namespace app {

Page::Page(AppOptions options, Scene scene, const Camera& camera, std::function<void(const Tick&)> update)
    : loop_{*this, std::move(options), std::move(scene), camera, std::move(update)} {}

std::shared_ptr<Page>& Page::current() {
  static std::shared_ptr<Page> page;
  return page;
}

void Page::request_device() {
  Device::request(loop_.options().device, [weak = weak_from_this()](Result<Device> device) {
    const std::shared_ptr<Page> page = weak.lock();
    if (!page) {
      return;
    }
    try {
      page->surface_.emplace(device.get());
      page->loop_.attach(device.get());
      myriad_page_wake();
    } catch (const std::exception& error) {
      page->end_with(error);
    }
  });
}

Next Page::frame(double now, DVec2 pixels, float scale, bool shows) {
  if (!surface_) {
    return Next::later;
  }
  if (surface_->behind()) {
    return Next::soon;
  }
  // The browser stretches the picture of a canvas that is too large for the device.
  const double shrink = std::min(1.0, surface_->longest_side() / std::max({pixels.x, pixels.y, 1.0}));
  size_ = {static_cast<std::uint32_t>(std::lround(pixels.x * shrink)),
           static_cast<std::uint32_t>(std::lround(pixels.y * shrink))};
  scale_ = scale * static_cast<float>(shrink);
  shows_ = shows;
  if (surface_->lost()) {
    loop_.redraw();  // which raises the loss
  }
  try {
    const Next next = loop_.frame(now);
    follow_overlay(now, next);
    return next == Next::later && surface_->in_doubt() ? Next::soon : next;
  } catch (const std::exception& error) {
    const auto* ours = dynamic_cast<const Error*>(&error);
    if (ours == nullptr || !loop_.survives(*ours)) {
      end_with(error);
      return Next::never;
    }
  }
  surface_.reset();
  request_device();
  return Next::later;
}

// Laying out text costs more than a frame does, so while frames follow each other it is done four times a second.
void Page::follow_overlay(double now, Next next) {
  const bool shows = loop_.overlay_shows();
  if (shows != overlay_filled_.has_value() || (shows && (next == Next::later || now > *overlay_filled_ + 0.25))) {
    overlay_filled_ = shows ? std::optional{now} : std::nullopt;
    show_overlay(loop_);
  }
}

void Page::present(Loop& loop) {
  surface_->present();
  if (loop.title() != title_) {
    title_ = loop.title();
    myriad_page_title(title_.c_str());
  }
}

std::function<void()> Page::waker() { return myriad_page_wake; }

void Page::log(const std::string& message) { myriad_page_log(message.c_str()); }

void Page::end_with(const std::exception& error) {
  const bool is_full = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
  const char* message = is_full ? "the program is out of memory" : error.what();
  if (loop_.options().on_message) {
    loop_.options().on_message(message);
  }
  myriad_page_fail(message);
}

}  // namespace app

int run(AppOptions options, Scene scene, Camera camera, std::function<void(const Tick&)> update) {
  std::shared_ptr<app::Page>& page = app::Page::current();
  if (page) {
    fail(ErrorCode::unsupported, "run is already drawing; for another canvas, start the program again from the page");
  }
  if (!options.controls && myriad_page_wants_controls()) {
    options.controls.emplace();
  }
  const std::string selector = options.canvas;
  auto made = std::make_shared<app::Page>(std::move(options), std::move(scene), camera, std::move(update));
  enum Outcome { opened, stopped, no_canvas };
  const int outcome = myriad_page_open(selector.c_str(), selector == AppOptions{}.canvas);
  if (outcome == no_canvas) {
    fail(ErrorCode::invalid_argument, "AppOptions::canvas: \"{}\" selects no <canvas> of the page", selector);
  }
  if (outcome == opened) {
    page = std::move(made);
    page->request_device();
  }
  return 0;
}

}  // namespace myriad

extern "C" {

EMSCRIPTEN_KEEPALIVE myriad::app::Next myriad_app_frame(double seconds, double width, double height, float scale,
                                                        bool shows) {
  const auto page = myriad::app::Page::current();  // a copy, as the frame's callback may have the page stop it
  return page->frame(seconds, {width, height}, scale, shows);
}

EMSCRIPTEN_KEEPALIVE void myriad_app_stop() { myriad::app::Page::current().reset(); }
}
