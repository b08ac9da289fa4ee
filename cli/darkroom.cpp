#include "darkroom.hpp"

#include <algorithm>
#include <future>
#include <numeric>

#include "process.hpp"

namespace myriad::cli {
namespace {

constexpr std::ptrdiff_t most_on_gpu = 4;

CaptureOptions options_for(const Shot& shot) {
  const auto wants = [&](Channel channel) {
    return std::ranges::any_of(shot.outputs, [&](const Output& output) { return output.channel == channel; });
  };
  return {.view = shot.view,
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
std::uint64_t bytes_for(const Shot& shot) {
  const CaptureOptions options = options_for(shot);
  return std::uint64_t{shot.size.width} * shot.size.height * ((options.color ? 12 : 0) + (has_data(options) ? 48 : 0));
}

}  // namespace

struct Darkroom::Print {
  Shot shot;
  Done done;
  std::uint64_t bytes = 0;
  int captures_left = 0;
  Capture capture{};
  Developed developed{};
  std::optional<DeferredInterrupt> whole_files{};
  std::future<void> saved{};  // last, so that it is waited for before the rest goes

  [[nodiscard]] bool on_gpu() const { return captures_left > 0 && !developed.error; }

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
      if (captures_left == 0 && !developed.error) {
        developed.stats = capture.stats;
        whole_files.emplace();
        saved = std::async(std::launch::async, [this] { save_all(); });
      }
    } catch (const std::exception&) {
      developed.error = std::current_exception();
    }
  }

  void save_all() {
    for (const Output& output : shot.outputs) {
      save(capture, output);
    }
    capture = {};
  }
};

Darkroom::Darkroom(const Device& device, const Budget& budget) : renderer_{device}, budget_{budget} {}

Darkroom::~Darkroom() = default;

void Darkroom::take(Scene& scene, Shot shot, Done done) {
  const auto print = std::make_shared<Print>();
  print->bytes = bytes_for(shot);
  print->shot = std::move(shot);
  print->done = std::move(done);

  poll();
  const auto is_full = [&] {
    const auto add_bytes = [](std::uint64_t sum, const auto& other) { return sum + other->bytes; };
    return prints_.size() >= std::size_t{budget_.threads} + most_on_gpu ||
           std::accumulate(prints_.begin(), prints_.end(), print->bytes, add_bytes) > budget_.bytes;
  };
  while (!prints_.empty() && is_full()) {
    wait_for_oldest();
  }
  if (std::ranges::count_if(prints_, &Print::on_gpu) >= most_on_gpu) {
    run_device(true);
  }

  prints_.push_back(print);
  try {
    capture(scene, print);
  } catch (const std::exception&) {
    print->developed.error = std::current_exception();
  }
  print->developed.warnings = renderer_.take_warnings();
}

void Darkroom::capture(Scene& scene, const std::shared_ptr<Print>& print) {
  const Shot& shot = print->shot;
  const auto start = [&](const CaptureOptions& options) {
    renderer_.capture(scene, shot.camera, shot.size, options, [weak = std::weak_ptr{print}](Result<Capture> result) {
      if (const std::shared_ptr<Print> waiting = weak.lock()) {
        waiting->receive(result);
      }
    });
  };
  CaptureOptions options = options_for(shot);
  print->captures_left = 1;
  if (shot.ground && has_data(options) && options.color) {
    print->captures_left = 2;
    shot.ground.set_visible(true);
    start({.view = options.view});
    options.color = options.view.statistics = false;
  }
  if (shot.ground) {
    shot.ground.set_visible(options.color);
  }
  start(options);
}

void Darkroom::run_device(bool to_the_end) {
  std::exception_ptr error;
  try {
    to_the_end ? renderer_.device().wait() : renderer_.device().poll();
  } catch (const Error&) {
    error = std::current_exception();
  }
  for (const std::shared_ptr<Print>& print : prints_) {
    if (print->on_gpu() && (error || to_the_end)) {
      print->developed.error =
          error ? error : std::make_exception_ptr(Error{ErrorCode::device, "the GPU gave no picture"});
    }
  }
}

void Darkroom::pass_on() {
  while (!prints_.empty() && !prints_.front()->on_gpu()) {
    const std::shared_ptr<Print> print = prints_.front();
    if (print->saved.valid()) {
      if (print->saved.wait_for(std::chrono::seconds{0}) != std::future_status::ready) {
        return;
      }
      try {
        print->saved.get();
      } catch (const std::exception&) {
        print->developed.error = std::current_exception();
      }
    }
    prints_.pop_front();
    print->done(print->developed);
  }
}

void Darkroom::wait_for_oldest() {
  if (std::ranges::any_of(prints_, &Print::on_gpu)) {
    run_device(true);
  }
  if (const std::future<void>& saved = prints_.front()->saved; saved.valid()) {
    saved.wait();
  }
  pass_on();
}

void Darkroom::poll() {
  if (std::ranges::any_of(prints_, &Print::on_gpu)) {
    run_device(false);
  }
  pass_on();
}

void Darkroom::finish() {
  while (!prints_.empty()) {
    wait_for_oldest();
  }
}

}  // namespace myriad::cli
