// The command: what a batch prints.
#include <fmt/format.h>

#include <array>
#include <chrono>
#include <myriad/text.hpp>

#include "batch/runner.hpp"
#include "json.hpp"
#include "process.hpp"
#include "progress_bar.hpp"
#include "shared.hpp"

namespace myriad::cli {
namespace {

using Clock = std::chrono::steady_clock;

/// Where stderr is a log, and shows no bar.
constexpr std::chrono::seconds note_every{10};

std::string to_json(const JobResult& result) {
  constexpr std::array statuses{"done", "skipped", "failed"};
  Json line{{"line", result.line}};
  if (result.id != "null") {
    line["id"] = Json::parse(result.id);
  }
  line["status"] = statuses.at(static_cast<std::size_t>(result.status));
  line["ok"] = result.status != JobStatus::failed;
  if (!result.outputs.empty()) {
    line["file"] = utf8(result.file);
    line["output"] = utf8(result.outputs.front());
  }
  for (std::size_t index = 1; index < result.outputs.size(); ++index) {
    line["other_outputs"].push_back(utf8(result.outputs[index]));
  }
  line["frames"] = result.frames;
  if (result.status == JobStatus::failed) {
    line["error"] = result.error;
  }
  if (!result.warnings.empty()) {
    line["warnings"] = result.warnings;
  }
  if (result.stats) {
    line["stats"] = Json::parse(myriad::to_json(*result.stats));
  }
  return to_line(line);
}

class Report {
 public:
  explicit Report(std::string name) : name_{std::move(name)} {}

  void start(std::size_t jobs, std::size_t to_draw) {
    jobs_ = jobs;
    undrawn_ = jobs - to_draw;
    start_ = noted_ = Clock::now();
  }

  void add(const JobResult& result) {
    ++counts_.at(static_cast<std::size_t>(result.status));
    pictures_ += result.status == JobStatus::skipped ? 0 : result.frames;
    if (prints_to_terminal_) {
      ProgressBar::erase();
    }
    fmt::print("{}\n", to_json(result));
    std::fflush(stdout);
    if (result.status == JobStatus::failed) {
      note(fmt::format("{}:{}: {}", name_, result.line, result.error));
    }
    show_progress();
  }

  [[nodiscard]] std::size_t count(JobStatus status) const { return counts_.at(static_cast<std::size_t>(status)); }

  [[nodiscard]] std::string summary() const {
    const std::string left = results() < jobs_ ? fmt::format(", {} left for the next run", jobs_ - results()) : "";
    return fmt::format("{} done, {} skipped, {} failed{}; {} picture{} in {:.2f} s, {:.1f} a second",
                       count(JobStatus::done), count(JobStatus::skipped), count(JobStatus::failed), left, pictures_,
                       pictures_ == 1 ? "" : "s", seconds(), rate());
  }

 private:
  [[nodiscard]] std::size_t results() const { return counts_[0] + counts_[1] + counts_[2]; }
  [[nodiscard]] double seconds() const { return std::chrono::duration<double>{Clock::now() - start_}.count(); }
  [[nodiscard]] double rate() const { return static_cast<double>(pictures_) / std::max(seconds(), 1e-6); }

  void show_progress() {
    if (results() <= undrawn_) {
      return;
    }
    const auto left = static_cast<std::uint64_t>(seconds() * static_cast<double>(jobs_ - results()) /
                                                 static_cast<double>(results() - undrawn_));
    const std::string detail = fmt::format("{} of {}, {:.1f}/s, {}:{:02}:{:02} left", results(), jobs_, rate(),
                                           left / 3600, left / 60 % 60, left % 60);
    bar_.show(static_cast<double>(results()) / static_cast<double>(jobs_), detail);
    if (!shows_bar_ && Clock::now() - noted_ >= note_every) {
      noted_ = Clock::now();
      note(detail);
    }
  }

  std::string name_;
  bool prints_to_terminal_ = is_terminal(stdout);
  bool shows_bar_ = is_terminal(stderr);
  ProgressBar bar_{"Jobs"};
  std::size_t jobs_ = 0;
  std::size_t undrawn_ = 0;
  std::array<std::size_t, 3> counts_{};
  std::uint64_t pictures_ = 0;
  Clock::time_point start_{};
  Clock::time_point noted_{};
};

}  // namespace

void batch(const BatchArguments& arguments) {
  Report report{utf8(arguments.jobs)};
  std::optional<DeferredInterrupt> orderly_stop;
  bool had_device = false;
  const auto make_device = [&](bool last_one_failed) {
    if (last_one_failed) {
      note("warning: the device failed; going on with a new one");
    }
    const Device device = Device::create(arguments.device);
    if (!std::exchange(had_device, true)) {
      note_adapter(device);
    }
    return device;
  };
  run_batch(arguments, {.make_device = make_device,
                        .on_start =
                            [&](std::size_t jobs, std::size_t to_draw) {
                              report.start(jobs, to_draw);
                              orderly_stop.emplace();
                            },
                        .on_result = [&](const JobResult& result) { report.add(result); }});
  if (report.count(JobStatus::failed) > 0 && !DeferredInterrupt::requested()) {
    throw std::runtime_error{report.summary()};
  }
  note(report.summary());
}

}  // namespace myriad::cli
