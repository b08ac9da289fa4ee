#pragma once

#include "batch/job_reader.hpp"
#include "claims.hpp"
#include "render/outputs.hpp"

namespace myriad::cli {

/// A line of the job file that is not blank. It is read again when its turn comes, so a long file takes little memory.
struct Job {
  std::string_view text{};
  std::size_t line = 0;
  /// Equal for jobs that can share what is loaded.
  std::size_t model = 0;
  std::size_t panorama = 0;
  std::string error{};  ///< Why it cannot be done.
};

/// A job file, checked as a whole, so that all shards agree on which line fails when two have the same output.
class Plan {
 public:
  Plan(const BatchArguments& batch, JobReader& reader);
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;

  /// This shard's jobs, grouped by model and then by environment.
  [[nodiscard]] const std::vector<Job>& jobs() const { return jobs_; }
  /// Before a job writes anything: raises a UsageError if a line of any shard reads or writes one of these files.
  void claim(std::span<const std::filesystem::path> outputs, const Job& job);

 private:
  void claim_outputs(Job& job);
  void claim_named_files();

  JobReader& reader_;
  std::string text_;
  std::vector<Job> jobs_;
  Claims claims_;
  std::vector<Job> unread_;  // the first job of each model whose own files are not yet claimed
};

}  // namespace myriad::cli
