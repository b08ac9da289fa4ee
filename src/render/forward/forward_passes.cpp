// The passes that draw into a frame's attachments.
#include "render/pass_list.hpp"
#include "render/raster/computed_frame.hpp"

namespace myriad::render {
namespace {

/// Group 1 of Fill::average.
struct BlendedSums {
  static constexpr Lifetime lifetime = Lifetime::frame;
  gpu::CachedBindGroup group;
};

void draw_listed(DrawEncoder& encoder, const CameraLists& lists, const FramePlan& plan) {
  encoder.draw(lists.pages, 0, plan.routes);
  if (!lists.pages.empty() && encoder.output().debug == DebugView::bounds) {
    encoder.draw_bounds(lists.pages);
  }
}

void draw_opaque(DrawEncoder& encoder, const CameraLists& lists, const SortedList& sorted, const FramePlan& plan) {
  draw_listed(encoder, lists, plan);
  encoder.draw(sorted, Queue::opaque);
}

bool is_order_independent(const FramePlan& plan) { return plan.order_independent; }
bool has_sorted(const SortedList& sorted) { return !sorted.runs().empty(); }
bool has_blended(const SortedList& sorted) { return !sorted.runs(Queue::blended).empty(); }

void sum_blended(BlendedSums& sums, const SortedList& sorted, const ShadedParts& parts, const StoredDepth& /*tested*/,
                 const FramePlan& plan, gpu::Commands& commands) {
  const FrameAttachments& own = plan.attachments;
  const Attachment sum = own.take_attachment(light_format);
  const Attachment revealed = own.take_attachment(revealed_format);
  gpu::RenderPassDesc desc = own.pass({});
  desc.colors = {sum.attachment(Color::transparent(), true, true), revealed.attachment(Color{}, true, true)};
  if (plan.output.surface) {
    desc.colors.push_back(own.surface().attachment({}, false, false));
  }
  gpu::RenderPass pass = commands.render("weighted", desc);
  DrawEncoder{parts, pass, plan.weighted_output()}.draw(sorted, Queue::blended);
  parts.cache.group(sums.group, average_layout, {sum.flat->view, revealed.flat->view});
}

void draw_average(DrawEncoder& encoder, const BlendedSums& sums, PipelineCache& cache) {
  encoder.fill(fill_pipeline(cache, Fill::average, encoder.output()), &sums.group.current());
}

void draw_blended(DrawEncoder& encoder, const SortedList& sorted, const FramePlan& plan) {
  if (!plan.order_independent) {
    encoder.draw(sorted, Queue::blended);
  }
  encoder.draw(sorted, Queue::added);
  if (plan.output.debug == DebugView::bounds) {
    encoder.draw_bounds(sorted);
  }
}

void build_weighted_pipelines(const PartPrograms& parts, const FramePlan& plan) {
  parts.build_pipelines(plan.weighted_output());
  std::ignore = fill_pipeline(parts.cache, Fill::average, plan.output);
}

const gpu::RenderPipeline& sky_pipeline(PipelineCache& cache, const FramePlan& plan) {
  return fill_pipeline(cache, plan.sky.value_or(Fill::background), plan.output);
}

}  // namespace

const Pass passes::opaque{.name = "opaque",
                          .has_work = [](const CameraLists& lists,
                                         const FramePlan& plan) { return lists.occludes && !plan.routes.takes_all(); },
                          .draw = draw_listed};

const Pass passes::forward{
    .name = "forward",
    .build_pipelines = [](const PartPrograms& parts,
                          const FramePlan& plan) { parts.build_pipelines(plan.output, plan.routes); },
    .has_work =
        [](const FramePlan& plan, const SortedList& sorted) {
          return !plan.routes.takes_all() || !sorted.runs(Queue::opaque).empty();
        },
    .draw = draw_opaque};

const Pass passes::sky{
    .name = "sky",
    .planned = [](const FramePlan& plan) { return plan.sky.has_value(); },
    .build_pipelines = [](PipelineCache& cache, const FramePlan& plan) { sky_pipeline(cache, plan); },
    .has_work = [](const ComputedFrame& computed) { return !computed.is_alone; },
    .draw = [](DrawEncoder& encoder, PipelineCache& cache,
               const FramePlan& plan) { encoder.fill(sky_pipeline(cache, plan)); }};

const Pass passes::glass{
    .name = "glass", .has_work = has_sorted, .draw = [](DrawEncoder& encoder, const SortedList& sorted) {
      encoder.draw(sorted, Queue::transmissive);
    }};

const Pass passes::weighted{.name = "weighted",
                            .planned = is_order_independent,
                            .build_pipelines = build_weighted_pipelines,
                            .has_work = has_blended,
                            .record = sum_blended};

const Pass passes::average{
    .name = "average", .planned = is_order_independent, .has_work = has_blended, .draw = draw_average};

const Pass passes::blended{.name = "blended", .has_work = has_sorted, .draw = draw_blended};

}  // namespace myriad::render
