#pragma once

#include <deque>
#include <exception>
#include <memory>
#include <myriad/renderer.hpp>

#include "render/render_job.hpp"

namespace myriad::cli {

/// What became of a frame.
struct CaptureOutcome {
  std::exception_ptr error{};  ///< With none, all of its files are written.
  std::optional<FrameStats> stats{};
  std::vector<std::string> warnings{};  ///< The renderer's.
};

/// Turns frames into files. While the caller sets up one, the GPU draws earlier ones and other threads save those
/// before them. For the main thread.
class CaptureQueue {
 public:
  using Done = std::function<void(const CaptureOutcome&)>;

  CaptureQueue(const Device& device, const Budget& budget);
  CaptureQueue(const CaptureQueue&) = delete;
  CaptureQueue& operator=(const CaptureQueue&) = delete;
  ~CaptureQueue();

  /// Waits for room in the budget, and starts the frame. The scene is then free to change, or to go.
  /// `done` runs in this or a later call, in the order of the frames, and gets any error that the frame raises.
  void take(Scene& scene, FrameRequest request, Done done);
  /// Passes on what is ready, without waiting.
  void poll();
  void finish();

 private:
  struct PendingCapture;

  void capture(Scene& scene, const std::shared_ptr<PendingCapture>& pending);
  void run_device(bool to_the_end);
  void pass_on();
  void wait_for_oldest();

  Renderer renderer_;
  Budget budget_;
  std::deque<std::shared_ptr<PendingCapture>> pending_;
};

}  // namespace myriad::cli
