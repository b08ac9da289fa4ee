#pragma once

#include <myriad/renderer.hpp>

#include "gpu/resources.hpp"

// The devices that all tests share, and textures as a host application would own them.
namespace myriad::test {

enum class Gpu : std::uint8_t {
  native,
  portable,  ///< WebGPU's default limits, and no draw count.
  adopted,   ///< Made with webgpu.h. Its buffers end at 1 MiB, and an error outside a scope aborts.
};
inline constexpr std::uint32_t adopted_page_slots = 8192;

/// Validating, on the back end that MYRIAD_TEST_BACKEND names.
[[nodiscard]] DeviceOptions device_options();
[[nodiscard]] const Device& shared_device(Gpu kind = Gpu::native);
/// Shared, because a new renderer builds its pipelines anew. Each `number` is another one.
[[nodiscard]] Renderer& shared_renderer(Gpu kind = Gpu::native, int number = 0);
void wait_for_devices();
/// Not so on OpenGL.
[[nodiscard]] bool reads_multisampled();

[[nodiscard]] std::uint8_t byte_of(float value);
/// As a shader loads them, with a pixel's samples side by side.
[[nodiscard]] ImageOf<Vec4> read_texels(const Device& device, const gpu::Texture& texture);

[[nodiscard]] std::vector<Rgba8> read_pixels(const Device& device, WGPUBufferImpl* buffer, std::size_t count);

struct OwnTarget {
  struct Desc {
    Size size;
    gpu::Format color = gpu::Format::rgba8_srgb;
    gpu::Format depth = gpu::Format::none;
    std::uint32_t samples = 1;
  };
  OwnTarget(Device owner, const Desc& desc);

  [[nodiscard]] Target target(bool keep = false) const { return {color.handle.get(), depth.handle.get(), keep}; }
  /// Resolved, in sRGB bytes, and still premultiplied.
  [[nodiscard]] Image picture() const;

  Device device;
  gpu::Texture color;
  gpu::Texture depth;
};

}  // namespace myriad::test
