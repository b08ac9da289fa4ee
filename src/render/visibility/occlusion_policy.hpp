#pragma once

#include <cstdint>

namespace myriad::render {

/// Says for each of a view's frames whether occlusion culling is worth its passes. It goes by counts from earlier
/// frames, all in triangles, and never by time.
class OcclusionPolicy {
 public:
  struct Decision {
    bool occludes = false;
    bool wants_counts = false;
  };
  struct Counts {
    bool occluded = false;  ///< Whether that frame did.
    std::uint64_t candidates = 0;
    std::uint64_t hidden = 0;
    std::uint64_t pixels = 0;
    std::uint64_t objects = 0;
    bool in_compute = false;  ///< Triangles are far cheaper there.
  };

  /// Frames count from 1.
  [[nodiscard]] Decision decide(std::uint64_t frame);
  void observe(const Counts& counts);

 private:
  std::uint32_t poor_frames_ = 0;
  std::uint64_t candidates_at_rest_ = 0;
  bool could_pay_ = true;
  std::uint64_t next_trial_ = 0;
};

}  // namespace myriad::render
