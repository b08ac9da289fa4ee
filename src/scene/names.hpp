#pragma once

#include <functional>
#include <string>

namespace myriad::detail {

/// For an error that says what there is to choose from: `"a", "b"`, or `none`.
template <class Items, class NameOf = std::identity>
[[nodiscard]] std::string quoted_names(const Items& items, const NameOf& name_of = {}) {
  std::string names;
  for (const auto& item : items) {
    names += (names.empty() ? "\"" : ", \"") + std::invoke(name_of, item) + '"';
  }
  return names.empty() ? "none" : names;
}

}  // namespace myriad::detail
