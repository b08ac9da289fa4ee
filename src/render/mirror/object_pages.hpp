#pragma once

#include "render/mirror/object_packet.hpp"

namespace myriad::render {

/// The layers that a slot draws on: none if it is free, hidden, or has no part.
[[nodiscard]] inline std::uint32_t drawn_layers(const detail::NodeTable& nodes, std::uint32_t slot) {
  const bool shown = slot < nodes.size() && nodes.has(slot, detail::flag::alive) &&
                     !nodes.has(slot, detail::flag::hidden_in_world) && nodes.appearances[slot] != detail::none;
  return shown ? nodes.layers[nodes.owner(slot)] : 0;
}

/// GpuObject::flags, of a node.
[[nodiscard]] inline std::uint32_t object_flags(const detail::NodeTable& nodes, std::uint32_t node) {
  const auto bit = [&](std::uint16_t flag, std::uint32_t in_wgsl) { return nodes.has(node, flag) ? in_wgsl : 0; };
  return bit(detail::flag::never_culled, object::never_culled) | bit(detail::flag::detail_pinned, object::pinned) |
         bit(detail::flag::casts_no_shadows, object::casts_no_shadows) |
         bit(detail::flag::receives_no_shadows, object::receives_no_shadows) |
         bit(detail::flag::selected, object::selected) | epoch_of(nodes.cores[node].generation);
}

/// A scene's objects on the GPU, by slot, in as many buffers as the device's limits call for.
class ObjectPages {
 public:
  struct Page {
    std::uint32_t chunks = 0;
    std::uint64_t version = 0;  ///< Of its objects.
    gpu::Buffer objects;
    gpu::Buffer chunk_bounds;
    gpu::Buffer spheres;  ///< See spheres.wgsl.
    gpu::Buffer extras;   ///< A few zeros, until the scene has custom data or sprites.
    // Under a fixed step, changes go into these two, and `objects` is blended from them.
    gpu::Buffer earlier;
    gpu::Buffer latest;
    gpu::Buffer locals;  ///< Riders in their carriers' spaces, once there are any.
    GpuTable<std::uint32_t> blended_chunks{"the moving chunks"};
    GpuTable<std::uint32_t> carried_chunks{"the carried chunks"};
    std::array<gpu::CachedBindGroup, 3> apply_groups;  ///< By ObjectPacket::Poses.
    gpu::CachedBindGroup blend_group;
    gpu::CachedBindGroup carry_group;
  };

  ObjectPages(PipelineCache& cache, const AppearanceTable& appearances, const PoseTable& poses);

  void sync(const detail::SceneState& scene, const detail::Changes& changes, bool bounds_changed,
            gpu::Commands& commands);

  /// All that any kind of edit needs.
  void build_pipelines();

  [[nodiscard]] std::uint32_t page_slots() const { return page_chunks_ * detail::chunk_slots; }
  [[nodiscard]] const std::vector<Page>& pages() const { return pages_; }
  [[nodiscard]] std::uint64_t bytes() const;

 private:
  static void fit(Page& page, bool interpolates, bool extras, gpu::Commands& commands);
  void update_carriers(const detail::SceneState& scene, const detail::Changes& changes, gpu::Commands& commands);
  // These three return whether anything changed.
  bool apply(const ObjectPacket::Source& source, Page& page, const gpu::Buffer& objects, Range chunks,
             gpu::Commands& commands);
  /// Writes the riders' world poses into `objects`.
  bool carry(const detail::SceneState& scene, const detail::Changes& changes, Page& page, const gpu::Buffer& objects,
             Range chunks, gpu::Commands& commands);
  bool interpolate(std::initializer_list<const detail::DirtySet*> slots, Page& page, Range chunks,
                   gpu::Commands& commands);
  void run(const Kernel& kernel, Page& page, const gpu::Buffer& objects, ObjectPacket::Poses kind, std::uint32_t chunks,
           gpu::Commands& commands);

  PipelineCache& cache_;
  const AppearanceTable& appearances_;
  const PoseTable& poses_;
  std::uint32_t page_chunks_;
  std::vector<Page> pages_;
  ObjectPacket packet_;
  float blend_ = -1;
  gpu::Buffer blend_buffer_;
  GpuTable<GpuCarrier> carriers_{"the parents of many nodes"};
  // Scratch space: the changed poses of all but the riders, and the riders that moved.
  detail::DirtySet positions_;
  detail::DirtySet bases_;
  detail::DirtySet carried_;
};

}  // namespace myriad::render
