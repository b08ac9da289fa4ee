// The passes that let drawables use kernels.
#include "render/pass_list.hpp"

namespace myriad::render {
namespace {

/// Adding a kernel's result to the picture costs as much as the hardware takes for a primitive in so many pixels.
constexpr std::uint64_t pixels_for_a_primitive = 24;

bool may_use_kernels(const SceneMirror& mirror, const FramePlan& plan) {
  return plan.may_compute && plan.output.purpose == Purpose::color && mirror.drawables.any() &&
         plan.attachments.depth_is_readable();
}

void plan_kernels(SceneMirror& mirror, const SortedList& sorted, const ViewSettings& settings, const FramePlan& plan) {
  std::vector<std::uint32_t> order(sorted.runs().size());
  std::ranges::transform(sorted.runs(), order.begin(),
                         [](const SortedList::Run& run) { return run.drawable.value_or(detail::none); });
  const std::uint64_t pixels = plan.samples() / plan.output.samples();
  mirror.drawables.plan_kernels(order,
                                settings.rasteriser == Rasteriser::compute ? 0 : pixels / pixels_for_a_primitive);
}

void run_kernels(SceneMirror& mirror, const StoredDepth& depth, const ShadedParts& parts, const FramePlan& plan,
                 gpu::Commands& commands) {
  mirror.drawables.run_kernels({plan.output, plan.attachments.picture(), depth.texture, parts.frame_group, commands});
}

}  // namespace

const Pass passes::plan_drawables{
    .planned = may_use_kernels,
    .build_pipelines = [](SceneMirror& mirror, const FramePlan& plan) { mirror.drawables.build_kernels(plan.output); },
    .record = plan_kernels};

const Pass passes::compute_drawables{
    .name = "splat",
    .planned = may_use_kernels,
    .has_work = [](const SceneMirror& mirror) { return mirror.drawables.wants_kernels(); },
    .record = run_kernels};

}  // namespace myriad::render
