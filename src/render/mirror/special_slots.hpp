#pragma once

#include <unordered_map>

#include "render/mirror/appearance_table.hpp"

namespace myriad::render {

/// One piece of one object. Shared with WGSL.
struct GpuPieceUse {
  std::uint32_t slot = detail::none;  ///< In its page.
  std::uint32_t piece = 0;
  bool operator==(const GpuPieceUse&) const = default;
};

/// The slots that need more than a thread of the culling kernel: blended ones, and large ones.
class SpecialSlots {
 public:
  void sync(const detail::SceneState& scene, const detail::Changes& changes, const AppearanceTable& appearances,
            bool paths_changed, std::uint32_t page_slots, gpu::Commands& commands);

  /// Those whose order matters.
  [[nodiscard]] const detail::DirtySet& sorted() const { return sorted_; }
  [[nodiscard]] const GpuTable<GpuPieceUse>& piece_uses(std::uint32_t page) const { return piece_uses_[page]; }

 private:
  void set_pieces(std::uint32_t slot, Range pieces, std::uint32_t page_slots);

  detail::DirtySet sorted_;
  std::vector<GpuTable<GpuPieceUse>> piece_uses_;
  /// By slot. An object keeps its place, and with it its pieces' history, while others come and go.
  std::unordered_map<std::uint32_t, Range> places_;
};

}  // namespace myriad::render
