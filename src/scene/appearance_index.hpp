#pragma once

#include <bit>
#include <vector>

#include "scene/assets.hpp"

namespace myriad::detail {

/// Finds an appearance by its key: open addressing, with the keys left in the pool.
class AppearanceIndex {
 public:
  /// `none` if there is none.
  [[nodiscard]] std::uint32_t find(const AppearanceKey& key, const Pool<Appearance>& appearances) const {
    const std::uint32_t hash = hash_of(key);
    for (std::uint32_t place = hash & mask(); entries_[place].appearance != none; place = (place + 1) & mask()) {
      if (entries_[place].hash == hash && appearances[entries_[place].appearance].key == key) {
        return entries_[place].appearance;
      }
    }
    return none;
  }
  void insert(const AppearanceKey& key, std::uint32_t appearance);
  void erase(const AppearanceKey& key, std::uint32_t appearance);

 private:
  struct Entry {
    std::uint32_t hash = 0;
    std::uint32_t appearance = none;
  };

  /// A generation alone tells a pool's values apart.
  [[nodiscard]] static std::uint32_t hash_of(const AppearanceKey& key) {
    // Given a shift by 32, GCC reloads a spilled `pose_bounds` as 8 bytes, which waits for every earlier store.
    const std::uint64_t variant = (key.pose_bounds * 0x100000001b3ULL) + (key.customisation * 16ULL) +
                                  (key.billboard ? 8 : 0) + (key.sprite ? 4 : 0) + (key.mirrored ? 2 : 0) +
                                  (key.translucent ? 1 : 0) +
                                  (std::bit_cast<std::uint32_t>(key.draw_distance) * 0x9e3779b1ULL);
    const std::uint64_t sum = (key.mesh.generation * 0x9e3779b97f4a7c15ULL) +
                              (key.material.generation * 0xc2b2ae3d27d4eb4fULL) +
                              (key.levels.generation * 0x165667b19e3779f9ULL) + (variant * 0xd6e8feb86659fd93ULL);
    return static_cast<std::uint32_t>(((sum ^ (sum >> 32U)) * 0xff51afd7ed558ccdULL) >> 32U);
  }
  [[nodiscard]] std::uint32_t mask() const { return static_cast<std::uint32_t>(entries_.size() - 1); }
  void place(Entry entry);

  std::vector<Entry> entries_ = std::vector<Entry>(256);  ///< A power of two, at most a quarter full.
  std::size_t count_ = 0;
};

}  // namespace myriad::detail
