#include "render/mirror/asset_users.hpp"

#include <utility>

#include "render/mirror/gpu_table.hpp"

namespace myriad::render {

void AssetUsers::add(Kind kind, detail::Ref asset, std::uint32_t appearance) {
  if (!asset) {
    return;
  }
  auto at = static_cast<std::uint32_t>(links_.size());
  if (!free_.empty()) {
    at = free_.back();
    free_.pop_back();
  }
  const std::uint32_t list = list_of(kind, asset.index);
  const std::uint32_t next = std::exchange(grown_to(lists_, list), at);
  grown_to(links_, at) = {list, appearance, 0, next, std::exchange(grown_to(by_appearance_, appearance), at)};
  links_[next].previous = at;
}

void AssetUsers::forget(std::uint32_t appearance) {
  for (std::uint32_t at = std::exchange(grown_to(by_appearance_, appearance), 0); at != 0; at = links_[at].sibling) {
    const Link link = links_[at];
    (link.previous != 0 ? links_[link.previous].next : lists_[link.list]) = link.next;
    links_[link.next].previous = link.previous;
    free_.push_back(at);
  }
}

}  // namespace myriad::render
