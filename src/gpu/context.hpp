#pragma once

#include <algorithm>
#include <atomic>
#include <deque>
#include <functional>
#include <memory>
#include <myriad/device.hpp>
#include <myriad/texture.hpp>
#include <span>
#include <string>

#include "gpu/background_compiler.hpp"
#include "gpu/resources.hpp"

namespace myriad::gpu {

struct Capabilities {
  std::uint64_t max_buffer_bytes = 0;
  std::uint64_t max_binding_bytes = 0;  ///< Of a storage buffer.
  std::uint32_t max_texture_side = 0;
  std::uint32_t max_storage_buffers = 0;  ///< In one stage.
  bool draw_count = false;                ///< A multi-draw can take its count from the GPU.
  bool multi_draw = false;                ///< Without it, each record is a call of its own, at about a microsecond.
  bool timestamps = false;
  bool wireframe = false;
  bool filters_float32 = false;
  bool reads_multisampled = false;  ///< On OpenGL, a multisampled texture that can be bound draws nothing.
  /// On Mesa's OpenGL, the pixels that are shaded only for their neighbours' derivatives read 0 from storage buffers.
  bool buffers_beside_triangles = false;
  bool gradients_of_each_thread = false;
  bool writes_sample_masks = false;  ///< wgpu turns that into GLSL which does not compile.
  float timestamp_nanoseconds = 1;
};

/// The least `maxDrawIndirectCount` that Vulkan allows. WebGPU does not tell a device's own.
inline constexpr std::uint32_t most_draws_in_a_call = 65535;

class DeviceLossProbe;

enum class Access : std::uint8_t { write, read };

/// A buffer that the CPU writes or reads.
class MappedBuffer {
 public:
  MappedBuffer(Buffer buffer, Access access, std::shared_ptr<DeviceLossProbe> loss_probe);

  [[nodiscard]] const Buffer& buffer() const { return buffer_; }
  /// Starts mapping it. Every command that uses it must have been submitted.
  void map();
  void unmap();
  [[nodiscard]] bool pending() const { return *status_ == Status::pending; }
  [[nodiscard]] bool mapped() const;
  /// Raises an error if mapping failed.
  [[nodiscard]] std::span<std::byte> bytes();
  /// A part to write. A browser sends all up to the end of the furthest one.
  [[nodiscard]] std::span<std::byte> part(std::size_t offset, std::size_t count) {
    written_ = std::max(written_, offset + count);
    return bytes().subspan(offset, count);
  }
  template <class Value>
  [[nodiscard]] std::span<const Value> as() {
    const std::span<std::byte> all = bytes();
    return {reinterpret_cast<const Value*>(all.data()), all.size() / sizeof(Value)};
  }

 private:
  enum class Status : std::uint8_t { unmapped, pending, mapped };
  Buffer buffer_;
  Access access_;
  std::shared_ptr<std::atomic<Status>> status_;  // shared with the callback, which a device's other user may run
  std::shared_ptr<DeviceLossProbe> loss_probe_;  // a lost device frees the memory
  std::byte* memory_ = nullptr;
  std::size_t written_ = 0;
  std::unique_ptr<std::byte[]> stand_in_;  // in a browser, whose mapped memory is out of WebAssembly's reach
};

/// A device and its queue. All that it makes is checked at once, and a failure is an Error.
class Context : public std::enable_shared_from_this<Context> {
 public:
  struct Parts {
    Shared<WGPUInstanceImpl> instance;
    Shared<WGPUAdapterImpl> adapter;
    Shared<WGPUDeviceImpl> device;
    AdapterInfo info;
    bool portable = false;
  };
  explicit Context(Parts parts);
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context();

  [[nodiscard]] static Context& of(const Device& device);

  /// These two may be null for an adopted device.
  [[nodiscard]] WGPUInstanceImpl* instance() const { return parts_.instance.get(); }
  [[nodiscard]] WGPUAdapterImpl* adapter() const { return parts_.adapter.get(); }
  [[nodiscard]] WGPUDeviceImpl* device() const { return parts_.device.get(); }
  [[nodiscard]] const AdapterInfo& info() const { return parts_.info; }
  [[nodiscard]] const Capabilities& capabilities() const { return capabilities_; }
  [[nodiscard]] bool supports(TextureFormat format) const;
  /// Whether it shades much faster in kernels than in fragments, once that has been measured.
  [[nodiscard]] std::optional<bool>& favours_compute() { return favours_compute_; }
  [[nodiscard]] BackgroundCompiler& background() { return background_; }
  /// A draw count of `most_draws_in_a_call`, for indirect draws that need none: lavapipe goes on applying the last
  /// count to those. Empty on every driver that is known to be another.
  [[nodiscard]] const Buffer& no_draw_limit() const { return no_draw_limit_; }

