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

using render::has_color;
using render::has_data;

constexpr std::ptrdiff_t most_on_gpu = 4;

/// For the read-back, the images and their encoded forms.
std::uint64_t bytes_for(const CaptureRequest& request) {
  return std::uint64_t{request.size.width} * request.size.height *
         ((request.options.color ? 12 : 0) + (has_data(request.options) || request.options.linear_color ? 48 : 0));
}

struct PendingCapture {
  CaptureRequest request;
  CaptureQueue::Done done;
  std::uint64_t bytes = 0;
  int captures_left = 0;
  bool leads = true;  // It is alone, or the first of those that are drawn together.
  std::vector<std::function<Capture()>> parts{};
  CaptureOutcome outcome{};
  std::future<void> processed{};  // last, so that it is waited for before the rest is destroyed

  [[nodiscard]] bool on_gpu() const { return captures_left > 0 && !outcome.error; }

  /// `take` gives the way to a part of the capture, or raises its error.
  template <class Take>
  void receive(const Take& take) {
    --captures_left;
    try {
      parts.push_back(take());
      if (captures_left == 0 && !outcome.error && request.process) {
        processed = std::async(std::launch::async, [this] { request.process(joined()); });
      }
    } catch (const std::exception&) {
      outcome.error = std::current_exception();
    }
  }

  /// Of two draws, the first has the colour and the second the other channels.
  [[nodiscard]] Capture joined() const {
    Capture all = parts.back()();
    if (parts.size() > 1) {
      Capture first = parts.front()();
      all.color = std::move(first.color);
      all.linear_color = std::move(first.linear_color);
      all.stats = std::move(first.stats);
    }
    return all;
  }
};

using Pending = std::vector<std::shared_ptr<PendingCapture>>;

}  // namespace

struct CaptureQueue::State {
  Renderer renderer;
  CaptureQueueOptions limits;
  std::deque<std::shared_ptr<PendingCapture>> queue{};

  [[nodiscard]] bool has_room_for(std::uint64_t bytes) const {
    const auto add_bytes = [](std::uint64_t sum, const auto& pending) { return sum + pending->bytes; };
    return queue.empty() || (std::ranges::count_if(queue, &PendingCapture::leads) < limits.threads + most_on_gpu &&
                             queue.size() < most_on_gpu * (limits.threads + std::size_t{most_on_gpu}) &&
                             std::accumulate(queue.begin(), queue.end(), bytes, add_bytes) <= limits.bytes);
  }

  [[nodiscard]] std::ptrdiff_t count_on_gpu() const {
    return std::ranges::count_if(queue, [](const auto& pending) { return pending->leads && pending->on_gpu(); });
  }

  void start_alone(const Scene& scene, const std::shared_ptr<PendingCapture>& pending, const CaptureOptions& channels) {
    renderer.capture(scene, pending->request.camera, pending->request.size, channels,
                     [weak = std::weak_ptr{pending}](Result<Capture> result) {
                       if (const std::shared_ptr<PendingCapture> waiting = weak.lock()) {
                         waiting->receive([&] {
                           const auto part = std::make_shared<Capture>(std::move(result.get()));
                           waiting->outcome.stats = part->stats ? part->stats : waiting->outcome.stats;
                           return [part] { return std::move(*part); };
                         });
                       }
                     });
  }

  void start_together(const Scene& scene, const Pending& all, const CaptureOptions& channels) {
    std::vector<Camera> cameras(all.size());
    std::ranges::transform(all, cameras.begin(), [](const auto& pending) { return pending->request.camera; });
    renderer.render_views(
        scene, cameras, all.front()->request.size, channels, {.as_captures = true},
        [weak = std::vector<std::weak_ptr<PendingCapture>>{all.begin(), all.end()}](Result<Captures> result) {
          for (std::size_t view = 0; view < weak.size(); ++view) {
            if (const std::shared_ptr<PendingCapture> waiting = weak[view].lock()) {
              waiting->receive([&] { return [captures = result.get(), view] { return captures.capture(view); }; });
            }
          }
        });
  }

  void draw(Scene& scene, const Pending& all) {
    const CaptureRequest& request = all.front()->request;
    const auto start = [&](const CaptureOptions& channels) {
      all.size() == 1 ? start_alone(scene, all.front(), channels) : start_together(scene, all, channels);
      std::ranges::for_each(all, [](const auto& pending) { ++pending->captures_left; });
    };
    CaptureOptions options = request.options;
    if (!request.color_only || !has_data(options) || !request.color_only.visible()) {
      start(options);
      return;
    }
    if (has_color(options)) {
      start({.view = options.view, .automatic_levels = options.automatic_levels, .linear_color = options.linear_color});
      options.color = options.linear_color = options.view.statistics = false;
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
  std::vector<std::pair<CaptureRequest, Done>> one;
  one.emplace_back(std::move(request), std::move(done));
  add_together(scene, std::move(one));
}

void CaptureQueue::add_together(Scene& scene, std::vector<std::pair<CaptureRequest, Done>> requests) {
  Pending all;
  std::uint64_t bytes = 0;
  for (auto& [request, done] : requests) {
    const std::uint64_t own = bytes_for(request);
    all.push_back(std::make_shared<PendingCapture>(PendingCapture{std::move(request), std::move(done), own}));
    all.back()->leads = all.size() == 1;
    bytes += own;
    const CaptureRequest& first = all.front()->request;
    const CaptureRequest& added = all.back()->request;
    if (all.size() > 1 && (added.size != first.size || added.options != first.options ||
                           added.color_only != first.color_only || added.options.view.statistics)) {
      throw Error{ErrorCode::invalid_argument,
                  "requests that are drawn together must have one size, the same options and no statistics"};
    }
  }
  if (all.empty()) {
    return;
  }

  poll();
  while (!state_->has_room_for(bytes)) {
    state_->wait_for_oldest();
  }
  if (state_->count_on_gpu() >= most_on_gpu) {
    state_->run_device(true);
  }

  state_->queue.insert(state_->queue.end(), all.begin(), all.end());
  try {
    state_->draw(scene, all);
  } catch (const std::exception&) {
    std::ranges::for_each(all, [](const auto& pending) { pending->outcome.error = std::current_exception(); });
  }
  all.front()->outcome.warnings = state_->renderer.take_warnings();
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
