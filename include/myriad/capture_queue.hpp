#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <myriad/renderer.hpp>

// Making many pictures with the GPU and all cores busy. It needs threads, so the browser's build lacks it.
namespace myriad {

/// `CaptureQueue::add` waits while the captures under way would pass either limit. One capture is always let in.
struct CaptureQueueOptions {
  std::uint32_t threads = 0;  ///< So many captures may be under way, and four more for the GPU. 0 is one for each core.
  /// Their memory, counted as 12 bytes a pixel for colour, and 48 more for any other channels.
  std::uint64_t bytes = std::uint64_t{2} << 30U;
};

struct CaptureRequest {
  Camera camera{};
  Size size{};
  CaptureOptions options{};
  /// A node to leave out of depth, normals, ids and labels, such as `Stage::ground`. Asking for both colour and one of
  /// those then takes two draws.
  Node color_only{};
  /// Saves or uses the pictures. It runs on a thread of its own, beside those of other requests, so it must not touch
  /// the scene. It is destroyed on the queue's thread, after `done` has run.
  std::function<void(Capture)> process{};
};

/// How a request ended.
struct CaptureOutcome {
  std::exception_ptr error{};           ///< What drawing or `process` raised, if anything.
  std::optional<FrameStats> stats{};    ///< With `ViewSettings::statistics`.
  std::vector<std::string> warnings{};  ///< See `Renderer::take_warnings`.
};

/// While you set up one capture, the GPU draws earlier ones, and other threads process those before them.
/// It has a Renderer of its own, and follows its device's rule for threads.
class CaptureQueue {
 public:
  using Done = std::function<void(const CaptureOutcome&)>;

  explicit CaptureQueue(const Device& device, const CaptureQueueOptions& options = {});
  CaptureQueue(const CaptureQueue&) = delete;
  CaptureQueue& operator=(const CaptureQueue&) = delete;
  /// Waits for each `process` that has started, and drops all other work. Call `finish` first.
  ~CaptureQueue();

  /// Waits for room, and starts a capture of the scene as it is now. The scene may then be changed or destroyed.
  /// `done` runs in a later `add`, `poll` or `finish`, in the order of the requests, and must not destroy the queue.
  /// With no `done`, that later call raises the request's error, as it does whatever `done` throws; an `add` that
  /// raises has added nothing.
  void add(Scene& scene, CaptureRequest request, Done done = {});
  /// The same for requests that are drawn in one call, which is faster. They differ only in their cameras and
  /// `process`, and ask for no statistics. The limits count them as one.
  void add_together(Scene& scene, std::vector<std::pair<CaptureRequest, Done>> requests);
  /// Ends the requests that are ready, without waiting.
  void poll();
  /// Waits for all requests, and ends them.
  void finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace myriad
