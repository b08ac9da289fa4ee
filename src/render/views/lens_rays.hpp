#pragma once

#include <map>

#include "render/mirror/scene_mirror.hpp"

namespace myriad::render {

/// The rays of curved lenses, for lens_rays.wgsl. Working out a table takes far longer than drawing with it, so they
/// are kept for a while.
class LensRays {
 public:
  static constexpr Lifetime lifetime = Lifetime::renderer;

  struct Table {
    Size size;
    std::vector<Vec4> rays;
    Frustum frustum{};  ///< In view space.
    std::optional<std::uint32_t> first_ray{};
    std::uint64_t last_use = 0;

    /// `x` and `y` may be one past the picture.
    [[nodiscard]] const Vec4& at(std::uint32_t x, std::uint32_t y) const {
      return rays[(std::size_t{y + 1} * (size.width + 2)) + (x + 1)];
    }
  };

  /// Of one table.
  [[nodiscard]] static std::uint64_t bytes_for(Size size);
  /// Uploads the cameras' tables, and points their viewpoints at them. Returns each one's, or null for a straight lens;
  /// they last until the next call.
  std::vector<const Table*> use(std::span<const Camera> cameras, std::span<Viewpoint> viewpoints, Size size,
                                const SceneMirror& mirror, gpu::Commands& commands);
  [[nodiscard]] const gpu::Buffer& buffer() const { return buffer_; }
  void count(MemoryUse& use) const { use.targets += buffer_.size; }

 private:
  using Key = std::array<double, 18>;
  void upload(gpu::Commands& commands);

  std::map<Key, Table> tables_;
  std::uint64_t calls_ = 0;
  std::uint64_t mirror_serial_ = 0;  // after a failure there is another, and the upload may have been dropped
  gpu::Buffer buffer_;
};

}  // namespace myriad::render
