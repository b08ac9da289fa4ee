#pragma once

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
  read,     ///< A storage buffer.
  write,    ///< A storage buffer that is also read.
  texture,  ///< Filterable.
  texels,   ///< A texture that is only loaded from, as depth must be.
  multisampled_texels,
  sampler,
};

enum class Stage : std::uint8_t { compute, vertex, fragment, vertex_and_fragment };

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
  WGPUBufferImpl* buffer = nullptr;
  WGPUTextureViewImpl* view = nullptr;
  WGPUSamplerImpl* sampler = nullptr;
  std::uint64_t serial;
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

enum class VertexType : std::uint8_t { float2, float3, float4, snorm16x4, unorm16x4, uint3 };

struct VertexAttribute {
  std::uint32_t location = 0;
  VertexType type{};
};

/// Its attributes follow each other with no gaps.
struct VertexStream {
  std::vector<VertexAttribute> attributes;
  bool per_instance = false;
};

enum class Blend : std::uint8_t { replace, over };  // `over` takes premultiplied alpha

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
  Format depth = Format::none;
  bool tests_depth = true;  ///< Reversed: the greater or equal one wins.
  bool writes_depth = true;
  std::uint32_t samples = 1;
};

[[nodiscard]] RenderPipeline create_render_pipeline(Context& context, const RenderPipelineDesc& desc);

}  // namespace myriad::gpu
