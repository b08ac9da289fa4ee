#include "app/faulty_driver.hpp"

#include <dlfcn.h>
#include <wgpu.h>

using myriad::test::driver_faults;

#define MYRIAD_REAL(name) reinterpret_cast<decltype(&(name))>(dlsym(RTLD_NEXT, #name))

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name): wgpu's names
size_t wgpuInstanceEnumerateAdapters(WGPUInstance instance, const WGPUInstanceEnumerateAdapterOptions* options,
                                     WGPUAdapter* adapters) {
  const auto real = MYRIAD_REAL(wgpuInstanceEnumerateAdapters);
  const size_t count = real(instance, options, adapters);
  return count +
         (driver_faults.second_adapter ? real(instance, options, adapters != nullptr ? adapters + count : nullptr) : 0);
}

WGPUStatus wgpuSurfaceGetCapabilities(WGPUSurface surface, WGPUAdapter adapter, WGPUSurfaceCapabilities* offered) {
  if (driver_faults.refusals > 0) {
    --driver_faults.refusals;
    return WGPUStatus_Error;
  }
  return MYRIAD_REAL(wgpuSurfaceGetCapabilities)(surface, adapter, offered);
}

void wgpuSurfaceGetCurrentTexture(WGPUSurface surface, WGPUSurfaceTexture* next) {
  if (driver_faults.losses > 0) {
    --driver_faults.losses;
    next->status = WGPUSurfaceGetCurrentTextureStatus_Lost;
    return;
  }
  MYRIAD_REAL(wgpuSurfaceGetCurrentTexture)(surface, next);
}
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
