#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

#include "formats/document/save/encode.hpp"

namespace myriad::formats::document {
namespace {

/// Skies and fog are given as they show on the screen.
Color shown(const Color& color) {
  const auto channel = [](float linear) {
    return static_cast<float>(tidy(srgb_from_linear(linear), [&](double encoded) {
      return linear_from_srgb(static_cast<float>(encoded)) == linear;
    }));
  };
  return {channel(color.r), channel(color.g), channel(color.b), color.a};
}

Color opaque(const Color& color) { return {color.r, color.g, color.b}; }

void encode_added_lens(const Lens& lens, Fields& added) {
  Fields own;
  const auto calibrated = [&]<class Calibrated>(const Calibrated& given) -> Fields& {
    own.put("focalLength", given.focal_length).put("principalPoint", given.principal_point);
    own.put("width", given.size.width).put("height", given.size.height);
    return own.put("distortion", list(given.distortion), list(Calibrated{}.distortion));
  };
  if (const auto* pinhole = std::get_if<PinholeLens>(&lens)) {
    added.nest("pinhole", calibrated(*pinhole));
  } else if (const auto* fisheye = std::get_if<FisheyeLens>(&lens)) {
    added.nest("fisheye", calibrated(*fisheye).put("fov", fisheye->fov, FisheyeLens{}.fov));
  } else if (std::holds_alternative<EquirectangularLens>(lens)) {
    added.put("equirectangular", true);
  } else if (const auto* matrix = std::get_if<MatrixLens>(&lens)) {
    own.put("clipFromView", list(std::span{glm::value_ptr(matrix->clip_from_view), 16}));
    added.nest("matrix", own.put("depth", word_of(matrix->depth, depth_words)));
  }
}

void encode_camera(const CameraRecord& camera, Fields& fields) {
  const auto* orthographic = std::get_if<OrthographicLens>(&camera.lens);
  const auto* perspective = std::get_if<PerspectiveLens>(&camera.lens);
  fields.put("eye", camera.eye).put("center", camera.center).put("up", camera.up, DVec3{0, 1, 0});
  fields.put("projection", word_of(orthographic != nullptr, projection_words), projection_words[0]);
  fields.put("fovYDegrees", perspective != nullptr ? std::optional{in_units(perspective->fov, degree)} : std::nullopt);
  fields.put("orthoHalfHeight", orthographic != nullptr ? std::optional{orthographic->height / 2} : std::nullopt);
  if (orthographic != nullptr && !camera.window) {
    fields.coupled();
  }
  std::visit(
      [&](const auto& lens) {
        if constexpr (requires { lens.near_plane; }) {
          fields.put("near", lens.near_plane).put("far", std::isinf(lens.far_plane) ? 1e30 : lens.far_plane);
        } else {
          fields.unset("near").unset("far");
        }
      },
      camera.lens);
  Fields viewport;
  if (const std::optional<CameraWindow>& window = camera.window) {
    viewport.put("width", window->size.x).put("height", window->size.y);
    viewport.put("scaling", word_of(window->scaling, scaling_words));
  }
  Fields added;
  encode_added_lens(camera.lens, added.put("onNode", camera.on_node, false));
  fields.nest("viewport", viewport).put("primary", camera.primary, true).nest(added_key, added);
}

void encode_light(const Record& record, Fields& fields) {
  const Light& light = *record.node.light;
  const auto* sun = std::get_if<DirectionalLight>(&light);
  Fields added;
  fields.put("type", word_of(sun != nullptr, light_words));
  fields.put("direction", sun != nullptr ? std::optional{record.toward_sun} : std::nullopt);
  std::visit(
      [&](const auto& any) {
        fields.put("color", any.color, {}).put("intensity", in_units(any.intensity, light_unit), 1);
        if constexpr (requires { any.range; }) {
          fields.put("range", any.range == 0 ? endless : any.range);
        } else {
          fields.unset("range");
        }
        fields.put("shadowsEnabled", any.casts_shadows, true);
        added.put("layers", any.layers, all_layers);
      },
      light);
  if (const auto* spot = std::get_if<SpotLight>(&light)) {
    Fields cone;
    cone.put("direction", spot->direction).put("innerAngle", spot->inner_angle).put("outerAngle", spot->outer_angle);
    added.nest("spot", cone);
  } else if (sun != nullptr && record.sun_on_node) {
    added.put("localDirection", sun->toward_light);
  }
  fields.nest(added_key, added);
}

void encode_sky(const SkyRecord& sky, Fields& fields) {
  Fields added;
  fields.put("enabled", true, true);
  if (const auto* gradient = std::get_if<GradientSky>(&sky.sky)) {
    const GradientSky usual = default_sky();
    const bool solid = gradient->horizon == gradient->zenith && gradient->sun_radius == 0;
    fields.put("type", word_of(solid, sky_words)).put("horizonColor", shown(gradient->horizon));
    fields.put("zenithColor", solid ? std::nullopt : std::optional{shown(gradient->zenith)});
    added.put("sunColor", shown(gradient->sun), shown(usual.sun));
    added.put("sunRadius", solid ? usual.sun_radius : gradient->sun_radius, usual.sun_radius);
    fields.unset("cubemapPath").unset("exposure");
  } else {
    const bool has_file = !sky.cubemap.empty();
    fields.put("type", sky_words[2]).unset("horizonColor").unset("zenithColor");
    fields.put("cubemapPath", sky.cubemap, "").put("exposure", has_file ? std::optional{sky.exposure} : std::nullopt);
    added.put("blur", std::get<EnvironmentSky>(sky.sky).blur, 0);
  }
  fields.nest(added_key, added);
}

void encode_fog(const Fog& fog, Fields& fields) {
  const Fog usual = default_fog();
  fields.put("enabled", true, true).put("color", shown(fog.color));
  fields.put("mode", word_of(fog.mode, fog_words), fog_words[0]).put("density", fog.density, usual.density);
  fields.put("start", fog.start, usual.start).put("end", fog.end, usual.end);
}

Fields& encode_levels(const PartRecord& part, Fields& fields) {
  if (!part.levels.empty()) {
    fields.put("levels", list(part.levels, [](const PartRecord::Level& level) {
                 Fields own;
                 own.put("mesh", level.mesh).put("material", level.material, std::string{no_asset});
                 return own.put("limit", level.limit, 0).object();
               }));
    fields.put("levelMetric", word_of(part.metric, metric_words)).put("levelHysteresis", part.hysteresis);
  }
  return fields;
}

void encode_mesh_renderer(const Record& record, Fields& fields) {
  const Surface& surface = record.surface;
  fields.put("mesh", record.parts.front().mesh).put("material", record.parts.front().material);
  fields.put("cullMode", word_of(surface.cull, cull_words).value_or(cull_words.back()), cull_words[0]);
  fields.put("transparent", surface.blend.has_value(), false);
  fields.put("additive", surface.blend == AlphaMode::additive, false);
  fields.put("billboard", record.node.billboard, false).put("castsShadows", record.node.casts_shadows, true);
  fields.put("maxDrawDistance", record.node.draw_distance, 0);
  Fields added;
  encode_levels(record.parts.front(), added);
  if (record.parts.size() > 1) {
    added.put("moreParts", list(std::span{record.parts}.subspan(1), [](const PartRecord& part) {
                Fields own;
                return encode_levels(part, own.put("mesh", part.mesh).put("material", part.material)).object();
              }));
  }
  fields.nest(added_key, added);
}

void encode_pbr_material(const Record& record, Fields& fields) {
  const Surface& surface = record.surface;
  Color tint = record.node.color;
  tint.a = surface.blend ? tint.a : surface.alpha.value_or(1);
  fields.put("baseColorFactor", tint, {}).put("metallic", surface.metallic).put("roughness", surface.roughness);
  fields.put("emissiveFactor", surface.emissive ? std::optional{list(*surface.emissive)} : std::nullopt);
  fields.put("alphaMode", word_of(surface.masked, alpha_words)).put("alphaCutoff", surface.alpha_cutoff);
  fields.put("litWhenAdditive", surface.lit_when_additive).put("unlit", surface.unlit);
}

void encode_sheet(const SpriteSheet& sheet, Fields& fields) {
  fields.put("columns", sheet.columns, 1).put("rows", sheet.rows, 1).put("firstFrame", sheet.first_frame, 0);
  fields.put("frameCount", sheet.frame_count, 0).put("framesPerSecond", sheet.frame_rate, 0);
  fields.put("scrollU", sheet.scroll.x, 0).put("scrollV", sheet.scroll.y, 0);
}

void encode_clips(const SpriteClips& sheet, const std::string& current, Fields& fields) {
  std::string clips = "{ ";
  for (const SpriteClip& clip : sheet.clips) {
    Fields own;
    own.put("firstFrame", clip.first_frame).put("frameCount", clip.frame_count).put("framesPerSecond", clip.frame_rate);
    clips += (clips.size() > 2 ? ", " : "") + json(clip.name) + ": " + own.put("loop", clip.loop, true).object().text;
  }
  fields.put("columns", sheet.columns, 1).put("rows", sheet.rows, 1);
  fields.put("clip", current.empty() ? sheet.clips.front().name : current).put("clips", Raw{clips + " }"});
}

void encode_keyframes(const Keyframes& tracks, bool transparent, Fields& fields) {
  const auto keys = [](const auto& track) {
    return list(track, [](const auto& key) { return Fields{}.put("time", key.time).put("value", key.value).object(); });
  };
  const Raw none{"[]"};
  fields.put("duration", tracks.duration).put("position", keys(tracks.position), none);
  fields.put("rotation", keys(tracks.euler), none).put("scale", keys(tracks.scale), none);
  fields.put("alpha", keys(tracks.opacity), none);
  fields.nest(added_key, Fields{}.put("alphaBlends", !transparent && !tracks.opacity.empty(), false));
}

void encode_particle_look(const ParticleEmitter& emitter, Fields& fields) {
  const ParticleEmitter usual = default_emitter();
  fields.put("frameCount", emitter.frame_count, 1).put("frameRate", emitter.frame_rate, usual.frame_rate);
  fields.put("additive", emitter.additive, false).put("facing", word_of(emitter.facing, facing_words), facing_words[0]);
  fields.put("scale", emitter.size, usual.size).put("endScale", emitter.end_size);
  fields.put("color", opaque(emitter.color), {}).put("startAlpha", emitter.color.a, 1);
  fields.put("endColor", emitter.end_color ? std::optional{opaque(*emitter.end_color)} : std::nullopt);
  fields.nest("alphaCurve",
              Fields{}.put("fadeInEnd", emitter.fade_in_end, 0).put("fadeOutStart", emitter.fade_out_start, 0));
  fields.put("stretchWithVelocity", emitter.stretch > 0, false);
  fields.put("stretchFactor", emitter.stretch > 0 ? std::optional{emitter.stretch} : std::nullopt);
  Fields spin;
  if (emitter.min_spin != 0 || emitter.max_spin != 0 || emitter.random_angle) {
    spin.put("minDegreesPerSecond", in_units(emitter.min_spin, degree));
    spin.put("maxDegreesPerSecond", in_units(emitter.max_spin, degree));
    spin.put("randomStartAngle", emitter.random_angle, false);
  }
  fields.nest("spin", spin);
}

void encode_emitter(const ParticleEmitter& emitter, const std::string& texture, Fields& fields) {
  const ParticleEmitter usual = default_emitter();
  fields.put("texture", texture).put("maxParticles", emitter.max_particles, usual.max_particles);
  fields.put("spawnRate", std::min(emitter.rate, endless), usual.rate).coupled();
  fields.put("burstCount", emitter.burst_count).coupled().put("lifetime", emitter.lifetime, usual.lifetime);
  encode_particle_look(emitter, fields);
  fields.put("velocity", emitter.velocity, usual.velocity).put("velocityJitter", emitter.velocity_jitter, 0);
  fields.put("coneHalfAngleDegrees", emitter.cone_half_angle
                                         ? std::optional{std::min(in_units(*emitter.cone_half_angle, degree), 180.0)}
                                         : std::nullopt);
  fields.put("spawnRadius", emitter.ring_radius, 0).put("radialSpeed", emitter.radial_speed, 0);
  fields.put("convergeToOrigin", emitter.converge, false).put("acceleration", emitter.acceleration, Vec3{0});
  fields.put("space", word_of(emitter.space, space_words), space_words[0]);
  fields.put("inheritOrientation", emitter.inherit_orientation, false);
  fields.put("orientSpawnRing", emitter.orient_ring, false);
  fields.put("radialInRingPlane", emitter.radial_in_ring_plane, false);
  Fields added;
  added.put("headStart", emitter.head_start, 0).put("seed", emitter.seed, 0);
  added.put("endAlpha", emitter.end_color.value_or(emitter.color).a, emitter.color.a);
  fields.nest(added_key, added);
}

}  // namespace

void encode_view(const Record& record, Encoded& node) {
  if (record.camera) {
    encode_camera(*record.camera, node.add("camera"));
  }
  if (record.node.light) {
    encode_light(record, node.add("light"));
  }
  if (record.ambient) {
    node.add("ambient_light").put("color", *record.ambient).coupled().put("intensity", 1.0F).coupled();
  }
  if (record.sky) {
    encode_sky(*record.sky, node.add("skybox"));
  }
  if (record.fog) {
    encode_fog(*record.fog, node.add("fog"));
  }
}

void encode_objects(const Record& record, Encoded& node) {
  const NodeTree& tree = record.node;
  if (!record.parts.empty()) {
    encode_mesh_renderer(record, node.add("mesh_renderer"));
  }
  encode_pbr_material(record, node.add("pbr_material", true));
  if (tree.sprite_sheet) {
    encode_sheet(*tree.sprite_sheet, node.add("texture_animation"));
  }
  if (tree.sprite_clips) {
    encode_clips(*tree.sprite_clips, tree.sprite_clip, node.add("texture_clips"));
  }
  if (tree.detail_pinned) {
    node.add("detail_pin");
  }
  if (tree.spin) {
    Fields& spin = node.add("spin_control");
    spin.put("radians", tree.spin->angle, 0).put("speed", std::abs(tree.spin->speed), 1);
    spin.nest(added_key, Fields{}.put("backward", tree.spin->speed < 0, false));
  }
  if (tree.keyframes) {
    encode_keyframes(*tree.keyframes, record.surface.blend.has_value(), node.add("keyframe_animation"));
  }
  if (tree.emitter) {
    encode_emitter(*tree.emitter, record.particle_texture, node.add("particle_emitter"));
  }
}

}  // namespace myriad::formats::document
