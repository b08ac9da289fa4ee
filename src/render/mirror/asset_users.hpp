#pragma once

#include <cstdint>
#include <vector>

#include "scene/pool.hpp"

namespace myriad::render {

/// Which appearances name each asset. They are linked lists in one array, so a link comes and goes in constant time.
class AssetUsers {
 public:
  enum class Kind : std::uint8_t { mesh, material, level_group };

  /// An empty reference is ignored.
  void add(Kind kind, detail::Ref asset, std::uint32_t appearance);
  void forget(std::uint32_t appearance);

  template <class Visit>
  void for_each(Kind kind, std::uint32_t asset, const Visit& visit) const {
    const std::uint32_t list = list_of(kind, asset);
    for (std::uint32_t at = list < lists_.size() ? lists_[list] : 0; at != 0; at = links_[at].next) {
      visit(links_[at].appearance);
    }
  }

 private:
  struct Link {
    std::uint32_t list;
    std::uint32_t appearance;
    std::uint32_t previous;
    std::uint32_t next;
    std::uint32_t sibling;  ///< The appearance's next link.
  };
  static std::uint32_t list_of(Kind kind, std::uint32_t asset) {
    return (3 * asset) + static_cast<std::uint32_t>(kind);
  }

  std::vector<Link> links_{Link{}};  // link 0 ends every list
  std::vector<std::uint32_t> free_;
  std::vector<std::uint32_t> lists_;
  std::vector<std::uint32_t> by_appearance_;
};

}  // namespace myriad::render
