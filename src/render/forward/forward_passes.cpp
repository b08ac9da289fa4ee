// The passes that draw into a frame's attachments.
#include "render/pass_list.hpp"

namespace myriad::render {
namespace {

const std::vector shading_inputs{Resource::view_table, Resource::poses,      Resource::shadow_maps,
                                 Resource::lamp_lists, Resource::draw_lists, Resource::sorted_list};
const std::vector attachments{Resource::color, Resource::depth};

void draw_listed(Frame& frame, DrawEncoder& encoder) {
  frame.draw_lists(encoder);
  if (frame.has_lists() && frame.plan.output.debug == DebugView::bounds) {
    encoder.draw_bounds(frame.resources.visibility.lists());
  }
}

void draw_opaque(Frame& frame, DrawEncoder& encoder) {
  draw_listed(frame, encoder);
  encoder.draw(frame.memory.sorted, Queue::opaque);
}

bool averages(const Frame& frame) {
  return frame.plan.order_independent && !frame.memory.sorted.runs(Queue::blended).empty();
}

void sum_blended(Frame& frame) {
  const FrameAttachments& own = frame.plan.attachments;
  const Attachment sum = own.take_attachment(light_format);
  const Attachment revealed = own.take_attachment(revealed_format);
  gpu::RenderPassDesc desc = own.pass({});
  desc.colors = {sum.attachment(Color::transparent(), true, true), revealed.attachment(Color{}, true, true)};
  if (frame.plan.output.surface) {
    desc.colors.push_back(own.surface().attachment({}, false, false));
  }
  gpu::RenderPass pass = frame.commands.render("weighted", desc);
  DrawEncoder{frame.sources(), pass, frame.plan.weighted_output(), frame.frame_group()}.draw(frame.memory.sorted,
                                                                                             Queue::blended);
  gpu::CachedBindGroup group;
  frame.blended_sums = frame.shared.cache.group(group, average_layout, {sum.flat->view, revealed.flat->view});
}

void draw_blended(Frame& frame, DrawEncoder& encoder) {
  const SortedList& sorted = frame.memory.sorted;
  if (!averages(frame)) {
    encoder.draw(sorted, Queue::blended, &frame.resources.drawables);
  }
  encoder.draw(sorted, Queue::added, &frame.resources.drawables);
  if (frame.plan.output.debug == DebugView::bounds) {
    encoder.draw_bounds(sorted);
  }
}

const gpu::RenderPipeline& sky_pipeline(const FrameSetup& setup, const FramePlan& plan) {
  return fill_pipeline(setup.shared.cache, plan.sky.value_or(Fill::background), plan.output);
}

const gpu::RenderPipeline& average_pipeline(const FrameSetup& setup, const FramePlan& plan) {
  return fill_pipeline(setup.shared.cache, Fill::average, plan.output);
}

}  // namespace

const Pass passes::opaque{.name = "opaque",
                          .reads = shading_inputs,
                          .writes = attachments,
                          .has_work = [](const Frame& frame) { return frame.occlusion.occludes; },
                          .draw = draw_listed};

const Pass passes::forward{.name = "forward",
                           .reads = shading_inputs,
                           .writes = attachments,
                           .build_pipelines =
                               [](const FrameSetup& setup, const FramePlan& plan) {
                                 setup.build_pipelines(setup.resources.mirror.appearances.batches(), plan.output);
                               },
                           .draw = draw_opaque};

const Pass passes::sky{
    .name = "sky",
    .writes = {Resource::color},
    .planned = [](const FramePlan& plan) { return plan.sky.has_value(); },
    .build_pipelines = [](const FrameSetup& setup, const FramePlan& plan) { sky_pipeline(setup, plan); },
    .draw = [](Frame& frame, DrawEncoder& encoder) { encoder.fill(sky_pipeline(frame, frame.plan)); }};

const Pass passes::glass{
    .name = "glass",
    .reads = {Resource::sorted_list, Resource::behind_glass},
    .writes = attachments,
    .draw = [](Frame& frame, DrawEncoder& encoder) { encoder.draw(frame.memory.sorted, Queue::transmissive); }};

const Pass passes::weighted{.name = "weighted",
                            .reads = {Resource::sorted_list, Resource::depth},
                            .writes = {Resource::blended_sums},
                            .planned = [](const FramePlan& plan) { return plan.order_independent; },
                            .build_pipelines =
                                [](const FrameSetup& setup, const FramePlan& plan) {
                                  setup.build_pipelines(setup.resources.mirror.appearances.batches(),
                                                        plan.weighted_output());
                                },
                            .has_work = averages,
                            .record = sum_blended};

const Pass passes::average{
    .name = "average",
    .reads = {Resource::blended_sums},
    .writes = {Resource::color},
    .planned = [](const FramePlan& plan) { return plan.order_independent; },
    .build_pipelines = [](const FrameSetup& setup, const FramePlan& plan) { average_pipeline(setup, plan); },
    .has_work = averages,
    .draw = [](Frame& frame,
               DrawEncoder& encoder) { encoder.fill(average_pipeline(frame, frame.plan), &frame.blended_sums); }};

const Pass passes::blended{
    .name = "blended", .reads = {Resource::sorted_list}, .writes = {Resource::color}, .draw = draw_blended};

}  // namespace myriad::render
