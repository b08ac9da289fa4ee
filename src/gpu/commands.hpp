#pragma once

#include <cstring>
#include <functional>
#include <span>
#include <string_view>

#include "gpu/passes.hpp"
#include "gpu/staging.hpp"

namespace myriad::gpu {

using Readback = std::shared_ptr<MappedBuffer>;

/// Rows of a texture, read back with the padding that WebGPU wants.
struct TextureReadback {
  Readback buffer;
  Size size;
  std::uint32_t row_bytes = 0;

  template <class Texel>
  [[nodiscard]] std::span<const Texel> row(std::uint32_t y) const {
    return buffer->as<Texel>().subspan(std::size_t{y} * (row_bytes / sizeof(Texel)), size.width);
  }
};

struct TexelPlace {
  std::uint32_t mip = 0;
  std::uint32_t layer = 0;
  std::uint32_t x = 0;
  std::uint32_t y = 0;
};

/// What is left to do once commands have been submitted.
struct Followup {
  std::vector<Staging::Block> blocks;
  std::vector<Readback> readbacks;
  std::vector<std::function<void()>> callbacks;

  void start(Context& context, Staging& staging);
  [[nodiscard]] std::uint64_t bytes() const;
};

/// When each named pass ran on the GPU.
struct Timestamps {
  std::vector<std::string_view> passes;
  Readback ticks;  ///< Two 64-bit values for each pass; null if nothing was timed.
};

/// Records one frame's work: into an encoder of its own, which it submits, or into a caller's.
class Commands {
 public:
  Commands(Context& context, Staging& staging, WGPUCommandEncoderImpl* callers_encoder = nullptr);
  Commands(const Commands&) = delete;
  Commands& operator=(const Commands&) = delete;
  ~Commands();

  [[nodiscard]] Context& context() const { return context_; }
  [[nodiscard]] std::uint64_t uploaded_bytes() const { return uploaded_; }
  [[nodiscard]] std::uint64_t draws() const { return draws_; }

  /// Memory to fill before the next `relieve` or submission, which lands in `buffer` at this point of the frame.
  /// Write it in order and never read it: it may be uncached. Offset and size are multiples of 4.
  [[nodiscard]] std::span<std::byte> stage(const Buffer& buffer, std::uint64_t offset, std::uint64_t bytes);
  template <class Value>
  void write(const Buffer& buffer, std::size_t first, std::span<const Value> values) {
    const std::size_t step = piece_bytes / sizeof(Value);
    for (std::size_t done = 0; done < values.size(); done += step) {
      const auto piece = values.subspan(done, std::min(step, values.size() - done));
      std::memcpy(stage(buffer, (first + done) * sizeof(Value), piece.size_bytes()).data(), piece.data(),
                  piece.size_bytes());
      relieve();
    }
  }
  template <class Value>
  void write(const Buffer& buffer, const Value& value) {
    write(buffer, 0, std::span{&value, 1});
  }
  /// Fills one mip of one layer. On OpenGL, compressed blocks arrive ahead of all that is not submitted yet.
  void write(const Texture& texture, std::span<const std::byte> texels, std::uint32_t layer = 0, std::uint32_t mip = 0);
  /// The same for some of its rows, which are counted in blocks if it has those.
  void write_rows(const Texture& texture, std::span<const std::byte> texels, const TexelPlace& first,
                  std::uint32_t rows);
  /// Bounds the memory that a large upload holds, by submitting what is recorded once that is much. No pass is open.
  void relieve();
  /// The same, however little that is. A caller's encoder is left alone.
  void flush();

  void clear(const Buffer& buffer, std::uint64_t bytes);
  void copy(const Buffer& from, const Buffer& to, std::uint64_t bytes, std::uint64_t from_offset = 0,
            std::uint64_t to_offset = 0);
  /// Fills one mip of one layer, or as much of it as `from` can.
  void copy(const Texture& from, const TexelPlace& from_place, const Texture& to, const TexelPlace& to_place);
  /// `row_bytes` is a multiple of 256.
  void copy(const Buffer& rows, std::uint32_t row_bytes, Size size, const Texture& to, const TexelPlace& place);
  /// Fills one mip of as many layers as `strip` has images, one above the other. They pass through `rows`, which grows.
  void copy_to_layers(const Texture& strip, Buffer& rows, const Texture& to, const TexelPlace& first);
  /// Replaces `buffer` by one at least half as large again if it is too small, and carries over its first `kept` bytes.
  void grow(Buffer& buffer, std::uint64_t bytes, std::uint32_t uses, std::string_view what, std::uint64_t kept = 0);

  /// Results can be used from a `when_done` callback on, or once the submission has been waited for.
  [[nodiscard]] Readback read(const Buffer& buffer, std::uint64_t bytes);
  /// One for the caller to copy into.
  [[nodiscard]] Readback start_readback(std::uint64_t bytes);
  [[nodiscard]] TextureReadback read(const Texture& texture);
  void when_done(std::function<void()> callback) { followup_.callbacks.push_back(std::move(callback)); }

  /// A name is a literal. Passes with none are never timed.
  [[nodiscard]] ComputePass compute(std::string_view name);
  [[nodiscard]] RenderPass render(std::string_view name, const RenderPassDesc& desc);
  void start_timing();
  [[nodiscard]] Timestamps stop_timing();

  /// Ends the recording of our own encoder, checks it and submits it. Returns the submission.
  std::uint64_t submit();
  /// Ends the recording into a caller's encoder.
  [[nodiscard]] Followup hand_over();

  /// The most that should be staged in one piece.
  static constexpr std::uint64_t piece_bytes = 8 << 20;

 private:
  struct Copy {
    Buffer to;
    std::uint64_t from_offset = 0;
    std::uint64_t to_offset = 0;
    std::uint64_t bytes = 0;
  };
  /// The encoder, with the pending copy recorded.
  WGPUCommandEncoderImpl* encoder();
  std::uint64_t allocate(std::uint64_t bytes, std::uint64_t alignment);
  void unmap_blocks();
  std::uint64_t submit_encoder();
  /// The first of a pass's two queries, if it is timed.
  std::optional<std::uint32_t> next_query(std::string_view name);

  Context& context_;
  Staging& staging_;
  ErrorScope scope_;
  bool ours_;
  Shared<WGPUCommandEncoderImpl> encoder_;
  Followup followup_;
  std::uint64_t block_used_ = 0;
  Copy pending_;  // grows while uploads are contiguous, so that many small meshes are one copy
  std::uint64_t uploaded_ = 0;
  std::uint64_t draws_ = 0;
  std::uint64_t unsubmitted_ = 0;
  std::optional<std::uint64_t> last_relief_;
  Shared<WGPUQuerySetImpl> queries_;
  std::vector<std::string_view> timed_;
};

}  // namespace myriad::gpu
