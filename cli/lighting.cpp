#include "lighting.hpp"

#include <glm/geometric.hpp>

namespace myriad::cli {
namespace {

bool shows_environment(const SurroundingsArguments& flags) {
  return flags.sky == SkyKind::environment || flags.sky_blur;
}

}  // namespace

std::filesystem::path panorama_file(const DrawArguments& draw) {
  const std::filesystem::path& source = draw.surroundings.environment;
  return source == "studio" || source == "none" ? "" : source;
}

std::optional<Panorama> read_environment(const DrawArguments& draw, const ReadLimits& limits) {
  const std::filesystem::path file = panorama_file(draw);
  return file.empty() ? std::nullopt : std::optional{read_panorama(file, limits)};
}

StageOptions stage_options(const LightArguments& lights, const DrawArguments& draw, std::optional<Panorama> panorama) {
  const SurroundingsArguments& flags = draw.surroundings;
  const bool needs_environment = flags.environment_intensity || flags.environment_degrees || shows_environment(flags);
  if (needs_environment && flags.environment == "none") {
    throw UsageError{"--environment none: there is then no environment to scale, turn or show as the sky"};
  }
  if (flags.sky == SkyKind::gradient && flags.sky_blur) {
    throw UsageError{"--sky-blur: only --sky environment can be blurred"};
  }
  if (lights.sun == DVec3{0}) {
    throw UsageError{"--sun: 0,0,0 is no direction"};
  }
  if (lights.ground && draw.shadows == false) {
    throw UsageError{"--ground: it shows only shadows, and they are off"};
  }
  StageOptions options{.environment_intensity = flags.environment_intensity,
                       .sun_intensity = lights.sun_intensity,
                       .ambient = lights.ambient,
                       .ground = lights.ground};
  if (lights.sun) {
    options.toward_sun = glm::normalize(*lights.sun);
  }
  if (flags.environment_degrees) {
    options.environment_rotation = degrees(*flags.environment_degrees);
  }
  if (!panorama_file(draw).empty()) {
    options.environment = StageEnvironment::panorama;
    options.panorama = panorama ? std::move(panorama) : read_environment(draw);
  } else if (!flags.environment.empty()) {
    options.environment = flags.environment == "none" ? StageEnvironment::none : StageEnvironment::studio;
  } else if (needs_environment) {
    options.environment = StageEnvironment::own_or_studio;
  }
  return options;
}

void set_sky_and_fog(Scene& scene, const DrawArguments& draw) {
  const SurroundingsArguments& flags = draw.surroundings;
  Color behind = draw.view.background;
  if (flags.sky == SkyKind::gradient) {
    scene.set_sky(GradientSky{});
    behind = GradientSky{}.horizon;
  } else if (shows_environment(flags)) {
    scene.set_sky(EnvironmentSky{flags.sky_blur.value_or(0)});
  }
  if (std::optional<Fog> fog = flags.fog) {
    fog->color = behind.a == 1 && !shows_environment(flags) ? behind : fog->color;
    const auto metre = static_cast<float>(1 / scene.options().metres_per_unit);  // the flag is in metres
    fog->density /= metre;
    fog->start *= metre;
    fog->end *= metre;
    scene.set_fog(fog);
  }
}

ViewSettings view_settings(const DrawArguments& draw, const Stage& stage, ViewSettings of_file) {
  ViewSettings view = std::move(of_file);
  const bool had_occlusion = view.effects.ambient_occlusion.has_value();
  for (const auto& apply : draw.view_flags) {
    apply(view);
  }
  view.shadows.enabled = draw.shadows.value_or(view.shadows.enabled);
  view.sky = draw.surroundings.sky || draw.surroundings.sky_blur || (view.sky && !draw.background_is_given);
  if (view.effects.ambient_occlusion && !had_occlusion && !draw.ao_radius_is_given) {
    view.effects.ambient_occlusion->radius = stage.occlusion_radius();
  }
  return view;
}

void add_surroundings(Scene& scene, const DrawArguments& draw) {
  const StageOptions asked = stage_options({}, draw);
  if (asked.environment != StageEnvironment::automatic && asked.environment != StageEnvironment::none) {
    scene.set_environment(Environment{.panorama = asked.panorama ? *asked.panorama : Panorama::studio(),
                                      .intensity = asked.environment_intensity.value_or(1),
                                      .rotation = asked.environment_rotation.value_or(0)});
  }
  set_sky_and_fog(scene, draw);
}

}  // namespace myriad::cli
