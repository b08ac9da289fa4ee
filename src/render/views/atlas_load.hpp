#pragma once

#include "render/views/views_job.hpp"
#include "render/visibility/lists.hpp"

namespace myriad::render {

/// What views, or their shadow maps, ask of one run of the compute rasteriser.
struct AtlasLoad {
  std::uint32_t views = 0;
  std::uint32_t chunks = 0;  ///< Of members, for the view that has most.
  std::uint64_t samples = 0;
  std::uint64_t primitives = 0;

  [[nodiscard]] static AtlasLoad of(const SceneMirror& mirror, std::uint32_t world, std::uint64_t samples) {
    const glm::uvec4 members = members_of(mirror, world);
    return {1, std::max(divide_up(members.y + members.w, workgroup_size), 1U), samples,
            mirror.members.of(0).primitives + (world != 0 ? mirror.members.of(world).primitives : 0)};
  }
  /// As in FrameUniforms.
  [[nodiscard]] static glm::uvec4 members_of(const SceneMirror& mirror, std::uint32_t world) {
    const Range shared = mirror.members.of(0).members;
    const Range own = world != 0 ? mirror.members.of(world).members : Range{};
    return {shared.first, shared.count, own.first, own.count};
  }

  [[nodiscard]] AtlasLoad operator+(const AtlasLoad& other) const {
    return {views + other.views, std::max(chunks, other.chunks), samples + other.samples,
            primitives + other.primitives};
  }
  /// One view may take all that the device can bind, and several keep to some hundreds of megabytes.
  [[nodiscard]] bool fits(const gpu::Capabilities& device, std::uint64_t sample_bytes) const {
    constexpr std::uint64_t table_bytes_of_a_chunk = std::uint64_t{24} * workgroup_size;
    constexpr std::uint64_t rest_of_the_table = 8 << 20;
    const std::uint64_t all_chunks = std::uint64_t{views} * chunks;
    const std::uint64_t most_bytes =
        std::min<std::uint64_t>(device.max_binding_bytes, views > 1 ? 1U << 28U : 0xffffffff);
    return views <= item::most_views && all_chunks <= (views > 1 ? 1U << 14U : 0xffff) && primitives < 3U << 30U &&
           std::max((all_chunks * table_bytes_of_a_chunk) + rest_of_the_table, samples * sample_bytes) <= most_bytes;
  }
};

}  // namespace myriad::render
