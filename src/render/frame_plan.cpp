#include "render/frame_plan.hpp"

#include "render/raster/speed_test.hpp"

namespace myriad::render {
namespace {

/// Up to this many, looping over every lamp is cheaper than sorting them into cells.
constexpr std::uint32_t most_unclustered_lamps = 6;

/// With fewer, the CPU has sorted them before the GPU has started its dozen kernels.
constexpr std::uint32_t fewest_sorted_on_gpu = 2048;

std::uint64_t fewest_primitives(const AppearanceTable::Primitives& primitives, const ViewSettings& settings) {
  return settings.levels && settings.level_hysteresis > 0 ? primitives.coarsest : primitives.finest;
}

bool wants_compute(const SceneMirror& mirror, const ViewSettings& settings, PipelineCache& cache) {
  // Primitives have numbers of 32 bits.
  const bool can = !settings.plain && (settings.debug == DebugView::none || settings.debug == DebugView::rasteriser) &&
                   mirror.globals.slots > 0 && cache.context().info().backend != Backend::opengl &&
                   !*mirror.has_too_many_primitives &&
                   fewest_primitives(mirror.appearances.primitives(), settings) < std::uint64_t{3} << 30U;
  return can && (settings.rasteriser == Rasteriser::compute ||
                 (settings.rasteriser == Rasteriser::automatic && favours_compute(cache)));
}

/// The CPU cannot know where a second batch, a second page or a drawable would come between them.
bool can_sort_on_gpu(const SceneMirror& mirror, const ViewSettings& settings, const gpu::Capabilities& device) {
  const Batches& sorted = mirror.appearances.sorted_batches();
  if (sorted.all().size() != 1 || mirror.objects.pages().size() != 1 || mirror.drawables.any() || !device.draw_count ||
      settings.plain || settings.freeze_culling || settings.debug != DebugView::none) {
    return false;
  }
  return !sorted.has(feature::transmission) &&
         sorted.draw_room() >= (settings.rasteriser == Rasteriser::compute ? 1 : fewest_sorted_on_gpu);
}

}  // namespace

void add_lighting(OutputKey& output, const WorldLook& world, const Ambience& scene, const ViewSettings& settings) {
  const WorldLights& lights = world.lights;
  output.clusters = lights.ranged.count > most_unclustered_lamps && !settings.plain && !output.atlas;
  output.lamps = lights.rows.count > (output.clusters ? lights.ranged.count : 0);
  output.light_layers = lights.has_layers;
  output.sun_shadows = settings.shadows.enabled && (lights.sun.flags & lamp::casts_shadows) != 0;
  output.lamp_shadows = settings.shadows.enabled && !lights.casting.empty();
  output.environment = world.environment != nullptr && world.environment->lights;
  output.fog = scene.fog && settings.fog;
}

std::optional<Fill> sky_of(const WorldLook& world, const Ambience& scene, const ViewSettings& settings) {
  if (!scene.sky || !settings.sky || world.background) {
    return {};
  }
  if (std::holds_alternative<GradientSky>(*scene.sky)) {
    return Fill::gradient_sky;
  }
  return world.environment != nullptr ? std::optional{Fill::environment_sky} : std::nullopt;
}

void describe_lighting(FrameUniforms& uniforms, const WorldLook& world, const SceneMirror& mirror,
                       const ViewSettings& settings, const OutputKey& output) {
  const WorldLights& lights = world.lights;
  const SceneGlobals& scene = mirror.globals;
  uniforms.ambient = rgb(world.ambient);
  uniforms.toward_sun = lights.sun.toward_light;
  uniforms.sun_color = lights.sun.color;
  uniforms.light_layers = lights.sun.layers;
  uniforms.first_lamp = lights.rows.first;
  // Until the pipelines for clusters are ready, a pixel must not loop over thousands.
  const std::uint32_t most_ranged = settings.plain || output.atlas ? lights.ranged.count : most_unclustered_lamps;
  uniforms.lamp_count =
      lights.rows.count - lights.ranged.count + (output.clusters ? 0 : std::min(lights.ranged.count, most_ranged));
  if (world.environment != nullptr) {
    mirror.surroundings.describe(*world.environment, world.cubes, uniforms);
  }
  uniforms.sample_reach = output.multisampled ? 0.5F : 0;
  uniforms.dither = settings.dither && gpu::is_srgb(output.color) && output.debug == DebugView::none ? 1 : 0;
  uniforms.time = static_cast<float>(scene.time);
  uniforms.clock = ShaderClock::at(scene.time);
  uniforms.sprite_clocks = scene.sprite_clocks;
  uniforms.metres_per_unit = static_cast<float>(scene.metres_per_unit);
}

FramePlan::FramePlan(const SceneMirror& mirror, const WorldLook& look, const ViewSettings& settings,
                     const Destination& destination, PipelineCache& cache, const Crowding& crowding,
                     const Overrides& overrides)
    : world{look},
      attachments{destination, settings, look.background.value_or(settings.background),
                  overrides.has_glass || mirror.appearances.batches().has(feature::transmission),
                  cache.context().capabilities()},
      output{attachments.output()},
      // Through a wireframe, hidden objects show.
      may_occlude{settings.occlusion && settings.culling && !settings.plain &&
                  (attachments.depth_is_readable() || attachments.needs_flat_depth()) &&
                  settings.debug != DebugView::wireframe} {
  const bool shades =
      output.purpose == Purpose::color && (output.debug == DebugView::none || output.debug == DebugView::bounds);
  caps = output.sections && settings.section_caps && (shades || output.purpose == Purpose::data);
  if (shades) {
    add_lighting(output, world, mirror.globals, settings);
    if (overrides.lighting != nullptr) {
      for (const auto kind :
           {&OutputKey::clusters, &OutputKey::lamps, &OutputKey::light_layers, &OutputKey::sun_shadows,
            &OutputKey::lamp_shadows, &OutputKey::environment, &OutputKey::fog}) {
        output.*kind = overrides.lighting->*kind;
      }
    }
    order_independent = settings.order_independent;
    sky = destination.keep ? std::nullopt : sky_of(world, mirror.globals, settings);
  }
  sorts_on_gpu = can_sort_on_gpu(mirror, settings, cache.context().capabilities());
  may_compute = wants_compute(mirror, settings, cache);
  if (may_compute) {
    plan_routes(mirror, settings, cache.context().capabilities(), crowding);
  }
}

void FramePlan::plan_routes(const SceneMirror& mirror, const ViewSettings& settings, const gpu::Capabilities& device,
                            const Crowding& crowding) {
  if (output.sun_shadows || output.lamp_shadows) {
    const std::uint32_t side = settings.shadows.map_size;
    shadow_routes = {mirror, shadow_output(settings), {side, side}, device};
    output.float_shadows = shadow_routes.takes_all();
  }
  routes = {mirror, output, attachments.picture(), device};
  const Batches& batches = mirror.appearances.batches();
  const bool hardware_draws = !routes.takes_all() || !attachments.can_do_without() || caps ||
                              batches.all().size() > batches.on_gpu().size() ||
                              (output.purpose == Purpose::color && mirror.drawables.any());
  follows_crowding = settings.rasteriser == Rasteriser::automatic && routes.any() && hardware_draws;
  if (follows_crowding &&
      !crowding.is_crowded(fewest_primitives(mirror.appearances.primitives(), settings), samples())) {
    routes = {};
  }
  output.float_shadows = output.float_shadows && routes.any();
  if (sorts_on_gpu && output.purpose == Purpose::color && !order_independent && attachments.depth_is_readable() &&
      (settings.rasteriser == Rasteriser::compute ||
       Crowding{}.is_crowded(fewest_primitives(mirror.appearances.sorted_primitives(), settings), samples()))) {
    blended_routes = RasterRoutes::of_blended(mirror, output, attachments.picture(), device);
  }
}

OutputKey FramePlan::weighted_output() const {
  OutputKey weighted = output;
  weighted.purpose = Purpose::weighted;
  return weighted;
}

}  // namespace myriad::render
