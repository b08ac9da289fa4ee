#include "render/mirror/special_slots.hpp"

#include "render/mirror/object_pages.hpp"

namespace myriad::render {

void SpecialSlots::sync(const detail::SceneState& scene, const detail::Changes& changes,
                        const AppearanceTable& appearances, bool paths_changed, std::uint32_t page_slots,
                        gpu::Commands& commands) {
  const detail::NodeTable& nodes = scene.nodes;
  while (piece_uses_.size() < divide_up(nodes.size(), page_slots)) {
    piece_uses_.emplace_back("the pieces of large meshes");
  }
  const auto classify = [&](std::uint32_t slot) {
    const bool shown = drawn_layers(nodes, slot) != 0;
    const std::uint32_t info = shown ? appearances.shapes()[nodes.appearances[slot]].info : 0;
    if ((info & shape::sorted) != 0) {
      sorted_.mark(slot);
    } else {
      sorted_.unmark(slot);
    }
    if ((info & shape::in_pieces) != 0) {
      set_pieces(slot, appearances.pieces_of(nodes.appearances[slot]), page_slots);
    } else if (!places_.empty() && places_.contains(slot)) {
      set_pieces(slot, {}, page_slots);
    }
  };
  if (paths_changed) {
    sorted_.clear();
    for (std::uint32_t slot = 0; slot < nodes.size(); ++slot) {
      classify(slot);
    }
  } else if (appearances.has_special_shapes() || !places_.empty()) {
    changes.states.for_each(classify);
  } else {
    sorted_.clear();
  }
  for (GpuTable<GpuPieceUse>& table : piece_uses_) {
    table.upload(commands);
  }
}

void SpecialSlots::set_pieces(std::uint32_t slot, Range pieces, std::uint32_t page_slots) {
  GpuTable<GpuPieceUse>& table = piece_uses_[slot / page_slots];
  Range& place = places_[slot];
  if (place.count != pieces.count) {
    for (std::uint32_t index = place.first; index < place.end(); ++index) {
      table.set(index, {});
    }
    table.free(place);
    place = table.allocate(pieces.count);
  }
  for (std::uint32_t piece = 0; piece < pieces.count; ++piece) {
    table.set(place.first + piece, {slot % page_slots, pieces.first + piece});
  }
  if (pieces.count == 0) {
    places_.erase(slot);
  }
}

}  // namespace myriad::render
