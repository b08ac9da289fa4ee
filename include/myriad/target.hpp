#pragma once

#include <memory>
#include <myriad/device.hpp>
#include <myriad/image.hpp>

struct WGPUTextureImpl;

namespace myriad {

/// The WebGPU textures that a frame is drawn into. They stay yours. With no colour texture, nothing is drawn.
struct Target {
  /// RGBA or BGRA of 8 bits (sRGB or not), rgb10a2unorm or rgba16float. A float texture gets linear light and the
  /// others sRGB. Its alpha is premultiplied.
  WGPUTextureImpl* color = nullptr;
  /// Optional, and of the colour texture's size and sample count, which then decides MSAA. Depth is reversed: far is 0.
  /// Occlusion culling needs it to allow texture binding.
  WGPUTextureImpl* depth = nullptr;
  /// Draw over what the textures hold, instead of clearing the viewport first.
  bool keep = false;
};

/// A target of your own off screen, for those with no WebGPU code. It follows its device's rule for threads.
class RenderTexture {
 public:
  /// A size of 0 is allowed, and draws nothing.
  RenderTexture(const Device& device, Size size);
  RenderTexture(RenderTexture&& other) noexcept;
  RenderTexture& operator=(RenderTexture&& other) noexcept;
  ~RenderTexture();

  [[nodiscard]] Size size() const;
  operator Target() const;  // NOLINT(google-explicit-constructor): it is a target
  /// Waits for the GPU, and gives the picture with straight alpha.
  [[nodiscard]] Image read() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace myriad
