#include "gpu/context.hpp"

#include <algorithm>
#include <array>

#include "base/fail.hpp"
#include "gpu/anisotropy.hpp"
#include "gpu/device_loss_probe.hpp"
#include "gpu/native.hpp"

namespace myriad::gpu {
namespace {

std::uint64_t next_serial() {
  static std::atomic<std::uint64_t> last = 0;
  return ++last;
}

TextureView view_of(const Texture& texture, const WGPUTextureViewDescriptor& desc) {
  return {Shared{wgpuTextureCreateView(texture.handle.get(), &desc)}, next_serial()};
}

WGPUTextureViewDescriptor one_image(std::uint32_t mip, std::uint32_t layer) {
  WGPUTextureViewDescriptor desc{};
  desc.dimension = WGPUTextureViewDimension_2D;
  desc.baseMipLevel = mip;
  desc.mipLevelCount = 1;
  desc.baseArrayLayer = layer;
  desc.arrayLayerCount = 1;
  desc.aspect = WGPUTextureAspect_All;
  return desc;
}

TextureView whole_view(const Texture& texture) {
  WGPUTextureViewDescriptor desc = one_image(0, 0);
  if (texture.desc.layers > 1) {
    desc.dimension = texture.desc.cube ? WGPUTextureViewDimension_Cube : WGPUTextureViewDimension_2DArray;
  }
  desc.mipLevelCount = texture.desc.mips;
  desc.arrayLayerCount = texture.desc.layers;
  return view_of(texture, desc);
}

WGPUAddressMode address_mode(Wrap wrap) {
  constexpr std::array modes{WGPUAddressMode_Repeat, WGPUAddressMode_MirrorRepeat, WGPUAddressMode_ClampToEdge};
  return modes.at(static_cast<std::size_t>(wrap));
}

WGPUFilterMode filter_mode(Filter filter) {
  return filter == Filter::linear ? WGPUFilterMode_Linear : WGPUFilterMode_Nearest;
}

}  // namespace

void DeviceLossProbe::check() const {
  if (lost()) {
    fail(ErrorCode::device_lost, "the GPU device was lost; make a new Device and Renderer to draw again");
  }
}

MappedBuffer::MappedBuffer(Buffer buffer, Access access, std::shared_ptr<DeviceLossProbe> loss_probe)
    : buffer_{std::move(buffer)},
      access_{access},
      status_{std::make_shared<std::atomic<Status>>(access == Access::write ? Status::mapped : Status::unmapped)},
      loss_probe_{std::move(loss_probe)} {}

bool MappedBuffer::mapped() const { return *status_ == Status::mapped && !loss_probe_->lost(); }

Context::Context(Parts parts)
    : parts_{std::move(parts)},
      queue_{wgpuDeviceGetQueue(device())},
      loss_probe_{std::make_shared<DeviceLossProbe>(parts_.device)},
      // OpenGL has one lock for all, and an adopted device's handler of errors may abort.
      background_{instance() != nullptr && info().backend != Backend::opengl && info().backend != Backend::browser} {
  const auto has = [&](WGPUFeatureName feature) { return wgpuDeviceHasFeature(device(), feature) != 0; };
  if (!has(WGPUFeatureName_IndirectFirstInstance)) {
    fail(ErrorCode::unsupported, "the device lacks the feature indirect-first-instance (see Device::requirements)");
  }
  WGPULimits limits{};
  wgpuDeviceGetLimits(device(), &limits);
  capabilities_ = {.max_buffer_bytes = limits.maxBufferSize,
                   .max_binding_bytes = std::min(limits.maxStorageBufferBindingSize, limits.maxBufferSize),
                   .max_texture_side = limits.maxTextureDimension2D,
                   .max_storage_buffers = limits.maxStorageBuffersPerShaderStage,
                   .draw_count = has(feature_draw_count),
                   .multi_draw = !parts_.portable && info().backend != Backend::browser,
                   .timestamps = has(WGPUFeatureName_TimestampQuery),
                   .wireframe = has(feature_wireframe),
                   .filters_float32 = has(WGPUFeatureName_Float32Filterable),
                   .reads_multisampled = info().backend != Backend::opengl,
                   .buffers_beside_triangles = info().backend != Backend::opengl,
                   .gradients_of_each_thread = info().kind != AdapterKind::software,
                   .writes_sample_masks = info().backend != Backend::opengl,
                   .timestamp_nanoseconds = wgpuQueueGetTimestampPeriod(queue_.get())};
  if (capabilities_.draw_count && (adapter() == nullptr || info().name.find("llvmpipe") != std::string::npos)) {
    constexpr std::uint32_t count = most_draws_in_a_call;
    no_draw_limit_ = create_buffer(sizeof count, use::indirect, "a draw count");
    wgpuQueueWriteBuffer(queue_.get(), no_draw_limit_.handle.get(), 0, &count, sizeof count);
  }
}

Context& Context::of(const Device& device) {
  if (!device.context_) {
    fail(ErrorCode::invalid_argument, "the Device was moved from");
  }
  return *device.context_;
}

Buffer Context::create_native_buffer(std::uint64_t bytes, std::uint64_t usage, std::string_view what) {
  const std::uint64_t limit =
      (usage & WGPUBufferUsage_Storage) != 0 ? capabilities_.max_binding_bytes : capabilities_.max_buffer_bytes;
  if (bytes > limit) {
    fail(ErrorCode::limit, "{} would take {} MiB, and this device's buffers end at {} MiB", what, bytes >> 20U,
         limit >> 20U);
  }
  ErrorScope scope{*this};
  const Text label{what};
  WGPUBufferDescriptor desc{};
  desc.label = label.get();
  desc.size = (bytes + 15) / 16 * 16;
  desc.usage = usage;
  desc.mappedAtCreation = static_cast<WGPUBool>((usage & WGPUBufferUsage_MapWrite) != 0);
  Buffer buffer{Shared{wgpuDeviceCreateBuffer(device(), &desc)}, desc.size, next_serial()};
  scope.check("make room for", what);
  return buffer;
}

Buffer Context::create_buffer(std::uint64_t bytes, std::uint32_t uses, std::string_view what) {
  const auto when = [&](std::uint32_t bit, WGPUBufferUsage usage) { return (uses & bit) != 0 ? usage : 0; };
  const WGPUBufferUsage usage =
      WGPUBufferUsage_CopySrc | WGPUBufferUsage_CopyDst | when(use::storage, WGPUBufferUsage_Storage) |
      when(use::uniform, WGPUBufferUsage_Uniform) | when(use::vertex, WGPUBufferUsage_Vertex) |
      when(use::index, WGPUBufferUsage_Index) | when(use::indirect, WGPUBufferUsage_Indirect) |
      when(use::query_results, WGPUBufferUsage_QueryResolve);
  constexpr std::uint64_t smallest = 256;  // a binding must hold one element, even of an empty table
  return create_native_buffer(std::max(bytes, smallest), usage, what);
}

Texture Context::create_texture(const TextureDesc& desc, std::string_view what) {
  if (std::max(desc.size.width, desc.size.height) > capabilities_.max_texture_side) {
    fail(ErrorCode::limit, "{} is {}x{} pixels, and this device's textures end at {} a side", what, desc.size.width,
         desc.size.height, capabilities_.max_texture_side);
  }
  ErrorScope scope{*this};
  const Text label{what};
  WGPUTextureDescriptor native{};
  native.label = label.get();
  native.usage = desc.bindable ? WGPUTextureUsage_TextureBinding : 0;
  native.usage |= is_compressed(desc.format) ? 0 : WGPUTextureUsage_RenderAttachment;
  if (desc.samples == 1 && !is_depth(desc.format)) {
    native.usage |= WGPUTextureUsage_CopySrc | WGPUTextureUsage_CopyDst;
  }
  native.usage |= desc.storage ? WGPUTextureUsage_StorageBinding : 0;
  native.dimension = WGPUTextureDimension_2D;
  native.size = {desc.size.width, desc.size.height, desc.layers};
  native.format = to_native(desc.format);
  native.mipLevelCount = desc.mips;
  native.sampleCount = desc.samples;
  Texture texture{.handle = Shared{wgpuDeviceCreateTexture(device(), &native)}, .desc = desc};
  texture.view = whole_view(texture);
  scope.check("make room for", what);
  return texture;
}

Texture Context::wrap(WGPUTextureImpl* raw, std::uint32_t mip, std::uint32_t layer) {
  const WGPUTextureUsage usage = wgpuTextureGetUsage(raw);
  if ((usage & WGPUTextureUsage_RenderAttachment) == 0) {
    fail(ErrorCode::invalid_argument, "a target's texture lacks the usage RenderAttachment");
  }
  const std::uint32_t mips = wgpuTextureGetMipLevelCount(raw);
  const std::uint32_t layers = wgpuTextureGetDepthOrArrayLayers(raw);
  if (mip >= mips || layer >= layers) {
    fail(ErrorCode::invalid_argument, "the target names mip {} of layer {}, but its texture has {} mips and {} layers",
         mip, layer, mips, layers);
  }
  ErrorScope scope{*this};
  Texture texture{
      .handle = Shared<WGPUTextureImpl>::retain(raw),
      .desc = {.size = {std::max(1U, wgpuTextureGetWidth(raw) >> mip), std::max(1U, wgpuTextureGetHeight(raw) >> mip)},
               .format = from_native(wgpuTextureGetFormat(raw)),
               .samples = wgpuTextureGetSampleCount(raw),
               // OpenGL cannot bind one layer of an array as a plain texture.
               .bindable = (usage & WGPUTextureUsage_TextureBinding) != 0 && layers == 1}};
  texture.view = mip_view(texture, mip, layer);
  scope.check("draw into", "the target");
  return texture;
}

Texture Context::wrap(WGPUTextureViewImpl* raw, Size size, std::uint32_t format, std::uint32_t samples) {
  return {.handle = {},
          .view = {Shared<WGPUTextureViewImpl>::retain(raw), next_serial()},
          .desc = {.size = size,
                   .format = from_native(static_cast<WGPUTextureFormat>(format)),
                   .samples = samples,
                   .bindable = false}};
}

bool Context::takes_copies(const Texture& texture) {
  return texture.handle && (wgpuTextureGetUsage(texture.handle.get()) & WGPUTextureUsage_CopyDst) != 0;
}

TextureView Context::mip_view(const Texture& texture, std::uint32_t mip, std::uint32_t layer) {
  return view_of(texture, one_image(mip, layer));
}

TextureView Context::depth_view(const Texture& texture) {
  WGPUTextureViewDescriptor desc = one_image(0, 0);
  desc.aspect = WGPUTextureAspect_DepthOnly;
  return has_stencil(texture.desc.format) ? view_of(texture, desc) : texture.view;
}

SamplerState Context::create_sampler(const Sampler& sampler, bool compares) {
  const bool all_linear =
      sampler.magnify == Filter::linear && sampler.minify == Filter::linear && sampler.mipmaps == MipFilter::linear;
  WGPUSamplerDescriptor desc{};
  desc.addressModeU = address_mode(sampler.wrap_u);
  desc.addressModeV = address_mode(sampler.wrap_v);
  desc.addressModeW = WGPUAddressMode_ClampToEdge;
  desc.magFilter = filter_mode(sampler.magnify);
  desc.minFilter = filter_mode(sampler.minify);
  desc.mipmapFilter = sampler.mipmaps == MipFilter::linear ? WGPUMipmapFilterMode_Linear : WGPUMipmapFilterMode_Nearest;
  desc.lodMaxClamp = sampler.mipmaps == MipFilter::none ? 0.25F : 32;  // above 0, or the minify filter would never act
  desc.compare = compares ? WGPUCompareFunction_GreaterEqual : WGPUCompareFunction_Undefined;
  desc.maxAnisotropy =
      all_linear && filters_anisotropically(info()) ? std::clamp<std::uint16_t>(sampler.anisotropy, 1, 16) : 1;
  return {Shared{wgpuDeviceCreateSampler(device(), &desc)}, next_serial()};
}

void Context::advance() { poll(false, nullptr); }

void Context::advance(std::uint64_t submission) { poll(true, &submission); }

void Context::when_mapped(std::vector<std::shared_ptr<MappedBuffer>> buffers, std::function<void()> done) {
  waiting_.push_back({std::move(buffers), std::move(done)});
}

void Context::collect() {
  while (!waiting_.empty() && std::ranges::none_of(waiting_.front().buffers, &MappedBuffer::pending)) {
    const Waiting ready = std::move(waiting_.front());
    waiting_.pop_front();
    ready.done();
  }
}

void Context::run_callbacks() {
  collect();
  // One at a time, since a callback may throw, or draw again.
  while (!callbacks_.empty()) {
    const std::function<void()> callback = std::move(callbacks_.front());
    callbacks_.pop_front();
    callback();
  }
}

}  // namespace myriad::gpu
