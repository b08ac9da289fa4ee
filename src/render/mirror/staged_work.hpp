#pragma once

#include "base/parallel.hpp"
#include "gpu/commands.hpp"

namespace myriad::render {

/// Fills staged memory on all cores, some megabytes at a time. Nothing else may relieve the commands until `finish`.
class StagedWork {
 public:
  StagedWork(JobRunner& jobs, gpu::Commands& commands) : jobs_{jobs}, commands_{commands} {}

  /// As Commands::stage. What `fill` reads must stay until `finish`.
  void stage(const gpu::Buffer& buffer, std::uint64_t offset, std::uint64_t bytes,
             std::function<void(std::span<std::byte>)> fill) {
    parts_.push_back({commands_.stage(buffer, offset, bytes), std::move(fill)});
    bytes_ += bytes;
    if (bytes_ >= 2 * gpu::Commands::piece_bytes) {
      finish();
    }
  }

  void finish() {
    const auto job_count = static_cast<std::size_t>(bytes_ / part_bytes) + 1;
    parallel_for(jobs_, parts_.size(), std::max<std::size_t>(parts_.size() / job_count, 1),
                 [&](std::size_t begin, std::size_t end) {
                   for (const Part& part : std::span{parts_}.subspan(begin, end - begin)) {
                     part.fill(part.memory);
                   }
                 });
    parts_.clear();
    bytes_ = 0;
    commands_.relieve();
  }

  /// About what one job fills. Larger uploads should come in such parts.
  static constexpr std::uint64_t part_bytes = 512 << 10;

 private:
  struct Part {
    std::span<std::byte> memory;
    std::function<void(std::span<std::byte>)> fill;
  };
  JobRunner& jobs_;
  gpu::Commands& commands_;
  std::vector<Part> parts_;
  std::uint64_t bytes_ = 0;
};

}  // namespace myriad::render
