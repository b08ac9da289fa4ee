#include "app/loop.hpp"

#include <algorithm>
#include <utility>

#include "base/fail.hpp"

namespace myriad::app {
namespace {

constexpr double step_after_rest = 1.0 / 60;
/// Each lost device adds this many frames to a debt that drawing pays off. Past three losses' worth, the loop gives up.
constexpr int frames_per_loss = 10;
constexpr int most_losses = 3;

}  // namespace

Loop::Loop(Host& host, AppOptions options, Scene scene, const Camera& camera, std::function<void(const Tick&)> update)
    : host_{host},
      options_{std::move(options)},
      scene_{std::move(scene)},
      camera_{camera},
      update_{std::move(update)},
      view_{options_.view},
      controls_{options_.controls.value_or(CameraControls{.enabled = false})},
      overlay_{options_.overlay} {}

void Loop::attach(const Device& device) {
  renderer_.emplace(device).set_upload_budget(options_.upload_budget);
  device_ = device.native();
  redraw();
  if (adapter().kind == AdapterKind::software) {
    tell("drawing with a software driver, " + adapter().name);
  }
}

bool Loop::survives(const Error& error) {
  if (error.code() != ErrorCode::device_lost || debt_ > (most_losses - 1) * frames_per_loss) {
    return false;
  }
  debt_ += frames_per_loss;
  view_ = View{view_.settings};
  renderer_.reset();
  input_.next_frame();
  tell(std::string{error.what()} + "; going on with a new device");
  return true;
}

void Loop::tell(const std::string& message) {
  if (options_.on_message) {
    options_.on_message(message);
  } else {
    host_.log(message);
  }
}

double Loop::take_step(double now) {
  const double passed = now - std::exchange(then_, now);
  if (frames_ == 0) {
    return 0;
  }
  if (last_ == Next::now) {
    frame_seconds_ += (passed - frame_seconds_) * (frame_seconds_ == 0 ? 1 : std::min(passed * 4, 1.0));
  }
  return last_ == Next::later ? std::min(passed, step_after_rest) : passed;
}

// Statistics are on while the overlay shows, and then go back to what the program chose.
void Loop::follow_overlay() {
  overlay_ = overlay_ != (options_.overlay && input_.pressed(Key::f2));
  if (overlay_ != std::exchange(overlay_showed_, overlay_)) {
    redraw();
  }
  bool& statistics = view_.settings.statistics;
  if (overlay_ && !statistics) {
    statistics = statistics_are_ours_ = true;
  } else if (!overlay_ && statistics_are_ours_) {
    statistics = statistics_are_ours_ = false;
  }
}

bool Loop::draw(Size size) {
  const Target target = host_.acquire();
  if (target.color == nullptr) {
    return false;
  }
  renderer_->render(scene_, camera_, view_, target);
  drawn_size_ = size;
  debt_ = std::max(debt_ - 1, 0);
  return true;
}

Next Loop::frame(double now) {
  const double step = take_step(now);
  const Size size = host_.size();
  elapsed_ += step;
  input_.set_scale(host_.scale());
  renderer_->device().poll();
  if (options_.advance_scene) {
    scene_.advance(step);
  }
  controls_.update(input_, scene_, camera_, view_.settings.viewport.value_or(Rect{0, 0, size.width, size.height}),
                   step);
  const std::uint64_t number = frames_++;
  if (update_) {
    update_({.seconds = static_cast<float>(step),
             .elapsed = elapsed_,
             .frame = number,
             .size = size,
             .scale = host_.scale(),
             .scene = scene_,
             .camera = camera_,
             .view = view_,
             .renderer = *renderer_,
             .input = input_,
             .controls = controls_,
             .title = options_.title,
             .overlay = overlay_,
             .quit = [quitting = quitting_] { *quitting = true; },
             .wake = host_.waker()});
  }
  if (renderer_->device().native() != device_) {
    fail(ErrorCode::invalid_argument, "Tick::renderer was replaced by one of another device than the window's");
  }
  follow_overlay();
  input_.next_frame();

  const bool showing = host_.showing() && size.width > 0 && size.height > 0;
  const bool due =
      showing && (!options_.on_demand || size != drawn_size_ || renderer_->needs_frame(scene_, camera_, view_));
  const bool drew = due && draw(size);
  host_.present(*this);
  for (const std::string& warning : renderer_->take_warnings()) {
    tell(warning);
  }

  if (*quitting_) {
    last_ = Next::never;
  } else if (drew) {
    last_ = Next::now;
  } else if (!options_.on_demand || due || (showing && (input_.any_key_down() || renderer_->busy(scene_)))) {
    last_ = Next::soon;
  } else {
    last_ = Next::later;
  }
  return last_;
}

}  // namespace myriad::app
