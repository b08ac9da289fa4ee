#include "formats/document/spelling.hpp"

#include <algorithm>
#include <array>
#include <myriad/text.hpp>
#include <numeric>

#include "formats/text.hpp"

namespace myriad::formats::document {
namespace {

/// The edit distance, where swapping two neighbours is one edit, and letter case is ignored.
std::size_t edits_between(std::string_view one, std::string_view other) {
  constexpr std::size_t longest = 100;
  const std::string from = lower_case(one.substr(0, longest));
  const std::string to = lower_case(other.substr(0, longest));
  std::array<std::array<std::size_t, longest + 1>, 3> rows{};
  std::iota(rows[0].begin(), rows[0].end(), 0);
  for (std::size_t line = 1; line <= from.size(); ++line) {
    auto& row = rows[line % 3];
    const auto& above = rows[(line + 2) % 3];
    row[0] = line;
    for (std::size_t at = 1; at <= to.size(); ++at) {
      row[at] = std::min({above[at] + 1, row[at - 1] + 1, above[at - 1] + (from[line - 1] != to[at - 1] ? 1 : 0)});
      if (line > 1 && at > 1 && from[line - 1] == to[at - 2] && from[line - 2] == to[at - 1]) {
        row[at] = std::min(row[at], rows[(line + 1) % 3][at - 2] + 1);
      }
    }
  }
  return rows[from.size() % 3][to.size()];
}

}  // namespace

std::string_view nearest_name(std::string_view name, std::span<const std::string_view> known, std::size_t most_edits) {
  std::string_view nearest;
  for (const std::string_view candidate : known) {
    if (const std::size_t edits = edits_between(name, candidate);
        edits < most_edits || (edits == most_edits && nearest.empty())) {
      most_edits = edits;
      nearest = candidate;
    }
  }
  return nearest;
}

std::string suggestion(std::string_view nearest) {
  return nearest.empty() ? "" : " (did you mean " + quote(nearest) + "?)";
}

}  // namespace myriad::formats::document
