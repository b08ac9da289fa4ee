#pragma once

#include <array>

#include "gpu/resources.hpp"
#include "render/resource_store.hpp"

namespace myriad::render {

/// Whether a frame shows what the view's last one did.
enum class Repeat : std::uint8_t {
  no,
  likely,  ///< Unless something has changed that the renderer does not watch.
  exact,
};

/// What TAA remembers from frame to frame.
struct PostHistory {
  static constexpr Lifetime lifetime = Lifetime::view;

  struct Images {
    gpu::Texture color;
    gpu::Texture motion;
  };
  std::array<Images, 2> images{};  ///< TAA reads one frame's while it writes the other's.
  std::uint32_t frames = 0;
  std::uint32_t still_frames = 0;  ///< Since the picture last changed, that frame included.
  bool ever_changed = false;       ///< Since the images were made.

  /// Counts a frame. Returns the least share of the blend that it may have, or 0 if the picture is to stay as it is.
  [[nodiscard]] float count_frame(Repeat repeat);
  /// Whether more frames of a still picture would change it.
  [[nodiscard]] bool is_settling() const;
  void count(MemoryUse& use) const {
    use.targets += 2 * (images[0].color.desc.bytes() + images[0].motion.desc.bytes());
  }
};

}  // namespace myriad::render
