// One case of bench/sweep.py. With no arguments, lists the cases and their counts.
#include <fmt/ranges.h>

#include "trial.hpp"

int main(int count, char** values) try {
  using namespace myriad::sweep;
  const std::vector<std::string> arguments{values + 1, values + count};
  const auto number = [&](std::size_t index) { return static_cast<std::uint32_t>(std::stoul(arguments.at(index))); };
  for (const std::span<const Case> cases : {edit_cases(), scene_cases(), file_cases(), viewer_cases()}) {
    for (const Case& listed : cases) {
      if (arguments.empty()) {
        fmt::print("{} {}\n", listed.name, fmt::join(listed.counts, " "));
      } else if (arguments.size() == 5 && arguments[0] == listed.name) {
        Trial trial{number(1), {number(2), number(3)}, arguments[4]};
        listed.run(trial);
        return 0;
      }
    }
  }
  if (!arguments.empty()) {
    std::fputs("usage: myriad-sweep [CASE COUNT WIDTH HEIGHT FOLDER]\n", stderr);
  }
  return arguments.empty() ? 0 : 2;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
