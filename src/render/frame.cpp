// Walks the list of passes, to record a frame or to build its pipelines.
#include "render/frame.hpp"

#include "render/pass.hpp"

namespace myriad::render {
namespace {

using Passes = std::span<const Pass* const>;

Setup setup_of(const FrameSetup& inputs, const FramePlan& plan) {
  return {{nullptr, nullptr, &inputs.mirror.kept, &inputs.shared.kept},
          {&inputs.shared.cache, &inputs.mirror, &inputs.settings, &plan}};
}

bool is_planned(const Pass& pass, Setup& setup) { return !pass.planned || pass.planned(setup); }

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

/// Only starts them, where the device compiles in the background.
void build_planned(const FrameSetup& inputs, const FramePlan& plan) {
  const gpu::BackgroundCompiler::Scope scope{inputs.shared.context.background(), true};
  if (plan.attachments.needs_background()) {
    std::ignore = fill_pipeline(inputs.shared.cache, Fill::background, plan.output);
  }
  Setup setup = setup_of(inputs, plan);
  for (const Pass* pass : frame_passes()) {
    if (pass->build_pipelines && is_planned(*pass, setup)) {
      pass->build_pipelines(setup);
    }
  }
}

/// A frame that may need several new pipelines starts them all at once, and so waits only for the slowest.
void build_together(const FrameSetup& inputs, const FramePlan& plan) {
  struct Started {
    std::map<std::pair<std::uint64_t, bool>, std::size_t> kinds_of_part;  // for each output and rasteriser
  };
  RendererResources& shared = inputs.shared;
  // A software driver compiles only when it first draws.
  if (!shared.context.background().available() || shared.context.info().kind == AdapterKind::software) {
    return;
  }
  auto& started = shared.kept.get<Started>([] { return Started{}; }).kinds_of_part;
  const std::size_t kinds = shared.mirrors.known_pipelines() + 1;
  if (std::exchange(started[{plan.output.variant(), plan.routes.any()}], kinds) != kinds) {
    build_planned(inputs, plan);
    if (inputs.mirror.streams && plan.routes.any() && inputs.settings.rasteriser == Rasteriser::automatic) {
      // The hardware may take over in any frame, and a window must not wait then.
      ViewSettings settings = inputs.settings;
      settings.rasteriser = Rasteriser::hardware;
      build_planned({shared, inputs.mirror, settings, inputs.destination, inputs.world},
                    {inputs.mirror, plan.world, settings, inputs.destination, shared.cache, {}});
    }
  }
}

}  // namespace

std::shared_ptr<FrameReport> record_frame(const FrameInputs& inputs) {
  inputs.timeline.begin("setup");
  RendererResources& shared = inputs.shared;
  SceneMirror& mirror = inputs.mirror;
  ViewState& view = inputs.view;
  if (std::exchange(view.mirror_serial, mirror.serial) != mirror.serial) {
    view.kept = {};
  }
  FramePlan plan{mirror,          mirror.look_of(inputs.world),
                 inputs.settings, inputs.destination,
                 shared.cache,    view.kept.get<Crowding>([] { return Crowding{}; })};
  build_together(inputs, plan);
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

void build_pipelines(const FrameSetup& inputs) {
  std::set<std::pair<std::uint64_t, std::optional<Fill>>> built;
  for (const std::uint32_t world : inputs.mirror.worlds()) {
    const WorldLook look = inputs.mirror.look_of(world);
    OutputKey lighting;
    add_lighting(lighting, look, inputs.mirror.globals, inputs.settings);
    if (!built.emplace(lighting.variant(), sky_of(look, inputs.mirror.globals, inputs.settings)).second) {
      continue;
    }
    for (const std::uint64_t drawn : {0, 1}) {
      Crowding crowding;
      crowding.observe(drawn, 0);
      const FramePlan plan{inputs.mirror, look, inputs.settings, inputs.destination, inputs.shared.cache, crowding};
      build_planned(inputs, plan);
      if (!plan.follows_crowding) {
        break;
      }
    }
  }
  inputs.shared.context.background().wait();
}

}  // namespace myriad::render
