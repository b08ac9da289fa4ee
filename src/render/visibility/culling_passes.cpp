// The passes that decide what a camera draws.
#include "render/pass_list.hpp"
#include "render/raster/compute_rasteriser.hpp"
#include "render/report/frame_report.hpp"
#include "render/visibility/depth_pyramid.hpp"
#include "render/visibility/flat_depth.hpp"
#include "render/visibility/occluders.hpp"
#include "render/visibility/occlusion_policy.hpp"

namespace myriad::render {
namespace {

struct CullingMemory {
  static constexpr Lifetime lifetime = Lifetime::view;

  std::uint64_t frames = 0;
  std::optional<Viewpoint> frozen;
  std::shared_ptr<OcclusionPolicy> policy = std::make_shared<OcclusionPolicy>();
};

/// The counts of what occlusion culling hid, on their way to the view's policy.
struct OcclusionFeedback {
  static constexpr Lifetime lifetime = Lifetime::frame;

  bool wanted = false;
  std::array<std::vector<gpu::Readback>, 2> work;  ///< For each phase and page.
};

void choose_culling(CameraVisibility& visibility, CameraLists& lists, Views& views, ViewHistory& history,
                    CullingMemory& memory, OcclusionFeedback& feedback, DepthPyramid& pyramid,
                    const SceneGlobals& scene, const ViewSettings& settings, const FramePlan& plan,
                    gpu::Commands& commands) {
  const Viewpoint& viewpoint = views.camera;
  const bool replays = settings.freeze_culling && memory.frozen;
  if (!replays) {
    memory.frozen = settings.freeze_culling ? std::optional{viewpoint} : std::nullopt;
  }
  ++memory.frames;
  visibility.begin(history.pages, commands, 1, !plan.routes.takes_all() || settings.statistics);
  lists.pages = settings.plain ? std::span<const PageLists>{} : visibility.lists();
  FrameUniforms& uniforms = views.camera.uniforms;
  uniforms.batch_shift = visibility.batch_shift();
  if (!lists.pages.empty() && !replays && plan.may_occlude) {
    const OcclusionPolicy::Decision decision = memory.policy->decide(memory.frames);
    feedback.wanted = decision.wants_counts;
    // A hand-made occluder may change the picture, so it must not come and go.
    lists.occludes = (decision.occludes || scene.has_occluders) && pyramid.plan(uniforms, commands);
  }
  const bool every_state_is_read = settings.statistics || settings.freeze_culling;
  const std::optional<Viewpoint>& before = views.previous;
  const bool moved = !before || before->origin != viewpoint.origin || before->eye_from_clip != viewpoint.eye_from_clip;
  uniforms.eye_travel = before ? static_cast<float>(glm::distance(before->origin, viewpoint.origin)) : 0;
  // A seed would show for a frame behind a hand-made occluder.
  uniforms.options |= moved && !scene.has_occluders ? option::seeds : 0;
  // OpenGL promises no pattern of samples, and a debug view may show an object that has none.
  const bool knows_samples = commands.context().info().backend != Backend::opengl && settings.debug == DebugView::none;
  uniforms.options |= knows_samples && settings.culling && !settings.freeze_culling ? option::skips_specks : 0;
  uniforms.options |= (lists.occludes ? option::occludes : 0) | (replays ? option::replays : 0) |
                      (settings.culling && !every_state_is_read ? option::skips_chunks : 0);
}

void sort_parts(SortedList& sorted, SceneMirror& mirror, const CullingMemory& memory, const Viewpoint& viewpoint,
                const Views& views, const ViewTable& table, const ViewSettings& settings, const FramePlan& plan,
                Timeline& timeline, gpu::Commands& commands) {
  std::vector<float> drawable_depths;
  if (plan.output.purpose == Purpose::color && !mirror.awaited.holds_drawables()) {
    drawable_depths = mirror.drawables.prepare({views.camera, table, timeline, commands});
  }
  timeline.begin("sort");
  sorted.build({mirror, memory.frozen ? *memory.frozen : viewpoint, viewpoint, settings.plain, plan.order_independent,
                views.camera.uniforms.batch_shift, drawable_depths});
  sorted.upload(commands);
}

void sort_blended(SortedList& sorted, BlendedVisibility& visibility, BlendedHistory& history, Statistics& statistics,
                  const SceneMirror& mirror, const ViewTable& table, const DepthPyramid& pyramid, const FramePlan& plan,
                  gpu::Commands& commands) {
  visibility.begin(history.pages, commands);
  visibility.run({Phase::first, "sort", table, 0, &pyramid.buffer()}, history.pages, commands);
  sorted.refer_to(visibility.lists(), mirror, plan.order_independent);
  if (statistics.report) {
    statistics.report->add_blended(sorted, history.pages.front(), commands);
  }
}

template <Phase Which>
void cull_parts(CameraVisibility& visibility, ViewHistory& history, OcclusionFeedback& feedback, Statistics& statistics,
                const ViewTable& table, const DepthPyramid& pyramid, const FramePlan& plan, gpu::Commands& commands) {
  visibility.run({Which, Which == Phase::first ? "cull" : "cull_again", table, 0, &pyramid.buffer()}, history.pages,
                 commands);
  if (statistics.report) {
    statistics.report->add_lists(visibility.lists(), plan.routes, commands);
  }
  for (std::size_t page = 0; feedback.wanted && page < visibility.lists().size(); ++page) {
    feedback.work[static_cast<std::size_t>(Which)].push_back(
        commands.read(visibility.lists()[page].counters, (counter::work + 1) * sizeof(std::uint32_t)));
  }
}

void build_pyramid(DepthPyramid& pyramid, OccluderPass& boxes, FlatDepth& flat, const StoredDepth& depth,
                   const RasterMemory& computed, const CameraLists& lists, const UnshadedParts& parts,
                   const Views& views, const ViewTable& table, const FramePlan& plan, const FrameTargets& targets,
                   Timeline& timeline, gpu::Commands& commands) {
  const gpu::Texture* occluders = nullptr;
  if (parts.mirror.globals.has_occluders && !plan.output.sections) {  // a cut may open what was promised to be solid
    timeline.begin("occluders");
    occluders = &targets.take({plan.attachments.picture(), gpu::Format::depth32});
    boxes.draw(parts.mirror.occluders_in(views.camera), *occluders, commands);
  }
  timeline.begin("pyramid");
  const gpu::Texture* readable = plan.routes.takes_all() ? nullptr : &depth.texture;
  if (plan.attachments.needs_flat_depth()) {
    flat.add(parts, [&](DrawEncoder& encoder) { encoder.draw(lists.pages); });
    readable = &flat.lower_bound(parts.cache, depth.texture);
  }
  pyramid.build({readable, plan.routes.any() ? &computed.samples : nullptr, occluders, plan.depth_samples()},
                views.camera.uniforms, table, commands);
}

void deliver_counts(const OcclusionFeedback& feedback, const CullingMemory& memory, const CameraLists& lists,
                    Crowding& crowding, const SceneGlobals& scene, const FramePlan& plan, gpu::Commands& commands) {
  const Size size = plan.attachments.picture();
  OcclusionPolicy::Counts counts{.occluded = lists.occludes,
                                 .pixels = std::uint64_t{size.width} * size.height,
                                 .objects = scene.slots,
                                 .in_compute = plan.routes.any()};
  commands.when_done([policy = memory.policy, work = feedback.work, counts, crowding,
                      samples = plan.samples()]() mutable {
    for (const auto& [total, pages] : {std::pair{&counts.candidates, &work[0]}, std::pair{&counts.hidden, &work[1]}}) {
      for (const gpu::Readback& page : *pages) {
        if (!page->mapped()) {
          return;  // the device is lost, as the next frame will say
        }
        *total += page->as<std::uint32_t>()[counter::work];
      }
    }
    policy->observe(counts);
    crowding.observe(counts.candidates - std::min(counts.hidden, counts.candidates), samples);
  });
}

bool occludes(const CameraLists& lists) { return lists.occludes; }

}  // namespace

const Pass passes::plan_culling{.record = choose_culling};

const Pass passes::sort_on_gpu{.name = "sort",
                               .planned = [](const FramePlan& plan) { return plan.sorts_on_gpu; },
                               .build_pipelines = [](BlendedVisibility& visibility) { visibility.build_pipelines(); },
                               .record = sort_blended};

const Pass passes::sort{.planned = [](const FramePlan& plan) { return !plan.sorts_on_gpu; },
                        .build_pipelines = [](SceneMirror& mirror,
                                              const FramePlan& plan) { mirror.drawables.build_pipelines(plan.output); },
                        .record = sort_parts};

const Pass passes::cull{.name = "cull",
                        .planned = [](const ViewSettings& settings) { return !settings.plain; },
                        .build_pipelines = [](CameraVisibility& visibility) { visibility.build_pipelines(); },
                        .has_work = [](const CameraLists& lists) { return !lists.pages.empty(); },
                        .record = cull_parts<Phase::first>};

const Pass passes::pyramid{.planned = [](const FramePlan& plan) { return plan.may_occlude; },
                           .build_pipelines =
                               [](DepthPyramid& levels, const FramePlan& plan) {
                                 levels.build_pipelines(plan.depth_samples(), !plan.routes.takes_all(),
                                                        plan.routes.any());
                               },
                           .has_work = occludes,
                           .record = build_pyramid};

const Pass passes::cull_again{.name = "cull_again", .has_work = occludes, .record = cull_parts<Phase::second>};

const Pass passes::occlusion_feedback{.has_work = [](const OcclusionFeedback& feedback) { return feedback.wanted; },
                                      .record = deliver_counts};

}  // namespace myriad::render
