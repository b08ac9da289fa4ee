#include "progress_bar.hpp"

#include <fmt/format.h>

#include <indicators/block_progress_bar.hpp>
#include <sstream>

#include "process.hpp"
#include "shared.hpp"

namespace myriad::cli {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds first_shown_after{500};
constexpr std::chrono::milliseconds shown_every{100};
constexpr std::size_t bar_columns = 20;

std::size_t shown_columns = 0;

}  // namespace

ProgressBar::ProgressBar(std::string label)
    : label_{std::move(label)}, on_terminal_{is_terminal(stderr)}, due_{Clock::now() + first_shown_after} {}

void ProgressBar::show(double done, const std::string& detail) {
  if (!on_terminal_ || Clock::now() < due_) {
    return;
  }
  due_ = Clock::now() + shown_every;
  // The library's bar classes are not used: they set the global locale, and throw if it is not installed.
  std::ostringstream bar;
  indicators::details::BlockProgressScaleWriter{bar, bar_columns}.write(static_cast<float>(100 * done));
  const std::string after = fmt::format("| {:3}% {}", static_cast<int>(100 * done), detail);
  const std::size_t before = label_.size() + 2 + bar_columns;
  shown_columns = std::max(shown_columns, before + after.size());
  fmt::print(stderr, "\r{} |{}{:{}}", label_, bar.str(), after, shown_columns - before);
}

OnProgress ProgressBar::part(double from, double to) {
  const auto whole = [this](double done) {
    show(done);
    return !DeferredInterrupt::requested();
  };
  return part_of(whole, from, to);
}

void ProgressBar::erase() {
  if (shown_columns > 0) {
    fmt::print(stderr, "\r{:{}}\r", "", shown_columns);
    shown_columns = 0;
  }
}

}  // namespace myriad::cli
