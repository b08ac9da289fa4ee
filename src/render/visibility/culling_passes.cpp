// The passes that decide what a camera draws.
#include "render/pass_list.hpp"

namespace myriad::render {
namespace {

void choose_culling(Frame& frame) {
  const ViewSettings& settings = frame.settings;
  const Viewpoint& viewpoint = frame.viewpoint;
  ViewState::Memory& memory = frame.memory;
  FrameUniforms& uniforms = frame.drawn_from.uniforms;
  frame.resources.visibility.begin(memory.history, frame.commands);
  uniforms.batch_shift = frame.resources.visibility.batch_shift();

  const bool replays = settings.freeze_culling && memory.frozen;
  if (!replays) {
    memory.frozen = settings.freeze_culling ? std::optional{viewpoint} : std::nullopt;
  }
  const bool has_occluders = !frame.scene.occluders.empty();
  if (frame.has_lists() && !replays && frame.plan.may_occlude) {
    frame.occlusion = memory.occlusion->decide(memory.frames);
    // A hand-made occluder may change the picture, so it must not come and go.
    frame.occlusion.occludes =
        (frame.occlusion.occludes || has_occluders) && frame.shared.pyramid.plan(uniforms, frame.commands);
  }
  const bool every_state_is_read = settings.statistics || settings.freeze_culling;
  const std::optional<Viewpoint>& before = frame.previous;
  const bool moved = !before || before->origin != viewpoint.origin || before->eye_from_clip != viewpoint.eye_from_clip;
  uniforms.eye_travel = before ? static_cast<float>(glm::distance(before->origin, viewpoint.origin)) : 0;
  // A seed would show for a frame behind a hand-made occluder.
  uniforms.options |= moved && !has_occluders ? option::seeds : 0;
  uniforms.options |= (frame.occlusion.occludes ? option::occludes : 0) | (replays ? option::replays : 0) |
                      (settings.culling && !every_state_is_read ? option::skips_chunks : 0);
}

void sort_parts(Frame& frame) {
  std::vector<float> drawable_depths;
  if (frame.plan.output.purpose == Purpose::color) {
    drawable_depths = frame.resources.drawables.prepare(frame);
  }
  frame.timeline.begin("sort");
  ViewState::Memory& memory = frame.memory;
  memory.sorted.build({frame.scene, frame.resources.mirror, memory.frozen ? *memory.frozen : frame.viewpoint,
                       frame.viewpoint, frame.settings.plain, frame.plan.order_independent,
                       frame.drawn_from.uniforms.batch_shift, drawable_depths});
  memory.sorted.upload(frame.commands);
}

void cull_parts(Frame& frame, Phase phase, std::string_view name) {
  Visibility& visibility = frame.resources.visibility;
  visibility.run({phase, name, frame.shared.views, 0, &frame.shared.pyramid.buffer()}, frame.memory.history,
                 frame.commands);
  if (frame.report) {
    frame.report->add_lists(visibility.lists(), frame.commands);
  }
  if (frame.occlusion.wants_counts) {
    frame.feedback.read(phase, visibility.lists(), frame.commands);
  }
}

void build_pyramid(Frame& frame) {
  RendererResources& shared = frame.shared;
  const FrameAttachments& attachments = frame.plan.attachments;
  const gpu::Texture* occluders = nullptr;
  if (!frame.scene.occluders.empty() && !frame.plan.output.sections) {  // a cut may open what was promised to be solid
    frame.timeline.begin("occluders");
    occluders = &shared.targets.take({attachments.picture(), gpu::Format::depth32}, frame.targets);
    shared.occluders.draw(frame.scene, frame.drawn_from, *occluders, frame.commands);
  }
  frame.timeline.begin("pyramid");
  if (attachments.needs_flat_depth()) {
    frame.flat_depth.emplace(frame, attachments).add([&](DrawEncoder& encoder) { frame.draw_lists(encoder); });
  }
  shared.pyramid.build(frame.flat_depth ? frame.flat_depth->lower_bound() : attachments.depth(), occluders,
                       frame.drawn_from.uniforms, shared.views, frame.commands);
}

void deliver_counts(Frame& frame) {
  const Size size = frame.plan.attachments.picture();
  frame.feedback.deliver(frame.memory.occlusion,
                         {.occluded = frame.occlusion.occludes, .pixels = std::uint64_t{size.width} * size.height},
                         frame.commands);
}

bool occludes(const Frame& frame) { return frame.occlusion.occludes; }

}  // namespace

const Pass passes::plan_culling{.writes = {Resource::views}, .record = choose_culling};

const Pass passes::sort{
    .reads = {Resource::view_table},
    .writes = {Resource::sorted_list},
    .build_pipelines = [](const FrameSetup& setup,
                          const FramePlan& plan) { setup.resources.drawables.build_pipelines(setup, plan.output); },
    .record = sort_parts};

const Pass passes::cull{
    .name = "cull",
    .reads = {Resource::view_table},
    .writes = {Resource::draw_lists},
    .build_pipelines = [](const FrameSetup& setup, const FramePlan&) { setup.resources.visibility.build_pipelines(); },
    .has_work = [](const Frame& frame) { return frame.has_lists(); },
    .record = [](Frame& frame) { cull_parts(frame, Phase::first, "cull"); }};

const Pass passes::pyramid{
    .reads = {Resource::depth, Resource::draw_lists},
    .writes = {Resource::pyramid},
    .planned = [](const FramePlan& plan) { return plan.may_occlude; },
    .build_pipelines = [](const FrameSetup& setup,
                          const FramePlan& plan) { setup.shared.pyramid.build_pipelines(plan.depth_samples()); },
    .has_work = occludes,
    .record = build_pyramid};

const Pass passes::cull_again{.name = "cull_again",
                              .reads = {Resource::pyramid},
                              .writes = {Resource::draw_lists},
                              .has_work = occludes,
                              .record = [](Frame& frame) { cull_parts(frame, Phase::second, "cull_again"); }};

const Pass passes::occlusion_feedback{.reads = {Resource::draw_lists},
                                      .has_work = [](const Frame& frame) { return frame.occlusion.wants_counts; },
                                      .record = deliver_counts};

}  // namespace myriad::render
