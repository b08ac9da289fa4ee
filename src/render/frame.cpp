// Walks the list of passes to record a frame.
#include "render/frame.hpp"

#include "render/frame_pipelines.hpp"

namespace myriad::render {
namespace {

using Passes = std::span<const Pass* const>;

template <class Resource>
bool reads(const Pass& pass) {
  return std::ranges::count(pass.record.uses(), resource_id<Resource>, &ResourceUse::id) > 0;
}

struct Recording {
  Setup setup;
  Frame frame;
  bool has_drawn = false;

  bool runs(const Pass& pass) { return is_planned(pass, setup) && (!pass.has_work || pass.has_work(frame)); }

  AttachmentUse use_before(Passes later) {
    AttachmentUse use{.first = !has_drawn, .last = true, .keeps_depth = false};
    for (const Pass* pass : later) {
      if (use.last && runs(*pass)) {
        use.last = !pass->draw;
        use.resolves = use.resolves || reads<ResolvedColor>(*pass);
        use.keeps_depth = use.keeps_depth || !use.last || reads<StoredDepth>(*pass);
      }
    }
    use.resolves = use.resolves || use.last;
    return use;
  }

  /// Records the passes at the front that draw, as one render pass. Returns how many it went past.
  std::size_t draw_together(Passes passes) {
    const auto end = std::ranges::find_if(passes, [&](const Pass* pass) { return !pass->draw && runs(*pass); });
    const FramePlan& plan = frame.get<FramePlan>();
    const ShadedParts parts = frame.get<ShadedParts>();
    gpu::RenderPass target =
        frame.get<gpu::Commands>().render(passes.front()->name, plan.attachments.pass(use_before({end, passes.end()})));
    DrawEncoder encoder{parts, target, plan.output};
    std::get<DrawEncoder*>(frame.given) = &encoder;
    if (!std::exchange(has_drawn, true) && plan.attachments.needs_background()) {
      encoder.fill(fill_pipeline(parts.cache, Fill::background, plan.output));
    }
    for (const Pass* pass : Passes{passes.begin(), end}) {
      if (runs(*pass)) {
        pass->draw(frame);
      }
    }
    std::get<DrawEncoder*>(frame.given) = nullptr;
    return static_cast<std::size_t>(end - passes.begin());
  }
};

}  // namespace

std::shared_ptr<FrameReport> record_frame(const FrameInputs& inputs) {
  inputs.timeline.begin("setup");
  RendererResources& shared = inputs.shared;
  SceneMirror& mirror = inputs.mirror;
  ViewState& view = inputs.view;
  view.follow(mirror.serial);
  FramePlan plan = plan_frame(inputs);
  const FrameTargets targets{shared.targets, inputs.targets};
  plan.attachments.take_textures(targets);
  ResourceStore of_frame;
  const Stores stores{&of_frame, &view.kept, &mirror.kept, &shared.kept};
  const FrameInfo info{++view.frames, inputs.repeat, inputs.one_off};
  Schedule schedule;
  Recording recording{
      setup_of(inputs, plan),
      {stores,
       {&shared.cache, &mirror, &inputs.settings, &plan, &mirror.lights, &mirror.globals, &inputs.viewpoint, &info,
        &schedule, &targets, &stores, &shared.staging, &inputs.timeline, &inputs.commands, nullptr}}};
  schedule.any_pass_draws = [&] {
    return std::ranges::any_of(frame_passes(), [&](const Pass* pass) { return pass->draw && recording.runs(*pass); });
  };
  for (Passes rest = frame_passes(); !rest.empty();) {
    const Pass& pass = *rest.front();
    std::size_t done = 1;
    if (recording.runs(pass)) {
      if (!pass.name.empty()) {
        inputs.timeline.begin(pass.name);
      }
      if (pass.draw) {
        done = recording.draw_together(rest);
      } else {
        pass.record(recording.frame);
      }
    }
    rest = rest.subspan(done);
  }
  return recording.frame.get<Statistics>().report;
}

}  // namespace myriad::render
