#pragma once

#include <deque>
#include <exception>
#include <memory>
#include <myriad/renderer.hpp>

#include "shoot.hpp"

namespace myriad::cli {

/// What became of a shot.
struct Developed {
  std::exception_ptr error{};  ///< With none, all of its files are written.
  std::optional<FrameStats> stats{};
  std::vector<std::string> warnings{};  ///< The renderer's.
};

/// Turns shots into files. While the caller sets up one, the GPU draws earlier ones and other threads save those
/// before them. For the main thread.
class Darkroom {
 public:
  using Done = std::function<void(const Developed&)>;

  Darkroom(const Device& device, const Budget& budget);
  Darkroom(const Darkroom&) = delete;
  Darkroom& operator=(const Darkroom&) = delete;
  ~Darkroom();

  /// Waits for room in the budget, and starts the shot. The scene is then free to change, or to go.
  /// `done` runs in this or a later call, in the order of the shots, and gets any error that the shot raises.
  void take(Scene& scene, Shot shot, Done done);
  /// Passes on what is ready, without waiting.
  void poll();
  void finish();

 private:
  struct Print;

  void capture(Scene& scene, const std::shared_ptr<Print>& print);
  void run_device(bool to_the_end);
  void pass_on();
  void wait_for_oldest();

  Renderer renderer_;
  Budget budget_;
  std::deque<std::shared_ptr<Print>> prints_;
};

}  // namespace myriad::cli
