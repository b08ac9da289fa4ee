#pragma once

#include <myriad/stats.hpp>

#include "commands.hpp"

namespace myriad::cli {

enum class JobStatus : std::uint8_t { done, skipped, failed };

struct JobResult {
  std::size_t line = 0;
  std::string id = "null";  ///< As JSON.
  JobStatus status = JobStatus::done;
  std::filesystem::path file{};
  std::vector<std::filesystem::path> outputs{};  ///< Of its first frame.
  std::uint32_t frames = 0;
  std::string error{};
  std::vector<std::string> warnings{};
  std::optional<FrameStats> stats{};  ///< Of its last frame.
};

/// All are called on the thread of `run_batch`.
struct BatchHooks {
  /// The first device, unless there is nothing to draw, and another for each that fails or has grown too large.
  std::function<Device(bool last_one_failed)> make_device;
  /// How many results there will be, and how many of them need drawing.
  std::function<void(std::size_t jobs, std::size_t to_draw)> on_start;
  std::function<void(const JobResult&)> on_result;
};

/// Does the shard's jobs, until they are done or there is a deferred interrupt. A job's error is in its result; one is
/// raised only for the job file itself, or if no device can be had.
void run_batch(const BatchArguments& arguments, const BatchHooks& hooks);

}  // namespace myriad::cli
