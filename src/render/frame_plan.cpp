#include "render/frame_plan.hpp"

namespace myriad::render {
namespace {

/// Up to this many, looping over every lamp is cheaper than sorting them into cells.
constexpr std::uint32_t most_unclustered_lamps = 6;

}  // namespace

FramePlan::FramePlan(const SceneMirror& mirror, const ViewSettings& settings, const Destination& destination,
                     const gpu::Capabilities& device)
    : attachments{destination, settings, (mirror.appearances.batches().features() & feature::transmission) != 0,
                  device},
      output{attachments.output()},
      // Through a wireframe, hidden objects show.
      may_occlude{settings.occlusion && settings.culling && !settings.plain &&
                  (attachments.depth_is_readable() || attachments.needs_flat_depth()) &&
                  settings.debug != DebugView::wireframe} {
  const bool shades =
      output.purpose == Purpose::color && (output.debug == DebugView::none || output.debug == DebugView::bounds);
  caps = output.sections && settings.section_caps && (shades || output.purpose == Purpose::data);
  if (!shades) {
    return;
  }
  const LightTable& lights = mirror.lights;
  const Ambience& scene = mirror.globals;
  output.clusters = lights.ranged().count > most_unclustered_lamps && !settings.plain;
  output.lamps = (output.clusters ? lights.ranged().first : lights.ranged().end()) > 0;
  output.sun_shadows = settings.shadows.enabled && (lights.sun().flags & lamp::casts_shadows) != 0;
  output.lamp_shadows = settings.shadows.enabled && !lights.casting().empty();
  output.environment = scene.environment && scene.environment->lights;
  output.fog = scene.fog.has_value();
  order_independent = settings.order_independent;
  if (scene.sky && settings.sky && !destination.keep) {
    if (std::holds_alternative<GradientSky>(*scene.sky)) {
      sky = Fill::gradient_sky;
    } else if (scene.environment) {
      sky = Fill::environment_sky;
    }
  }
}

OutputKey FramePlan::weighted_output() const {
  OutputKey weighted = output;
  weighted.purpose = Purpose::weighted;
  return weighted;
}

}  // namespace myriad::render
