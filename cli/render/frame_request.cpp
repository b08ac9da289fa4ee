#include "render/frame_request.hpp"

#include <algorithm>
#include <utility>

#include "process.hpp"

namespace myriad::cli {

CaptureRequest to_capture_request(FrameRequest frame) {
  const auto wants = [&](Channel channel) {
    return std::ranges::any_of(frame.outputs, [&](const Output& output) { return output.channel == channel; });
  };
  CaptureRequest request{.camera = frame.camera,
                         .size = frame.size,
                         .options = {.view = std::move(frame.view),
                                     .color = wants(Channel::color),
                                     .depth = wants(Channel::depth),
                                     .normals = wants(Channel::normal),
                                     .ids = wants(Channel::id),
                                     .labels = wants(Channel::label)},
                         .color_only = frame.ground};
  request.process = [outputs = std::move(frame.outputs),
                     saving = std::make_shared<std::optional<DeferredInterrupt>>()](const Capture& capture) {
    saving->emplace();
    for (const Output& output : outputs) {
      save(capture, output);
    }
  };
  return request;
}

}  // namespace myriad::cli
