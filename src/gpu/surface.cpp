#include "gpu/surface.hpp"

#include <webgpu.h>

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <span>

#include "base/fail.hpp"
#include "gpu/context.hpp"

namespace myriad::gpu {
namespace {

// wgpu aborts on a null handle, which is what Android gives for an application in the background.
template <class Source>
WGPUSurface create_from(WGPUInstance instance, Source& source, WGPUSType type, bool has_window) {
  if (!has_window) {
    fail(ErrorCode::device, "cannot draw into the window: the system gave no handle for it");
  }
  source.chain.sType = type;
  WGPUSurfaceDescriptor descriptor{};
  descriptor.nextInChain = &source.chain;
  return wgpuInstanceCreateSurface(instance, &descriptor);
}

WGPUSurface create(WGPUInstance instance, const X11Window& window) {
  WGPUSurfaceSourceXlibWindow source{.display = window.display, .window = window.window};
  return create_from(instance, source, WGPUSType_SurfaceSourceXlibWindow,
                     window.display != nullptr && window.window != 0);
}

WGPUSurface create(WGPUInstance instance, const WaylandWindow& window) {
  WGPUSurfaceSourceWaylandSurface source{.display = window.display, .surface = window.surface};
  return create_from(instance, source, WGPUSType_SurfaceSourceWaylandSurface,
                     window.display != nullptr && window.surface != nullptr);
}

WGPUSurface create(WGPUInstance instance, const Win32Window& window) {
  WGPUSurfaceSourceWindowsHWND source{.hinstance = window.instance, .hwnd = window.window};
  return create_from(instance, source, WGPUSType_SurfaceSourceWindowsHWND, window.window != nullptr);
}

WGPUSurface create(WGPUInstance instance, const MetalLayer& window) {
  WGPUSurfaceSourceMetalLayer source{.layer = window.layer};
  return create_from(instance, source, WGPUSType_SurfaceSourceMetalLayer, window.layer != nullptr);
}

WGPUSurface create(WGPUInstance instance, const AndroidWindow& window) {
  WGPUSurfaceSourceAndroidNativeWindow source{.window = window.window};
  return create_from(instance, source, WGPUSType_SurfaceSourceAndroidNativeWindow, window.window != nullptr);
}

template <class Value>
std::optional<Value> first_offered(std::initializer_list<Value> wanted, const Value* offered, std::size_t count) {
  const auto found = std::ranges::find_first_of(wanted, std::span{offered, count});
  return found == wanted.end() ? std::nullopt : std::optional{*found};
}

}  // namespace

// wgpu aborts on a lost device, and on a configuration that it cannot take. So each call checks the device first, and
// only what was offered is ever asked for.
struct Surface::State {
  Device device;
  NativeWindow window;
  bool vsync = true;
  std::unique_ptr<WGPUSurfaceImpl, void (*)(WGPUSurface)> surface{nullptr, wgpuSurfaceRelease};
  Shared<WGPUTextureImpl> acquired{};
  WGPUSurfaceConfiguration configuration{};
  bool outdated = false;
  int losses = 0;  ///< Since the last picture.

  /// Makes the surface, unless it is there, and asks what it takes now. False if the device cannot draw into it.
  bool connect() {
    const Context& context = Context::of(device);
    if (!surface) {
      surface.reset(std::visit([&](const auto& native) { return create(context.instance(), native); }, window));
    }
    WGPUSurfaceCapabilities offered{};
    wgpuSurfaceGetCapabilities(surface.get(), context.adapter(), &offered);
    const auto format = first_offered({WGPUTextureFormat_BGRA8UnormSrgb, WGPUTextureFormat_RGBA8UnormSrgb,
                                       WGPUTextureFormat_BGRA8Unorm, WGPUTextureFormat_RGBA8Unorm},
                                      offered.formats, offered.formatCount);
    const auto unpaced = first_offered({WGPUPresentMode_Mailbox, WGPUPresentMode_Immediate}, offered.presentModes,
                                       offered.presentModeCount);
    wgpuSurfaceCapabilitiesFreeMembers(offered);
    configuration.device = context.device();
    configuration.format = format.value_or(WGPUTextureFormat_Undefined);
    configuration.usage = WGPUTextureUsage_RenderAttachment;
    configuration.alphaMode = WGPUCompositeAlphaMode_Auto;
    configuration.presentMode = vsync || !unpaced ? WGPUPresentMode_Fifo : *unpaced;
    return format.has_value();
  }

  /// The next frame makes a new surface. If that does not help for long, another device may.
  void lose() {
    constexpr int most_losses = 30;
    acquired = {};
    surface.reset();
    outdated = true;
    if (++losses > most_losses) {
      fail(ErrorCode::device_lost, "the window's surface was lost");
    }
  }
};

Surface::Surface(const Device& device, const NativeWindow& window, bool vsync)
    : state_{std::make_unique<State>(device, window, vsync)} {
  Context::of(device).check_alive();
  if (!state_->connect()) {
    fail(ErrorCode::device, "{} cannot draw into this window", device.adapter().name);
  }
}

Surface::~Surface() = default;

Target Surface::acquire(Size size) {
  State& state = *state_;
  state.acquired = {};
  if (size.width == 0 || size.height == 0) {
    return {};
  }
  const Context& context = Context::of(state.device);
  context.check_alive();
  const std::uint32_t longest_side = context.capabilities().max_texture_side;
  if (std::max(size.width, size.height) > longest_side) {
    fail(ErrorCode::limit, "the window is {}x{} pixels, and the device allows {} a side", size.width, size.height,
         longest_side);
  }
  if (state.outdated || size != Size{state.configuration.width, state.configuration.height}) {
    if (!state.connect()) {
      state.lose();
      return {};
    }
    state.configuration.width = size.width;
    state.configuration.height = size.height;
    wgpuSurfaceConfigure(state.surface.get(), &state.configuration);
  }

  WGPUSurfaceTexture next{};
  wgpuSurfaceGetCurrentTexture(state.surface.get(), &next);
  state.acquired = Shared{next.texture};
  state.outdated = next.status != WGPUSurfaceGetCurrentTextureStatus_SuccessOptimal &&
                   next.status != WGPUSurfaceGetCurrentTextureStatus_Timeout;
  switch (next.status) {
    case WGPUSurfaceGetCurrentTextureStatus_SuccessOptimal:
    case WGPUSurfaceGetCurrentTextureStatus_SuccessSuboptimal:
      state.losses = 0;
      return {.color = next.texture};
    case WGPUSurfaceGetCurrentTextureStatus_Timeout:
    case WGPUSurfaceGetCurrentTextureStatus_Outdated:
      state.acquired = {};
      return {};
    default:
      state.lose();
      return {};
  }
}

void Surface::present() {
  if (state_->acquired) {
    Context::of(state_->device).check_alive();
    wgpuSurfacePresent(state_->surface.get());
    state_->acquired = {};
  }
}

}  // namespace myriad::gpu
