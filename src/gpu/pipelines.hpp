#pragma once

#include <array>
#include <initializer_list>
#include <myriad/material.hpp>
#include <myriad/mesh_data.hpp>
#include <span>
#include <string_view>
#include <vector>

#include "gpu/context.hpp"

namespace myriad::gpu {

enum class Slot : std::uint8_t {
  uniform,
  offset_uniform,  ///< Part of a buffer, from the offset that it is bound with. A group has at most one.
  read,            ///< A storage buffer.
  write,           ///< A storage buffer that is also read.
  texture,         ///< Filterable.
  texels,          ///< A texture that is only loaded from, as depth must be.
  multisampled_texels,
  uint_texels,
  cube,
  texture_array,
  texel_array,
  depth_array,
  rgba16_float_output,  ///< These three are storage textures that are only written.
  r32_float_output,
  rgba32_uint_output,
  sampler,
  comparison_sampler,
  unused,  ///< Skips a binding number.
};

enum class Stage : std::uint8_t { compute, vertex, fragment, vertex_and_fragment, fragment_and_compute, all };

struct LayoutEntry {
  Slot slot;
  Stage stage = Stage::compute;
};

/// Bindings are numbered in the order given.
[[nodiscard]] BindLayout create_layout(Context& context, const std::vector<LayoutEntry>& entries);

/// One thing to bind. It borrows it.
struct Binding {
  // NOLINTBEGIN(google-explicit-constructor): a bind group is written as a list of its resources
  Binding(const Buffer& source) : buffer{source.handle.get()}, serial{source.serial} {}
  Binding(const TextureView& source) : view{source.handle.get()}, serial{source.serial} {}
  Binding(const SamplerState& source) : sampler{source.handle.get()}, serial{source.serial} {}
  // NOLINTEND(google-explicit-constructor)
  /// The first `bytes` of it.
  Binding(const Buffer& source, std::uint64_t bytes) : Binding{source} { size = bytes; }
  Binding() = default;  ///< For Slot::unused.
  WGPUBufferImpl* buffer = nullptr;
  WGPUTextureViewImpl* view = nullptr;
  WGPUSamplerImpl* sampler = nullptr;
  std::uint64_t serial = 0;
  std::optional<std::uint64_t> size;
};

/// A bind group that is made again whenever one of its resources was replaced.
class CachedBindGroup {
 public:
  const BindGroup& get(Context& context, const BindLayout& layout, std::span<const Binding> bindings);
  const BindGroup& get(Context& context, const BindLayout& layout, std::initializer_list<Binding> bindings) {
    return get(context, layout, std::span{bindings.begin(), bindings.size()});
  }
  /// The last one that `get` gave.
  [[nodiscard]] const BindGroup& current() const { return group_; }

 private:
  BindGroup group_;
  std::vector<std::uint64_t> serials_;
};

[[nodiscard]] Shader create_shader(Context& context, std::string_view name, std::string_view wgsl);

[[nodiscard]] ComputePipeline create_compute_pipeline(Context& context, const Shader& shader, std::string_view entry,
                                                      const std::vector<BindLayout>& layouts);

enum class VertexType : std::uint8_t {
  float2,
  float3,
  float4,
  snorm16x4,
  unorm16x4,
  uint3,
  uint2,
  uint16x4,
  snorm16x2
};

[[nodiscard]] constexpr std::uint32_t bytes_of(VertexType type) {
  constexpr std::array sizes{8U, 12U, 16U, 8U, 8U, 12U, 8U, 8U, 4U};
  return sizes.at(static_cast<std::size_t>(type));
}

struct VertexAttribute {
  std::uint32_t location = 0;
  VertexType type{};
};

/// Its attributes follow each other with no gaps.
struct VertexStream {
  std::vector<VertexAttribute> attributes;
  bool per_instance = false;
};

enum class Blend : std::uint8_t {
  replace,
  over,  ///< Takes premultiplied alpha.
  add,
  uncover,    ///< As `over`, but alpha only covers what is there, and adds none.
  most_blue,  ///< Keeps the greater blue, and all other channels.
  keep,
};

struct ColorTarget {
  Format format = Format::none;  ///< With none, the location is skipped.
  Blend blend = Blend::replace;
};

/// The shader's entry points are `vertex` and `fragment`.
struct RenderPipelineDesc {
  Shader shader;
  std::vector<BindLayout> layouts;
  std::vector<VertexStream> streams;
  Topology topology = Topology::triangles;
  CullMode cull = CullMode::none;
  bool clockwise = false;
  bool wireframe = false;
  Format color = Format::none;
  Blend blend = Blend::replace;
  std::vector<ColorTarget> more_colors;  ///< From location 1.
  bool discards = false;                 ///< With no colour, the fragment shader runs only if this is set.
  Format depth = Format::none;
  bool tests_depth = true;  ///< Reversed: the greater or equal one wins.
  bool writes_depth = true;
  float slope_bias = 0;  ///< Moves depth away by this many pixels' worth of its slope.
  std::uint32_t samples = 1;
};

[[nodiscard]] RenderPipeline create_render_pipeline(Context& context, const RenderPipelineDesc& desc);

}  // namespace myriad::gpu
