#pragma once

#include "render/report/frame_report.hpp"
#include "render/views/channel_arrays.hpp"

namespace myriad::render {

/// What a Captures holds.
struct ViewResults {
  /// One channel of all views.
  struct Array {
    std::uint64_t bytes = 0;
    std::shared_ptr<const gpu::Buffer> on_gpu;
    /// One, unless that would be larger than a buffer can be. Each with the bytes that it holds.
    std::vector<std::pair<gpu::Readback, std::uint64_t>> pieces;
    std::vector<std::byte> joined;
    std::span<const std::byte> mapped;  ///< Once it has arrived.
  };

  [[nodiscard]] static Captures wrap(std::shared_ptr<ViewResults> results);
  /// Once the GPU is done.
  void take_arrived();

  std::shared_ptr<gpu::Context>
      context;  ///< Null while it waits among that one's callbacks, or each would keep the other.
  std::size_t views = 0;
  Size size;
  std::uint32_t object_room = 0;
  std::array<Array, channel_count> channels;
  Array objects;
  gpu::Readback last;  ///< It arrives when all is done.
  std::shared_ptr<FrameReport> report;
  std::uint64_t submission = 0;
  std::uint32_t mistakes = 0;  ///< The device's late ones, when it was recorded.
  bool has_arrived = false;
};

}  // namespace myriad::render
