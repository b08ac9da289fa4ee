#include "gpu/handed_over.hpp"

#include <numeric>

namespace myriad::gpu {
namespace {

/// Frames past these limits were probably never submitted. They lose their buffers and their counts.
constexpr std::uint32_t most_frames = 64;
constexpr std::uint64_t most_bytes = 256 << 20;

constexpr std::uint64_t stamp_bytes = most_frames * sizeof(std::uint32_t);

}  // namespace

void HandedOver::add(Commands& commands, WGPUCommandEncoderImpl* encoder) {
  commands.grow(stamps_, stamp_bytes, 0, "the stamps of frames");
  const std::uint32_t stamp = ++last_stamp_;
  commands.write(stamps_, stamp % most_frames, std::span{&stamp, 1});
  frames_.push_back({stamp, commands.hand_over()});
  last_encoder_ = Shared<WGPUCommandEncoderImpl>::retain(encoder);

  std::uint64_t bytes =
      std::accumulate(frames_.begin(), frames_.end(), std::uint64_t{0},
                      [](std::uint64_t sum, const Frame& frame) { return sum + frame.followup.bytes(); });
  for (; frames_.size() > most_frames || (frames_.size() > 1 && bytes > most_bytes); frames_.pop_front()) {
    bytes -= frames_.front().followup.bytes();
  }
}

void HandedOver::follow_stamps() {
  if (stamps_read_ && stamps_read_->pending()) {
    return;
  }
  if (const Readback read = std::exchange(stamps_read_, {}); read && read->mapped()) {
    const std::span<const std::uint32_t> stamps = read->as<std::uint32_t>();
    for (Frame& frame : std::exchange(frames_, {})) {
      if (stamps[frame.stamp % most_frames] == frame.stamp) {
        frame.followup.start(context_, staging_);
      } else {
        frames_.push_back(std::move(frame));
      }
    }
  }
  if (!frames_.empty()) {
    Commands commands{context_, staging_};
    Readback read = commands.read(stamps_, stamp_bytes);
    commands.submit();
    stamps_read_ = std::move(read);
  }
}

void HandedOver::follow_all() {
  last_encoder_ = {};
  for (Frame& frame : std::exchange(frames_, {})) {
    frame.followup.start(context_, staging_);
  }
}

}  // namespace myriad::gpu
