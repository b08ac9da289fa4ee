#include <algorithm>
#include <deque>
#include <future>
#include <myriad/capture_queue.hpp>
#include <myriad/error.hpp>
#include <numeric>
#include <thread>
#include <utility>

#include "render/output/capture_channels.hpp"

namespace myriad {
namespace {

using render::has_data;

constexpr std::ptrdiff_t most_on_gpu = 4;

/// For the read-back, the images and their encoded forms.
std::uint64_t bytes_for(const CaptureRequest& request) {
  return std::uint64_t{request.size.width} * request.size.height *
         ((request.options.color ? 12 : 0) + (has_data(request.options) ? 48 : 0));
}

struct PendingCapture {
  CaptureRequest request;
  CaptureQueue::Done done;
  std::uint64_t bytes = 0;
  int captures_left = 0;
  Capture capture{};
  CaptureOutcome outcome{};
  std::future<void> processed{};  // last, so that it is waited for before the rest is destroyed

  [[nodiscard]] bool on_gpu() const { return captures_left > 0 && !outcome.error; }

  void receive(Result<Capture>& result) {
    --captures_left;
    try {
      Capture& part = result.get();
      // Of two draws, the first has the colour and the second the other channels.
      if (!capture.color.empty()) {
        part.color = std::move(capture.color);
        part.stats = std::move(capture.stats);
      }
      capture = std::move(part);
      if (captures_left == 0 && !outcome.error) {
        outcome.stats = capture.stats;
        if (request.process) {
          processed = std::async(std::launch::async, [this] { request.process(std::move(capture)); });
        }
      }
    } catch (const std::exception&) {
      outcome.error = std::current_exception();
    }
  }
};

}  // namespace

struct CaptureQueue::State {
  Renderer renderer;
  CaptureQueueOptions limits;
  std::deque<std::shared_ptr<PendingCapture>> queue{};

  [[nodiscard]] bool has_room_for(std::uint64_t bytes) const {
    const auto add_bytes = [](std::uint64_t sum, const auto& pending) { return sum + pending->bytes; };
    return queue.empty() || (queue.size() < std::size_t{limits.threads} + most_on_gpu &&
                             std::accumulate(queue.begin(), queue.end(), bytes, add_bytes) <= limits.bytes);
  }

  [[nodiscard]] std::ptrdiff_t count_on_gpu() const { return std::ranges::count_if(queue, &PendingCapture::on_gpu); }

  void draw(Scene& scene, const std::shared_ptr<PendingCapture>& pending) {
    const CaptureRequest& request = pending->request;
    const auto start = [&](const CaptureOptions& channels) {
      renderer.capture(scene, request.camera, request.size, channels,
                       [weak = std::weak_ptr{pending}](Result<Capture> result) {
                         if (const std::shared_ptr<PendingCapture> waiting = weak.lock()) {
                           waiting->receive(result);
                         }
                       });
    };
    CaptureOptions options = request.options;
    pending->captures_left = 1;
    if (!request.color_only || !has_data(options) || !request.color_only.visible()) {
      start(options);
      return;
    }
    if (options.color) {
      pending->captures_left = 2;
      start({.view = options.view, .automatic_levels = options.automatic_levels});
      options.color = options.view.statistics = false;
    }
    request.color_only.set_visible(false);
    try {
      start(options);
    } catch (...) {
      request.color_only.set_visible(true);
      throw;
    }
    request.color_only.set_visible(true);
  }

  void run_device(bool to_the_end) {
    std::exception_ptr error;
    try {
      to_the_end ? renderer.device().wait() : renderer.device().poll();
    } catch (const Error&) {
      error = std::current_exception();
    }
    for (const std::shared_ptr<PendingCapture>& pending : queue) {
      if (pending->on_gpu() && (error || to_the_end)) {
        pending->outcome.error =
            error ? error : std::make_exception_ptr(Error{ErrorCode::device, "the GPU gave no picture"});
      }
    }
  }

  /// Ends the oldest requests, up to the first that is not ready.
  void end_ready() {
    while (!queue.empty() && !queue.front()->on_gpu()) {
      const std::shared_ptr<PendingCapture> pending = queue.front();
      if (pending->processed.valid()) {
        if (pending->processed.wait_for(std::chrono::seconds{0}) != std::future_status::ready) {
          return;
        }
        try {
          pending->processed.get();
        } catch (...) {
          pending->outcome.error = std::current_exception();
        }
      }
      queue.pop_front();
      if (pending->done) {
        pending->done(pending->outcome);
      } else if (pending->outcome.error) {
        std::rethrow_exception(pending->outcome.error);
      }
    }
  }

  void wait_for_oldest() {
    if (count_on_gpu() > 0) {
      run_device(true);
    }
    if (const std::future<void>& processed = queue.front()->processed; processed.valid()) {
      processed.wait();
    }
    end_ready();
  }
};

CaptureQueue::CaptureQueue(const Device& device, const CaptureQueueOptions& options)
    : state_{std::make_unique<State>(State{Renderer{device}, options})} {
  if (options.threads == 0) {
    state_->limits.threads = std::max(1U, std::thread::hardware_concurrency());
  }
}

CaptureQueue::~CaptureQueue() = default;

void CaptureQueue::add(Scene& scene, CaptureRequest request, Done done) {
  const auto pending = std::make_shared<PendingCapture>();
  pending->bytes = bytes_for(request);
  pending->request = std::move(request);
  pending->done = std::move(done);

  poll();
  while (!state_->has_room_for(pending->bytes)) {
    state_->wait_for_oldest();
  }
  if (state_->count_on_gpu() >= most_on_gpu) {
    state_->run_device(true);
  }

  state_->queue.push_back(pending);
  try {
    state_->draw(scene, pending);
  } catch (const std::exception&) {
    pending->outcome.error = std::current_exception();
  }
  pending->outcome.warnings = state_->renderer.take_warnings();
}

void CaptureQueue::poll() {
  if (state_->count_on_gpu() > 0) {
    state_->run_device(false);
  }
  state_->end_ready();
}

void CaptureQueue::finish() {
  while (!state_->queue.empty()) {
    state_->wait_for_oldest();
  }
}

}  // namespace myriad
