#include "render/lamps/lamp_clusters.hpp"
#include "render/pass_list.hpp"

namespace myriad::render {
namespace {

void list_lamps(LampClusters& clusters, const LightTable& lights, const Views& views, const ViewTable& table,
                const FramePlan& plan, gpu::Commands& commands) {
  clusters.build(views.camera, table, plan.attachments.picture(), lights.buffer(), plan.world.lights.ranged, commands);
}

}  // namespace

const Pass passes::lamps{.name = "lamps",
                         .planned = [](const FramePlan& plan) { return plan.output.clusters; },
                         .build_pipelines = [](LampClusters& clusters) { clusters.build_pipelines(); },
                         .record = list_lamps};

}  // namespace myriad::render
