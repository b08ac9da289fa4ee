#include "gpu/browser/surface.hpp"

#include "base/fail.hpp"
#include "gpu/context.hpp"
#include "gpu/device_loss_probe.hpp"
#include "gpu/native.hpp"

extern "C" {
WGPUSurface myriad_gpu_open_canvas(WGPUDevice device);
WGPUTexture myriad_gpu_canvas_texture(WGPUSurface surface, std::uint32_t width, std::uint32_t height);
}

namespace myriad::gpu {

CanvasSurface::CanvasSurface(const Device& device)
    : device_{device}, surface_{myriad_gpu_open_canvas(device.native())} {
  if (surface_ == nullptr) {
    fail(ErrorCode::invalid_argument, "the canvas cannot take WebGPU, since it already has a 2D or WebGL context");
  }
}

CanvasSurface::~CanvasSurface() { wgpuSurfaceRelease(surface_); }

std::uint32_t CanvasSurface::longest_side() const { return Context::of(device_).capabilities().max_texture_side; }

bool CanvasSurface::behind() const {
  constexpr int frames_in_flight = 3;
  return *unfinished_ >= frames_in_flight;
}

bool CanvasSurface::lost() const { return Context::of(device_).loss_probe().lost(); }

bool CanvasSurface::in_doubt() const { return Context::of(device_).loss_probe().awaits_answers(); }

Target CanvasSurface::acquire(Size size) {
  acquired_ = Shared{myriad_gpu_canvas_texture(surface_, size.width, size.height)};
  return {.color = acquired_.get()};
}

void CanvasSurface::present() {
  if (!std::exchange(acquired_, {})) {
    return;
  }
  using Count = decltype(unfinished_);
  const auto finish = [](WGPUQueueWorkDoneStatus /*status*/, void* user) {
    const std::unique_ptr<Count> count{static_cast<Count*>(user)};
    --**count;
  };
  ++*unfinished_;
  const Shared queue{wgpuDeviceGetQueue(device_.native())};
  wgpuQueueOnSubmittedWorkDone(queue.get(), finish, new Count{unfinished_});
}

}  // namespace myriad::gpu
