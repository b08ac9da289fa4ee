#include "render/pass_list.hpp"

namespace myriad::render {
namespace {

void list_lamps(Frame& frame) {
  const LightTable& lights = frame.resources.mirror.lights;
  frame.shared.clusters.build(frame.drawn_from, frame.shared.views, frame.plan.attachments.picture(), lights.buffer(),
                              lights.ranged(), frame.commands);
}

}  // namespace

const Pass passes::lamps{
    .name = "lamps",
    .reads = {Resource::view_table},
    .writes = {Resource::lamp_lists},
    .planned = [](const FramePlan& plan) { return plan.output.clusters; },
    .build_pipelines = [](const FrameSetup& setup, const FramePlan&) { setup.shared.clusters.build_pipelines(); },
    .record = list_lamps};

}  // namespace myriad::render
