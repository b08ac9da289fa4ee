#include "gpu/pipelines.hpp"

#include <algorithm>
#include <array>

#include "gpu/device_loss_probe.hpp"
#include "gpu/native.hpp"

namespace myriad::gpu {
namespace {

template <class Enum, class Value, std::size_t Count>
Value pick(Enum choice, const std::array<Value, Count>& values) {
  return values.at(static_cast<std::size_t>(choice));
}

Shared<WGPUPipelineLayoutImpl> pipeline_layout(WGPUDevice device, const std::vector<BindLayout>& layouts) {
  std::vector<WGPUBindGroupLayout> raw(layouts.size());
  std::ranges::transform(layouts, raw.begin(), &BindLayout::get);
  WGPUPipelineLayoutDescriptor desc{};
  desc.bindGroupLayoutCount = raw.size();
  desc.bindGroupLayouts = raw.data();
  return Shared{wgpuDeviceCreatePipelineLayout(device, &desc)};
}

/// `attributes` gets the arrays that the result points into.
std::vector<WGPUVertexBufferLayout> vertex_layouts(const std::vector<VertexStream>& streams,
                                                   std::vector<std::vector<WGPUVertexAttribute>>& attributes) {
  constexpr std::array formats{WGPUVertexFormat_Float32x2, WGPUVertexFormat_Float32x3, WGPUVertexFormat_Float32x4,
                               WGPUVertexFormat_Snorm16x4, WGPUVertexFormat_Unorm16x4, WGPUVertexFormat_Uint32x3,
                               WGPUVertexFormat_Uint32x2,  WGPUVertexFormat_Uint16x4,  WGPUVertexFormat_Snorm16x2};
  std::vector<WGPUVertexBufferLayout> layouts(streams.size());
  attributes.resize(streams.size());
  for (std::size_t index = 0; index < streams.size(); ++index) {
    WGPUVertexBufferLayout& layout = layouts[index];
    for (const VertexAttribute& attribute : streams[index].attributes) {
      WGPUVertexAttribute& native = attributes[index].emplace_back();
      native.format = pick(attribute.type, formats);
      native.offset = layout.arrayStride;
      native.shaderLocation = attribute.location;
      layout.arrayStride += bytes_of(attribute.type);
    }
    layout.stepMode = streams[index].per_instance ? WGPUVertexStepMode_Instance : WGPUVertexStepMode_Vertex;
    layout.attributeCount = attributes[index].size();
    layout.attributes = attributes[index].data();
  }
  return layouts;
}

WGPUDepthStencilState depth_state(const RenderPipelineDesc& desc) {
  WGPUDepthStencilState state{};
  state.format = to_native(desc.depth);
  state.depthWriteEnabled = desc.writes_depth ? WGPUOptionalBool_True : WGPUOptionalBool_False;
  state.depthCompare = desc.tests_depth ? WGPUCompareFunction_GreaterEqual : WGPUCompareFunction_Always;
  state.stencilFront.compare = WGPUCompareFunction_Always;
  state.stencilFront.failOp = WGPUStencilOperation_Keep;
  state.stencilFront.depthFailOp = WGPUStencilOperation_Keep;
  state.stencilFront.passOp = WGPUStencilOperation_Keep;
  state.stencilBack = state.stencilFront;
  state.depthBiasSlopeScale = -desc.slope_bias;
  return state;
}

WGPUBindGroupLayoutEntry layout_entry(Slot slot) {
  WGPUBindGroupLayoutEntry native{};
  if (slot <= Slot::write) {
    native.buffer.type = pick(slot, std::array{WGPUBufferBindingType_Uniform, WGPUBufferBindingType_Uniform,
                                               WGPUBufferBindingType_ReadOnlyStorage, WGPUBufferBindingType_Storage});
    native.buffer.hasDynamicOffset = static_cast<WGPUBool>(slot == Slot::offset_uniform);
  } else if (slot >= Slot::sampler) {
    native.sampler.type = slot == Slot::sampler ? WGPUSamplerBindingType_Filtering : WGPUSamplerBindingType_Comparison;
  } else if (slot >= Slot::rgba16_float_output) {
    native.storageTexture.access = WGPUStorageTextureAccess_WriteOnly;
    constexpr std::array formats{WGPUTextureFormat_RGBA16Float, WGPUTextureFormat_R32Float,
                                 WGPUTextureFormat_RGBA32Uint};
    native.storageTexture.format = pick(static_cast<int>(slot) - static_cast<int>(Slot::rgba16_float_output), formats);
    native.storageTexture.viewDimension = WGPUTextureViewDimension_2D;
  } else if (slot == Slot::depth_array) {
    native.texture.sampleType = WGPUTextureSampleType_Depth;
    native.texture.viewDimension = WGPUTextureViewDimension_2DArray;
  } else {
    const bool filtered = slot == Slot::texture || slot == Slot::cube || slot == Slot::texture_array;
    native.texture.sampleType = filtered ? WGPUTextureSampleType_Float : WGPUTextureSampleType_UnfilterableFloat;
    native.texture.sampleType = slot == Slot::uint_texels ? WGPUTextureSampleType_Uint : native.texture.sampleType;
    native.texture.viewDimension = slot == Slot::cube ? WGPUTextureViewDimension_Cube : WGPUTextureViewDimension_2D;
    native.texture.viewDimension = slot == Slot::texture_array || slot == Slot::texel_array
                                       ? WGPUTextureViewDimension_2DArray
                                       : native.texture.viewDimension;
    native.texture.multisampled = static_cast<WGPUBool>(slot == Slot::multisampled_texels);
  }
  return native;
}

WGPUBlendState blend_state(Blend blend) {
  WGPUBlendState state{};
  state.color.operation = blend == Blend::most_blue ? WGPUBlendOperation_Max : WGPUBlendOperation_Add;
  state.color.srcFactor = WGPUBlendFactor_One;
  state.color.dstFactor =
      blend == Blend::over || blend == Blend::uncover ? WGPUBlendFactor_OneMinusSrcAlpha : WGPUBlendFactor_One;
  state.alpha = state.color;
  state.alpha.srcFactor = blend == Blend::uncover ? WGPUBlendFactor_Zero : WGPUBlendFactor_One;
  return state;
}

/// `blends` gets the states that the result points into.
std::vector<WGPUColorTargetState> color_targets(const RenderPipelineDesc& desc, std::vector<WGPUBlendState>& blends) {
  std::vector<ColorTarget> wanted = desc.more_colors;
  if (desc.color != Format::none) {
    wanted.insert(wanted.begin(), {desc.color, desc.blend});
  }
  std::vector<WGPUColorTargetState> targets(wanted.size());
  blends.resize(wanted.size());
  for (std::size_t index = 0; index < wanted.size(); ++index) {
    const Blend blend = wanted[index].blend;
    blends[index] = blend_state(blend);
    targets[index].format = to_native(wanted[index].format);
    targets[index].blend = blend == Blend::replace || blend == Blend::keep ? nullptr : &blends[index];
    targets[index].writeMask = blend == Blend::most_blue ? WGPUColorWriteMask_Blue : WGPUColorWriteMask_All;
    targets[index].writeMask = blend == Blend::keep ? WGPUColorWriteMask_None : targets[index].writeMask;
  }
  return targets;
}

WGPUShaderModule new_shader(WGPUDevice device, std::string_view name, std::string_view wgsl) {
  const Text code{wgsl};
  const Text label{name};
  WGPUShaderSourceWGSL source{};
  source.chain.sType = WGPUSType_ShaderSourceWGSL;
  source.code = code.get();
  WGPUShaderModuleDescriptor desc{};
  desc.nextInChain = &source.chain;
  desc.label = label.get();
  return wgpuDeviceCreateShaderModule(device, &desc);
}

WGPUComputePipeline new_compute_pipeline(WGPUDevice device, const Shader& shader, std::string_view entry,
                                         const std::vector<BindLayout>& layouts) {
  const Text entry_point{entry};
  const auto layout = pipeline_layout(device, layouts);
  WGPUComputePipelineDescriptor desc{};
  desc.layout = layout.get();
  desc.compute.module = shader.get();
  desc.compute.entryPoint = entry_point.get();
  return wgpuDeviceCreateComputePipeline(device, &desc);
}

WGPURenderPipeline new_render_pipeline(WGPUDevice device, const RenderPipelineDesc& desc) {
  const Text vertex_entry{"vertex"};
  const Text fragment_entry{"fragment"};
  const auto layout = pipeline_layout(device, desc.layouts);
  std::vector<std::vector<WGPUVertexAttribute>> attributes;
  const std::vector<WGPUVertexBufferLayout> streams = vertex_layouts(desc.streams, attributes);

  WGPURenderPipelineDescriptor native{};
  native.layout = layout.get();
  native.vertex.module = desc.shader.get();
  native.vertex.entryPoint = vertex_entry.get();
  native.vertex.bufferCount = streams.size();
  native.vertex.buffers = streams.data();
  native.multisample.count = desc.samples;
  native.multisample.mask = 0xffffffff;

  native.primitive.topology = pick(
      desc.topology,
      std::array{WGPUPrimitiveTopology_TriangleList, WGPUPrimitiveTopology_LineList, WGPUPrimitiveTopology_PointList});
  native.primitive.cullMode = pick(desc.cull, std::array{WGPUCullMode_None, WGPUCullMode_Back, WGPUCullMode_Front});
  native.primitive.frontFace = desc.clockwise ? WGPUFrontFace_CW : WGPUFrontFace_CCW;
  WGPUPrimitiveStateExtras edges{};
  edges.chain.sType = static_cast<WGPUSType>(WGPUSType_PrimitiveStateExtras);
  edges.polygonMode = WGPUPolygonMode_Line;
  native.primitive.nextInChain = desc.wireframe ? &edges.chain : nullptr;

  const WGPUDepthStencilState depth = depth_state(desc);
  native.depthStencil = desc.depth != Format::none ? &depth : nullptr;

  std::vector<WGPUBlendState> blends;
  const std::vector<WGPUColorTargetState> targets = color_targets(desc, blends);
  WGPUFragmentState fragment{};
  fragment.module = desc.shader.get();
  fragment.entryPoint = fragment_entry.get();
  fragment.targetCount = targets.size();
  fragment.targets = targets.data();
  native.fragment = !targets.empty() || desc.discards ? &fragment : nullptr;

  return wgpuDeviceCreateRenderPipeline(device, &native);
}

template <class Impl, class Make>
Compiled<Impl> in_background(Context& context, const Shader& input, Make make) {
  const auto made = std::make_shared<Shared<Impl>>();
  const auto compile = [made, own = std::move(make), device = Shared<WGPUDeviceImpl>::retain(context.device())] {
    *made = Shared{own(device.get())};
  };
  const auto wait = context.background().start([input] { std::ignore = input.get(); }, compile);
  return Compiled<Impl>{[made, wait] {
    wait();
    return made->get();
  }};
}

template <class Impl, class Make>
Compiled<Impl> create_pipeline(Context& context, const Shader& shader, std::string_view name, Make make) {
  if (context.background().is_on()) {
    return in_background<Impl>(context, shader, std::move(make));
  }
  ErrorScope scope{context};
  context.loss_probe().note_shader(shader);
  Compiled<Impl> pipeline{make(context.device())};
  scope.check("build", name);
  return pipeline;
}

}  // namespace

BindLayout create_layout(Context& context, const std::vector<LayoutEntry>& entries) {
  const std::array<WGPUShaderStage, 6> stages{
      WGPUShaderStage_Compute,
      WGPUShaderStage_Vertex,
      WGPUShaderStage_Fragment,
      WGPUShaderStage_Vertex | WGPUShaderStage_Fragment,
      WGPUShaderStage_Fragment | WGPUShaderStage_Compute,
      WGPUShaderStage_Vertex | WGPUShaderStage_Fragment | WGPUShaderStage_Compute};
  std::vector<WGPUBindGroupLayoutEntry> natives;
  for (std::uint32_t index = 0; index < entries.size(); ++index) {
    if (entries[index].slot != Slot::unused) {
      WGPUBindGroupLayoutEntry& native = natives.emplace_back(layout_entry(entries[index].slot));
      native.binding = index;
      native.visibility = pick(entries[index].stage, stages);
    }
  }
  WGPUBindGroupLayoutDescriptor desc{};
  desc.entryCount = natives.size();
  desc.entries = natives.data();
  return BindLayout{wgpuDeviceCreateBindGroupLayout(context.device(), &desc)};
}

const BindGroup& CachedBindGroup::get(Context& context, const BindLayout& layout, std::span<const Binding> bindings) {
  if (group_ && std::ranges::equal(serials_, bindings, {}, {}, &Binding::serial)) {
    return group_;
  }
  std::vector<WGPUBindGroupEntry> entries(bindings.size());
  for (std::uint32_t index = 0; index < bindings.size(); ++index) {
    entries[index].binding = index;
    entries[index].buffer = bindings[index].buffer;
    entries[index].size = bindings[index].size.value_or(WGPU_WHOLE_SIZE);
    entries[index].textureView = bindings[index].view;
    entries[index].sampler = bindings[index].sampler;
  }
  std::erase_if(entries, [&](const WGPUBindGroupEntry& entry) { return bindings[entry.binding].serial == 0; });
  WGPUBindGroupDescriptor desc{};
  desc.layout = layout.get();
  desc.entryCount = entries.size();
  desc.entries = entries.data();
  ErrorScope scope{context};
  BindGroup made{wgpuDeviceCreateBindGroup(context.device(), &desc)};
  scope.check("bind its resources");
  group_ = std::move(made);
  serials_.resize(bindings.size());
  std::ranges::transform(bindings, serials_.begin(), &Binding::serial);
  return group_;
}

Shader create_shader(Context& context, std::string_view name, std::string_view wgsl) {
  if (context.background().is_on()) {
    return in_background<WGPUShaderModuleImpl>(
        context, {}, [label = std::string{name}, code = std::string{wgsl}](WGPUDevice device) {
          return new_shader(device, label, code);
        });
  }
  ErrorScope scope{context};
  context.loss_probe().note_source(wgsl);
  Shader shader{new_shader(context.device(), name, wgsl)};
  context.loss_probe().note_shader(shader);
  scope.check("compile", name);
  return shader;
}

ComputePipeline create_compute_pipeline(Context& context, const Shader& shader, std::string_view entry,
                                        const std::vector<BindLayout>& layouts) {
  return create_pipeline<WGPUComputePipelineImpl>(context, shader, entry,
                                                  [shader, name = std::string{entry}, layouts](WGPUDevice device) {
                                                    return new_compute_pipeline(device, shader, name, layouts);
                                                  });
}

RenderPipeline create_render_pipeline(Context& context, const RenderPipelineDesc& desc) {
  return create_pipeline<WGPURenderPipelineImpl>(context, desc.shader, "a render pipeline", [desc](WGPUDevice device) {
    return new_render_pipeline(device, desc);
  });
}

}  // namespace myriad::gpu
