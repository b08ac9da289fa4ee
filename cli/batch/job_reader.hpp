#pragma once

#include <string_view>

#include "options.hpp"

namespace myriad::cli {

/// What a line of a job file asks for.
struct JobRequest {
  RenderArguments arguments{};
  std::string id = "null";   ///< The user's own, as JSON.
  std::size_t settings = 0;  ///< A hash of all its options, in whatever order and spelling.
  /// Those of its options that can change the scene or the view's settings: all but its camera's and its outputs'
  /// names.
  std::string staging{};
};

/// Reads lines with the table of `render`'s options, which it builds once.
class JobReader {
 public:
  explicit JobReader(const BatchArguments& batch);
  JobReader(const JobReader&) = delete;
  JobReader& operator=(const JobReader&) = delete;

  /// Raises a UsageError that names the key. `request` then has its id, if the line is JSON.
  void read(std::string_view line, JobRequest& request);

 private:
  /// For each option of the table, the values that it is given, as on a command line.
  using Words = std::vector<std::vector<std::string>>;

  [[nodiscard]] std::optional<std::size_t> find(const std::string& name) const;
  [[nodiscard]] Words words_of(std::string_view line, std::string& id) const;

  DeviceOptions device_;
  RenderArguments arguments_;  // which the table writes into
  Options table_;
  std::map<std::string, std::size_t> by_name_;
  Words defaults_;
};

}  // namespace myriad::cli
