#pragma once

#include <myriad/capture_queue.hpp>

#include "render/save_output.hpp"

namespace myriad::cli {

/// One frame of a scene, and the files to make of it.
struct FrameRequest {
  Camera camera;
  Size size;
  ViewSettings view;
  std::vector<Output> outputs;
  Node ground;  ///< It belongs in the colour alone.
  bool ray_depth = false;
  FlowHistory* flow = nullptr;  ///< Its job's.
  std::shared_ptr<const NodeNotes> notes{};
};

/// Captures the channels that the outputs need, and saves them. Ctrl-C waits from the start of the save until the
/// request has ended.
[[nodiscard]] CaptureRequest to_capture_request(FrameRequest frame);

}  // namespace myriad::cli
