// The components of cameras, lights and surroundings.
#include <fmt/format.h>

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

#include "formats/document/decode.hpp"

namespace myriad::formats::document {
namespace {

/// A bloom's radius is in pixels of a picture this high.
constexpr float bloom_picture_height = 720;

/// The format's older keys, one for each channel, win if all three are there.
std::optional<Color> split_color(Object& component, std::string_view key, const Words<3>& channels) {
  std::optional<Color> color;
  if (const Json value = component[key]; !value.is(Kind::missing)) {
    color = read_color(component.reading(), value);
  }
  const std::array values{component[channels[0]], component[channels[1]], component[channels[2]]};
  const auto given = std::ranges::count_if(values, [](Json value) { return static_cast<bool>(value); });
  if (given == 3) {
    const auto channel = [&](std::size_t index) { return static_cast<float>(number_in(values[index], not_negative)); };
    color = Color{channel(0), channel(1), channel(2)};
  } else if (given != 0) {
    component.reading().warn(component.place(), fmt::format("{0}R, {0}G and {0}B count only all together", key));
  }
  return color;
}

/// Skies and fog are given as they show on the screen.
Color shown(const std::optional<Color>& color, Color fallback) {
  return color ? Color::srgb(color->r, color->g, color->b, color->a) : fallback;
}

std::optional<CameraWindow> decode_window(Reading& reading, Json value) {
  Object viewport{reading, value};
  if (!viewport) {
    return {};
  }
  const CameraWindow window{
      {viewport.need<double>("width", positive), viewport.need<double>("height", positive)},
      viewport.word<CameraWindow::Scaling>("scaling", scaling_words).value_or(CameraWindow::Scaling::fit)};
  viewport.finish("viewport");
  return window;
}

void decode_added_lens(Object& added, double near_plane, double far_plane, Lens& lens) {
  const auto calibrated = [&]<class Calibrated>(Object& object, Calibrated own) {
    own = {object.need<DVec2>("focalLength"),
           object.need<DVec2>("principalPoint"),
           {object.need<std::uint32_t>("width"), object.need<std::uint32_t>("height")},
           near_plane,
           far_plane};
    if (const Json distortion = object["distortion"]) {
      read_numbers(distortion, own.distortion);
    }
    return own;
  };
  if (Object pinhole{added, "pinhole"}; pinhole) {
    lens = calibrated(pinhole, PinholeLens{});
    pinhole.finish("pinhole");
  }
  if (Object fisheye{added, "fisheye"}; fisheye) {
    FisheyeLens own = calibrated(fisheye, FisheyeLens{});
    fisheye.read("fov", own.fov, positive);
    fisheye.finish("fisheye");
    lens = own;
  }
  if (added.get("equirectangular", false)) {
    lens = EquirectangularLens{near_plane, far_plane};
  }
  if (Object matrix{added, "matrix"}; matrix) {
    MatrixLens& own = lens.emplace<MatrixLens>();
    read_numbers(matrix.required("clipFromView"), {glm::value_ptr(own.clip_from_view), 16});
    own.depth = matrix.word<ClipDepth>("depth", depth_words).value_or(own.depth);
    matrix.finish("matrix");
  }
}

void decode_sun(Object& added, const DirectionalLight& sun, Json direction, Decoded& node) {
  Record& record = node.record;
  const std::optional<Vec3> own = added.get("localDirection", std::optional<Vec3>{});
  record.toward_sun = sun.toward_light;
  record.sun_on_node = own.has_value();
  if (const Vec3 turn = node.euler; !own && turn != Vec3{0}) {
    record.toward_sun = {-std::sin(turn.y) * std::cos(turn.x), -std::sin(turn.x), std::cos(turn.y) * std::cos(turn.x)};
  }
  if (!own && record.toward_sun == Vec3{0}) {
    direction.fail("must not be 0 on every axis");
  }
  record.node.light =
      DirectionalLight{own.value_or(record.toward_sun), sun.color, sun.intensity, sun.casts_shadows, sun.layers};
}

void decode_effect(Reading& reading, Json item, Decoded& node) {
  item.expect(Kind::object);
  Object effect{reading, item};
  const auto type = effect.need<std::string>("type");
  const bool enabled = effect.get("enabled", true);
  if (lower_case(type) == "bloom") {
    const Bloom bloom{effect.get("intensity", 0.5F, not_negative), effect.get("threshold", 1.0F, not_negative),
                      effect.get("knee", 0.5F, not_negative),
                      std::clamp(effect.get("radius", 8.0F, not_negative) / bloom_picture_height, 1e-3F, 1.0F)};
    node.bloom = enabled && !node.bloom ? bloom : node.bloom;
    effect.finish("bloom");
  } else if (lower_case(type) == "fxaa") {
    node.fxaa = node.fxaa || enabled;
    effect["quality"];  // there is one
    effect.finish("fxaa");
  } else {
    reading.warn(item, fmt::format("the effect {} is kept, but not drawn{}", quote(type),
                                   suggestion(nearest_name(type, Words<2>{"bloom", "fxaa"}, 1))));
  }
}

}  // namespace

void decode_camera(Object& component, Decoded& node) {
  CameraRecord& camera = node.record.camera.emplace();
  const double metre = component.reading().metre;
  camera.eye = component.get("eye", camera.eye * metre);
  component.read("center", camera.center);
  component.read("up", camera.up);
  component.read("primary", camera.primary);
  const bool orthographic = component.word<bool>("projection", projection_words).value_or(false);
  // The planes are in metres or in units, whichever cuts off less.
  const double near_plane = component.get("near", 0.1 * std::min(metre, 1.0), orthographic ? Range{} : positive);
  const double far_given = component.get("far", 100 * std::max(metre, 1.0), {.low = near_plane, .open = true});
  const double far_plane = static_cast<float>(far_given) >= endless ? no_far_plane : far_given;
  const double fov = component.get("fovYDegrees", 60.0, {0, 180, true});
  const double half_height = component.get("orthoHalfHeight", 2.0710678 * metre, positive);
  const std::optional<CameraWindow> window = decode_window(component.reading(), component["viewport"]);
  if (orthographic) {
    camera.window = window;
    camera.lens = OrthographicLens{window ? window->size.y : 2 * half_height, near_plane, far_given};
  } else {
    camera.lens = PerspectiveLens{static_cast<float>(fov * degree), near_plane, far_plane};
  }
  Object added{component, added_key};
  added.read("onNode", camera.on_node);
  decode_added_lens(added, near_plane, far_plane, camera.lens);
  added.finish("a camera's added keys");
  if (camera.eye == camera.center && !camera.on_node) {
    component.reading().warn(component.place(), "eye and center are one point, so the camera looks along -Z");
  }
}

void decode_light(Object& component, Decoded& node) {
  const bool directional = component.word<bool>("type", light_words).value_or(false);
  const Color color = component.get("color", Color{});
  const auto intensity = static_cast<float>(component.get("intensity", 1.0, not_negative) * light_unit);
  const bool casts = component.get("shadowsEnabled", true);
  const Vec3 direction = component.get("direction", default_sun_direction);
  const double metre = component.reading().metre;
  const float reach = component.get("range", static_cast<float>(10 * metre), not_negative);
  const float range = reach >= endless ? 0 : std::max(reach, 1e-6F);
  const auto ambient = component.get("ambient", std::optional<float>{}, fraction);
  node.shadow_distance = component.get("shadowDistance", std::optional<double>{}, positive);

  Object added{component, added_key};
  const std::uint32_t layers = added.get("layers", all_layers);
  if (directional) {
    node.sun_ambient = ambient;
    decode_sun(added, {direction, color, intensity, casts, layers}, component["direction"], node);
  } else if (Object cone{added, "spot"}; cone) {
    SpotLight spot{.color = color, .intensity = intensity, .range = range, .casts_shadows = casts, .layers = layers};
    cone.read("direction", spot.direction);
    cone.read("innerAngle", spot.inner_angle, not_negative);
    cone.read("outerAngle", spot.outer_angle, not_negative);
    cone.finish("spot");
    node.record.node.light = spot;
  } else {
    node.record.node.light = PointLight{color, intensity, range, casts, layers};
    if (!component["type"] && component["direction"]) {
      component.warn("direction", "a light with no type is a Point, which has no direction");
    }
  }
  added.finish("a light's added keys");
}

void decode_ambient_light(Object& component, Decoded& node) {
  const Color color = split_color(component, "color", {"colorR", "colorG", "colorB"}).value_or(Color{});
  const float intensity = component.get("intensity", 0.2F, not_negative);
  node.record.ambient = Color{color.r * intensity, color.g * intensity, color.b * intensity, color.a};
}

void decode_skybox(Object& component, Decoded& node) {
  node.skybox = component.place();
  const Json type = component["type"];
  const std::size_t kind = type ? find_word(type, sky_words) : 0;
  if (kind == sky_words.size()) {
    component.reading().warn(type, fmt::format("{} is no type of sky, so it is Procedural{}", quote(type.string()),
                                               suggestion(nearest_name(type.string(), sky_words, 3))));
  }
  GradientSky gradient = default_sky();
  gradient.horizon = shown(split_color(component, "horizonColor", {"horizonColorR", "horizonColorG", "horizonColorB"}),
                           gradient.horizon);
  gradient.zenith =
      shown(split_color(component, "zenithColor", {"zenithColorR", "zenithColorG", "zenithColorB"}), gradient.zenith);
  const auto path = component.get("cubemapPath", std::string{});
  const float exposure = component.get("exposure", 1.0F, not_negative);

  Object added{component, added_key};
  gradient.sun = shown(added.get("sunColor", std::optional<Color>{}), gradient.sun);
  added.read("sunRadius", gradient.sun_radius, not_negative);
  const float blur = added.get("blur", 0.0F, fraction);
  added.finish("a sky's added keys");
  if (kind == 1) {
    gradient.zenith = gradient.horizon;
    gradient.sun_radius = 0;
  }
  if (component.get("enabled", true)) {
    node.record.sky =
        kind == 2 ? SkyRecord{EnvironmentSky{blur}, path, path.empty() ? 1 : exposure} : SkyRecord{gradient};
  }
}

void decode_fog(Object& component, Decoded& node) {
  Fog fog = default_fog();
  fog.color = shown(split_color(component, "color", {"colorR", "colorG", "colorB"}), fog.color);
  fog.mode = component.word<FogMode>("mode", fog_words).value_or(fog.mode);
  component.read("density", fog.density, not_negative);
  component.read("start", fog.start, not_negative);
  component.read("end", fog.end, fog.mode == FogMode::linear ? Range{.low = fog.start, .open = true} : not_negative);
  if (component.get("enabled", true)) {
    node.record.fog = fog;
  }
}

void decode_tone_mapping(Object& component, Decoded& node) {
  node.exposure = component.get("exposure", 1.0F, positive);
}

void decode_post_processing(Object& component, Decoded& node) {
  node.post_processing = component.place();
  for_each_item(component["effects"], [&](Json item) { decode_effect(component.reading(), item, node); });
  if (!component.get("enabled", true)) {
    node.bloom.reset();
    node.fxaa = false;
  }
}

}  // namespace myriad::formats::document
