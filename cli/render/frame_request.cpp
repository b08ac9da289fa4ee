#include "render/frame_request.hpp"

#include <algorithm>
#include <utility>

#include "process.hpp"

namespace myriad::cli {

CaptureRequest to_capture_request(FrameRequest frame) {
  const auto wants = [&](OutputChannel channel) {
    return std::ranges::any_of(frame.outputs, [&](const Output& output) { return output.channel == channel; });
  };
  CaptureRequest request{.camera = frame.camera,
                         .size = frame.size,
                         .options = {.view = std::move(frame.view),
                                     .color = wants(OutputChannel::color),
                                     .depth = wants(OutputChannel::depth),
                                     .normals = wants(OutputChannel::normal),
                                     .ids = wants(OutputChannel::id),
                                     .labels = wants(OutputChannel::label),
                                     .linear_color = std::ranges::any_of(frame.outputs, &Output::is_linear_color),
                                     .depth_along_ray = frame.ray_depth,
                                     .base_color = wants(OutputChannel::base_color),
                                     .positions = wants(OutputChannel::position),
                                     .objects = wants(OutputChannel::objects),
                                     .flow = wants(OutputChannel::flow) ? frame.flow : nullptr},
                         .color_only = frame.ground};
  request.process = [outputs = std::move(frame.outputs), notes = std::move(frame.notes),
                     saving = std::make_shared<std::optional<DeferredInterrupt>>()](const Capture& capture) {
    saving->emplace();
    for (const Output& output : outputs) {
      save(capture, output, notes.get());
    }
  };
  return request;
}

}  // namespace myriad::cli
