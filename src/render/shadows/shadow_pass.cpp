#include "render/shadows/shadow_pass.hpp"

#include <fmt/format.h>

#include <glm/ext/matrix_transform.hpp>

namespace myriad::render {
namespace {

constexpr gpu::Format map_format = gpu::Format::depth32;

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

void draw_map(const FrameInputs& frame, const gpu::Texture& texture, const ShadowMaps::Map& map) {
  Kit& kit = frame.workshop.kit;
  gpu::Texture layer = texture;
  layer.view = kit.context().mip_view(texture, 0, map.layer);
  const bool whole = map.area.width == texture.desc.size.width;
  gpu::RenderPass pass =
      frame.commands.render("shadows", {.depth = &layer, .clear_depth = whole, .viewport = map.area});
  ForwardPass forward{frame.sources(), pass, shadow_output(frame.settings), frame.depth_frame_group()};
  if (!whole) {
    forward.fill(kit.pipeline("fullscreen.wgsl", 0, [&] {
      return gpu::RenderPipelineDesc{
          .shader = kit.shader("fullscreen.wgsl"), .depth = map_format, .tests_depth = false};
    }));
  }
  forward.draw(frame.resources.mirror.appearances.depth_batches(), frame.resources.depth_visibility.lists());
}

}  // namespace

OutputKey shadow_output(const ViewSettings& settings) {
  return {.purpose = Purpose::shadow, .depth = map_format, .sections = !settings.sections.empty()};
}

std::vector<Planes> plan_shadows(const FrameInputs& frame) {
  ShadowMaps& shadows = frame.view.memory.shadows;
  const auto make_texture = [&](const gpu::TextureDesc& desc) {
    if (!frame.one_off) {
      return std::make_shared<const gpu::Texture>(frame.workshop.context.create_texture(desc, "the shadow maps"));
    }
    frame.workshop.targets.take(desc, frame.targets);
    return frame.targets.back();
  };
  shadows.plan({frame.scene, frame.resources.mirror, frame.settings, frame.viewpoint, make_texture, frame.one_off},
               frame.commands);
  if (const std::uint32_t lost = shadows.newly_unshadowed(); lost > 0) {
    frame.workshop.kit.warn(fmt::format(
        "{} of the point and spot lights in view cast no shadows: even small maps do not fit shadows.lamp_maps ({})",
        lost, frame.settings.shadows.lamp_maps));
  }
  std::vector<Planes> volumes;
  for (const ShadowMaps::Map& map : shadows.maps()) {
    if (map.outdated) {
      volumes.push_back(planes_of(map.view, frame.viewpoint.origin));
    }
  }
  return volumes;
}

std::vector<std::uint64_t> draw_shadows(const FrameInputs& frame, const FrameUniforms& camera) {
  SceneResources& resources = frame.resources;
  ViewState::Memory& memory = frame.view.memory;
  std::vector<std::uint64_t> draws;
  for (const ShadowMaps::Map& map : memory.shadows.maps()) {
    if (map.outdated) {
      resources.depth_visibility.begin(memory.history, frame.commands);
      frame.commands.write(frame.workshop.kit.frame_uniforms(), uniforms_for(map.view, camera, frame.viewpoint.origin));
      resources.depth_visibility.run(Phase::first, "shadows", frame.workshop.pyramid.buffer(), memory.history,
                                     frame.commands);
      draw_map(frame, memory.shadows.texture(), map);
    }
    const std::size_t batches = resources.mirror.appearances.depth_batches().on_gpu().size();
    draws.push_back(map.outdated ? batches * resources.depth_visibility.lists().size() : 0);
  }
  return draws;
}

}  // namespace myriad::render
