#pragma once

#include <myriad/stats.hpp>

#include "gpu/commands.hpp"

namespace myriad::render {

/// A frame's steps, timed on the CPU and on the GPU. Switched off, it reads no clock.
class Timeline {
 public:
  struct Measured {
    std::vector<PassTime> steps;
    std::uint64_t upload_bytes = 0;
    std::uint64_t draws = 0;
    gpu::Timestamps timestamps;
    double nanoseconds_a_tick = 1;

    /// Each step with the GPU time of the passes of its name. Once the GPU has finished the frame.
    [[nodiscard]] std::vector<PassTime> with_gpu_times() const;
  };

  Timeline(bool on, gpu::Commands& commands);

  /// Ends the step before.
  void begin(std::string_view step);
  [[nodiscard]] Measured end();

 private:
  void close(double now);
  bool on_;
  gpu::Commands& commands_;
  std::uint64_t uploaded_before_;
  std::uint64_t draws_before_;
  std::vector<PassTime> steps_;
};

}  // namespace myriad::render
