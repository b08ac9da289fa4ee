// The document, its nodes, and their added keys.
#include "formats/document/decode.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bitset>

#include "formats/property_json.hpp"

namespace myriad::formats::document {
namespace {

struct Component {
  std::string_view id;
  void (*decode)(Object&, Decoded&);
};

constexpr auto components = std::to_array<Component>({
    {"mesh_renderer", decode_mesh_renderer},
    {"pbr_material", decode_pbr_material},
    {"prefab_link",
     [](Object& link, Decoded& node) {
       node.record.prefab = link.need<std::string>("path");
       if (node.record.prefab.empty()) {
         link["path"].fail("must not be empty");
       }
     }},
    {"spin_control", decode_spin_control},
    {"light", decode_light},
    {"detail_pin", [](Object&, Decoded& node) { node.record.node.detail_pinned = true; }},
    {"keyframe_animation", decode_keyframe_animation},
    {"texture_animation", decode_texture_animation},
    {"texture_clips", decode_texture_clips},
    {"particle_emitter", decode_particle_emitter},
    {"camera", decode_camera},
    {"ambient_light", decode_ambient_light},
    {"skybox", decode_skybox},
    {"fog", decode_fog},
    {"tone_mapping", decode_tone_mapping},
    {"post_processing", decode_post_processing},
});

void warn_of_component(Reading& reading, Json place, const std::string& id) {
  reading.warnings.add(place, "component " + id, [&] {
    std::array<std::string_view, components.size()> ids;
    std::ranges::transform(components, ids.begin(), &Component::id);
    return fmt::format("the component {} is kept, but not drawn{}", quote(id),
                       suggestion(nearest_name(id, ids, std::min<std::size_t>(id.size() / 3, 2))));
  });
}

void decode_components(Reading& reading, Json list, Decoded& node) {
  std::bitset<components.size()> seen;
  for_each_item(list, [&](Json item) {
    item.expect(Kind::object);
    Object object{reading, item};
    const auto id = object.need<std::string>("component");
    const auto index =
        static_cast<std::size_t>(std::ranges::find(components, snake_case(id), &Component::id) - components.begin());
    if (index == components.size()) {
      if (!reading.quiet) {
        warn_of_component(reading, item, id);
      }
    } else if (seen[index]) {
      reading.warn(item, fmt::format("a node has one {}, so this one is kept, but not drawn", components[index].id));
    } else {
      seen[index] = true;
      components[index].decode(object, node);
      object.finish(components[index].id);
    }
  });
}

void decode_transform(Reading& reading, Json value, Decoded& decoded) {
  NodeTree& node = decoded.record.node;
  Object transform{reading, value};
  transform.read("position", node.position);
  transform.read("rotation", decoded.euler);
  transform.read("scale", node.scale);
  transform.read("inheritRotation", node.inherits_rotation);
  if (node.scale.x == 0 || node.scale.y == 0 || node.scale.z == 0) {
    if (const Json scale = transform["scale"]; !scale["x"] || !scale["y"] || !scale["z"]) {
      reading.warn(scale, "an axis that is left out is 0, which flattens the node");
    }
  }
  transform.finish("a transform");
}

/// What depends on more than one component.
void combine_components(Reading& reading, Json place, Decoded& decoded) {
  Record& record = decoded.record;
  NodeTree& node = record.node;
  if (Vec3 euler = decoded.euler; euler != Vec3{0}) {
    // A spin replaces Y anyway. With Y near a right angle or past it, X and Z could not be recovered from the rotation.
    euler.y = node.spin && std::abs(euler.y) > 1.5F ? 0 : euler.y;
    node.rotation = from_euler(euler);
  }
  if (record.surface.blend) {
    node.color.a = record.surface.alpha.value_or(1);
    record.surface.alpha.reset();
  } else if (decoded.alpha_keys) {
    reading.warn(decoded.alpha_keys, "alpha keys show only on a mesh_renderer that is transparent");
    node.keyframes->opacity.clear();
  }
  if (node.sprite_sheet && node.sprite_clips) {
    place.fail("a node cannot have both texture_animation and texture_clips");
  }
  if (!record.prefab.empty() && Entries{decoded.children}.next()) {
    decoded.children.fail("a node with a prefab_link cannot have children");
  }
  if (decoded.post_processing && !record.camera) {
    reading.warn(decoded.post_processing, "post_processing acts only on the node of the primary camera");
  }
}

void decode_bounds(Object& added, std::string_view key, std::optional<Bounds>& bounds) {
  if (Object box{added, key}; box) {
    bounds = {box.need<DVec3>("min"), box.need<DVec3>("max")};
    box.finish(key);
  }
}

void decode_override(Object& added, MaterialOverride& changes) {
  Object object{added, "materialOverride"};
  object.read("baseColor", changes.base_color);
  object.read("metallic", changes.metallic, fraction);
  object.read("roughness", changes.roughness, fraction);
  object.read("emissive", changes.emissive);
  changes.alpha_mode = object.word<AlphaMode>("alphaMode", alpha_words);
  object.read("alphaCutoff", changes.alpha_cutoff, not_negative);
  changes.cull = object.word<CullMode>("cullMode", std::span{cull_words}.first(3));
  object.finish("materialOverride");
}

std::array<std::uint32_t, 2> index_pair(Json value) {
  std::array<double, 2> numbers{};
  read_numbers(value, numbers);
  std::array<std::uint32_t, 2> pair{};
  Entries entries{value};
  for (std::uint32_t& index : pair) {
    entries.next();
    index = static_cast<std::uint32_t>(whole_in(entries.value(), {}, std::numeric_limits<std::uint32_t>::max()));
  }
  return pair;
}

PlayerRecord decode_player(Reading& reading, Json value) {
  Object object{reading, value};
  PlayerRecord player;
  object.read("file", player.file);
  if (const Json nodes = object["nodes"]) {
    player.nodes = index_pair(nodes);
    player.clips = index_pair(object.required("clips"));
  }
  for_each_item(object["moves"], [&](Json item) { player.moves.push_back(index_pair(item)); });
  for_each_item(object["deforms"], [&](Json item) { player.deforms.push_back(index_pair(item)); });
  for_each_item(object["joints"], [&](Json item) { player.joints.push_back(index_pair(item)); });
  object.for_each("playing", "a clip that plays", [&](Object& clip) {
    player.playing.push_back({clip.need<std::uint32_t>("clip"), clip.get("time", 0.0), clip.get("speed", 1.0),
                              clip.get("loop", true), clip.get("weight", 1.0F, fraction),
                              clip.get("fadedWeight", 1.0F, fraction)});
  });
  object.read("fadeSeconds", player.fade_left, not_negative);
  object.read("paused", player.paused);
  object.for_each("held", "a held joint", [&](Object& joint) {
    player.held.push_back({joint.need<std::uint32_t>("node"), joint.get("position", Vec3{0}),
                           joint.get("quaternion", Vec4{0, 0, 0, 1}), joint.get("scale", Vec3{1})});
  });
  object.finish("player");
  return player;
}

std::optional<EnvironmentRecord> decode_environment(Object& owner) {
  Object object{owner, "environment"};
  if (!object) {
    return {};
  }
  EnvironmentRecord environment;
  object.read("panorama", environment.panorama);
  object.read("intensity", environment.intensity, not_negative);
  object.read("rotation", environment.rotation);
  object.read("lights", environment.lights);
  object.finish("environment");
  return environment;
}

void decode_head_added(Object& added, HeadRecord& head) {
  head.up = added.word<UpAxis>("up", up_words).value_or(UpAxis::y);
  added.read("metresPerUnit", head.metres_per_unit, positive);
  added.read("defaultSun", head.default_sun);
  for_each_item(added["turnedModels"], [&](Json file) { head.turned_models.push_back(file.string()); });
  head.environment = decode_environment(added);
  added.for_each("worlds", "a world", [&](Object& object) {
    WorldRecord& world = head.worlds.emplace_back();
    object.read("name", world.name);
    object.read("ambient", world.ambient);
    object.read("background", world.background);
    world.environment = decode_environment(object);
  });
  added.for_each("shaders", "a shader", [&](Object& object) {
    ShaderRecord& shader = head.shaders.emplace_back();
    object.read("name", shader.desc.name);
    shader.desc.wgsl = object.need<std::string>("wgsl");
    object.read("maxDisplacement", shader.desc.max_displacement, not_negative);
    for_each_item(object["materials"], [&](Json name) { shader.materials.push_back(name.string()); });
  });
  added.finish("the document's added keys");
}

void decode_added(Object& added, Decoded& decoded) {
  NodeTree& node = decoded.record.node;
  added.read("id", decoded.record.id, {1});
  added.read("visible", node.visible);
  added.read("layers", node.layers);
  added.read("label", node.label);
  added.read("world", decoded.record.world);
  added.read("opacity", node.color.a, fraction);
  added.read("shear", node.shear);
  added.read("exactScale", node.exact_scale);
  added.read("custom", node.custom);
  if (const Json properties = added["properties"]) {
    node.properties = properties_of(properties);
  }
  added.read("receivesShadows", node.receives_shadows);
  added.read("displacement", node.displacement, fraction);
  added.read("neverCulled", node.never_culled);
  // These three are here only for a node with no mesh_renderer.
  added.read("billboard", node.billboard);
  added.read("castsShadows", node.casts_shadows);
  added.read("maxDrawDistance", node.draw_distance, not_negative);
  decode_override(added, node.material_override);
  decode_bounds(added, "bounds", node.custom_bounds);
  decode_bounds(added, "occluder", node.occluder);
  for_each_item(added["morphWeights"],
                [&](Json weight) { node.morph_weights.push_back(static_cast<float>(weight.number())); });
  decoded.player = added["player"];
  if (decoded.player) {
    decoded.record.player = decode_player(added.reading(), decoded.player);
  }
  added.finish("a node's added keys");
}

}  // namespace

Decoded decode_node(Reading& reading, Json node) {
  node.expect(Kind::object);
  Decoded decoded;
  Object object{reading, node};
  object.read("name", decoded.record.node.name);
  if (const Json transform = object["transform"]) {
    decode_transform(reading, transform, decoded);
  }
  decode_components(reading, object["components"], decoded);
  decoded.children = object["children"];
  if (decoded.children) {
    decoded.children.expect(Kind::array);
  }
  combine_components(reading, node, decoded);
  if (Object added{object, added_key}; added) {
    decode_added(added, decoded);
  }
  object.finish("a node");
  return decoded;
}

void check_version(Json document) {
  const Json version = document["version"];
  if (version && version.number() > format_version) {
    version.fail(ErrorCode::unsupported, "the document is of version {}, and the newest that Myriad reads is {}",
                 version.number(), format_version);
  }
}

DecodedHead decode_head(Reading& reading, Json document) {
  Object object{reading, document};
  DecodedHead head;
  std::ignore = object.get("version", format_version, {1});
  object.read("name", head.record.name);
  object["$schema"];
  for_each_item(object["extensions"], [&](Json item) {
    item.expect(Kind::object);
    Object extension{reading, item};
    reading.warn(item,
                 fmt::format("the extension {} is kept, but has no effect", quote(extension.need<std::string>("id"))));
  });
  if (const Json nodes = object["nodes"]) {
    nodes.expect(Kind::array);
    head.nodes = nodes;
  } else if (const Json root = object["root"]) {
    root.expect(Kind::object);
    head.nodes = root;
    object["guid"];
  }
  Object added{object, added_key};
  decode_head_added(added, head.record);
  object.finish("a document");
  return head;
}

}  // namespace myriad::formats::document
