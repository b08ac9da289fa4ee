// The passes that plan and draw a view's shadow maps.
#include <fmt/format.h>

#include <glm/ext/matrix_transform.hpp>

#include "render/pass_list.hpp"

namespace myriad::render {
namespace {

Planes planes_of(const ShadowView& view, DVec3 origin) {
  Planes planes{};
  std::ranges::transform(view.casters, planes.begin(),
                         [&](const glm::dvec4& plane) { return in_eye_space(plane, origin); });
  return planes;
}

/// Levels are still chosen from the camera.
FrameUniforms uniforms_for(const ShadowView& view, FrameUniforms uniforms, DVec3 origin) {
  uniforms.clip_from_eye = Mat4{glm::translate(view.clip_from_anchor, origin - view.anchor)};
  uniforms.planes = planes_of(view, origin);
  uniforms.texel = static_cast<float>(view.texel);
  uniforms.options &= option::culls | option::chooses_levels | option::captures | option::full_detail;
  uniforms.options |= (uniforms.options & option::culls) != 0 ? option::skips_chunks : 0;
  return uniforms;
}

/// `row` is its place in the table of views, and `view` its place in the draw lists.
void draw_map(const Frame& frame, const ShadowMaps::Map& map, std::uint32_t row, std::uint32_t view) {
  const gpu::Texture& texture = frame.memory.shadows.texture();
  PipelineCache& cache = frame.shared.cache;
  gpu::Texture layer = texture;
  layer.view = cache.context().mip_view(texture, 0, map.layer);
  const bool whole = map.area.width == texture.desc.size.width;
  gpu::RenderPass pass =
      frame.commands.render("shadows", {.depth = &layer, .clear_depth = whole, .viewport = map.area});
  DrawEncoder encoder{frame.sources(), pass, shadow_output(frame.settings), frame.depth_frame_group(), row};
  if (!whole) {
    encoder.fill(cache.pipeline("fullscreen.wgsl", 0, [&] {
      return gpu::RenderPipelineDesc{
          .shader = cache.shader("fullscreen.wgsl"), .depth = texture.desc.format, .tests_depth = false};
    }));
  }
  encoder.draw(frame.resources.mirror.appearances.depth_batches(), frame.resources.depth_visibility.lists(), view);
}

bool has_shadows(const FramePlan& plan) { return plan.output.sun_shadows || plan.output.lamp_shadows; }

void plan_maps(Frame& frame) {
  ShadowMaps& shadows = frame.memory.shadows;
  if (!has_shadows(frame.plan)) {
    shadows = {};
    return;
  }
  const auto make_texture = [&](const gpu::TextureDesc& desc) {
    if (!frame.one_off) {
      return std::make_shared<const gpu::Texture>(frame.shared.context.create_texture(desc, "the shadow maps"));
    }
    frame.shared.targets.take(desc, frame.targets);
    return frame.targets.back();
  };
  shadows.plan({frame.scene, frame.resources.mirror, frame.settings, frame.viewpoint, make_texture, frame.one_off},
               frame.commands);
  if (const std::uint32_t lost = shadows.newly_unshadowed(); lost > 0) {
    frame.shared.cache.warn(fmt::format(
        "{} of the point and spot lights in view cast no shadows: even small maps do not fit shadows.lamp_maps ({})",
        lost, frame.settings.shadows.lamp_maps));
  }
  for (const ShadowMaps::Map& map : shadows.maps()) {
    if (map.outdated) {
      frame.shadow_views.push_back(uniforms_for(map.view, frame.drawn_from.uniforms, frame.viewpoint.origin));
    }
  }
}

/// All the maps share one cull, as far as the lists can hold them.
void draw_maps(Frame& frame) {
  Visibility& visibility = frame.resources.depth_visibility;
  std::vector<PageHistory>& history = frame.memory.history;
  const std::size_t draws = frame.resources.mirror.appearances.depth_batches().on_gpu().size() * history.size();
  const auto rows = static_cast<std::uint32_t>(1 + frame.shadow_views.size());
  Range listed{1, 0};
  std::uint32_t row = 1;
  for (const ShadowMaps::Map& map : frame.memory.shadows.maps()) {
    frame.shadow_draws.push_back(map.outdated ? draws : 0);
    if (!map.outdated) {
      continue;
    }
    if (row == listed.end()) {
      listed = {row, visibility.begin(history, frame.commands, rows - row)};
      visibility.run({Phase::first, "shadows", frame.shared.views, row}, history, frame.commands);
    }
    draw_map(frame, map, row, row - listed.first);
    ++row;
  }
}

void build_map_pipelines(const FrameSetup& setup, const FramePlan& /*plan*/) {
  setup.resources.depth_visibility.build_pipelines();
  setup.build_pipelines(setup.resources.mirror.appearances.depth_batches(), shadow_output(setup.settings));
}

}  // namespace

const Pass passes::plan_shadows{.reads = {Resource::views},
                                .writes = {Resource::views},
                                .planned = [](const FramePlan& plan) { return plan.output.purpose == Purpose::color; },
                                .record = plan_maps};

const Pass passes::shadows{.name = "shadows",
                           .reads = {Resource::view_table, Resource::poses},
                           .writes = {Resource::shadow_maps},
                           .planned = has_shadows,
                           .build_pipelines = build_map_pipelines,
                           .record = draw_maps};

}  // namespace myriad::render
