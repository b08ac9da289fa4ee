#pragma once

#include <myriad/color.hpp>
#include <optional>
#include <vector>

#include "gpu/resources.hpp"

namespace myriad::gpu {

/// An indexed draw, as the GPU reads it from a buffer.
struct DrawRecord {
  std::uint32_t index_count = 0;
  std::uint32_t instance_count = 0;
  std::uint32_t first_index = 0;
  std::int32_t base_vertex = 0;
  std::uint32_t first_instance = 0;
  bool operator==(const DrawRecord&) const = default;
};
static_assert(sizeof(DrawRecord) == 20);

/// It ends when it goes out of scope.
class ComputePass {
 public:
  explicit ComputePass(WGPUComputePassEncoderImpl* raw) : pass_{raw} {}
  ComputePass(const ComputePass&) = delete;
  ComputePass& operator=(const ComputePass&) = delete;
  ~ComputePass();

  /// `offset` is for a group with a Slot::offset_uniform: a multiple of 256 bytes.
  void bind(std::uint32_t index, const BindGroup& group, std::optional<std::uint32_t> offset = {});
  void dispatch(const ComputePipeline& pipeline, std::uint32_t x, std::uint32_t y = 1, std::uint32_t z = 1);
  /// By the three numbers at that byte.
  void dispatch_indirect(const ComputePipeline& pipeline, const Buffer& arguments, std::uint64_t offset = 0);

 private:
  Shared<WGPUComputePassEncoderImpl> pass_;
};

struct ColorAttachment {
  const TextureView* view = nullptr;  ///< With none, the location is skipped.
  const TextureView* resolve = nullptr;
  std::optional<Color> clear{};  ///< With none, it is loaded.
  bool store = true;
};

struct RenderPassDesc {
  std::vector<ColorAttachment> colors{};
  const Texture* depth = nullptr;
  bool clear_depth = false;  ///< To 0, which is far.
  bool store_depth = true;
  std::optional<Rect> viewport{};
};

/// It ends when it goes out of scope.
class RenderPass {
 public:
  /// `no_limit` is Context::no_draw_limit. Each draw adds one to `draws`.
  RenderPass(WGPURenderPassEncoderImpl* raw, const std::optional<Rect>& viewport, const Buffer& no_limit,
             std::uint64_t& draws);
  RenderPass(const RenderPass&) = delete;
  RenderPass& operator=(const RenderPass&) = delete;
  ~RenderPass();

  void use(const RenderPipeline& pipeline);
  void bind(std::uint32_t index, const BindGroup& group, std::optional<std::uint32_t> offset = {});
  void set_vertices(std::uint32_t stream, const Buffer& buffer);
  void set_indices(const Buffer& buffer, bool of_16_bits = false);

  void draw(std::uint32_t vertices, std::uint32_t instances = 1, std::uint32_t first_instance = 0);
  /// By the four numbers at that byte.
  void draw_indirect(const Buffer& arguments, std::uint64_t offset = 0);
  void draw(const DrawRecord& record);
  void multi_draw(const Buffer& records, std::uint32_t first, std::uint32_t count);
  /// Needs Capabilities::draw_count. `count_word` is where `counts` holds how many of the `most` records to draw.
  void multi_draw(const Buffer& records, std::uint32_t first, std::uint32_t most, const Buffer& counts,
                  std::uint32_t count_word);

 private:
  Shared<WGPURenderPassEncoderImpl> pass_;
  const Buffer& no_limit_;
  std::uint64_t& draws_;
  WGPURenderPipelineImpl* pipeline_ = nullptr;
};

}  // namespace myriad::gpu
