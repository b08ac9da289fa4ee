#include "lighting.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "shared.hpp"

namespace myriad::cli {
namespace {

// The lights are placed as the camera sees them, so that any view is lit alike.
constexpr Vec3 toward_key{-0.55F, 0.7F, 0.6F};
constexpr Vec3 toward_fill{0.8F, 0.05F, 0.45F};
constexpr float studio_key_lux = 1.8F;
constexpr float studio_share_beside_key = 0.7F;
constexpr float studio_ambient = 0.12F;  // flat metal that is seen from above mirrors the studio's dark floor

constexpr double longest_ground_shadow = 4;  // in heights of the model
constexpr double occlusion_share_of_model = 0.05;
constexpr double past_the_fade = 1.3;
constexpr double one_cascade_depth_ratio = 4;

/// "studio", "none", a file, or empty if the flags leave it open.
std::filesystem::path chosen_environment(const SurroundingsArguments& flags) {
  const bool needs_one =
      flags.environment_intensity || flags.environment_degrees || flags.sky == SkyKind::environment || flags.sky_blur;
  if (needs_one && flags.environment == "none") {
    throw UsageError{"--environment none: there is then no environment to scale, turn or show as the sky"};
  }
  return needs_one && flags.environment.empty() ? "studio" : flags.environment;
}

/// About +Y, from a view along -Z.
float heading_of(const Camera& camera) {
  const Vec3 right = camera.rotation * Vec3{1, 0, 0};
  return std::atan2(-right.z, right.x);
}

std::vector<std::pair<Node, Light>> lights_of(const Scene& scene) {
  std::vector<std::pair<Node, Light>> lights;
  for (const Node node : scene.nodes()) {
    if (const std::optional<Light> light = node.light()) {
      lights.emplace_back(node, *light);
    }
  }
  return lights;
}

/// Returns the part of it that shadows can fall on.
Bounds add_ground(Scene& scene, const Bounds& model) {
  const DVec3 size = model.size();
  const double margin = (longest_ground_shadow * size.y) + (0.1 * glm::length(size));
  const DVec3 foot{model.center().x, model.min.y - (1e-4 * glm::length(size)), model.center().z};
  const DVec3 reach{(size.x / 2) + margin, 0, (size.z / 2) + margin};
  scene
      .add({.name = "ground",
            .mesh = scene.add_mesh(shapes::plane({.size = {2, 2}})),
            .material = scene.add_material({.base_color = Color::black(), .shadow_catcher = true}),
            .position = foot,
            .scale = {reach.x, 1, reach.z}})
      .set_casts_shadows(false);
  return {foot - reach, foot + reach};
}

/// So that they reach all that is shaded. A model that is seen whole fits one cascade.
void fit_shadows(ShadowSettings& shadows, const Camera& camera, const Bounds& model, const Bounds& shaded) {
  const DVec3 eye = camera.position;
  const auto farthest = [&](const Bounds& box) { return glm::length(glm::max(eye - box.min, box.max - eye)); };
  const double nearest = glm::distance(eye, glm::clamp(eye, model.min, model.max));
  shadows.distance = past_the_fade * farthest(shaded);
  shadows.cascades = farthest(model) < one_cascade_depth_ratio * nearest ? 1 : 4;
  shadows.softness = 2.5F;
}

void add_shadows(Scene& scene, const Camera& camera, const RenderArguments& arguments, ShadowSettings& shadows) {
  std::vector<std::pair<Node, Light>> lights = lights_of(scene);
  const bool sun_is_given = arguments.lights.sun || arguments.lights.sun_intensity;
  for (auto& [node, light] : lights) {
    // Only one sun can cast. That of the flags was added last, and beats the file's.
    const bool casts = !sun_is_given || node == lights.back().first || !std::holds_alternative<DirectionalLight>(light);
    std::visit([&](auto& any) { any.casts_shadows = casts; }, light);
    node.set_light(light);
  }
  const Bounds model = scene.bounds();
  if (model.empty() || model.min == model.max) {
    return;
  }
  Bounds shaded = model;
  if (arguments.ground && lights.empty()) {
    note("warning: --ground shows only shadows, and there is no light that casts any; add --sun");
  } else if (arguments.ground) {
    shaded.include(add_ground(scene, model));
  }
  fit_shadows(shadows, camera, model, shaded);
}

}  // namespace

void add_surroundings(Scene& scene, const Camera& camera, const DrawArguments& draw) {
  const SurroundingsArguments& flags = draw.surroundings;
  if (const std::filesystem::path source = chosen_environment(flags); !source.empty() && source != "none") {
    const bool is_studio = source == "studio";
    scene.set_environment(
        Environment{.panorama = is_studio ? Panorama::studio() : read_panorama(source),
                    .intensity = flags.environment_intensity.value_or(1),
                    .rotation = degrees(flags.environment_degrees.value_or(0)) + (is_studio ? heading_of(camera) : 0)});
  }
  Color behind = draw.view.background;
  if (flags.sky == SkyKind::gradient) {
    if (flags.sky_blur) {
      throw UsageError{"--sky-blur: only --sky environment can be blurred"};
    }
    scene.set_sky(GradientSky{});
    behind = GradientSky{}.horizon;
  } else if (flags.sky || flags.sky_blur) {
    scene.set_sky(EnvironmentSky{flags.sky_blur.value_or(0)});
  }
  if (std::optional<Fog> fog = flags.fog) {
    const bool is_plain = behind.a == 1 && flags.sky != SkyKind::environment && !flags.sky_blur;
    fog->color = is_plain ? behind : fog->color;
    scene.set_fog(fog);
  }
}

ViewSettings light_model(Scene& scene, const Camera& camera, const RenderArguments& arguments) {
  const LightArguments& flags = arguments.lights;
  DrawArguments draw = arguments.draw;
  draw.view.shadows.enabled = draw.shadows.value_or(true);
  if (flags.sun == DVec3{0}) {
    throw UsageError{"--sun: 0,0,0 is no direction"};
  }
  if (arguments.ground && !draw.view.shadows.enabled) {
    throw UsageError{"--ground: it shows only shadows, and they are off"};
  }
  const bool light_is_given = flags.sun || flags.sun_intensity || flags.ambient;
  std::filesystem::path& environment = draw.surroundings.environment;
  environment = chosen_environment(draw.surroundings);
  if (environment.empty()) {
    environment = light_is_given ? "none" : "studio";
  }
  const bool automatic = !light_is_given && lights_of(scene).empty();

  DirectionalLight sun{.toward_light = flags.sun ? Vec3{glm::normalize(*flags.sun)} : camera.rotation * toward_key};
  sun.intensity = flags.sun_intensity.value_or(sun.intensity);
  std::optional<float> ambient = flags.ambient;
  if (flags.sun || flags.sun_intensity) {
    scene.add().set_light(sun);
  } else if (automatic && environment == "studio") {
    // An environment casts no shadows, so a sun takes over a share of the studio's light.
    const float intensity = draw.surroundings.environment_intensity.value_or(1);
    draw.surroundings.environment_intensity = studio_share_beside_key * intensity;
    sun.intensity = studio_key_lux * intensity;
    ambient = studio_ambient * intensity;
    scene.add().set_light(sun);
  } else if (automatic && environment == "none") {
    scene.add().set_light(sun);
    scene.add().set_light(
        DirectionalLight{.toward_light = camera.rotation * toward_fill, .color = {0.85F, 0.92F, 1}, .intensity = 0.6F});
    ambient = 0.3F;
  }
  if (ambient || environment != "none") {
    scene.set_ambient(Color::grey(ambient.value_or(0)));
  }
  add_surroundings(scene, camera, draw);
  if (auto& occlusion = draw.view.effects.ambient_occlusion; occlusion && !draw.ao_radius_is_given) {
    const Bounds model = scene.bounds();
    const auto fitted = static_cast<float>(occlusion_share_of_model * glm::length(model.size()));
    occlusion->radius = !model.empty() && fitted > 0 ? fitted : occlusion->radius;
  }
  if (draw.view.shadows.enabled && arguments.channel == Channel::color) {
    add_shadows(scene, camera, arguments, draw.view.shadows);
  }
  return draw.view;
}

}  // namespace myriad::cli
