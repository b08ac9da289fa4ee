#pragma once

#include <memory>
#include <myriad/device.hpp>
#include <myriad/image.hpp>

struct WGPUTextureImpl;
struct WGPUTextureViewImpl;

namespace myriad {

/// A 2D view of one mip and layer, for when you have no texture. WebGPU cannot be asked about a view, so say what it
/// is.
struct ColorView {
  WGPUTextureViewImpl* view = nullptr;
  Size size{};
  std::uint32_t format = 0;  ///< A WGPUTextureFormat.
  std::uint32_t samples = 1;
};

/// The WebGPU textures that a frame is drawn into. They stay yours. With no colour texture or view, nothing is drawn.
struct Target {
  /// RGBA or BGRA of 8 bits (sRGB or not), rgb10a2unorm or rgba16float. A float texture gets linear light and the
  /// others sRGB. Its alpha is premultiplied.
  WGPUTextureImpl* color = nullptr;
  /// Optional, and of the size and sample count of what is drawn into, which then decides MSAA. Depth is reversed: far
  /// is 0. Occlusion culling needs it to allow texture binding, and to have one layer.
  WGPUTextureImpl* depth = nullptr;
  /// Draw over what the textures hold, instead of clearing the viewport first.
  bool keep = false;
  std::uint32_t layer = 0;        ///< Of `color`: a layer of an array, or a face of a cube.
  std::uint32_t mip = 0;          ///< Of `color`.
  std::uint32_t depth_layer = 0;  ///< Of `depth`, whose first mip is used.
  ColorView color_view{};         ///< In place of `color`, `layer` and `mip`.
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
