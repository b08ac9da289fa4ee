#pragma once

#include <chrono>
#include <myriad/files.hpp>
#include <string>

namespace myriad::cli {

/// A line on stderr that shows only on a terminal, and only once the work has taken a while. For the main thread.
class ProgressBar {
 public:
  explicit ProgressBar(std::string label);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { erase(); }

  /// `done` runs from 0 to 1.
  void show(double done, const std::string& detail = {});
  /// For a step of the work that takes it from `from` to `to`. It cancels the step at a deferred Ctrl-C.
  [[nodiscard]] OnProgress part(double from, double to);
  /// Frees the line for other text, until the next `show`.
  static void erase();

 private:
  std::string label_;
  bool on_terminal_;
  std::chrono::steady_clock::time_point due_;
};

}  // namespace myriad::cli
