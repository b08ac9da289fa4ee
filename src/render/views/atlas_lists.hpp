#pragma once

#include "render/mirror/scene_mirror.hpp"
#include "render/visibility/lists.hpp"

namespace myriad::render {

/// What the views of an atlas draw, as one list that is sorted by batch. The scene has one page.
class AtlasLists {
 public:
  static constexpr Lifetime lifetime = Lifetime::renderer;

  /// Whether a kernel can bind all that culling such a scene takes.
  [[nodiscard]] static bool fits(const SceneMirror& mirror, const gpu::Capabilities& device);

  /// `rows` has the views, of which none has more members than fill `chunks` workgroups.
  std::span<const PageLists> cull(const SceneMirror& mirror, const gpu::Buffer& rows, std::uint32_t views,
                                  std::uint32_t chunks, bool of_casters, gpu::Commands& commands);

  void count(MemoryUse& use) const {
    use.visibility += lists_.items[0].size + lists_.items[1].size + lists_.counters.size;
  }

 private:
  PageLists lists_;
};

}  // namespace myriad::render
