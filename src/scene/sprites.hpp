#pragma once

#include <limits>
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

/// Which clocks a scene's sprites follow, known without visiting them.
struct SpriteTally {
  /// `change` is 1 for one that comes, and -1 for one that goes.
  void count(const Sprite& sprite, int change);

  int moving_sheets = 0;
  int looping_clips = 0;
  double clips_end = -std::numeric_limits<double>::infinity();  ///< By then, all that do not loop have stopped.
};

}  // namespace myriad::detail
