// Moving data to and from a wgpu device, and waiting for it.
#include "base/fail.hpp"
#include "gpu/context.hpp"
#include "gpu/device_loss_probe.hpp"
#include "gpu/native.hpp"

namespace myriad::gpu {

std::shared_ptr<MappedBuffer> Context::create_mapped(std::uint64_t bytes, Access access) {
  const bool writes = access == Access::write;
  const WGPUBufferUsage usage =
      writes ? WGPUBufferUsage_MapWrite | WGPUBufferUsage_CopySrc : WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst;
  return std::make_shared<MappedBuffer>(create_native_buffer(bytes, usage, writes ? "an upload" : "a read-back"),
                                        access, loss_probe_);
}

void MappedBuffer::map() {
  using SharedStatus = decltype(status_);
  *status_ = Status::pending;
  WGPUBufferMapCallbackInfo info{};
  info.mode = WGPUCallbackMode_AllowSpontaneous;
  info.userdata1 = new SharedStatus{status_};
  info.callback = [](WGPUMapAsyncStatus result, WGPUStringView, void* user, void*) {
    const std::unique_ptr<SharedStatus> status{static_cast<SharedStatus*>(user)};
    **status = result == WGPUMapAsyncStatus_Success ? Status::mapped : Status::unmapped;
  };
  wgpuBufferMapAsync(buffer_.handle.get(), access_ == Access::write ? WGPUMapMode_Write : WGPUMapMode_Read, 0,
                     buffer_.size, info);
}

void MappedBuffer::unmap() {
  wgpuBufferUnmap(buffer_.handle.get());
  *status_ = Status::unmapped;
  memory_ = nullptr;
}

std::span<std::byte> MappedBuffer::bytes() {
  if (memory_ == nullptr) {
    loss_probe_->take();
  }
  loss_probe_->check();
  if (!mapped()) {
    fail(ErrorCode::device, "the GPU did not hand back a buffer of {} bytes", buffer_.size);
  }
  if (memory_ == nullptr) {
    WGPUBuffer raw = buffer_.handle.get();
    memory_ = static_cast<std::byte*>(access_ == Access::write
                                          ? wgpuBufferGetMappedRange(raw, 0, buffer_.size)
                                          : const_cast<void*>(wgpuBufferGetConstMappedRange(raw, 0, buffer_.size)));
  }
  return {memory_, static_cast<std::size_t>(buffer_.size)};
}

Context::~Context() { wait_idle(); }

std::uint64_t Context::submit(WGPUCommandBufferImpl* commands) {
  return wgpuQueueSubmitForIndex(queue_.get(), 1, &commands);
}

void Context::poll(bool wait, const std::uint64_t* submission) {
  wgpuDevicePoll(device(), static_cast<WGPUBool>(wait), submission);
  loss_probe_->take();  // it is here that a lost device frees its buffers
}

void Context::wait_idle() { poll(true, nullptr); }

}  // namespace myriad::gpu
