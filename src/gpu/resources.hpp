#pragma once

#include <cstdint>
#include <functional>
#include <myriad/math.hpp>
#include <utility>

#include "math/texture_formats.hpp"

// Owning handles. They name WebGPU's types without its header, which only this folder's sources include.
struct WGPUAdapterImpl;
struct WGPUBindGroupImpl;
struct WGPUBindGroupLayoutImpl;
struct WGPUBufferImpl;
struct WGPUCommandBufferImpl;
struct WGPUCommandEncoderImpl;
struct WGPUComputePassEncoderImpl;
struct WGPUComputePipelineImpl;
struct WGPUDeviceImpl;
struct WGPUInstanceImpl;
struct WGPUPipelineLayoutImpl;
struct WGPUQuerySetImpl;
struct WGPUQueueImpl;
struct WGPURenderPassEncoderImpl;
struct WGPURenderPipelineImpl;
struct WGPUSamplerImpl;
struct WGPUShaderModuleImpl;
struct WGPUTextureImpl;
struct WGPUTextureViewImpl;

namespace myriad::gpu {

template <class Impl>
void add_reference(Impl* raw);
template <class Impl>
void release(Impl* raw);

/// One reference to a WebGPU object. Objects are released and never destroyed, so work in flight keeps them.
template <class Impl>
class Shared {
 public:
  Shared() = default;
  /// Takes over a reference.
  explicit Shared(Impl* raw) : raw_{raw} {}
  [[nodiscard]] static Shared retain(Impl* raw) {
    if (raw != nullptr) {
      add_reference(raw);
    }
    return Shared{raw};
  }
  Shared(const Shared& other) : Shared{retain(other.raw_)} {}
  Shared(Shared&& other) noexcept : raw_{std::exchange(other.raw_, nullptr)} {}
  Shared& operator=(Shared other) noexcept {
    std::swap(raw_, other.raw_);
    return *this;
  }
  ~Shared() {
    if (raw_ != nullptr) {
      release(raw_);
    }
  }

  [[nodiscard]] Impl* get() const { return raw_; }
  explicit operator bool() const { return raw_ != nullptr; }

 private:
  Impl* raw_ = nullptr;
};

/// A shader or a pipeline, which another thread may still be compiling. `get` then waits for it.
template <class Impl>
class Compiled {
 public:
  Compiled() = default;
  explicit Compiled(Impl* raw) : made_{raw} {}
  explicit Compiled(std::function<Impl*()> wait) : wait_{std::move(wait)} {}

  [[nodiscard]] Impl* get() const { return wait_ ? wait_() : made_.get(); }
  explicit operator bool() const { return made_ || wait_; }

 private:
  Shared<Impl> made_;
  std::function<Impl*()> wait_;
};

using BindGroup = Shared<WGPUBindGroupImpl>;
using BindLayout = Shared<WGPUBindGroupLayoutImpl>;
using ComputePipeline = Compiled<WGPUComputePipelineImpl>;
using RenderPipeline = Compiled<WGPURenderPipelineImpl>;
using Shader = Compiled<WGPUShaderModuleImpl>;

/// What a buffer is for. Any buffer can also be copied to and from.
namespace use {
inline constexpr std::uint32_t storage = 1U << 0U;
inline constexpr std::uint32_t uniform = 1U << 1U;
inline constexpr std::uint32_t vertex = 1U << 2U;
inline constexpr std::uint32_t index = 1U << 3U;
inline constexpr std::uint32_t indirect = 1U << 4U;
inline constexpr std::uint32_t query_results = 1U << 5U;
}  // namespace use

struct Buffer {
  Shared<WGPUBufferImpl> handle;
  std::uint64_t size = 0;
  std::uint64_t serial = 0;  ///< Never reused, unlike an address.
};

enum class Format : std::uint8_t {
  none,
  rgba8,
  rgba8_srgb,
  bgra8,
  bgra8_srgb,
  rgb10a2,
  rgba16_float,
  r8,
  r16_float,
  rg16_float,
  r32_float,
  rgba32_uint,
  depth16,
  depth24,
  depth24_stencil8,
  depth32,
  depth32_stencil8,
  rg8,
  rg32_float,
  rgba32_float,
  first_compressed,  ///< Two follow from here for each compressed TextureFormat, in WebGPU's order.
};

/// `srgb` is ignored for a format that has no such kind.
[[nodiscard]] Format compressed_format(TextureFormat format, bool srgb);
[[nodiscard]] TexelBlock block_of(Format format);

[[nodiscard]] constexpr bool is_compressed(Format format) { return format >= Format::first_compressed; }
[[nodiscard]] constexpr bool is_depth(Format format) {
  return format >= Format::depth16 && format <= Format::depth32_stencil8;
}
[[nodiscard]] constexpr bool is_srgb(Format format) {
  return format == Format::rgba8_srgb || format == Format::bgra8_srgb;
}
[[nodiscard]] constexpr bool has_stencil(Format format) {
  return format == Format::depth24_stencil8 || format == Format::depth32_stencil8;
}

struct TextureDesc {
  Size size;
  Format format = Format::none;
  std::uint32_t samples = 1;
  std::uint32_t mips = 1;
  bool bindable = true;
  /// Above 1, an array. OpenGL guesses a texture's kind from this: make an array of 2 or more, but no multiple of 6.
  std::uint32_t layers = 1;
  bool cube = false;     ///< With 6 layers.
  bool storage = false;  ///< Kernels write it. For rgba16_float, r32_float and rgba32_uint.
  bool operator==(const TextureDesc&) const = default;

  [[nodiscard]] std::uint64_t bytes() const {
    const std::uint64_t base = block_of(format).bytes_in(size) * samples * layers;
    return mips > 1 ? base * 4 / 3 : base;
  }
};

struct TextureView {
  Shared<WGPUTextureViewImpl> handle;
  std::uint64_t serial = 0;
};

struct Texture {
  Shared<WGPUTextureImpl> handle;
  TextureView view;  ///< Of all mips, if it is ours; of one, if it is a caller's.
  TextureDesc desc;
};

struct SamplerState {
  Shared<WGPUSamplerImpl> handle;
  std::uint64_t serial = 0;
};

}  // namespace myriad::gpu
