#pragma once

#include "render/mirror/special_slots.hpp"

namespace myriad::render {

/// Each world's objects as a list, so that culling a view costs nothing for those of other worlds. It costs nothing
/// until `update` is first called.
class WorldMembers {
 public:
  /// Of one world's own, or of those that are in none.
  struct Listed {
    Range members;  ///< Each slot with no piece, and then with each of its pieces.
    std::uint32_t slots = 0;
    std::uint64_t primitives = 0;  ///< At full detail.
    bool needs_hardware = false;   ///< One is sorted, or the compute rasteriser cannot draw it.
    bool has_points = false;
  };

  void note(const detail::SceneState& scene, const detail::Changes& changes, bool assets_changed);
  void update(const detail::SceneState& scene, const AppearanceTable& appearances, gpu::Commands& commands);

  [[nodiscard]] const Listed& of(std::uint32_t world) const { return worlds_[world]; }
  [[nodiscard]] const gpu::Buffer& buffer() const { return members_.buffer(); }

 private:
  void list(const detail::SceneState& scene, const AppearanceTable& appearances, std::uint32_t world);

  GpuTable<GpuPieceUse> members_{"the worlds' objects"};
  std::vector<Listed> worlds_;
  detail::Column<std::uint32_t> listed_in_{detail::none};  // by slot
  detail::DirtySet outdated_;
  bool all_outdated_ = true;
  std::vector<std::uint32_t> slots_;  // scratch space
};

}  // namespace myriad::render
