#include "render/report/timeline.hpp"

#include <algorithm>
#include <chrono>

namespace myriad::render {
namespace {

double now_ms() {
  return std::chrono::duration<double, std::milli>{std::chrono::steady_clock::now().time_since_epoch()}.count();
}

}  // namespace

Timeline::Timeline(bool on, gpu::Commands& commands)
    : on_{on}, commands_{commands}, uploaded_before_{commands.uploaded_bytes()}, draws_before_{commands.draws()} {
  if (on) {
    commands.start_timing();
  }
}

void Timeline::close(double now) {
  if (!steps_.empty()) {
    steps_.back().cpu_ms = now - steps_.back().cpu_start_ms;
  }
}

void Timeline::begin(std::string_view step) {
  if (on_) {
    const double now = now_ms();
    close(now);
    steps_.push_back({.name = std::string{step}, .cpu_start_ms = now});
  }
}

Timeline::Measured Timeline::end() {
  close(now_ms());
  return {std::move(steps_), commands_.uploaded_bytes() - uploaded_before_, commands_.draws() - draws_before_,
          commands_.stop_timing(), commands_.context().capabilities().timestamp_nanoseconds};
}

std::vector<PassTime> Timeline::Measured::with_gpu_times() const {
  std::vector<PassTime> timed = steps;
  if (!timestamps.ticks) {
    return timed;
  }
  const std::span<const std::uint64_t> ticks = timestamps.ticks->as<std::uint64_t>();
  const auto ms_between = [&](std::uint64_t from, std::uint64_t to) {
    return to > from ? static_cast<double>(to - from) * nanoseconds_a_tick * 1e-6 : 0;
  };
  for (std::size_t pass = 0; pass < timestamps.passes.size(); ++pass) {
    const auto step = std::ranges::find(timed, timestamps.passes[pass], &PassTime::name);
    if (step != timed.end()) {
      step->gpu_start_ms = step->gpu_ms > 0 ? step->gpu_start_ms : ms_between(ticks[0], ticks[2 * pass]);
      step->gpu_ms += ms_between(ticks[2 * pass], ticks[(2 * pass) + 1]);
    }
  }
  return timed;
}

}  // namespace myriad::render
