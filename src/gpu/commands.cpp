#include "gpu/commands.hpp"

#include <algorithm>

#include "gpu/native.hpp"

namespace myriad::gpu {
namespace {

constexpr std::uint64_t row_alignment = 256;
constexpr std::uint64_t relief_bytes = 32 << 20;
constexpr std::uint32_t most_timed_passes = 256;

std::uint64_t round_up(std::uint64_t value, std::uint64_t step) { return (value + step - 1) / step * step; }

Shared<WGPUCommandEncoderImpl> new_encoder(const Context& context) {
  return Shared{wgpuDeviceCreateCommandEncoder(context.device(), nullptr)};
}

WGPUTexelCopyTextureInfo texels_of(const Texture& texture, const TexelPlace& place) {
  WGPUTexelCopyTextureInfo info{};
  info.texture = texture.handle.get();
  info.mipLevel = place.mip;
  info.origin = {place.x, place.y, place.layer};
  info.aspect = WGPUTextureAspect_All;
  return info;
}

WGPUTexelCopyBufferInfo rows_of(const Buffer& buffer, std::uint64_t offset, std::uint32_t row_bytes) {
  WGPUTexelCopyBufferInfo info{};
  info.buffer = buffer.handle.get();
  info.layout.offset = offset;
  info.layout.bytesPerRow = row_bytes;
  info.layout.rowsPerImage = WGPU_COPY_STRIDE_UNDEFINED;
  return info;
}

std::uint32_t padded_row_bytes(const TextureDesc& desc, std::uint32_t mip = 0) {
  const std::uint64_t bytes = block_of(desc.format).bytes_in({mip_size(desc.size, mip).width, 1});
  return static_cast<std::uint32_t>(round_up(bytes, row_alignment));
}

template <class Writes>
Writes timestamp_writes(WGPUQuerySet queries, std::uint32_t first) {
  Writes writes{};
  writes.querySet = queries;
  writes.beginningOfPassWriteIndex = first;
  writes.endOfPassWriteIndex = first + 1;
  return writes;
}

}  // namespace

void Followup::start(Context& context, Staging& staging) {
  const ErrorScope scope{context};  // a mapping that fails says so when it is used
  staging.recycle(blocks);
  for (const Readback& readback : readbacks) {
    readback->map();
  }
  for (std::function<void()>& callback : callbacks) {
    context.when_mapped(std::exchange(readbacks, {}), std::move(callback));  // callbacks run in order
  }
}

std::uint64_t Followup::bytes() const {
  std::uint64_t total = 0;
  for (const auto* buffers : {&blocks, &readbacks}) {
    for (const auto& mapped : *buffers) {
      total += mapped->buffer().size;
    }
  }
  return total;
}

Commands::Commands(Context& context, Staging& staging, WGPUCommandEncoderImpl* callers_encoder)
    : context_{context},
      staging_{staging},
      scope_{context},
      ours_{callers_encoder == nullptr},
      encoder_{ours_ ? new_encoder(context) : Shared<WGPUCommandEncoderImpl>::retain(callers_encoder)} {
  context.check_alive();
}

// After a failure too, a caller's encoder must not name a mapped buffer.
Commands::~Commands() { unmap_blocks(); }

WGPUCommandEncoderImpl* Commands::encoder() {
  if (pending_.bytes > 0) {
    wgpuCommandEncoderCopyBufferToBuffer(encoder_.get(), followup_.blocks.back()->buffer().handle.get(),
                                         pending_.from_offset, pending_.to.handle.get(), pending_.to_offset,
                                         pending_.bytes);
    pending_ = {};
  }
  return encoder_.get();
}

std::uint64_t Commands::allocate(std::uint64_t bytes, std::uint64_t alignment) {
  std::vector<Staging::Block>& blocks = followup_.blocks;
  std::uint64_t offset = round_up(block_used_, alignment);
  if (blocks.empty() || offset + bytes > blocks.back()->buffer().size) {
    encoder();
    blocks.push_back(staging_.take(std::max(bytes, std::min(uploaded_ / 4, piece_bytes))));
    offset = 0;
  }
  block_used_ = offset + bytes;
  uploaded_ += bytes;
  unsubmitted_ += bytes;
  return offset;
}

std::span<std::byte> Commands::stage(const Buffer& buffer, std::uint64_t offset, std::uint64_t bytes) {
  if (bytes == 0) {
    return {};
  }
  const std::uint64_t from = allocate(bytes, 4);
  if (pending_.to.serial != buffer.serial || pending_.to_offset + pending_.bytes != offset) {
    encoder();
    pending_ = {.to = buffer, .from_offset = from, .to_offset = offset};
  }
  pending_.bytes += bytes;
  return followup_.blocks.back()->part(static_cast<std::size_t>(from), static_cast<std::size_t>(bytes));
}

void Commands::write(const Texture& texture, std::span<const std::byte> texels, std::uint32_t layer,
                     std::uint32_t mip) {
  write_rows(texture, texels, {.mip = mip, .layer = layer},
             block_of(texture.desc.format).count_in(mip_size(texture.desc.size, mip)).height);
}

void Commands::write_rows(const Texture& texture, std::span<const std::byte> texels, const TexelPlace& first,
                          std::uint32_t rows) {
  const TexelBlock unit = block_of(texture.desc.format);
  const Size size{unit.count_in(mip_size(texture.desc.size, first.mip)).width, rows};
  const auto texels_from = [&](std::uint32_t row) {
    return texels_of(texture, {.mip = first.mip, .layer = first.layer, .y = (first.y + row) * unit.height});
  };
  const std::size_t source_row = texels.size() / size.height;
  if (is_compressed(texture.desc.format) && context_.info().backend == Backend::opengl) {
    // There, blocks in padded rows are dropped with no error, and only the queue takes rows without padding.
    const WGPUTexelCopyTextureInfo to = texels_from(0);
    const auto layout = rows_of({}, 0, static_cast<std::uint32_t>(source_row)).layout;
    const WGPUExtent3D extent{size.width * unit.width, size.height * unit.height, 1};
    const Shared queue{wgpuDeviceGetQueue(context_.device())};
    wgpuQueueWriteTexture(queue.get(), &to, texels.data(), texels.size(), &layout, &extent);
    uploaded_ += texels.size();
    unsubmitted_ += texels.size();
    relieve();
    return;
  }
  const std::uint32_t row_bytes = padded_row_bytes(texture.desc, first.mip);
  const auto rows_at_once = static_cast<std::uint32_t>(piece_bytes / row_bytes);
  for (std::uint32_t done = 0; done < rows; done += rows_at_once) {
    const std::uint32_t count = std::min(rows_at_once, rows - done);
    encoder();
    const std::uint64_t offset = allocate(std::uint64_t{row_bytes} * count, row_alignment);
    MappedBuffer& block = *followup_.blocks.back();
    const std::span<std::byte> padded = block.part(static_cast<std::size_t>(offset), std::size_t{row_bytes} * count);
    for (std::size_t row = 0; row < count; ++row) {
      std::memcpy(&padded[row * row_bytes], &texels[(done + row) * source_row], source_row);
    }
    const WGPUTexelCopyBufferInfo from = rows_of(block.buffer(), offset, row_bytes);
    const WGPUTexelCopyTextureInfo to = texels_from(done);
    const WGPUExtent3D extent{size.width * unit.width, count * unit.height, 1};
    wgpuCommandEncoderCopyBufferToTexture(encoder(), &from, &to, &extent);
    relieve();
  }
}

void Commands::relieve() {
  if (unsubmitted_ >= relief_bytes) {
    flush();
  }
}

void Commands::flush() {
  if (!ours_) {
    return;
  }
  const std::uint64_t submission = submit_encoder();
  staging_.recycle(std::exchange(followup_.blocks, {}));
  encoder_ = new_encoder(context_);
  if (last_relief_) {
    context_.advance(*last_relief_);  // its blocks come back, while the GPU works on the newer ones
  }
  last_relief_ = submission;
}

void Commands::clear(const Buffer& buffer, std::uint64_t bytes) {
  if (bytes > 0) {
    wgpuCommandEncoderClearBuffer(encoder(), buffer.handle.get(), 0, bytes);
  }
}

void Commands::copy(const Buffer& from, const Buffer& to, std::uint64_t bytes, std::uint64_t from_offset,
                    std::uint64_t to_offset) {
  if (bytes > 0) {
    wgpuCommandEncoderCopyBufferToBuffer(encoder(), from.handle.get(), from_offset, to.handle.get(), to_offset, bytes);
  }
}

void Commands::copy(const Texture& from, const TexelPlace& from_place, const Texture& to, const TexelPlace& to_place) {
  const WGPUTexelCopyTextureInfo source = texels_of(from, from_place);
  const WGPUTexelCopyTextureInfo destination = texels_of(to, to_place);
  const Size size = block_of(to.desc.format).whole(mip_size(to.desc.size, to_place.mip));
  const WGPUExtent3D extent{std::min(size.width, from.desc.size.width), std::min(size.height, from.desc.size.height),
                            1};
  wgpuCommandEncoderCopyTextureToTexture(encoder(), &source, &destination, &extent);
}

void Commands::copy(const Buffer& rows, std::uint32_t row_bytes, Size size, const Texture& to,
                    const TexelPlace& place) {
  const WGPUTexelCopyBufferInfo source = rows_of(rows, 0, row_bytes);
  const WGPUTexelCopyTextureInfo destination = texels_of(to, place);
  const WGPUExtent3D extent{size.width, size.height, 1};
  wgpuCommandEncoderCopyBufferToTexture(encoder(), &source, &destination, &extent);
}

void Commands::copy_to_layers(const Texture& strip, Buffer& rows, const Texture& to, const TexelPlace& first) {
  const Size size = strip.desc.size;
  const std::uint32_t row_bytes = padded_row_bytes(strip.desc);
  grow(rows, std::uint64_t{row_bytes} * size.height, 0, "a strip of textures");
  WGPUTexelCopyBufferInfo between = rows_of(rows, 0, row_bytes);
  const WGPUTexelCopyTextureInfo source = texels_of(strip, {});
  const WGPUExtent3D whole{size.width, size.height, 1};
  wgpuCommandEncoderCopyTextureToBuffer(encoder(), &source, &between, &whole);
  const std::uint32_t height = std::max(1U, to.desc.size.height >> first.mip);
  between.layout.rowsPerImage = height;
  const WGPUTexelCopyTextureInfo destination = texels_of(to, first);
  const WGPUExtent3D layers{size.width, height, size.height / height};
  wgpuCommandEncoderCopyBufferToTexture(encoder(), &between, &destination, &layers);
}

void Commands::grow(Buffer& buffer, std::uint64_t bytes, std::uint32_t uses, std::string_view what,
                    std::uint64_t kept) {
  if (buffer.handle && bytes <= buffer.size) {
    return;
  }
  const Capabilities& limits = context_.capabilities();
  const std::uint64_t limit =
      ((uses & use::storage) != 0 ? limits.max_binding_bytes : limits.max_buffer_bytes) / 16 * 16;
  Buffer larger = context_.create_buffer(std::max(bytes, std::min(buffer.size * 3 / 2, limit)), uses, what);
  copy(buffer, larger, std::min(kept, buffer.size));
  buffer = std::move(larger);
}

Readback Commands::start_readback(std::uint64_t bytes) {
  return followup_.readbacks.emplace_back(staging_.take_readback(bytes));
}

Readback Commands::read(const Buffer& buffer, std::uint64_t bytes) {
  Readback readback = start_readback(bytes);
  copy(buffer, readback->buffer(), bytes);
  return readback;
}

TextureReadback Commands::read(const Texture& texture) {
  const Size size = texture.desc.size;
  const std::uint32_t row_bytes = padded_row_bytes(texture.desc);
  Readback readback = start_readback(std::uint64_t{row_bytes} * size.height);
  const WGPUTexelCopyTextureInfo from = texels_of(texture, {});
  const WGPUTexelCopyBufferInfo to = rows_of(readback->buffer(), 0, row_bytes);
  const WGPUExtent3D extent{size.width, size.height, 1};
  wgpuCommandEncoderCopyTextureToBuffer(encoder(), &from, &to, &extent);
  return {std::move(readback), size, row_bytes};
}

std::optional<std::uint32_t> Commands::next_query(std::string_view name) {
  if (!queries_ || name.empty() || timed_.size() == most_timed_passes) {
    return std::nullopt;
  }
  timed_.push_back(name);
  return static_cast<std::uint32_t>(2 * (timed_.size() - 1));
}

ComputePass Commands::compute(std::string_view name) {
  const std::optional<std::uint32_t> query = next_query(name);
  const auto writes = timestamp_writes<WGPUComputePassTimestampWrites>(queries_.get(), query.value_or(0));
  WGPUComputePassDescriptor desc{};
  desc.timestampWrites = query ? &writes : nullptr;
  return ComputePass{wgpuCommandEncoderBeginComputePass(encoder(), &desc)};
}

RenderPass Commands::render(std::string_view name, const RenderPassDesc& desc) {
  // A pass holds memory too, and wgpu's Metal queue blocks for ever at about 1,360 that are not submitted.
  unsubmitted_ += relief_bytes / 256;
  WGPURenderPassDescriptor native{};
  std::vector<WGPURenderPassColorAttachment> colors;
  for (const ColorAttachment& wanted : desc.colors) {
    const Color clear = wanted.clear.value_or(Color{});
    WGPURenderPassColorAttachment& color = colors.emplace_back();
    color.view = wanted.view != nullptr ? wanted.view->handle.get() : nullptr;
    color.depthSlice = WGPU_DEPTH_SLICE_UNDEFINED;
    color.resolveTarget = wanted.resolve != nullptr ? wanted.resolve->handle.get() : nullptr;
    color.loadOp = wanted.clear ? WGPULoadOp_Clear : WGPULoadOp_Load;
    color.storeOp = wanted.store ? WGPUStoreOp_Store : WGPUStoreOp_Discard;
    color.clearValue = {clear.r, clear.g, clear.b, clear.a};
  }
  native.colorAttachmentCount = colors.size();
  native.colorAttachments = colors.data();
  WGPURenderPassDepthStencilAttachment depth{};
  if (desc.depth != nullptr) {
    depth.view = desc.depth->view.handle.get();
    depth.depthLoadOp = desc.clear_depth ? WGPULoadOp_Clear : WGPULoadOp_Load;
    depth.depthStoreOp = desc.store_depth ? WGPUStoreOp_Store : WGPUStoreOp_Discard;
    if (has_stencil(desc.depth->desc.format)) {
      depth.stencilLoadOp = WGPULoadOp_Load;
      depth.stencilStoreOp = WGPUStoreOp_Store;
    }
    native.depthStencilAttachment = &depth;
  }
  const std::optional<std::uint32_t> query = next_query(name);
  const auto writes = timestamp_writes<WGPURenderPassTimestampWrites>(queries_.get(), query.value_or(0));
  native.timestampWrites = query ? &writes : nullptr;
  return {wgpuCommandEncoderBeginRenderPass(encoder(), &native), desc.viewport, context_.no_draw_limit(), draws_};
}

void Commands::start_timing() {
  if (context_.capabilities().timestamps) {
    WGPUQuerySetDescriptor desc{};
    desc.type = WGPUQueryType_Timestamp;
    desc.count = 2 * most_timed_passes;
    queries_ = Shared{wgpuDeviceCreateQuerySet(context_.device(), &desc)};
  }
}

Timestamps Commands::stop_timing() {
  const Shared<WGPUQuerySetImpl> queries = std::exchange(queries_, {});
  if (timed_.empty()) {
    return {};
  }
  const auto count = static_cast<std::uint32_t>(2 * timed_.size());
  const std::uint64_t bytes = count * sizeof(std::uint64_t);
  const Buffer results = context_.create_buffer(bytes, use::query_results, "timestamps");
  wgpuCommandEncoderResolveQuerySet(encoder(), queries.get(), 0, count, results.handle.get(), 0);
  return {std::exchange(timed_, {}), read(results, bytes)};
}

void Commands::unmap_blocks() {
  for (const Staging::Block& block : followup_.blocks) {
    if (block->mapped()) {
      block->unmap();
    }
  }
}

std::uint64_t Commands::submit_encoder() {
  const Shared finished{wgpuCommandEncoderFinish(encoder(), nullptr)};
  unmap_blocks();
  scope_.check("record a frame");
  unsubmitted_ = 0;
  return context_.submit(finished.get());
}

std::uint64_t Commands::submit() {
  const std::uint64_t submission = submit_encoder();
  std::exchange(followup_, {}).start(context_, staging_);
  return submission;
}

Followup Commands::hand_over() {
  encoder();
  unmap_blocks();
  scope_.check("record a frame");
  return std::exchange(followup_, {});
}

}  // namespace myriad::gpu
