#pragma once

#include <memory>
#include <optional>

#include "app/loop.hpp"
#include "gpu/browser/surface.hpp"

namespace myriad::app {

/// The canvas of a page, and the loop that draws into it. A program has at most one at a time.
class Page final : public Host, public std::enable_shared_from_this<Page> {
 public:
  Page(AppOptions options, Scene scene, const Camera& camera, std::function<void(const Tick&)> update);

  /// The scripts call into C++ only while there is one.
  [[nodiscard]] static std::shared_ptr<Page>& current();

  void request_device();
  /// For the browser's animation frame. `pixels` is the size that the canvas would like.
  Next frame(double now, DVec2 pixels, float scale, bool shows);
  [[nodiscard]] Loop& loop() { return loop_; }

  [[nodiscard]] Size size() const override { return size_; }
  [[nodiscard]] float scale() const override { return scale_; }
  [[nodiscard]] bool showing() const override { return shows_; }
  [[nodiscard]] Target acquire() override { return surface_->acquire(size_); }
  void present(Loop& loop) override;
  [[nodiscard]] std::function<void()> waker() override;
  void log(const std::string& message) override;

 private:
  void end_with(const std::exception& error);
  void follow_overlay(double now, Next next);

  Loop loop_;
  std::optional<gpu::CanvasSurface> surface_;
  Size size_;
  float scale_ = 1;
  bool shows_ = true;
  std::string title_;
  std::optional<double> overlay_filled_;  // while it shows
};

/// Fills the overlay with the loop's statistics and settings, or hides it.
void show_overlay(Loop& loop);

}  // namespace myriad::app
