// Myriad inside someone else's WebGPU application. The host owns the device, the textures and the encoder, and draws a
// floor with its own pipeline. Myriad adds balls, which sink into that floor through the shared depth buffer.
// Writes embed.png: ./run example embed
#include <wgpu.h>

#include <cstdio>
#include <cstring>
#include <glm/matrix.hpp>
#include <myriad/webgpu.hpp>
#include <stdexcept>

#include "scenery.hpp"

using namespace myriad;

namespace {

constexpr Size size{1280, 720};
constexpr WGPUExtent3D extent{size.width, size.height, 1};
constexpr WGPUTextureFormat color_format = WGPUTextureFormat_RGBA8UnormSrgb;
constexpr WGPUTextureFormat depth_format = WGPUTextureFormat_Depth32Float;

constexpr auto floor_wgsl = R"(
@group(0) @binding(0) var<uniform> clip_from_world: mat4x4f;
struct Corner { @builtin(position) clip: vec4f, @location(0) at: vec2f }
@vertex fn vertex(@builtin(vertex_index) index: u32) -> Corner {
  let at = vec2f(vec2u(index & 1u, index >> 1u)) * 8.0 - 4.0;
  return Corner(clip_from_world * vec4f(at.x, 0.0, at.y, 1.0), at);
}
@fragment fn fragment(in: Corner) -> @location(0) vec4f {
  return vec4f(vec3f(0.1 + 0.5 * fract((floor(in.at.x) + floor(in.at.y)) / 2.0)), 1.0);
})";

WGPUStringView text(const char* string) { return {string, WGPU_STRLEN}; }

/// The application that was there first. Its WebGPU objects last as long as the process.
struct Host {
  WGPUAdapter adapter = nullptr;
  WGPUDevice device = nullptr;
  WGPUQueue queue = nullptr;
  WGPUTexture color = nullptr;
  WGPUTexture depth = nullptr;

  Host() {
    // wgpu-native answers both requests at once.
    const auto keep = [](auto, auto made, WGPUStringView, void* place, void*) {
      *static_cast<decltype(made)*>(place) = made;
    };
    wgpuInstanceRequestAdapter(
        wgpuCreateInstance(nullptr), nullptr,
        {.mode = WGPUCallbackMode_AllowSpontaneous, .callback = keep, .userdata1 = static_cast<void*>(&adapter)});
    if (adapter == nullptr) {
      throw std::runtime_error{"there is no WebGPU adapter"};
    }
    const DeviceRequirements needs = Device::requirements(adapter);  // its one change for Myriad's sake
    const WGPUDeviceDescriptor desc{.requiredFeatureCount = needs.features.size(),
                                    .requiredFeatures = needs.features.data(),
                                    .requiredLimits = &needs.limits};
    wgpuAdapterRequestDevice(
        adapter, &desc,
        {.mode = WGPUCallbackMode_AllowSpontaneous, .callback = keep, .userdata1 = static_cast<void*>(&device)});
    if (device == nullptr) {
      throw std::runtime_error{"the adapter gave no device"};
    }
    queue = wgpuDeviceGetQueue(device);
    color = make_texture(color_format, WGPUTextureUsage_CopySrc);
    depth = make_texture(depth_format, WGPUTextureUsage_TextureBinding);  // for Myriad's occlusion culling
  }

  [[nodiscard]] WGPUTexture make_texture(WGPUTextureFormat format, WGPUTextureUsage usage) const {
    const WGPUTextureDescriptor desc{.usage = WGPUTextureUsage_RenderAttachment | usage,
                                     .dimension = WGPUTextureDimension_2D,
                                     .size = extent,
                                     .format = format,
                                     .mipLevelCount = 1,
                                     .sampleCount = 1};
    return wgpuDeviceCreateTexture(device, &desc);
  }

  [[nodiscard]] WGPUBuffer make_buffer(std::uint64_t bytes, WGPUBufferUsage usage) const {
    const WGPUBufferDescriptor desc{.usage = WGPUBufferUsage_CopyDst | usage, .size = bytes};
    return wgpuDeviceCreateBuffer(device, &desc);
  }

  [[nodiscard]] WGPURenderPipeline make_floor_pipeline() const {
    WGPUShaderSourceWGSL source{.chain = {.sType = WGPUSType_ShaderSourceWGSL}, .code = text(floor_wgsl)};
    const WGPUShaderModuleDescriptor module_desc{.nextInChain = &source.chain};
    WGPUShaderModule module = wgpuDeviceCreateShaderModule(device, &module_desc);
    const WGPUColorTargetState target{.format = color_format, .writeMask = WGPUColorWriteMask_All};
    const WGPUFragmentState fragment{
        .module = module, .entryPoint = text("fragment"), .targetCount = 1, .targets = &target};
    // Myriad's depth is reversed: nearer is greater, and it clears to 0.
    const WGPUDepthStencilState depth_test{.format = depth_format,
                                           .depthWriteEnabled = WGPUOptionalBool_True,
                                           .depthCompare = WGPUCompareFunction_Greater};
    const WGPURenderPipelineDescriptor desc{.vertex = {.module = module, .entryPoint = text("vertex")},
                                            .primitive = {.topology = WGPUPrimitiveTopology_TriangleStrip},
                                            .depthStencil = &depth_test,
                                            .multisample = {.count = 1, .mask = ~0U},
                                            .fragment = &fragment};
    return wgpuDeviceCreateRenderPipeline(device, &desc);
  }

