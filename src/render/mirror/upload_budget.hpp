#pragma once

#include <algorithm>
#include <chrono>
#include <limits>

#include "scene/dirty_set.hpp"

namespace myriad::render {

/// How much of a scene's new assets one frame uploads. The others wait, and their objects are not drawn.
/// A frame also stops at a deadline, since a byte takes several times as long while memory is mapped or cores are busy.
struct UploadBudget {
  using Clock = std::chrono::steady_clock;
  static constexpr std::uint64_t unlimited = std::numeric_limits<std::uint64_t>::max();
  /// Textures and meshes each get this much even when it is late, so that they always arrive.
  static constexpr std::uint64_t least_bytes = 256 << 10;
  /// A larger texture goes in bands of this size.
  static constexpr std::uint64_t band_bytes = 4 << 20;

  /// From now on, with 10 ms for each 32 MiB or less.
  [[nodiscard]] static UploadBudget of(std::uint64_t bytes) {
    const std::chrono::milliseconds time{std::clamp<std::uint64_t>((bytes >> 20U) * 10 / 32, 10, 3'600'000)};
    return {bytes, bytes == unlimited ? Clock::time_point::max() : Clock::now() + time};
  }
  [[nodiscard]] bool is_limited() const { return bytes != unlimited; }
  [[nodiscard]] bool is_late() const { return Clock::now() > deadline; }

  std::uint64_t bytes = unlimited;
  Clock::time_point deadline = Clock::time_point::max();
  // These never wait: an edit gave them to an object that was already showing.
  detail::DirtySet urgent_meshes{};
  detail::DirtySet urgent_materials{};
  detail::DirtySet urgent_appearances{};
};

}  // namespace myriad::render
