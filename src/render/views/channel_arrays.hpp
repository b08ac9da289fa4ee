#pragma once

#include <myriad/captures.hpp>

#include "render/forward/fills.hpp"
#include "render/views/previous_step.hpp"

namespace myriad::render {

/// Where each channel's array starts, in words; 0 for one that is not written. Shared with WGSL.
struct GpuChannels {
  std::uint32_t color = 0;
  std::uint32_t linear_color = 0;
  std::uint32_t depth = 0;
  std::uint32_t normals = 0;
  std::uint32_t ids = 0;
  std::uint32_t labels = 0;
  std::uint32_t base_color = 0;
  std::uint32_t positions = 0;
  std::uint32_t flow = 0;
  std::uint32_t object_room = 0;  ///< The entries in each view's table of objects. Those tables come first.
  std::uint32_t width = 0;
  std::uint32_t height = 0;
};

/// An entry of a hash table. All zeros is an empty one. Shared with WGSL as words.
struct ObjectCount {
  std::uint32_t id = 0;
  std::uint32_t pixels = 0;
  glm::uvec2 inverted_low{0};
  glm::uvec2 high{0};
};

/// A picture that was drawn for a curved lens: a part of one face of a cube about the eye. Shared with WGSL.
struct GpuFace {
  glm::mat3x4 face_from_view{1};
  Vec4 owned{0};      ///< The corners of what it serves, on the plane at a distance of 1.
  Vec2 corner{0};     ///< The picture's top left on that plane, whose y points down.
  float density = 0;  ///< Its pixels in a length of 1 there.
  std::uint32_t side = 0;
  std::uint32_t view = 0;  ///< This alone is used for a straight lens.
  Vec3 padding{0};
};

inline constexpr std::size_t channel_count = static_cast<std::size_t>(Channel::flow) + 1;
/// In the order of Channel.
inline constexpr std::array<std::uint32_t, channel_count> channel_bytes{4, 16, 4, 12, 4, 4, 4, 12, 8};

/// The channels of as many views as a buffer holds, and the kernels that write them.
class ChannelArrays {
 public:
  static constexpr Lifetime lifetime = Lifetime::renderer;

  explicit ChannelArrays(PipelineCache& cache) : cache_{cache} {}

  struct Contents {
    std::array<bool, channel_count> channels{};
    std::uint32_t object_room = 0;
    Size size;

    [[nodiscard]] std::uint64_t bytes_of(std::size_t channel) const {
      return channels.at(channel) ? std::uint64_t{channel_bytes.at(channel)} * size.width * size.height : 0;
    }
    [[nodiscard]] std::uint64_t object_bytes() const { return std::uint64_t{object_room} * sizeof(ObjectCount); }
    /// Like the two above, for one view.
    [[nodiscard]] std::uint64_t bytes() const;
  };
  /// `lenses` are the views' in the last step, if there is flow.
  void begin(const Contents& contents, std::uint32_t views, std::span<const GpuLens> lenses, gpu::Commands& commands);

  // For these two, group 0 is bound as frame_layout(output) has it.
  /// From the compute rasteriser's samples, for all views of an atlas.
  void store_atlas(gpu::ComputePass& pass, const OutputKey& output, std::optional<Fill> sky, const gpu::Buffer& samples,
                   const gpu::Texture& planes, std::uint32_t views);
  /// From an ordinary frame.
  void store_frame(const OutputKey& output, const gpu::BindGroup& views, const gpu::Texture& picture,
                   const GpuFace& face, gpu::Commands& commands);
  void count_objects(std::uint32_t views, gpu::Commands& commands);

  [[nodiscard]] const gpu::Buffer& buffer() const { return arrays_; }
  [[nodiscard]] std::uint64_t offset_of(std::size_t channel) const { return offsets_.at(channel); }
  void count(MemoryUse& use) const { use.targets += arrays_.size; }

 private:
  void dispatch(gpu::ComputePass& pass, std::string_view file, const OutputKey& output, std::optional<Fill> sky,
                std::uint32_t views);

  PipelineCache& cache_;
  Size size_;
  std::array<std::uint64_t, channel_count> offsets_{};
  gpu::Buffer arrays_;
  gpu::Buffer places_;
  gpu::Buffer lenses_;
  gpu::Buffer face_;
  std::map<std::tuple<std::string_view, std::uint64_t, std::optional<Fill>>, gpu::ComputePipeline> pipelines_;
};

/// Of group 0 for `store_frame`.
[[nodiscard]] inline OutputKey views_alone(bool curved) {
  return {.purpose = Purpose::data, .atlas = true, .curved = curved};
}

}  // namespace myriad::render
