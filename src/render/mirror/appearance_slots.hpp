#pragma once

#include "scene/scene_state.hpp"

namespace myriad::render {

/// Finds the slots that have an appearance, at a cost that follows their number. It catches up with edits only when it
/// is asked, so a scene whose meshes never change pays almost nothing.
class AppearanceSlots {
 public:
  void note(const detail::DirtySet& changed_states) { unlisted_.merge(changed_states); }
  /// None if they are so many that going through all slots costs little more.
  [[nodiscard]] std::optional<detail::DirtySet> few_users_of(const detail::SceneState& scene,
                                                             const detail::DirtySet& appearances);

 private:
  /// Marks its slots, and drops the chunks that are listed twice or have none of them.
  void collect(const detail::NodeTable& nodes, std::uint32_t appearance, detail::DirtySet& slots);

  std::vector<std::vector<std::uint32_t>> chunks_;  // by appearance: those that hold it, and some that did
  detail::DirtySet unlisted_;
};

}  // namespace myriad::render
