// Moving data to and from a browser's GPU, with no waiting.
#include "base/fail.hpp"
#include "gpu/context.hpp"
#include "gpu/device_loss_probe.hpp"
#include "gpu/native.hpp"

namespace myriad::gpu {

// Emscripten would clear and copy the whole of a mapped buffer, and mapping it again takes frames. So an upload is
// written in ordinary memory, and its used part goes through the queue, behind the commands that read the last one.
std::shared_ptr<MappedBuffer> Context::create_mapped(std::uint64_t bytes, Access access) {
  const bool writes = access == Access::write;
  const WGPUBufferUsage usage = WGPUBufferUsage_CopyDst | (writes ? WGPUBufferUsage_CopySrc : WGPUBufferUsage_MapRead);
  return std::make_shared<MappedBuffer>(create_native_buffer(bytes, usage, writes ? "an upload" : "a read-back"),
                                        access, loss_probe_);
}

void MappedBuffer::map() {
  if (access_ == Access::write) {
    *status_ = Status::mapped;
    return;
  }
  struct Request {
    decltype(status_) status;
    std::weak_ptr<DeviceLossProbe> loss_probe;
    std::uint64_t last_scope;
  };
  // It is ready only once it is known whether the commands that filled it were sound.
  const auto answer = [](WGPUBufferMapAsyncStatus result, void* user) {
    const std::unique_ptr<Request> request{static_cast<Request*>(user)};
    if (const std::shared_ptr<DeviceLossProbe> loss_probe = request->loss_probe.lock()) {
      loss_probe->after_answers(request->last_scope, [status = request->status, result] {
        *status = result == WGPUBufferMapAsyncStatus_Success ? Status::mapped : Status::unmapped;
      });
    }
  };
  *status_ = Status::pending;
  wgpuBufferMapAsync(buffer_.handle.get(), WGPUMapMode_Read, 0, static_cast<std::size_t>(buffer_.size), answer,
                     new Request{status_, loss_probe_, loss_probe_->last_scope()});
}

void MappedBuffer::unmap() {
  if (access_ == Access::write) {
    const Shared queue{wgpuDeviceGetQueue(loss_probe_->device())};
    wgpuQueueWriteBuffer(queue.get(), buffer_.handle.get(), 0, memory_, (std::exchange(written_, 0) + 3) / 4 * 4);
  } else {
    wgpuBufferUnmap(buffer_.handle.get());
  }
  *status_ = Status::unmapped;
  memory_ = nullptr;
}

std::span<std::byte> MappedBuffer::bytes() {
  const auto size = static_cast<std::size_t>(buffer_.size);
  if (memory_ != nullptr) {
    return {memory_, size};
  }
  loss_probe_->check();
  if (pending()) {
    fail(ErrorCode::unsupported, "a browser cannot wait for the GPU; use the call that takes a callback");
  }
  if (access_ == Access::write) {
    if (!stand_in_) {
      stand_in_ = std::make_unique_for_overwrite<std::byte[]>(size);
    }
    memory_ = stand_in_.get();
  } else if (mapped()) {
    memory_ = static_cast<std::byte*>(const_cast<void*>(wgpuBufferGetConstMappedRange(buffer_.handle.get(), 0, size)));
  }
  if (memory_ == nullptr) {
    fail(ErrorCode::device, "the GPU did not hand back a buffer of {} bytes", size);
  }
  return {memory_, size};
}

Context::~Context() {
  if (instance() != nullptr) {  // an adopted device is not ours to end
    wgpuDeviceDestroy(device());
  }
}

std::uint64_t Context::submit(WGPUCommandBufferImpl* commands) {
  wgpuQueueSubmit(queue_.get(), 1, &commands);
  return 0;
}

// The page's event loop completes mappings.
void Context::poll(bool /*wait*/, const std::uint64_t* /*submission*/) {}

void Context::wait_idle() {
  fail(ErrorCode::unsupported, "a browser cannot wait for the GPU; call Device::poll from a timer, or go on drawing");
}

}  // namespace myriad::gpu
