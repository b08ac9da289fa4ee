#include "scene/appearance_index.hpp"

#include <utility>

namespace myriad::detail {

void AppearanceIndex::place(Entry entry) {
  std::uint32_t at = entry.hash & mask();
  while (entries_[at].appearance != none) {
    at = (at + 1) & mask();
  }
  entries_[at] = entry;
}

void AppearanceIndex::insert(const AppearanceKey& key, std::uint32_t appearance) {
  if (4 * (count_ + 1) > entries_.size()) {
    for (const Entry& entry : std::exchange(entries_, std::vector<Entry>(2 * entries_.size()))) {
      if (entry.appearance != none) {
        place(entry);
      }
    }
  }
  place({hash_of(key), appearance});
  ++count_;
}

void AppearanceIndex::erase(const AppearanceKey& key, std::uint32_t appearance) {
  std::uint32_t at = hash_of(key) & mask();
  while (entries_[at].appearance != appearance) {
    at = (at + 1) & mask();
  }
  entries_[at] = {};
  --count_;
  // Those that follow may have been pushed past the gap, so they are placed again.
  for (at = (at + 1) & mask(); entries_[at].appearance != none; at = (at + 1) & mask()) {
    place(std::exchange(entries_[at], {}));
  }
}

}  // namespace myriad::detail
