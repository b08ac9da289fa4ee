#include <algorithm>
#include <myriad/export.hpp>
#include <myriad/scene.hpp>

#include "base/fail.hpp"
#include "formats/export/output.hpp"
#include "formats/gltf/metadata.hpp"
#include "math/texture_formats.hpp"
#include "scene/checks.hpp"

namespace myriad {
namespace formats::saved {

namespace {

/// A model reads back only if a scene accepts it, so it is checked by adding it to one.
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
      json["channels"].push_back(
          {{"sampler", sampler}, {"target", {{"node", track.node}, {"path", gltf::track_paths[property]}}}});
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
    output.extension(output.root, gltf::variants_extension)["variants"].push_back({{"name", variant}});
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
