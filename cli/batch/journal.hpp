#pragma once

#include <fstream>
#include <set>
#include <span>
#include <unordered_map>

#include "batch/job_reader.hpp"

namespace myriad::cli {

/// The file that this shard appends to, and then all that earlier runs left. None if the batch keeps no state.
[[nodiscard]] std::vector<std::filesystem::path> state_files(const BatchArguments& batch);

/// Which jobs are finished, in a folder where each shard appends to a file of its own and reads those of all.
/// A job counts as finished while its options, and the size and time of all that it read and wrote, stay the same.
class Journal {
 public:
  /// With jobs from a pipe and no --state, it notes nothing.
  explicit Journal(const BatchArguments& batch);

  /// If it is finished, how many frames it had.
  [[nodiscard]] std::optional<std::uint32_t> finished(const JobRequest& request);
  /// Notes the files of a model, as they are now. Returns the stamp to give to `add`.
  [[nodiscard]] std::size_t add_inputs(std::span<const std::filesystem::path> files);
  void add(const JobRequest& request, std::uint32_t frames, std::size_t inputs);

  /// Removes the half-written drafts that a killed run left of a file that this process is about to write.
  void remove_drafts(const std::filesystem::path& output);

 private:
  struct Entry {
    std::uint32_t frames = 0;
    std::size_t inputs = 0;
    std::size_t outputs = 0;
  };
  struct Inputs {
    std::vector<std::filesystem::path> files{};
    std::optional<bool> are_unchanged{};
  };

  void read(const std::filesystem::path& file);
  void append(const std::string& line);

  std::filesystem::path file_;
  std::ofstream stream_;
  bool is_resumed_ = false;
  std::unordered_multimap<std::size_t, Entry> entries_;
  std::unordered_map<std::size_t, Inputs> inputs_;
  /// For each folder of outputs, the drafts that lay in it before this run wrote there.
  std::map<std::filesystem::path, std::set<std::string>> drafts_;
};

}  // namespace myriad::cli
