// The passes that draw a camera's parts in kernels.
#include "render/pass_list.hpp"
#include "render/raster/computed_frame.hpp"

namespace myriad::render {
namespace {

constexpr std::uint64_t frames_between_checks = 8;

void choose_finish(ComputedFrame& computed, const FramePlan& plan, const Schedule& schedule) {
  computed.is_alone = true;  // meanwhile, so that the passes that draw only because others do say no
  computed.is_alone = plan.attachments.can_do_without() && !schedule.any_pass_draws();
}

void draw_phase(ComputeRasteriser& rasteriser, std::uint32_t phase, std::string_view name, const UnshadedParts& parts,
                gpu::Commands& commands) {
  gpu::ComputePass pass = commands.compute(name);
  rasteriser.number(pass, phase);
  pass.bind(0, parts.frame_group, 0);
  rasteriser.draw_depth(pass, phase);
}

void draw_first(ComputedFrame& computed, RasterMemory& memory, const CameraLists& lists, const UnshadedParts& parts,
                const FramePlan& plan, gpu::Commands& commands) {
  const ComputeRasteriser::Target target{plan.attachments.picture(), plan.output.samples(), lists.occludes ? 2U : 1U};
  computed.rasteriser.emplace(memory, parts, parts.pages, plan.routes, lists.pages, target, commands);
  draw_phase(*computed.rasteriser, 0, "raster", parts, commands);
}

void draw_second(ComputedFrame& computed, const UnshadedParts& parts, gpu::Commands& commands) {
  draw_phase(*computed.rasteriser, 1, "raster_again", parts, commands);
}

void find_winners(ComputedFrame& computed, const UnshadedParts& parts, gpu::Commands& commands) {
  gpu::ComputePass pass = commands.compute("winners");
  pass.bind(0, parts.frame_group, 0);
  computed.rasteriser->find_winners(pass);
}

SamplePlanes take_planes(const FramePlan& plan, const FrameTargets& targets) {
  const OutputKey& output = plan.output;
  const Size picture = plan.attachments.picture();
  const std::uint32_t across = output.multisampled ? 2 : 1;
  const gpu::TextureDesc desc{.size = {picture.width * across, picture.height * across},
                              .format = output.purpose == Purpose::data ? output.color : light_format,
                              .storage = true};
  return {&targets.take(desc), output.hdr ? &targets.take(desc) : nullptr,
          output.surface ? &targets.take(desc) : nullptr};
}

void shade_samples(ComputedFrame& computed, const ShadedParts& parts, const FramePlan& plan, const FrameInfo& frame,
                   const FrameTargets& targets, gpu::Commands& commands) {
  computed.planes = take_planes(plan, targets);
  {
    gpu::ComputePass pass = commands.compute("shade");
    pass.bind(0, parts.frame_group, 0);
    computed.rasteriser->shade(pass, computed.planes);
  }
  if (frame.number % frames_between_checks == 1) {
    computed.rasteriser->check_capacity(commands);
  }
}

void draw_fragments(ComputedBlend& computed, RasterMemory& memory, const SortedList& sorted, const StoredDepth& depth,
                    const UnshadedParts& parts, const FramePlan& plan, gpu::Commands& commands) {
  const ComputeRasteriser::Target target{plan.attachments.picture(), plan.output.samples(), 1,
                                         commands.context().depth_view(depth.texture)};
  computed.rasteriser.emplace(memory, parts, parts.pages, plan.blended_routes, sorted.listed(), target, commands);
  draw_phase(*computed.rasteriser, 0, "fragments", parts, commands);
}

void shade_fragments(ComputedBlend& computed, const ComputedFrame& solid, const ShadedParts& parts,
                     const FramePlan& plan, const FrameTargets& targets, gpu::Commands& commands) {
  // The solid parts' samples are in the attachments by now.
  computed.planes = solid.planes.color != nullptr ? solid.planes : take_planes(plan, targets);
  gpu::ComputePass pass = commands.compute("blend");
  pass.bind(0, parts.frame_group, 0);
  computed.rasteriser->shade(pass, computed.planes);
  computed.rasteriser->cancel_draws(pass);
}

}  // namespace

const Pass passes::plan_finish{.planned = is_computed, .record = choose_finish};

const Pass passes::raster{
    .name = "raster",
    .planned = is_computed,
    .build_pipelines = [](RasterMemory& memory, const PartPrograms& programs,
                          const FramePlan& plan) { ComputeRasteriser::build_pipelines(memory, programs, plan.routes); },
    .record = draw_first};

const Pass passes::raster_again{.name = "raster_again",
                                .planned = is_computed,
                                .has_work = [](const CameraLists& lists) { return lists.occludes; },
                                .record = draw_second};

const Pass passes::winners{.name = "winners", .planned = is_computed, .record = find_winners};

const Pass passes::shade{.name = "shade", .planned = is_computed, .record = shade_samples};

const Pass passes::list_fragments{.name = "fragments",
                                  .planned = blends_in_kernels,
                                  .build_pipelines =
                                      [](RasterMemory& memory, const PartPrograms& programs, const FramePlan& plan) {
                                        ComputeRasteriser::build_pipelines(memory, programs, plan.blended_routes);
                                      },
                                  .record = draw_fragments};

const Pass passes::blend_fragments{.name = "blend", .planned = blends_in_kernels, .record = shade_fragments};

}  // namespace myriad::render