  void draw_floor(WGPUCommandEncoder encoder, const Mat4& clip_from_world) const {
    WGPURenderPipeline pipeline = make_floor_pipeline();
    const WGPUBindGroupEntry matrix{.buffer = make_buffer(sizeof(Mat4), WGPUBufferUsage_Uniform), .size = sizeof(Mat4)};
    wgpuQueueWriteBuffer(queue, matrix.buffer, 0, &clip_from_world, sizeof(Mat4));
    const WGPUBindGroupDescriptor group{
        .layout = wgpuRenderPipelineGetBindGroupLayout(pipeline, 0), .entryCount = 1, .entries = &matrix};

    const WGPURenderPassColorAttachment to_color{.view = wgpuTextureCreateView(color, nullptr),
                                                 .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
                                                 .loadOp = WGPULoadOp_Clear,
                                                 .storeOp = WGPUStoreOp_Store,
                                                 .clearValue = {0.02, 0.03, 0.06, 1}};
    const WGPURenderPassDepthStencilAttachment to_depth{.view = wgpuTextureCreateView(depth, nullptr),
                                                        .depthLoadOp = WGPULoadOp_Clear,
                                                        .depthStoreOp = WGPUStoreOp_Store};
    const WGPURenderPassDescriptor desc{
        .colorAttachmentCount = 1, .colorAttachments = &to_color, .depthStencilAttachment = &to_depth};
    WGPURenderPassEncoder pass = wgpuCommandEncoderBeginRenderPass(encoder, &desc);
    wgpuRenderPassEncoderSetPipeline(pass, pipeline);
    wgpuRenderPassEncoderSetBindGroup(pass, 0, wgpuDeviceCreateBindGroup(device, &group), 0, nullptr);
    wgpuRenderPassEncoderDraw(pass, 4, 1, 0, 0);
    wgpuRenderPassEncoderEnd(pass);
    wgpuRenderPassEncoderRelease(pass);
  }

  /// Submits the frame, and reads it back where an application with a window would present it.
  [[nodiscard]] Image finish(WGPUCommandEncoder encoder) const {
    Image picture = Image::filled(size);
    const std::size_t bytes = picture.pixels.size() * sizeof(Rgba8);
    const WGPUTexelCopyTextureInfo from{.texture = color};
    const WGPUTexelCopyBufferInfo to{.layout = {.bytesPerRow = size.width * 4, .rowsPerImage = size.height},
                                     .buffer = make_buffer(bytes, WGPUBufferUsage_MapRead)};
    wgpuCommandEncoderCopyTextureToBuffer(encoder, &from, &to, &extent);
    WGPUCommandBuffer commands = wgpuCommandEncoderFinish(encoder, nullptr);
    wgpuQueueSubmit(queue, 1, &commands);

    wgpuBufferMapAsync(to.buffer, WGPUMapMode_Read, 0, bytes,
                       {.mode = WGPUCallbackMode_AllowSpontaneous, .callback = [](auto...) {}});
    wgpuDevicePoll(device, true, nullptr);
    std::memcpy(picture.pixels.data(), wgpuBufferGetConstMappedRange(to.buffer, 0, bytes), bytes);
    return picture;
  }
};

}  // namespace

int main() try {
  Scene scene;
  scene.set_environment(Environment{});
  const Mesh ball = scene.add_mesh(shapes::sphere());
  for (int index = 0; index < 6; ++index) {
    scene.add({.mesh = ball, .position = {1.2 * (index - 2.5), 0.2 * (index - 1), 0}, .color = rainbow(index / 6.0)});
  }
  const Camera camera = Camera::perspective({.eye = {0, 4, 9}, .fov = degrees(35)});

  const Host host;
  Renderer renderer{Device::adopt(host.device, host.adapter)};
  View view;

  WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(host.device, nullptr);
  host.draw_floor(encoder, camera.clip_from_view(size) * glm::inverse(camera.world_from_view()));
  renderer.render(scene, camera, view, Target{.color = host.color, .depth = host.depth, .keep = true}, encoder);
  const Image picture = host.finish(encoder);
  renderer.submitted();

  save_png(picture, "embed.png");
  std::puts("wrote embed.png");
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
