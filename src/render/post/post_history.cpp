#include "render/post/post_history.hpp"

#include "render/post/effect_passes.hpp"

namespace myriad::render {
namespace {

// After a change, the old picture first fades quickly. Then frames are averaged, which removes the jitter's ripple.
// Less than 1% of the old picture is left at the end.
constexpr std::uint32_t first_fading_frame = 4;
constexpr std::uint32_t last_fading_frame = 24;
constexpr std::uint32_t frames_to_settle = 80;
constexpr float fading_share = 1.0F / 8;

}  // namespace

bool PostHistory::is_settling() const {
  // One round of jitter with nothing before it is exact.
  return still_frames > 0 && still_frames < (ever_changed ? frames_to_settle : jitter_frames);
}

float PostHistory::count_frame(Repeat repeat) {
  constexpr float usual_share = 1.0F / jitter_frames;
  ++frames;
  if (still_frames == 0 || repeat == Repeat::no) {
    ever_changed = still_frames > 0;
    still_frames = 1;
    return usual_share;
  }
  if (!is_settling()) {
    return repeat == Repeat::exact ? 0 : usual_share;
  }
  ++still_frames;
  if (!ever_changed || still_frames < first_fading_frame) {
    return usual_share;
  }
  return still_frames <= last_fading_frame ? fading_share : 1.0F / frames_to_settle;
}

}  // namespace myriad::render
