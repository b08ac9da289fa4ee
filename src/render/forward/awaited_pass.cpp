// Starts compiling what the objects in AwaitedPipelines will need in frames like this one.
#include "render/pass_list.hpp"
#include "render/raster/compute_rasteriser.hpp"

namespace myriad::render {
namespace {

void start_compiling(SceneMirror& mirror, RasterMemory& memory, const PartPrograms& parts, const ViewSettings& settings,
                     const FramePlan& plan) {
  gpu::Context& context = parts.cache.context();
  const gpu::BackgroundCompiler::Scope scope{context.background(), true};
  const auto build = [&](const Batches& batches, const OutputKey& output, bool computed) {
    RasterRoutes routes;
    if (computed) {
      routes = {mirror, batches, output, plan.attachments.picture(), context.capabilities()};
      ComputeRasteriser::build_pipelines(memory, parts, routes);
    }
    parts.build_pipelines(batches, output, routes);
  };
  const bool is_empty = mirror.appearances.batches().all().empty();
  build(mirror.awaited.batches(), plan.output, plan.routes.any() || (is_empty && plan.may_compute));
  if (plan.order_independent) {
    build(mirror.awaited.batches(), plan.weighted_output(), false);
  }
  if (plan.output.sun_shadows || plan.output.lamp_shadows) {
    build(mirror.awaited.depth_batches(), shadow_output(settings), plan.output.float_shadows);
    if (!plan.output.float_shadows) {
      build(mirror.awaited.depth_batches(), shadow_output(settings, true), false);
    }
  }
  mirror.awaited.note_started();
}

}  // namespace

const Pass passes::compile_awaited{.planned =
                                       [](const SceneMirror& mirror, const FramePlan& plan) {
                                         return mirror.awaited.needs_start() && plan.output.purpose == Purpose::color;
                                       },
                                   .record = start_compiling};

}  // namespace myriad::render
