#include "render/capture_queue.hpp"

#include <algorithm>
#include <future>
#include <numeric>

#include "process.hpp"

namespace myriad::cli {
namespace {

constexpr std::ptrdiff_t most_on_gpu = 4;

CaptureOptions options_for(const FrameRequest& request) {
  const auto wants = [&](Channel channel) {
    return std::ranges::any_of(request.outputs, [&](const Output& output) { return output.channel == channel; });
  };
  return {.view = request.view,
          .color = wants(Channel::color),
          .depth = wants(Channel::depth),
          .normals = wants(Channel::normal),
          .ids = wants(Channel::id),
          .labels = wants(Channel::label)};
}

bool has_data(const CaptureOptions& options) {
  return options.depth || options.normals || options.ids || options.labels;
}

/// For the read-back, the images and their encoded forms.
std::uint64_t bytes_for(const FrameRequest& request) {
  const CaptureOptions options = options_for(request);
  return std::uint64_t{request.size.width} * request.size.height *
         ((options.color ? 12 : 0) + (has_data(options) ? 48 : 0));
}

}  // namespace

struct CaptureQueue::PendingCapture {
  FrameRequest request;
  Done done;
  std::uint64_t bytes = 0;
  int captures_left = 0;
  Capture capture{};
  CaptureOutcome outcome{};
  std::optional<DeferredInterrupt> whole_files{};
  std::future<void> saved{};  // last, so that it is waited for before the rest goes

  [[nodiscard]] bool on_gpu() const { return captures_left > 0 && !outcome.error; }

  void receive(Result<Capture>& result) {
    --captures_left;
    try {
      Capture& part = result.get();
      // With a ground, the colour comes first and the other channels follow.
      if (!capture.color.empty()) {
        part.color = std::move(capture.color);
        part.stats = std::move(capture.stats);
      }
      capture = std::move(part);
      if (captures_left == 0 && !outcome.error) {
        outcome.stats = capture.stats;
        whole_files.emplace();
        saved = std::async(std::launch::async, [this] { save_all(); });
      }
    } catch (const std::exception&) {
      outcome.error = std::current_exception();
    }
  }

  void save_all() {
    for (const Output& output : request.outputs) {
      save(capture, output);
    }
    capture = {};
  }
};

CaptureQueue::CaptureQueue(const Device& device, const Budget& budget) : renderer_{device}, budget_{budget} {}

CaptureQueue::~CaptureQueue() = default;

void CaptureQueue::take(Scene& scene, FrameRequest request, Done done) {
  const auto pending = std::make_shared<PendingCapture>();
  pending->bytes = bytes_for(request);
  pending->request = std::move(request);
  pending->done = std::move(done);

  poll();
  const auto is_full = [&] {
    const auto add_bytes = [](std::uint64_t sum, const auto& other) { return sum + other->bytes; };
    return pending_.size() >= std::size_t{budget_.threads} + most_on_gpu ||
           std::accumulate(pending_.begin(), pending_.end(), pending->bytes, add_bytes) > budget_.bytes;
  };
  while (!pending_.empty() && is_full()) {
    wait_for_oldest();
  }
  if (std::ranges::count_if(pending_, &PendingCapture::on_gpu) >= most_on_gpu) {
    run_device(true);
  }

  pending_.push_back(pending);
  try {
    capture(scene, pending);
  } catch (const std::exception&) {
    pending->outcome.error = std::current_exception();
  }
  pending->outcome.warnings = renderer_.take_warnings();
}

void CaptureQueue::capture(Scene& scene, const std::shared_ptr<PendingCapture>& pending) {
  const FrameRequest& request = pending->request;
  const auto start = [&](const CaptureOptions& options) {
    renderer_.capture(scene, request.camera, request.size, options,
                      [weak = std::weak_ptr{pending}](Result<Capture> result) {
                        if (const std::shared_ptr<PendingCapture> waiting = weak.lock()) {
                          waiting->receive(result);
                        }
                      });
  };
  CaptureOptions options = options_for(request);
  pending->captures_left = 1;
  if (request.ground && has_data(options) && options.color) {
    pending->captures_left = 2;
    request.ground.set_visible(true);
    start({.view = options.view});
    options.color = options.view.statistics = false;
  }
  if (request.ground) {
    request.ground.set_visible(options.color);
  }
  start(options);
}

void CaptureQueue::run_device(bool to_the_end) {
  std::exception_ptr error;
  try {
    to_the_end ? renderer_.device().wait() : renderer_.device().poll();
  } catch (const Error&) {
    error = std::current_exception();
  }
  for (const std::shared_ptr<PendingCapture>& pending : pending_) {
    if (pending->on_gpu() && (error || to_the_end)) {
      pending->outcome.error =
          error ? error : std::make_exception_ptr(Error{ErrorCode::device, "the GPU gave no picture"});
    }
  }
}

void CaptureQueue::pass_on() {
  while (!pending_.empty() && !pending_.front()->on_gpu()) {
    const std::shared_ptr<PendingCapture> pending = pending_.front();
    if (pending->saved.valid()) {
      if (pending->saved.wait_for(std::chrono::seconds{0}) != std::future_status::ready) {
        return;
      }
      try {
        pending->saved.get();
      } catch (const std::exception&) {
        pending->outcome.error = std::current_exception();
      }
    }
    pending_.pop_front();
    pending->done(pending->outcome);
  }
}

void CaptureQueue::wait_for_oldest() {
  if (std::ranges::any_of(pending_, &PendingCapture::on_gpu)) {
    run_device(true);
  }
  if (const std::future<void>& saved = pending_.front()->saved; saved.valid()) {
    saved.wait();
  }
  pass_on();
}

void CaptureQueue::poll() {
  if (std::ranges::any_of(pending_, &PendingCapture::on_gpu)) {
    run_device(false);
  }
  pass_on();
}

void CaptureQueue::finish() {
  while (!pending_.empty()) {
    wait_for_oldest();
  }
}

}  // namespace myriad::cli
