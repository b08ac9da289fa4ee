#pragma once

#include <memory>

#include "render/mirror/gpu_table.hpp"
#include "scene/rigs/rig_asset.hpp"

namespace myriad::render {

/// Shared with WGSL.
namespace rig {
inline constexpr std::uint32_t absent = 0xffffffff;
inline constexpr std::uint32_t most_links = 256;  ///< A workgroup holds a matrix for each.
inline constexpr std::uint32_t step = 1;          ///< Kinds of interpolation.
inline constexpr std::uint32_t cubic = 2;
}  // namespace rig

// Places are in words of the table.

/// What deforms one node. Its links follow it, then its joints, then its stored weights. Shared with WGSL as words.
struct RigHeader {
  std::uint32_t links = 0;
  std::uint32_t joints = 0;
  std::uint32_t weights = 0;
  std::uint32_t rank = 0;  ///< Of the bone that has the weights.
  float handedness = 1;
};

/// Shared with WGSL as words.
struct RigLink {
  Vec3 position;
  Vec4 rotation;
  Vec3 scale;
  Vec3 shear;
  std::uint32_t parent;
  std::uint32_t rank;
};

/// Shared with WGSL as words.
struct RigJoint {
  glm::mat3x4 joint_from_mesh;
  std::uint32_t link;
};

/// After it comes, for each of its ranks, the place of four channels or `absent`. Shared with WGSL as words.
struct ClipHeader {
  std::uint32_t first_rank = 0;
  std::uint32_t ranks = 0;
};

/// Shared with WGSL as words.
struct ClipChannel {
  std::uint32_t keys = 0;
  std::uint32_t times = 0;
  std::uint32_t values = 0;
  std::uint32_t width = 0;
  std::uint32_t interpolation = 0;
};

/// The skeletons and clips that kernels sample. Each is added when it first plays, and stays while its model does.
class ClipTable {
 public:
  explicit ClipTable(const gpu::Capabilities& device)
      : most_words_{static_cast<std::uint32_t>(std::min<std::uint64_t>(device.max_binding_bytes / 4, 1U << 30U))} {}

  using Asset = std::shared_ptr<const detail::RigAsset>;
  // These two return a place, or none for what does not fit. `skin` may be `detail::none`.
  [[nodiscard]] std::optional<std::uint32_t> rig_at(const Asset& asset, std::uint32_t skin, std::uint32_t bone);
  [[nodiscard]] std::optional<std::uint32_t> clip_at(const Asset& asset, std::uint32_t clip);
  /// Frees what is unused, and uploads what is new.
  void upload(gpu::Commands& commands);
  /// Of any rig so far, and at least 1.
  [[nodiscard]] std::uint32_t most_links() const { return most_links_; }
  [[nodiscard]] const gpu::Buffer& buffer() const { return words_.buffer(); }

 private:
  struct Stored {
    /// By skin, bone, and how many bones clips moved: a new clip may rank more.
    std::map<std::array<std::uint32_t, 3>, Range> rigs;
    std::map<std::uint32_t, Range> clips;
  };
  /// Empty if there is no room.
  [[nodiscard]] Range allocate(std::size_t words);
  /// Moves `place` past them.
  template <class Value>
  void put(std::uint32_t& place, std::span<const Value> values);

  std::uint32_t most_words_;
  std::uint32_t most_links_ = 1;
  GpuTable<std::uint32_t> words_{"the clips"};
  std::map<std::weak_ptr<const detail::RigAsset>, Stored, std::owner_less<>> assets_;
};

}  // namespace myriad::render