  /// Raises ErrorCode::device_lost if it is.
  void check_alive() const;
  [[nodiscard]] DeviceLossProbe& loss_probe() const { return *loss_probe_; }
  /// A browser tells of a mistake in a shader only after frames have used it. Whenever this count has risen, what was
  /// made and uploaded is void; making it again raises that mistake at once. Always 0 outside a browser.
  [[nodiscard]] std::uint32_t late_mistakes() const;

  /// Full of zeros. `what` names it in an error.
  [[nodiscard]] Buffer create_buffer(std::uint64_t bytes, std::uint32_t uses, std::string_view what);
  /// One for writing starts out mapped.
  [[nodiscard]] std::shared_ptr<MappedBuffer> create_mapped(std::uint64_t bytes, Access access);
  [[nodiscard]] Texture create_texture(const TextureDesc& desc, std::string_view what);
  /// One image of a caller's texture, to draw into. Its description is that image's.
  [[nodiscard]] Texture wrap(WGPUTextureImpl* raw, std::uint32_t mip = 0, std::uint32_t layer = 0);
  /// A caller's view, to draw into. The result has no handle. `format` is a WGPUTextureFormat.
  [[nodiscard]] static Texture wrap(WGPUTextureViewImpl* raw, Size size, std::uint32_t format, std::uint32_t samples);
  [[nodiscard]] static bool takes_copies(const Texture& texture);
  [[nodiscard]] TextureView mip_view(const Texture& texture, std::uint32_t mip, std::uint32_t layer = 0);
  /// The texture's depth alone, for a shader to read.
  [[nodiscard]] TextureView depth_view(const Texture& texture);
  /// One that compares gives 1 where the reference is as near as the texel, or nearer.
  [[nodiscard]] SamplerState create_sampler(const Sampler& sampler, bool compares = false);

  /// The caller has seen its error scope come back clean: wgpu aborts on a bad submission.
  std::uint64_t submit(WGPUCommandBufferImpl* commands);
  /// Lets finished mappings complete. With a submission, blocks until that is done. Runs no callbacks.
  void advance();
  void advance(std::uint64_t submission);
  void wait_idle();
  /// Queues `done` for the first `collect` after all of `buffers` have finished mapping. It must call no user's code.
  void when_mapped(std::vector<std::shared_ptr<MappedBuffer>> buffers, std::function<void()> done);
  void collect();
  /// Queues a user's code for the next `run_callbacks`.
  void defer(std::function<void()> callback) { callbacks_.push_back(std::move(callback)); }
  /// Collects, and runs users' code. That may destroy anything, so the caller shares in owning this context.
  void run_callbacks();
  [[nodiscard]] bool has_callbacks() const { return !waiting_.empty() || !callbacks_.empty(); }

 private:
  struct Waiting {
    std::vector<std::shared_ptr<MappedBuffer>> buffers;
    std::function<void()> done;
  };
  void poll(bool wait, const std::uint64_t* submission);
  [[nodiscard]] Buffer create_native_buffer(std::uint64_t bytes, std::uint64_t usage, std::string_view what);

  Parts parts_;
  Shared<WGPUQueueImpl> queue_;
  std::shared_ptr<DeviceLossProbe> loss_probe_;
  BackgroundCompiler background_;
  Capabilities capabilities_;
  Buffer no_draw_limit_;
  std::optional<bool> favours_compute_;
  std::deque<Waiting> waiting_;
  std::deque<std::function<void()>> callbacks_;
};

/// Catches the device's errors from here to `check`, so that none reaches wgpu's handler, which aborts.
class ErrorScope {
 public:
  explicit ErrorScope(const Context& context);
  ErrorScope(const ErrorScope&) = delete;
  ErrorScope& operator=(const ErrorScope&) = delete;
  ~ErrorScope();

  /// Raises the first error so far, as a failure to do `action` to `what`. The scope stays open.
  void check(std::string_view action, std::string_view what = {});

 private:
  const Context& context_;
};

}  // namespace myriad::gpu
