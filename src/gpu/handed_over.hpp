#pragma once

#include <deque>

#include "gpu/commands.hpp"

namespace myriad::gpu {

/// Frames that were recorded into callers' encoders, until they are known to be submitted. Their buffers must not be
/// mapped before that: wgpu would abort at the submission. So each frame stamps a buffer as it runs, and we read that.
class HandedOver {
 public:
  HandedOver(Context& context, Staging& staging) : context_{context}, staging_{staging} {}

  /// Ends the recording into `encoder`.
  void add(Commands& commands, WGPUCommandEncoderImpl* encoder);
  /// Whether the last frame went into this encoder, which is therefore still open.
  [[nodiscard]] bool is_last(WGPUCommandEncoderImpl* encoder) const { return last_encoder_.get() == encoder; }
  /// Follows up the frames whose stamps have come back, and asks for the stamps again. It never waits.
  void follow_stamps();
  /// The caller says that all have been submitted.
  void follow_all();

 private:
  struct Frame {
    std::uint32_t stamp = 0;
    Followup followup;
  };

  Context& context_;
  Staging& staging_;
  std::deque<Frame> frames_;
  Shared<WGPUCommandEncoderImpl> last_encoder_;  // held, so that no other can take its address
  Buffer stamps_;
  Readback stamps_read_;
  std::uint32_t last_stamp_ = 0;
};

}  // namespace myriad::gpu
