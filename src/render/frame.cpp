#include "render/frame.hpp"

#include "render/pass_list.hpp"

namespace myriad::render {
namespace {

using Passes = std::span<const Pass* const>;

bool is_planned(const Pass& pass, const FramePlan& plan) { return pass.planned == nullptr || pass.planned(plan); }

bool runs(const Pass& pass, const Frame& frame) {
  return is_planned(pass, frame.plan) && (pass.has_work == nullptr || pass.has_work(frame));
}

AttachmentUse use_before(Passes later, const Frame& frame, bool first) {
  AttachmentUse use{.first = first, .last = true, .keeps_depth = false};
  for (const Pass* pass : later) {
    if (use.last && runs(*pass, frame)) {
      use.last = pass->draw == nullptr;
      use.resolves = use.resolves || std::ranges::count(pass->reads, Resource::color) > 0;
      use.keeps_depth = use.keeps_depth || !use.last || std::ranges::count(pass->reads, Resource::depth) > 0;
    }
  }
  use.resolves = use.resolves || use.last;
  return use;
}

/// Records the passes at the front that draw, as one render pass. Returns how many it went past.
std::size_t draw_together(Passes passes, Frame& frame, bool first) {
  const auto end =
      std::ranges::find_if(passes, [&](const Pass* pass) { return pass->draw == nullptr && runs(*pass, frame); });
  const FramePlan& plan = frame.plan;
  gpu::RenderPass target =
      frame.commands.render(passes.front()->name, plan.attachments.pass(use_before({end, passes.end()}, frame, first)));
  DrawEncoder encoder{frame.sources(), target, plan.output, frame.frame_group()};
  if (first && plan.attachments.needs_background()) {
    encoder.fill(fill_pipeline(frame.shared.cache, Fill::background, plan.output));
  }
  for (const Pass* pass : Passes{passes.begin(), end}) {
    if (runs(*pass, frame)) {
      pass->draw(frame, encoder);
    }
  }
  return static_cast<std::size_t>(end - passes.begin());
}

void write_view_table(Frame& frame) {
  std::vector<FrameUniforms> rows{frame.drawn_from.uniforms};
  rows.insert(rows.end(), frame.shadow_views.begin(), frame.shadow_views.end());
  frame.shared.views.upload(rows, frame.commands);
}

}  // namespace

const Pass passes::upload_views{
    .reads = {Resource::views}, .writes = {Resource::view_table}, .record = write_view_table};

Frame::Frame(const FrameInputs& inputs)
    : FrameInputs{inputs},
      memory{view.memory},
      plan{scene, resources.mirror, settings, destination, shared.context.capabilities()},
      drawn_from{viewpoint} {
  if (memory.scene_serial != resources.serial) {
    memory = {.scene_serial = resources.serial};
  }
  ++memory.frames;
  ++view.frames;
  previous = std::exchange(memory.previous, viewpoint);
  plan.attachments.take_textures(shared.targets, targets);

  const OutputKey& output = plan.output;
  const Rect& area = plan.attachments.viewport();
  const Color& background = plan.attachments.background();
  const LightTable& lights = resources.mirror.lights;
  FrameUniforms& uniforms = drawn_from.uniforms;
  uniforms.viewport = {area.x, area.y, area.width, area.height};
  uniforms.background = {rgb(background), background.a};
  uniforms.ambient = rgb(scene.ambient);
  uniforms.sample_reach = output.multisampled ? 0.5F : 0;
  uniforms.toward_sun = lights.sun().toward_light;
  uniforms.sun_color = lights.sun().color;
  uniforms.lamp_count = output.clusters ? lights.ranged().first : lights.ranged().end();
  uniforms.time = static_cast<float>(scene.time);
  uniforms.clock = ShaderClock::at(scene.time);
  uniforms.dither = settings.dither && gpu::is_srgb(output.color) && output.debug == DebugView::none ? 1 : 0;
  uniforms.sprite_clocks = Vec2{clocks_of(scene) - epochs_of(scene)};
  uniforms.metres_per_unit = static_cast<float>(scene.options.metres_per_unit);

  if (settings.statistics) {
    if (!resources.notes || resources.notes_version != resources.mirror.appearance_version) {
      resources.notes_version = resources.mirror.appearance_version;
      resources.notes = std::make_shared<const BatchNotes>(scene, resources.mirror);
    }
    report = std::make_shared<FrameReport>(scene, resources.notes);
  }
}

const gpu::BindGroup& Frame::frame_group() const {
  PipelineCache& cache = shared.cache;
  SceneMirror& mirror = resources.mirror;
  const ShadowMaps& shadows = memory.shadows;
  const bool shadowed = !shadows.maps().empty();
  return cache.group(
      memory.frame_groups[behind_glass != nullptr ? 1 : 0], frame_layout,
      {shared.views.row(), mirror.materials.rows().buffer(), mirror.materials.data(), mirror.lights.buffer(),
       cache.brdf_table().view, cache.mip_sampler(), mirror.surroundings.uniforms(), mirror.surroundings.reflections(),
       mirror.surroundings.backdrop(), shared.clusters.buffer(), shadowed ? shadows.uniforms() : shared.no_shadows,
       (shadowed ? shadows.texture() : shared.no_shadow_maps).view, cache.shadow_sampler(),
       behind_glass != nullptr ? behind_glass->view : cache.placeholder()});
}

void Frame::draw_lists(DrawEncoder& encoder) const {
  if (has_lists()) {
    encoder.draw(resources.mirror.appearances.batches(), resources.visibility.lists());
  }
}

std::shared_ptr<FrameReport> record_frame(const FrameInputs& inputs) {
  inputs.timeline.begin("setup");
  Frame frame{inputs};
  bool has_drawn = false;
  for (Passes rest = frame_passes(); !rest.empty();) {
    const Pass& pass = *rest.front();
    std::size_t done = 1;
    if (runs(pass, frame)) {
      if (!pass.name.empty()) {
        frame.timeline.begin(pass.name);
      }
      if (pass.draw != nullptr) {
        done = draw_together(rest, frame, !std::exchange(has_drawn, true));
      } else {
        pass.record(frame);
      }
    }
    rest = rest.subspan(done);
  }
  return frame.report;
}

void build_pipelines(const FrameSetup& setup) {
  const FramePlan plan{setup.scene, setup.resources.mirror, setup.settings, setup.destination,
                       setup.shared.context.capabilities()};
  if (plan.attachments.needs_background()) {
    std::ignore = fill_pipeline(setup.shared.cache, Fill::background, plan.output);
  }
  for (const Pass* pass : frame_passes()) {
    if (pass->build_pipelines != nullptr && is_planned(*pass, plan)) {
      pass->build_pipelines(setup, plan);
    }
  }
}

}  // namespace myriad::render
