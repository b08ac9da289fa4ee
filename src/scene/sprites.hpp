#pragma once

#include <memory>
#include <myriad/sprites.hpp>

namespace myriad::detail {

/// What plays on one node: its sheet, or the run of its current clip.
struct Sprite {
  SpriteSheet run;
  std::shared_ptr<const SpriteClips> clips;  ///< Null for a sheet.
  std::uint32_t clip = 0;
  double started = 0;  ///< Of the clip, on the scene's clock.

  [[nodiscard]] std::uint32_t frames() const {
    return run.frame_count > 0 ? run.frame_count : (run.columns * run.rows) - run.first_frame;
  }
  [[nodiscard]] bool loops() const { return !clips || clips->clips[clip].loop; }
};

}  // namespace myriad::detail
