#pragma once

#include <myriad/app.hpp>

namespace myriad::app {

class Loop;

/// What the loop needs of a window or a canvas.
class Host {
 public:
  virtual ~Host() = default;

  /// Of the picture, in pixels.
  [[nodiscard]] virtual Size size() const = 0;
  /// Pixels to a unit of the desktop, or to a CSS pixel.
  [[nodiscard]] virtual float scale() const = 0;
  /// False while nobody could see a frame.
  [[nodiscard]] virtual bool showing() const = 0;
  /// Where to draw the scene, valid until `present`. With no texture, the frame is tried again.
  [[nodiscard]] virtual Target acquire() = 0;
  /// Ends every frame, also one that acquired nothing: the place to show `Loop::title` and the overlay.
  virtual void present(Loop& loop) = 0;
  /// `Tick::wake`. It may be called after the host has gone.
  [[nodiscard]] virtual std::function<void()> waker() = 0;
  /// For programs with no `on_message`.
  virtual void log(const std::string& message) = 0;
};

/// When `Loop::frame` is to be called again. Input, a new size and `Tick::wake` call for it too.
enum class Next : std::uint8_t {
  now,    ///< The scene was drawn, so the display sets the pace.
  soon,   ///< In about 1/60 s.
  later,  ///< All is still.
  never,
};

/// All of `run` that is the same on every platform. Whoever calls `frame` is the loop, so a browser's callback can be.
class Loop {
 public:
  Loop(Host& host, AppOptions options, Scene scene, const Camera& camera, std::function<void(const Tick&)> update);

  /// Before the first frame, and after `survives`.
  void attach(const Device& device);
  /// For an error from `frame`. True if the device was lost and another is worth trying: `attach` that one next.
  [[nodiscard]] bool survives(const Error& error);

  /// Advances, updates, and draws if that is called for. `now` is in seconds on any steady clock.
  Next frame(double now);
  /// Makes the next frame draw the scene, because the host lost the picture.
  void redraw() { drawn_size_ = {}; }
  /// To `on_message`, or else the host's log.
  void tell(const std::string& message);

  [[nodiscard]] const AppOptions& options() const { return options_; }
  /// The host feeds it between frames.
  [[nodiscard]] Input& input() { return input_; }
  [[nodiscard]] const std::string& title() const { return options_.title; }
  [[nodiscard]] bool overlay_shows() const { return overlay_; }
  [[nodiscard]] View& view() { return view_; }
  [[nodiscard]] const AdapterInfo& adapter() const { return renderer_->device().adapter(); }
  /// The recent time between consecutive frames; 0 until there have been some.
  [[nodiscard]] double frame_seconds() const { return frame_seconds_; }

 private:
  double take_step(double now);
  void follow_overlay();
  bool draw(Size size);

  Host& host_;
  AppOptions options_;
  Scene scene_;
  Camera camera_;
  std::function<void(const Tick&)> update_;  // after the scene, so that what it owns may use that to the end
  std::optional<Renderer> renderer_;
  const WGPUDeviceImpl* device_ = nullptr;  // the host's
  View view_;
  Input input_;
  CameraControls controls_;
  bool overlay_;
  bool overlay_showed_ = false;
  bool statistics_are_ours_ = false;
  Next last_ = Next::later;
  Size drawn_size_;
  double then_ = 0;
  double elapsed_ = 0;
  double frame_seconds_ = 0;
  std::uint64_t frames_ = 0;
  int debt_ = 0;                                               // frames still to be drawn to make up for lost devices
  std::shared_ptr<bool> quitting_ = std::make_shared<bool>();  // a copy of `Tick::quit` may outlive the loop
};

}  // namespace myriad::app
