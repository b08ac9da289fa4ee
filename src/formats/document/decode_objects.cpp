// The components of surfaces, motion and particles.

#include <algorithm>

#include "formats/document/decode.hpp"

namespace myriad::formats::document {
namespace {

void decode_levels(Object& object, PartRecord& part) {
  object.for_each("levels", "a level", [&](Object& level) {
    part.levels.push_back(
        {level.need<std::string>("mesh"), level.get("material", std::string{no_asset}), level.get("limit", 0.0F)});
  });
  part.metric = object.word<LevelMetric>("levelMetric", metric_words).value_or(part.metric);
  object.read("levelHysteresis", part.hysteresis, {0, std::nextafter(1.0F, 0.0F)});
}

template <class Type>
void decode_track(Object& component, std::string_view key, float duration, std::vector<Keyframe<Type>>& track) {
  component.for_each(key, "a key", [&](Object& frame) {
    const auto time = frame.need<float>("time", not_negative);
    if (time > duration) {
      frame["time"].fail("{} is past the duration of {}", time, duration);
    }
    if (!track.empty() && time < track.back().time) {
      frame["time"].fail("{} is before the key ahead of it, at {}", time, track.back().time);
    }
    track.push_back({time, frame.need<Type>("value", std::same_as<Type, float> ? fraction : Range{})});
  });
}

void check_run(Json place, std::uint32_t columns, std::uint32_t rows, std::uint32_t first, std::uint32_t count) {
  if (std::uint64_t{first} + std::max(count, 1U) > std::uint64_t{columns} * rows) {
    place.fail("{} cells from cell {} do not fit a sheet of {} x {}", std::max(count, 1U), first, columns, rows);
  }
}

void decode_particle_look(Object& component, ParticleEmitter& emitter) {
  component.read("frameCount", emitter.frame_count, {1, 65535});
  component.read("frameRate", emitter.frame_rate, not_negative);
  component.read("additive", emitter.additive);
  emitter.facing = component.word<ParticleFacing>("facing", facing_words).value_or(emitter.facing);
  component.read("scale", emitter.size, not_negative);
  component.read("endScale", emitter.end_size, not_negative);
  component.read("color", emitter.color);
  component.read("endColor", emitter.end_color);
  emitter.color.a = component.get("startAlpha", 1.0F, fraction);
  if (Object curve{component, "alphaCurve"}; curve) {
    curve.read("fadeInEnd", emitter.fade_in_end, fraction);
    curve.read("fadeOutStart", emitter.fade_out_start, fraction);
    curve.finish("alphaCurve");
  }
  const float stretch = component.get("stretchFactor", 0.05F, not_negative);
  emitter.stretch = component.get("stretchWithVelocity", false) ? stretch : 0;
  if (Object spin{component, "spin"}; spin) {
    emitter.min_spin = static_cast<float>(spin.need<double>("minDegreesPerSecond") * degree);
    emitter.max_spin = static_cast<float>(spin.need<double>("maxDegreesPerSecond") * degree);
    spin.read("randomStartAngle", emitter.random_angle);
    spin.finish("spin");
  }
}

void decode_particle_flight(Object& component, ParticleEmitter& emitter) {
  component.read("velocity", emitter.velocity);
  component.read("velocityJitter", emitter.velocity_jitter, not_negative);
  if (const Json angle = component["coneHalfAngleDegrees"]) {
    emitter.cone_half_angle = static_cast<float>(number_in(angle, {0, 180}) * degree);
  }
  component.read("spawnRadius", emitter.ring_radius, not_negative);
  component.read("radialSpeed", emitter.radial_speed);
  component.read("convergeToOrigin", emitter.converge);
  component.read("acceleration", emitter.acceleration);
  emitter.space = component.word<ParticleSpace>("space", space_words).value_or(emitter.space);
  component.read("inheritOrientation", emitter.inherit_orientation);
  component.read("orientSpawnRing", emitter.orient_ring);
  component.read("radialInRingPlane", emitter.radial_in_ring_plane);
}

}  // namespace

void decode_mesh_renderer(Object& component, Decoded& node) {
  Record& record = node.record;
  node.mesh_renderer = component.place();
  record.parts.push_back({component.need<std::string>("mesh"), component.need<std::string>("material")});
  const auto older_cull = component.word<CullMode>("cull_mode", cull_words);
  const auto cull = component.word<CullMode>("cullMode", cull_words).value_or(older_cull.value_or(CullMode::none));
  record.surface.cull = cull <= CullMode::front ? std::optional{cull} : std::nullopt;
  const bool additive = component.get("additive", false);
  if (component.get("transparent", false)) {
    record.surface.blend = additive ? AlphaMode::additive : AlphaMode::blended;
  } else if (additive) {
    component.warn("additive", "additive counts only with transparent");
  }
  component.read("billboard", record.node.billboard);
  component.read("castsShadows", record.node.casts_shadows);
  component.read("maxDrawDistance", record.node.draw_distance, not_negative);
  if (Object added{component, added_key}; added) {
    decode_levels(added, record.parts.front());
    added.for_each("moreParts", "a part", [&](Object& part) {
      record.parts.push_back({part.need<std::string>("mesh"), part.need<std::string>("material")});
      decode_levels(part, record.parts.back());
    });
    added.finish("a mesh_renderer's added keys");
  }
}

void decode_pbr_material(Object& component, Decoded& node) {
  Surface& surface = node.record.surface;
  component.read("metallic", surface.metallic, fraction);
  component.read("roughness", surface.roughness, fraction);
  component.read("alphaCutoff", surface.alpha_cutoff, not_negative);
  // The factor is the node's colour, so that a million tints are still one material.
  const Color tint = component.get("baseColorFactor", Color{});
  node.record.node.color = {tint.r, tint.g, tint.b};
  if (tint.a < 1) {
    surface.alpha = tint.a;
  }
  if (const Json value = component["emissiveFactor"]; !value.is(Kind::missing)) {
    const Color glow = read_color(component.reading(), value);
    surface.emissive = {glow.r, glow.g, glow.b};
  }
  surface.masked = component.word<bool>("alphaMode", std::span{alpha_words}.first(2));
  component.read("litWhenAdditive", surface.lit_when_additive);
  component.read("unlit", surface.unlit);
  if (component.get("reflectance", 0.0F, fraction) > 0) {
    component.warn("reflectance", "reflectance is kept, but has no effect: surfaces reflect the scene's environment");
  }
}

void decode_texture_animation(Object& component, Decoded& node) {
  SpriteSheet& sheet = node.record.node.sprite_sheet.emplace();
  component.read("columns", sheet.columns, {1});
  component.read("rows", sheet.rows, {1});
  component.read("firstFrame", sheet.first_frame);
  component.read("frameCount", sheet.frame_count);
  component.read("framesPerSecond", sheet.frame_rate, not_negative);
  component.read("scrollU", sheet.scroll.x);
  component.read("scrollV", sheet.scroll.y);
  check_run(component.place(), sheet.columns, sheet.rows, sheet.first_frame, sheet.frame_count);
}

void decode_texture_clips(Object& component, Decoded& node) {
  SpriteClips sheet{component.get("columns", 1U, {1}), component.get("rows", 1U, {1})};
  const Json clips = component["clips"];
  if (clips) {
    clips.expect(Kind::object);
  }
  for (Entries entries{clips}; entries.next();) {
    Object object{component.reading(), entries.value()};
    SpriteClip& clip = sheet.clips.emplace_back();
    clip.name = entries.key();
    object.read("firstFrame", clip.first_frame);
    object.read("frameCount", clip.frame_count);
    object.read("framesPerSecond", clip.frame_rate, not_negative);
    object.read("loop", clip.loop);
    object.finish("a clip");
    check_run(entries.value(), sheet.columns, sheet.rows, clip.first_frame, clip.frame_count);
  }
  if (const Json chosen = component["clip"]) {
    std::vector<std::string_view> names(sheet.clips.size());
    std::ranges::transform(sheet.clips, names.begin(), &SpriteClip::name);
    const std::string name = chosen.string();
    if (std::ranges::find(names, name) == names.end()) {
      chosen.fail("no clip is named {}{}", quote(name), suggestion(nearest_name(name, names)));
    }
    node.record.node.sprite_clip = name == names.front() ? "" : name;
  }
  if (!sheet.clips.empty()) {
    node.record.node.sprite_clips = std::move(sheet);
  }
}

void decode_spin_control(Object& component, Decoded& node) {
  Object added{component, added_key};
  const float sign = added.get("backward", false) ? -1 : 1;
  added.finish("a spin's added keys");
  node.record.node.spin = Spin{component.get("radians", 0.0F), sign * component.get("speed", 1.0F, not_negative)};
}

void decode_keyframe_animation(Object& component, Decoded& node) {
  Keyframes& tracks = node.record.node.keyframes.emplace();
  tracks.duration = component.need<float>("duration", positive);
  decode_track(component, "position", tracks.duration, tracks.position);
  decode_track(component, "rotation", tracks.duration, tracks.euler);
  decode_track(component, "scale", tracks.duration, tracks.scale);
  decode_track(component, "alpha", tracks.duration, tracks.opacity);
  Object added{component, added_key};
  if (!added.get("alphaBlends", false) && !tracks.opacity.empty()) {
    node.alpha_keys = component["alpha"];
  }
  added.finish("an animation's added keys");
}

void decode_particle_emitter(Object& component, Decoded& node) {
  node.particle_emitter = component.place();
  node.record.particle_texture = component.need<std::string>("texture");
  ParticleEmitter& emitter = node.record.node.emitter.emplace(default_emitter());
  component.read("maxParticles", emitter.max_particles, {1, max_live_particles});
  component.read("lifetime", emitter.lifetime, positive);
  component.read("burstCount", emitter.burst_count);
  if (const float rate = component.get("spawnRate", emitter.rate, not_negative); rate > 0) {
    emitter.rate = rate >= endless ? all_at_once : rate;
  } else {
    emitter.burst_count = 0;
  }
  decode_particle_look(component, emitter);
  decode_particle_flight(component, emitter);

  Object added{component, added_key};
  added.read("headStart", emitter.head_start, not_negative);
  added.read("seed", emitter.seed);
  const float end_alpha = added.get("endAlpha", emitter.color.a, fraction);
  if (emitter.end_color) {
    emitter.end_color->a = end_alpha;
  }
  added.finish("an emitter's added keys");
}

}  // namespace myriad::formats::document
