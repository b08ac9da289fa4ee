#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <myriad/result.hpp>
#include <myriad/texture_data.hpp>
#include <string>
#include <string_view>
#include <vector>

struct WGPUAdapterImpl;
struct WGPUDeviceImpl;

namespace myriad {

namespace gpu {
class Context;
}
struct DeviceRequirements;  // in myriad/webgpu.hpp

enum class Backend : std::uint8_t { automatic, vulkan, metal, dx12, opengl, browser };
enum class AdapterKind : std::uint8_t { discrete, integrated, other, software };

[[nodiscard]] std::string_view to_string(Backend backend);
[[nodiscard]] std::string_view to_string(AdapterKind kind);

struct AdapterInfo {
  std::string name{};
  std::string driver{};
  Backend backend = Backend::automatic;
  AdapterKind kind = AdapterKind::other;
};

struct DeviceOptions {
  Backend backend = Backend::automatic;
  std::string adapter{};  ///< Part of its name, in any letter case, or its index in `Device::adapters`.
  /// Use only what a browser offers: WebGPU's default limits and no native features.
  bool portable = false;
  /// Let the driver layer check the GPU's own draw records too. It is slower, and meant for tests.
  bool validate = false;
};

/// A GPU, or a software stand-in for one. Copies share it. One thread at a time may use a device and all that draws
/// with it.
class Device {
 public:
  /// Takes the first of `adapters(options)`. A browser cannot block, so there this raises an error: use `request`.
  [[nodiscard]] static Device create(const DeviceOptions& options = {});
  /// The same by a callback. In a browser `done` runs from the page's event loop; elsewhere, before this returns.
  static void request(const DeviceOptions& options, std::function<void(Result<Device>)> done);
  /// The adapters that fit the options, best first: real GPUs come before software. A browser lists none.
  [[nodiscard]] static std::vector<AdapterInfo> adapters(const DeviceOptions& options = {});

  /// What to ask of an adapter for a device that Myriad will share. Include myriad/webgpu.hpp to use it.
  [[nodiscard]] static DeviceRequirements requirements(WGPUAdapterImpl* adapter);
  /// Shares your device, and holds a reference to it. Give its adapter too if that may be an OpenGL one.
  [[nodiscard]] static Device adopt(WGPUDeviceImpl* device, WGPUAdapterImpl* adapter = nullptr);

  [[nodiscard]] const AdapterInfo& adapter() const;
  /// Whether it can draw textures of that format. Every device has all that are not compressed.
  [[nodiscard]] bool supports(TextureFormat format) const;
  /// The WGPUDevice, which lives as long as this does.
  [[nodiscard]] WGPUDeviceImpl* native() const;
  /// Runs the callbacks of captures and picks that have finished. Drawing a frame does so too.
  void poll() const;
  /// Blocks until the GPU has done all it was given, then does as `poll`. Raises an error in a browser.
  void wait() const;

 private:
  friend class gpu::Context;
  explicit Device(std::shared_ptr<gpu::Context> context) : context_{std::move(context)} {}
  std::shared_ptr<gpu::Context> context_;
};

}  // namespace myriad
