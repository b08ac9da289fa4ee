// The two ways from the compute rasteriser's shaded samples to a picture.
#include "render/pass_list.hpp"
#include "render/raster/computed_frame.hpp"
#include "render/raster/pack_picture.hpp"

namespace myriad::render {
namespace {

using gpu::Slot;

/// Group 1 of shaded_samples.wgsl, and with `resolves`, of resolve.wgsl.
struct SampleBindings {
  SampleBindings(const FramePlan& plan, bool resolves) {
    const OutputKey& output = plan.output;
    const gpu::Stage stage = resolves ? gpu::Stage::compute : gpu::Stage::fragment;
    packs = resolves && !plan.attachments.post().any && packs_picture(plan);
    for (const auto& [slot, used] : {std::pair{Slot::read, true},
                                     {output.purpose == Purpose::data ? Slot::uint_texels : Slot::texels, true},
                                     {Slot::texels, output.hdr},
                                     {Slot::texels, output.surface},
                                     {Slot::write, packs},
                                     {Slot::rgba16_float_output, resolves && !packs},
                                     {Slot::rgba16_float_output, resolves && output.hdr},
                                     {Slot::rgba16_float_output, resolves && output.surface},
                                     {Slot::r32_float_output, resolves && plan.attachments.post().depth}}) {
      entries.push_back({used ? slot : Slot::unused, stage});
      variant = (2 * variant) + (used ? 1 : 0);
    }
  }

  Layout entries;
  std::uint32_t variant = 0;
  bool packs = false;
};

struct FinishPipelines {
  static constexpr Lifetime lifetime = Lifetime::renderer;
  struct Made {
    gpu::BindLayout layout;
    gpu::ComputePipeline resolve;
    gpu::RenderPipeline merge;
  };

  const Made& get(PipelineCache& cache, const FramePlan& plan, bool resolves, Mixing mixing = Mixing::replaces) {
    const OutputKey& output = plan.output;
    const SampleBindings bindings{plan, resolves};
    const Fill sky = resolves ? plan.sky.value_or(Fill::background) : Fill::background;
    const bool bgra = plan.attachments.destination_format() == gpu::Format::bgra8_srgb;
    const bool blends = mixing != Mixing::replaces;
    Made& made = all[{output.variant(), sky, bindings.variant, bgra, mixing}];
    if (made.resolve || made.merge) {
      return made;
    }
    gpu::Context& context = cache.context();
    made.layout = gpu::create_layout(context, bindings.entries);
    const std::vector layouts{cache.layout(frame_layout(output)), made.layout};
    gpu::Defines defines = output.defines(sky == Fill::environment_sky);
    std::ranges::copy(defines_where({{"MULTISAMPLED", output.multisampled},
                                     {"WRITES_DEPTH", !resolves && !blends},
                                     {"BLENDS", blends},
                                     {"GRADIENT_SKY", sky == Fill::gradient_sky},
                                     {"ENVIRONMENT_SKY", sky == Fill::environment_sky},
                                     {"PACKED", bindings.packs},
                                     {"BGRA", bgra},
                                     {"CLAMPS", gpu::is_srgb(output.color)},
                                     {"KEEPS_DEPTH", plan.attachments.post().depth}}),
                      std::back_inserter(defines));
    if (resolves) {
      made.resolve = gpu::create_compute_pipeline(context, cache.shader("resolve.wgsl", defines), "main", layouts);
    } else {
      gpu::RenderPipelineDesc desc{.shader = cache.shader("merge.wgsl", defines),
                                   .layouts = layouts,
                                   .tests_depth = !blends,
                                   .writes_depth = !blends};
      set_targets(desc, output, mixing);
      made.merge = gpu::create_render_pipeline(context, desc);
    }
    return made;
  }

  std::map<std::tuple<std::uint64_t, Fill, std::uint32_t, bool, Mixing>, Made> all;
};

Mixing mixing_of_blended(const FramePlan& plan) {
  return blending_of(plan.blended_routes.intervals.back().kernel.key.pipeline, plan.output);
}

template <class Computed>
void merge_samples(DrawEncoder& encoder, FinishPipelines& pipelines, const Computed& computed,
                   const RasterMemory& memory, const FramePlan& plan, PipelineCache& cache) {
  const Mixing mixing = std::is_same_v<Computed, ComputedBlend> ? mixing_of_blended(plan) : Mixing::replaces;
  const FinishPipelines::Made& made = pipelines.get(cache, plan, false, mixing);
  const auto& [color, light, surface] = computed.planes;
  gpu::CachedBindGroup group;
  encoder.fill(made.merge, &group.get(cache.context(), made.layout,
                                      {memory.samples, color->view, view_of(light), view_of(surface)}));
}

void resolve_samples(ComputedFrame& computed, FinishPipelines& pipelines, RasterMemory& memory,
                     const ShadedParts& parts, const FramePlan& plan, const FrameTargets& targets,
                     gpu::Commands& commands) {
  const FrameAttachments& attachments = plan.attachments;
  const Size size = attachments.picture();
  const bool packs = SampleBindings{plan, true}.packs;
  const auto take = [&](bool wanted, gpu::Format format) {
    return wanted ? &targets.take({.size = size, .format = format, .storage = true}) : nullptr;
  };
  const SamplePlanes& out = computed.resolved = {take(!packs, light_format), take(plan.output.hdr, light_format),
                                                 take(plan.output.surface, surface_format)};
  computed.resolved_depth = take(attachments.post().depth, gpu::Format::r32_float);
  const std::uint32_t row_bytes = packs ? fit_packed_rows(memory, plan, commands) : 0;
  {
    const FinishPipelines::Made& made = pipelines.get(parts.cache, plan, true);
    const auto& [color, light, surface] = computed.planes;
    gpu::CachedBindGroup group;
    gpu::ComputePass pass = commands.compute("resolve");
    pass.bind(0, parts.frame_group, 0);
    pass.bind(1, group.get(commands.context(), made.layout,
                           {memory.samples, color->view, view_of(light), view_of(surface),
                            packs ? memory.packed_picture : gpu::Binding{}, view_of(out.color), view_of(out.light),
                            view_of(out.surface), view_of(computed.resolved_depth)}));
    pass.dispatch(made.resolve, divide_up(size.width, 32), divide_up(size.height, 4));
  }
  if (packs) {
    attachments.finish(memory.packed_picture, row_bytes, commands);
  }
}

void build_both(FinishPipelines& pipelines, const FramePlan& plan, PipelineCache& cache) {
  pipelines.get(cache, plan, false);
  if (plan.attachments.can_do_without()) {
    pipelines.get(cache, plan, true);
  }
}

}  // namespace

const Pass passes::merge{.name = "forward",
                         .planned = is_computed,
                         .build_pipelines = build_both,
                         .has_work = [](const ComputedFrame& computed) { return !computed.is_alone; },
                         .draw = merge_samples<ComputedFrame>};

const Pass passes::show_fragments{
    .name = "blended",
    .planned = blends_in_kernels,
    .build_pipelines = [](FinishPipelines& pipelines, const FramePlan& plan,
                          PipelineCache& cache) { pipelines.get(cache, plan, false, mixing_of_blended(plan)); },
    .draw = merge_samples<ComputedBlend>};

const Pass passes::resolve{.name = "resolve",
                           .planned = is_computed,
                           .has_work = [](const ComputedFrame& computed) { return computed.is_alone; },
                           .record = resolve_samples};

}  // namespace myriad::render
