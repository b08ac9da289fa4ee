#pragma once

#include <limits>

#include "scene/dirty_set.hpp"

namespace myriad::render {

/// How much of a scene's new assets one frame uploads. The others wait, and their objects are not drawn.
struct UploadBudget {
  static constexpr std::uint64_t unlimited = std::numeric_limits<std::uint64_t>::max();

  std::uint64_t bytes = unlimited;
  // These never wait: an edit gave them to an object that was already showing.
  detail::DirtySet urgent_meshes{};
  detail::DirtySet urgent_materials{};
  detail::DirtySet urgent_appearances{};
};

}  // namespace myriad::render
