#pragma once

#include <unordered_map>

#include "batch/job_reader.hpp"
#include "outputs.hpp"

namespace myriad::cli {

/// A line of the job file that is not blank. It is read again when its turn comes, so a long file takes little memory.
struct Job {
  std::string_view text{};
  std::size_t line = 0;
  /// Equal for jobs that can share what is loaded.
  std::size_t subject = 0;
  std::size_t panorama = 0;
  std::string error{};  ///< Why it cannot be done.
};

/// Which line writes which file.
class Claims {
 public:
  /// Raises a UsageError if another line writes the file, or any line reads it.
  void write(const std::filesystem::path& file, std::size_t line);
  /// Returns the line that had claimed to write it, if any.
  std::optional<std::size_t> read(const std::filesystem::path& file, std::size_t line);

 private:
  struct Claim {
    std::size_t line = 0;
    bool writes = false;
  };

  [[nodiscard]] std::size_t key_of(const std::filesystem::path& file);

  std::unordered_map<std::size_t, Claim> claims_;
  std::map<std::filesystem::path, std::filesystem::path> real_folders_;
};

/// A job file, checked as a whole: so all shards agree on which of two lines with one output fails.
class Plan {
 public:
  Plan(const BatchArguments& batch, JobReader& reader);
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;

  /// Of this shard, with those of one model, and then of one environment, together.
  [[nodiscard]] const std::vector<Job>& jobs() const { return jobs_; }
  [[nodiscard]] Claims& claims() { return claims_; }

 private:
  std::string text_;
  std::vector<Job> jobs_;
  Claims claims_;
};

}  // namespace myriad::cli
