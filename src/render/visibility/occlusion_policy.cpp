#include "render/visibility/occlusion_policy.hpp"

#include <algorithm>

namespace myriad::render {
namespace {

constexpr std::uint64_t frames_always_on = 10;
constexpr std::uint64_t frames_between_counts = 4;
constexpr std::uint64_t frames_between_trials = 32;
/// The first frame after a cut hides little whatever the scene, so one poor frame proves nothing.
constexpr std::uint32_t poor_frames_to_rest = 2;

/// The pyramid and the second phase, in triangles that take as long.
std::uint64_t price(const OcclusionPolicy::Counts& counts) {
  // Where each object's triangles are cheap, testing the object again can cost as much. Large ones are never cheap, so
  // hiding a quarter of all always pays.
  const std::uint64_t in_compute = std::max(counts.pixels / 2, std::min(16 * counts.objects, counts.candidates / 4));
  return std::max<std::uint64_t>(counts.in_compute ? in_compute : counts.pixels / 32, 4096);
}

}  // namespace

OcclusionPolicy::Decision OcclusionPolicy::decide(std::uint64_t frame) {
  const bool counts_due = frame % frames_between_counts == 0;
  if (frame <= frames_always_on || poor_frames_ < poor_frames_to_rest) {
    next_trial_ = frame + frames_between_trials;
    return {true, counts_due};
  }
  if (could_pay_ && frame >= next_trial_) {
    next_trial_ = frame + frames_between_trials;
    return {true, true};
  }
  return {false, counts_due};
}

void OcclusionPolicy::observe(const Counts& counts) {
  could_pay_ = counts.candidates >= price(counts);
  if (counts.occluded) {
    poor_frames_ = counts.hidden >= price(counts) ? 0 : std::min(poor_frames_ + 1, poor_frames_to_rest);
    candidates_at_rest_ = counts.candidates;
  } else if (counts.candidates > 2 * candidates_at_rest_) {
    next_trial_ = 0;
  }
}

}  // namespace myriad::render
