#include <algorithm>
#include <myriad/export.hpp>
#include <myriad/scene.hpp>

#include "base/fail.hpp"
#include "formats/export/output.hpp"
#include "formats/gltf/glb.hpp"
#include "formats/gltf/metadata.hpp"
#include "formats/gltf/rewrite.hpp"
#include "formats/gltf/textures.hpp"
#include "math/texture_formats.hpp"
#include "scene/checks.hpp"

namespace myriad {
namespace formats::saved {

std::size_t Output::add(const char* list, Tree entry) {
  Tree& entries = root[list];
  entries.push_back(std::move(entry));
  return entries.size() - 1;
}

std::size_t Output::share(const char* list, const Tree& entry) {
  const auto [known, is_new] = shared_.try_emplace({list, entry});
  if (is_new) {
    known->second = add(list, entry);
  }
  return known->second;
}

Tree& Output::extension(Tree& object, std::string_view name) {
  extensions_.insert(name);
  return *object["extensions"].emplace(name, Tree::object()).first;
}

std::size_t Output::share_texture(std::size_t image, std::size_t sampler) {
  Tree texture{{"sampler", sampler}};
  if (root["images"][image]["mimeType"] == "image/webp") {
    extension(texture, gltf::webp_extension)["source"] = image;
    root["extensionsRequired"] = Tree::array({gltf::webp_extension});
  } else {
    texture["source"] = image;
  }
  return share("textures", texture);
}

void Output::extend(Tree& object, Tree value) {
  if (!value.empty()) {
    extension(object, extension_name) = std::move(value);
  }
}

std::size_t Output::add_view(ByteSpan bytes, Use use) {
  Tree view{{"buffer", 0}, {"byteOffset", binary_.size()}, {"byteLength", bytes.size()}};
  if (use != Use::other) {
    view["target"] = use;
  }
  append(binary_, bytes);
  binary_.resize(gltf::padded(binary_.size()));
  return add("bufferViews", std::move(view));
}

std::size_t Output::add_accessor(ByteSpan bytes, std::size_t count, std::string_view type, gltf::Component component,
                                 Use use) {
  Tree accessor{{"type", type}, {"componentType", component}, {"count", count}};
  if (!bytes.empty()) {
    accessor["bufferView"] = add_view(bytes, use);
  }
  return add("accessors", std::move(accessor));
}

std::size_t Output::add_indices(std::span<const std::uint32_t> indices) {
  const auto [component, bytes] = gltf::pack_indices(indices);
  return add_accessor(bytes, indices.size(), "SCALAR", component, Use::indices);
}

void Output::set_range(std::size_t accessor, Tree min, Tree max) {
  root["accessors"][accessor]["min"] = std::move(min);
  root["accessors"][accessor]["max"] = std::move(max);
}

Bytes Output::finish() {
  root["asset"].update({{"version", "2.0"}, {"generator", "Myriad"}});
  root["extensionsUsed"] = extensions_;
  if (!binary_.empty()) {
    add("buffers", {{"byteLength", binary_.size()}});
  }
  try {
    const std::string text = root.dump();
    return gltf::join_chunks({text, binary_.empty() ? std::nullopt : std::optional<ByteSpan>{binary_}});
  } catch (const Tree::type_error& error) {
    fail(ErrorCode::invalid_argument, "one of the model's names is not UTF-8: {}", error.what());
  }
}

void set_name(Tree& object, const std::string& name) {
  if (!name.empty()) {
    object["name"] = name;
  }
}

void set_extras(Tree& object, const Properties& properties) {
  const PropertyValue* bare = properties.size() == 1 ? properties.find(gltf::bare_extras_key) : nullptr;
  if (bare != nullptr && !bare->is_null() && !std::holds_alternative<Properties>(bare->variant())) {
    object["extras"] = Tree::parse(bare->json());
  } else if (!properties.empty()) {
    object["extras"] = Tree::parse(properties.json());
  }
}

void move_extras(Properties& properties, std::string_view key, Tree& object) {
  if (const PropertyValue value = properties[key]; !value.is_null() && value != Properties{}) {
    object["extras"] = Tree::parse(value.json());
    properties.erase(key);
  }
}

namespace {

/// What a scene takes is what reads back, so a scene is the judge.
void check(const ModelData& model) {
  for (std::size_t index = 0; index < model.materials.size(); ++index) {
    if (const MaterialDesc& desc = model.materials[index].desc; desc.shader) {
      fail(ErrorCode::unsupported, "materials[{}] ({}) has a shader of its own, which a .glb cannot hold", index,
           quote(desc.name));
    }
  }
  detail::check_range("metres_per_unit", model.metres_per_unit, std::numeric_limits<float>::min(),
                      detail::largest_float);
  Scene{{.up = model.up, .metres_per_unit = model.metres_per_unit, .jobs = serial_jobs()}}.add_model(model);
}

void write_skin(const ModelData::Skin& skin, Output& output) {
  Tree json{{"joints", skin.joints}};
  set_name(json, skin.name);
  set_extras(json, skin.properties);
  if (skin.skeleton) {
    json["skeleton"] = *skin.skeleton;
  }
  if (std::vector<Mat4> matrices = skin.joint_from_mesh; !matrices.empty()) {
    std::ranges::transform(matrices, matrices.begin(), strictly_affine<Mat4>);
    json["inverseBindMatrices"] = output.add_floats(matrices);
  }
  output.add("skins", std::move(json));
}

/// glTF has no clip without tracks, so those are returned, each with its index.
Tree write_clips(const ModelData& model, Output& output) {
  constexpr std::array paths{"translation", "rotation", "scale", "weights"};
  constexpr std::array types{"VEC3", "VEC4", "VEC3", "SCALAR"};
  constexpr std::array<std::size_t, 4> widths{3, 4, 3, 1};
  constexpr std::array interpolations{"LINEAR", "STEP", "CUBICSPLINE"};
  std::map<std::vector<float>, std::size_t> timelines;
  Tree empty = Tree::array();
  for (std::size_t index = 0; index < model.clips.size(); ++index) {
    const Clip& clip = model.clips[index];
    Tree json = Tree::object();
    set_name(json, clip.name);
    set_extras(json, clip.properties);
    for (const Track& track : clip.tracks) {
      const auto property = static_cast<std::size_t>(track.property);
      if (track.property == Property::weights && !output.root["nodes"][track.node].contains("mesh")) {
        fail(ErrorCode::unsupported, "clips[{}] morphs nodes[{}], which has no vertices; a .glb cannot hold that",
             index, track.node);
      }
      const auto [times, is_new] = timelines.try_emplace(track.times);
      if (is_new) {
        times->second = output.add_floats(track.times);
        output.set_range(times->second, Tree::array({track.times.front()}), Tree::array({track.times.back()}));
      }
      const std::size_t values =
          output.add_accessor(std::as_bytes(std::span{track.values}), track.values.size() / widths[property],
                              types[property], gltf::Component::f32, Output::Use::other);
      const std::size_t sampler = json["samplers"].size();
      json["channels"].push_back({{"sampler", sampler}, {"target", {{"node", track.node}, {"path", paths[property]}}}});
      json["samplers"].push_back({{"input", times->second},
                                  {"output", values},
                                  {"interpolation", interpolations[static_cast<std::size_t>(track.interpolation)]}});
    }
    if (clip.tracks.empty()) {
      json["index"] = index;
      empty.push_back(std::move(json));
    } else {
      output.add("animations", std::move(json));
    }
  }
  return empty;
}

Tree level_groups_of(const ModelData& model) {
  Tree groups = Tree::array();
  for (const ModelData::LevelGroup& group : model.level_groups) {
    Tree& json = groups.emplace_back(differences(group));
    if (group.hysteresis) {
      json["hysteresis"] = *group.hysteresis;
    }
    for (const ModelData::Level& level : group.levels) {
      Tree& entry = json["levels"].emplace_back(differences(level));
      entry["mesh"] = level.mesh;
      if (level.material) {
        entry["material"] = *level.material;
      }
    }
  }
  return groups;
}

void write_asset(const ModelData& model, Output& output) {
  Tree asset = Tree::object();
  if (!model.copyright.empty()) {
    asset["copyright"] = model.copyright;
  }
  Properties properties = model.properties;
  move_extras(properties, gltf::root_extras_key, output.root);
  set_extras(asset, properties);
  output.root["asset"] = std::move(asset);
}

Bytes write(const ModelData& model, JobRunner& jobs) {
  check(model);
  Output output;
  Tree ours = differences(model);
  ours["version"] = version;
  set_name(ours, model.name);
  write_asset(model, output);
  write_images(model, jobs, output);
  write_materials(model, output);
  for (const std::string& variant : model.variants) {
    output.extension(output.root, "KHR_materials_variants")["variants"].push_back({{"name", variant}});
  }
  write_nodes(model, output, ours);
  for (const ModelData::Skin& skin : model.skins) {
    write_skin(skin, output);
  }
  ours["empty_clips"] = write_clips(model, output);
  ours["level_groups"] = level_groups_of(model);
  ours["swaps"] = model.swaps;
  for (const char* list : counted_lists) {
    ours["counts"][list] = output.root.contains(list) ? output.root[list].size() : 0;
  }
  output.extend(output.root, std::move(ours));
  return output.finish();
}

}  // namespace
}  // namespace formats::saved

std::vector<std::byte> write_glb(const ModelData& model, const WriteOptions& options) {
  try {
    return formats::saved::write(model, options.jobs ? *options.jobs : *default_jobs());
  } catch (const std::bad_alloc&) {
    fail(ErrorCode::limit, "there is not enough memory to write the model");
  }
}

std::vector<std::string> save_model(const ModelData& model, const std::filesystem::path& file,
                                    const WriteOptions& options) {
  using namespace formats;
  if (lower_case(utf8(file.extension())) != ".glb") {
    fail(ErrorCode::invalid_argument, "cannot save {}: models are saved as .glb, and the name must end so", utf8(file));
  }
  save_file(file, {write_glb(model, options)});
  std::vector<std::string> warnings = model.left_out;
  for (const ModelData::Texture& texture : model.textures) {
    if (texture.data && is_compressed(texture.data->format)) {
      warnings.push_back("the texture " + quote(texture.name) + " is " + std::string{to_string(texture.data->format)} +
                         ", which glTF lacks; Myriad reads it back, and other programs see a blank one");
    }
  }
  return warnings;
}

}  // namespace myriad
