// Transforms, and the added keys of nodes and documents.
#include "formats/document/save/encode.hpp"

namespace myriad::formats::document {
namespace {

/// Angles that were typed come back as they were typed.
Vec3 euler_of(Quat rotation) {
  if (rotation == no_rotation) {
    return Vec3{0};
  }
  const Vec3 exact = to_euler(rotation) + 0.0F;
  const Vec3 rounded = Vec3{glm::round(DVec3{exact} * 1e5) / 1e5} + 0.0F;
  const Quat again = from_euler(rounded);
  return again == rotation || again == -rotation ? rounded : exact;
}

Fields bounds_fields(const std::optional<Bounds>& bounds) {
  Fields fields;
  if (bounds) {
    fields.put("min", bounds->min).put("max", bounds->max);
  }
  return fields;
}

Fields override_fields(const MaterialOverride& changes) {
  Fields fields;
  fields.put("baseColor", changes.base_color).put("metallic", changes.metallic).put("roughness", changes.roughness);
  fields.put("emissive", changes.emissive).put("alphaMode", word_of(changes.alpha_mode, alpha_words));
  fields.put("alphaCutoff", changes.alpha_cutoff).put("cullMode", word_of(changes.cull, cull_words));
  return fields;
}

Raw playing_object(const PlayerRecord::Playing& clip) {
  Fields fields;
  fields.put("clip", clip.clip).put("time", clip.time, 0).put("speed", clip.speed, 1).put("loop", clip.loop, true);
  return fields.put("weight", clip.weight, 1).put("fadedWeight", clip.faded_weight, 1).object();
}

Raw held_object(const PlayerRecord::Held& joint) {
  Fields fields;
  fields.put("node", joint.node).put("position", joint.position).put("quaternion", joint.rotation);
  return fields.put("scale", joint.scale).object();
}

Fields player_fields(const std::optional<PlayerRecord>& player) {
  Fields fields;
  if (!player) {
    return fields;
  }
  const auto pairs = [](const auto& targets) { return list(targets, [](const auto& pair) { return list(pair); }); };
  fields.put("file", player->file, "");
  if (player->nodes) {
    fields.put("nodes", list(*player->nodes)).put("clips", list(player->clips));
  }
  const Raw none{"[]"};
  fields.put("moves", pairs(player->moves), none).put("deforms", pairs(player->deforms), none);
  fields.put("joints", pairs(player->joints), none).put("playing", list(player->playing, playing_object), none);
  fields.put("fadeSeconds", player->fade_left, 0).put("paused", player->paused, false);
  fields.put("held", list(player->held, held_object), none);
  return fields;
}

void encode_added(const Record& record, Fields& added) {
  const NodeTree& node = record.node;
  added.put("id", record.id != 0 ? std::optional{record.id} : std::nullopt);
  added.put("visible", node.visible, true).put("layers", node.layers, default_layer).put("label", node.label, 0);
  added.put("world", record.world);
  added.put("opacity", record.surface.blend || node.color.a == 1 ? std::nullopt : std::optional{node.color.a});
  added.put("shear", node.shear, Vec3{0}).put("custom", node.custom, default_custom);
  added.put("exactScale", node.exact_scale != 0 ? std::optional{node.exact_scale} : std::nullopt);
  added.put("properties", node.properties.empty() ? std::nullopt : std::optional{Raw{node.properties.json()}});
  added.put("receivesShadows", node.receives_shadows, true).put("displacement", node.displacement, 1);
  added.put("neverCulled", node.never_culled, false);
  if (record.parts.empty()) {
    added.put("billboard", node.billboard, false).put("castsShadows", node.casts_shadows, true);
    added.put("maxDrawDistance", node.draw_distance, 0);
  } else {
    added.unset("billboard").unset("castsShadows").unset("maxDrawDistance");
  }
  added.nest("materialOverride", override_fields(node.material_override));
  added.nest("bounds", bounds_fields(node.custom_bounds)).nest("occluder", bounds_fields(node.occluder));
  added.put("morphWeights", list(node.morph_weights), {"[]"});
  added.nest("player", player_fields(record.player));
}

Fields environment_fields(const std::optional<EnvironmentRecord>& environment) {
  Fields fields;
  if (environment) {
    fields.put("panorama", environment->panorama).put("intensity", environment->intensity, 1);
    fields.put("rotation", environment->rotation, 0).put("lights", environment->lights, true);
  }
  return fields;
}

Raw world_object(const WorldRecord& world) {
  Fields fields;
  fields.put("name", world.name, "").put("ambient", world.ambient).put("background", world.background);
  return fields.nest("environment", environment_fields(world.environment)).object();
}

Raw shader_object(const ShaderRecord& shader) {
  Fields fields;
  fields.put("name", shader.desc.name, "").put("materials", list(shader.materials));
  return fields.put("maxDisplacement", shader.desc.max_displacement, 0).put("wgsl", shader.desc.wgsl).object();
}

}  // namespace

Encoded encode(const Record& record, bool whole) {
  const NodeTree& node = record.node;
  Encoded encoded{Fields{whole}, Fields{whole}};
  encoded.transform.put("position", node.position, DVec3{0}).put("rotation", euler_of(node.rotation), Vec3{0});
  encoded.transform.put("scale", node.scale, Vec3{1}).put("inheritRotation", node.inherits_rotation, true);
  encode_added(record, encoded.added);
  encode_objects(record, encoded);
  encode_view(record, encoded);
  if (!record.prefab.empty()) {
    encoded.add("prefab_link").put("path", record.prefab);
  }
  return encoded;
}

Fields encode(const HeadRecord& head, bool whole) {
  Fields added{whole};
  added.put("up", word_of(head.up, up_words), up_words[0]).put("metresPerUnit", head.metres_per_unit, 1);
  added.put("defaultSun", head.default_sun, true);
  added.put("turnedModels", head.turned_models.empty() ? std::nullopt : std::optional{list(head.turned_models)});
  added.nest("environment", environment_fields(head.environment));
  added.put("worlds", head.worlds.empty() ? std::nullopt : std::optional{list(head.worlds, world_object)});
  added.put("shaders", head.shaders.empty() ? std::nullopt : std::optional{list(head.shaders, shader_object)});
  return added;
}

}  // namespace myriad::formats::document
