#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <myriad/shapes.hpp>
#include <myriad/staging.hpp>
#include <ranges>
#include <utility>

#include "base/fail.hpp"
#include "staging/upright.hpp"

namespace myriad {
namespace {

// As the camera sees them.
constexpr Vec3 toward_key{-0.55F, 0.7F, 0.6F};
constexpr Vec3 toward_fill{0.8F, 0.05F, 0.45F};

constexpr float studio_key_lux = 1.8F;
constexpr float studio_share_beside_key = 0.7F;
constexpr float studio_ambient = 0.12F;  // flat metal that is seen from above mirrors the studio's dark floor

constexpr double large_model_metres = 100;
constexpr double largest_bulb_metres = 0.3;  // from the lamp in it
constexpr double bulb_share_of_model = 0.05;
constexpr int most_gaps_in_a_bulb = 2;  // of 26 directions

constexpr double longest_ground_shadow = 4;  // in heights of the model
constexpr double occlusion_share_of_model = 0.05;
constexpr double past_the_fade = 1.3;
constexpr double one_cascade_depth_ratio = 4;

bool has_size(const Bounds& bounds) { return !bounds.empty() && bounds.min != bounds.max; }

Quat rotation_of(const Camera& camera) {
  return camera.node ? camera.node.world_rotation() * camera.rotation : camera.rotation;
}

/// Returns what it was.
bool set_casting(Node node, bool casts) {
  std::optional<Light> light = node.alive() ? node.light() : std::nullopt;
  if (!light) {
    return casts;
  }
  const bool old = std::visit([&](auto& any) { return std::exchange(any.casts_shadows, casts); }, *light);
  if (old != casts) {
    node.set_light(light);
  }
  return old;
}

/// Whether a point or spot light is nearly enclosed by surfaces. With shadows, they would block all its light.
bool is_in_a_bulb(const Scene& scene, Node lamp, const Bounds& objects) {
  const RayOptions options{.max_distance = std::max(largest_bulb_metres / scene.options().metres_per_unit,
                                                    bulb_share_of_model * glm::length(objects.size())),
                           .culled_faces = true};
  int gaps = 0;
  for (int index = 0; index < 27 && gaps <= most_gaps_in_a_bulb; ++index) {
    const glm::ivec3 direction = glm::ivec3{index % 3, index / 3 % 3, index / 9} - 1;
    gaps += direction == glm::ivec3{0} || scene.cast_ray({lamp.world_position(), DVec3{direction}}, options) ? 0 : 1;
  }
  return gaps <= most_gaps_in_a_bulb;
}

void check(const StageOptions& options) {
  for (const auto& amount : {options.environment_intensity, options.sun_intensity, options.ambient}) {
    if (amount && (!std::isfinite(*amount) || *amount < 0)) {
      fail(ErrorCode::invalid_argument, "a stage's light is {}, but must be finite and not negative", *amount);
    }
  }
  if (const float length = glm::length(options.toward_sun.value_or(toward_key)); !std::isnormal(length)) {
    fail(ErrorCode::invalid_argument, "toward_sun must be a direction");
  }
  if (!std::isfinite(options.environment_rotation.value_or(0))) {
    fail(ErrorCode::invalid_argument, "environment_rotation must be finite");
  }
  if (options.environment == StageEnvironment::panorama && !options.panorama) {
    fail(ErrorCode::invalid_argument, "StageEnvironment::panorama needs a panorama");
  }
}

}  // namespace

Stage::Stage(Scene& scene, const StageOptions& options)
    : old_ambient_{scene.ambient()},
      old_environment_{scene.environment()},
      space_{scene.options()},
      authored_{options.authored} {
  check(options);
  const std::vector<Node> lights = scene.lights();
  const bool sun_is_given = options.toward_sun || options.sun_intensity;
  const bool light_is_given = sun_is_given || options.ambient || authored_;
  const bool automatic = !light_is_given && lights.empty();
  const Bounds objects = options.shadows ? scene.bounds() : Bounds{};
  for (const Node node : options.shadows ? std::span{lights} : std::span<const Node>{}) {
    const bool is_sun = std::holds_alternative<DirectionalLight>(*node.light());
    // Only one sun can cast shadows, and one in the options takes priority over the scene's.
    const bool yields = sun_is_given && is_sun;
    if (yields || (!authored_ && (is_sun || !has_size(objects) || !is_in_a_bulb(scene, node, objects)))) {
      old_casting_.emplace_back(node, set_casting(node, !yields));
    }
  }

  const bool needs_one = options.environment == StageEnvironment::own_or_studio;
  const bool is_open = needs_one || options.environment == StageEnvironment::automatic;
  const bool is_studio = options.environment == StageEnvironment::studio ||
                         (is_open && !old_environment_ && (needs_one || !light_is_given));
  std::optional<Environment> environment = is_open ? old_environment_ : std::nullopt;
  if (is_studio || options.environment == StageEnvironment::panorama) {
    environment = Environment{.panorama = is_studio ? Panorama::studio() : *options.panorama};
  }
  std::optional<float> ambient = options.ambient;
  if (environment) {
    environment->intensity = options.environment_intensity.value_or(environment->intensity);
    environment->rotation = options.environment_rotation.value_or(environment->rotation);
    studio_rotation_ = is_studio ? std::optional{environment->rotation} : std::nullopt;
    if (!ambient && (is_studio || !is_open)) {
      ambient = 0.F;
    }
  }

  DirectionalLight key{.toward_light = options.toward_sun.value_or(toward_key), .casts_shadows = options.shadows};
  key.intensity = options.sun_intensity.value_or(key.intensity);
  if (sun_is_given) {
    add_sun(scene, key, !options.toward_sun);
  } else if (automatic && is_studio) {
    // An environment casts no shadows, so a sun takes over a share of the studio's light.
    key.intensity = studio_key_lux * environment->intensity;
    ambient = studio_ambient * environment->intensity;
    environment->intensity *= studio_share_beside_key;
    add_sun(scene, key, true);
  } else if (automatic && !environment) {
    add_sun(scene, key, true);
    add_sun(scene, {.toward_light = toward_fill, .color = {0.85F, 0.92F, 1}, .intensity = 0.6F}, true);
    ambient = 0.3F;
  }
  scene.set_ambient(ambient ? Color::grey(*ambient) : old_ambient_);
  scene.set_environment(environment);

  if (options.ground && has_size(objects) && (!lights.empty() || !suns_.empty())) {
    add_ground(scene);
  }
  fit(objects);
}

void Stage::add_sun(Scene& scene, DirectionalLight light, bool turns) {
  suns_.push_back({scene.add(), turns});
  suns_.back().node.set_light(light);
}

void Stage::add_ground(Scene& scene) {
  ground_ = scene.add({.name = "ground",
                       .mesh = scene.add_mesh(shapes::plane({.size = {2, 2}})),
                       .material = scene.add_material({.base_color = Color::black(), .shadow_catcher = true}),
                       .rotation = space_.up == UpAxis::y ? no_rotation : from_euler({degrees(90), 0, 0})});
  ground_.set_casts_shadows(false);
}

void Stage::fit(const Bounds& objects) {
  shaded_ = objects_ = objects;
  if (!ground_.alive() || !has_size(objects)) {
    return;
  }
  const DVec3 size = glm::abs(staging::to_y_up(objects.size(), space_.up));
  const double margin = (longest_ground_shadow * size.y) + (0.1 * glm::length(size));
  const DVec3 reach{(size.x / 2) + margin, 0, (size.z / 2) + margin};
  const DVec3 foot =
      objects.center() - staging::from_y_up({0, (size.y / 2) + (1e-4 * glm::length(size)), 0}, space_.up);
  ground_.set_position(foot);
  ground_.set_scale({reach.x, 1, reach.z});
  shaded_.include(foot - staging::from_y_up(reach, space_.up));
  shaded_.include(foot + staging::from_y_up(reach, space_.up));
}

void Stage::follow(Scene& scene, const Camera& camera, ShadowSettings& shadows) {
  const Quat rotation = rotation_of(camera);
  if (std::exchange(followed_, rotation) != rotation) {
    for (const Sun& sun : suns_) {
      if (sun.turns && sun.node.alive()) {
        sun.node.set_rotation(rotation);
      }
    }
    if (const std::optional<Environment> studio = turned_studio(scene, rotation)) {
      scene.set_environment(studio);
    }
  }
  fit_shadows(camera, shadows);
}

void Stage::follow_in_world(Scene& scene, Camera& camera, ShadowSettings& shadows, std::size_t place) {
  if (worlds_.empty()) {
    worlds_.push_back(scene.add_world());
    for (const Sun& sun : suns_) {
      if (sun.turns && sun.node.alive()) {
        sun.node.set_world(worlds_.front());
      }
    }
  }
  if (place >= worlds_.size()) {
    std::ranges::copy(scene.copy_world(worlds_.front(), place + 1 - worlds_.size()), std::back_inserter(worlds_));
  }
  camera.world = worlds_[place];
  for (const Node sun : camera.world.nodes()) {
    sun.set_rotation(rotation_of(camera));
  }
  camera.world.set({.environment = turned_studio(scene, rotation_of(camera))});
  fit_shadows(camera, shadows);
}

std::optional<Environment> Stage::turned_studio(const Scene& scene, Quat rotation) const {
  std::optional<Environment> environment = studio_rotation_ ? scene.environment() : std::nullopt;
  if (environment) {
    const DVec3 right = staging::to_y_up(rotation * Vec3{1, 0, 0}, space_.up);
    environment->rotation = *studio_rotation_ + static_cast<float>(std::atan2(-right.z, right.x));
  }
  return environment;
}

void Stage::fit_shadows(const Camera& camera, ShadowSettings& shadows) const {
  if (has_size(objects_) && !authored_) {
    // So that shadows reach all that is shaded. A model that is seen whole fits one cascade.
    const DVec3 eye{camera.world_from_view()[3]};
    const auto farthest = [&](const Bounds& box) { return glm::length(glm::max(eye - box.min, box.max - eye)); };
    const double nearest = glm::distance(eye, glm::clamp(eye, objects_.min, objects_.max));
    const bool is_seen_whole = farthest(objects_) < one_cascade_depth_ratio * nearest;
    // Within a large one, cascades that stretched to its far end would be blurred at the eye.
    const bool is_large = glm::length(objects_.size()) * space_.metres_per_unit > large_model_metres;
    const double reach = past_the_fade * farthest(shaded_);
    shadows.distance = is_large && !is_seen_whole ? std::nullopt : std::optional{reach};
    if (is_seen_whole && reach > glm::length(objects_.size())) {
      // One map around the model serves any such distance. A round one lets many poses share their settings.
      const double size = glm::length(objects_.size());
      shadows.distance = size * std::exp2(3 * std::ceil(std::log2(reach / size) / 3));
    }
    shadows.cascades = is_seen_whole ? 1 : 4;
    shadows.softness = 2.5F;
  }
}

void Stage::strike(Scene& scene) {
  const Part ground = ground_.alive() ? Part{ground_.mesh(), ground_.material()} : Part{};
  const std::vector<Node> added = nodes();
  // In reverse, so that the next stage's nodes get the same ids.
  for (; worlds_.size() > 1; worlds_.pop_back()) {
    scene.remove(worlds_.back());
  }
  for (const Node node : added | std::views::reverse) {
    scene.remove(node);
  }
  for (const World world : std::exchange(worlds_, {})) {
    scene.remove(world);
  }
  if (ground.mesh.alive() && ground.material.alive()) {
    scene.remove(ground.mesh);
    scene.remove(ground.material);
  }
  for (const auto& [node, casts] : std::exchange(old_casting_, {})) {
    set_casting(node, casts);
  }
  scene.set_ambient(old_ambient_);
  scene.set_environment(old_environment_);
  studio_rotation_.reset();
}

std::vector<Node> Stage::nodes() const {
  std::vector<Node> added(suns_.size());
  std::ranges::transform(suns_, added.begin(), &Sun::node);
  added.push_back(ground_);
  std::erase_if(added, [](Node node) { return !node.alive(); });
  return added;
}

float Stage::occlusion_radius() const {
  const auto fitted =
      static_cast<float>(occlusion_share_of_model * glm::length(objects_.size()) * space_.metres_per_unit);
  return has_size(objects_) && fitted > 0 ? fitted : AmbientOcclusion{}.radius;
}

}  // namespace myriad
