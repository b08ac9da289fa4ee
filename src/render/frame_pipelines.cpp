// Walks the list of passes to build pipelines, ahead of the frames that need them.
#include "render/frame_pipelines.hpp"

#include "render/raster/compute_rasteriser.hpp"

namespace myriad::render {
namespace {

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

/// The hardware may take over in any frame, and a window must not wait then.
void build_for_takeover(const FrameSetup& inputs, const FramePlan& plan) {
  if (inputs.mirror.streams && plan.routes.any() && inputs.settings.rasteriser == Rasteriser::automatic) {
    ViewSettings settings = inputs.settings;
    settings.rasteriser = Rasteriser::hardware;
    build_planned({inputs.shared, inputs.mirror, settings, inputs.destination, inputs.world},
                  {inputs.mirror, plan.world, settings, inputs.destination, inputs.shared.cache, {}});
  }
}

void build_for_any_crowding(const FrameSetup& inputs, const WorldLook& look) {
  for (const std::uint64_t drawn : {0, 1}) {
    Crowding crowding;
    crowding.observe(drawn, 0);
    const FramePlan plan{inputs.mirror, look, inputs.settings, inputs.destination, inputs.shared.cache, crowding};
    build_planned(inputs, plan);
    build_for_takeover(inputs, plan);
    if (!plan.follows_crowding) {
      break;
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
    build_for_takeover(inputs, plan);
  }
}

void start_awaited(SceneMirror& mirror, RasterMemory& memory, const PartPrograms& parts, const ViewSettings& settings,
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

/// What a view's last frame was drawn with.
struct LastOutput {
  OutputKey output;
  std::size_t kinds_of_part = 0;
  std::optional<OutputKey> awaited;
};

/// Whether the frame would need no new pipeline with the lighting of the last one.
bool may_keep_lighting(const FrameInputs& inputs, const LastOutput& last, const OutputKey& wanted) {
  const OutputKey& before = last.output;
  // Any other kind is harmless once its lights have gone.
  const bool loses_shadows =
      (before.sun_shadows && !wanted.sun_shadows) || (before.lamp_shadows && !wanted.lamp_shadows);
  return inputs.mirror.streams && !inputs.one_off && inputs.shared.context.background().available() &&
         before != wanted && !loses_shadows && last.kinds_of_part > 0 &&
         last.kinds_of_part == inputs.shared.mirrors.known_pipelines();
}

/// The settings that choose pipelines. A change of any other, such as the exposure, must show at once.
auto switches_of(const ViewSettings& view) {
  const Effects& effects = view.effects;
  return std::array{view.msaa,
                    view.fog,
                    view.shadows.enabled,
                    view.order_independent,
                    view.sections.empty(),
                    effects.ambient_occlusion.has_value(),
                    effects.bloom.has_value(),
                    effects.grade.has_value(),
                    effects.outline.has_value(),
                    effects.hdr,
                    effects.taa,
                    effects.fxaa};
}

/// The newest that a view had all pipelines for.
struct LastSettings {
  std::optional<ViewSettings> settings;
  std::optional<Fill> sky;
  bool waits = false;
};

}  // namespace

const ViewSettings* settings_while_compiling(const FrameSetup& inputs, ViewState& view) {
  const gpu::BackgroundCompiler& compiler = inputs.shared.context.background();
  view.follow(inputs.mirror.serial);
  auto& last = view.kept.get<LastSettings>([] { return LastSettings{}; });
  if (!inputs.mirror.streams || !compiler.available()) {
    last = {};
    return nullptr;
  }
  const WorldLook look = inputs.mirror.look_of(inputs.world);
  const std::optional<Fill> sky = sky_of(look, inputs.mirror.globals, inputs.settings);
  if (last.settings && (last.sky != sky || switches_of(*last.settings) != switches_of(inputs.settings) ||
                        last.settings->tone_map != inputs.settings.tone_map)) {
    const std::size_t started = compiler.started();
    build_for_any_crowding(inputs, look);
    if (compiler.started() != started || (last.waits && !compiler.is_idle())) {
      last.waits = true;
      last.settings->viewport = inputs.settings.viewport;
      last.settings->sky = last.settings->sky && last.sky == sky;
      return &*last.settings;
    }
  }
  last = {inputs.settings, sky};
  return nullptr;
}

FramePlan plan_frame(const FrameInputs& inputs) {
  SceneMirror& mirror = inputs.mirror;
  const Crowding& crowding = inputs.view.kept.get<Crowding>([] { return Crowding{}; });
  const auto plan_with = [&](const FramePlan::Overrides& overrides) {
    return FramePlan{
        mirror,   mirror.look_of(inputs.world), inputs.settings, inputs.destination, inputs.shared.cache, crowding,
        overrides};
  };
  std::optional plan{plan_with({})};
  auto& last = inputs.view.kept.get<LastOutput>([] { return LastOutput{}; });
  const std::optional<OutputKey> awaited = std::exchange(last.awaited, {});
  if (may_keep_lighting(inputs, last, plan->output)) {
    if (FramePlan kept = plan_with({.lighting = &last.output}); kept.output == last.output) {
      const gpu::BackgroundCompiler& compiler = inputs.shared.context.background();
      const std::size_t started = compiler.started();
      if (awaited != plan->output) {
        build_planned(inputs, *plan);
        mirror.awaited.restart();
      }
      if (compiler.started() != started || !compiler.is_idle()) {
        last.awaited = plan->output;
        plan.emplace(std::move(kept));
        inputs.view.redraws.note_unfinished();
      }
    }
  }
  last.output = plan->output;
  last.kinds_of_part = inputs.shared.mirrors.known_pipelines();
  build_together(inputs, *plan);
  if (mirror.awaited.needs_start() && plan->output.purpose == Purpose::color) {
    const FramePlan coming = plan_with({.has_glass = mirror.awaited.batches().has(feature::transmission)});
    build_planned(inputs, coming);
    Setup setup = setup_of(inputs, coming);
    Step<Setup>{start_awaited}(setup);
  }
  return *std::move(plan);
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
    build_for_any_crowding(inputs, look);
  }
  inputs.shared.context.background().wait();
}

}  // namespace myriad::render
