// Skins and clips.
#include <algorithm>
#include <set>

#include "formats/gltf/reader.hpp"

namespace myriad::formats::gltf {
namespace {

using Index = ModelData::Index;

/// The components of all the elements, one after another.
std::vector<float> read_numbers(Document& document, Json use, std::string_view type, Encodings encodings) {
  const Accessor& accessor = document.accessor(use);
  accessor.expect(use, {type}, encoding::float32 | encodings);
  document.spend(use, accessor.count * accessor.width() * sizeof(float));
  return accessor.read_finite<float>(use);
}

std::vector<Mat4> read_bind_matrices(Document& document, Json use, std::size_t joints) {
  const std::vector<float> numbers = read_numbers(document, use, "MAT4", 0);
  if (numbers.size() < 16 * joints) {
    use.fail("accessors[{}] has {} matrices for {} joints", use.integer(), numbers.size() / 16, joints);
  }
  std::vector<Mat4> matrices(joints);
  for (std::size_t joint = 0; joint < joints; ++joint) {
    std::array<double, 16> columns{};
    std::ranges::copy(std::span{numbers}.subspan(16 * joint, 16), columns.begin());
    matrices[joint] = Mat4{affine_matrix(columns, use)};
  }
  return matrices;
}

ModelData::Skin read_skin(Document& document, Json json) {
  ModelData::Skin skin;
  for (const Json joint : json["joints"].required().items()) {
    skin.joints.push_back(joint.index_in(document["nodes"]));
  }
  if (skin.joints.empty()) {
    json["joints"].fail("must name at least one node");
  }
  if (json["skeleton"]) {
    skin.skeleton = json["skeleton"].index_in(document["nodes"]);
  }
  if (const Json matrices = json["inverseBindMatrices"]) {
    skin.joint_from_mesh = read_bind_matrices(document, matrices, skin.joints.size());
  }
  return skin;
}

std::optional<Property> property_of(std::string_view path) {
  const auto index = std::ranges::find(track_paths, path) - track_paths.begin();
  return index == std::ssize(track_paths) ? std::nullopt : std::optional{static_cast<Property>(index)};
}

/// `elements` is how many of the output's make one value.
void read_keys(Document& document, Json sampler, std::size_t elements, Track& track) {
  if (const Json interpolation = sampler["interpolation"]) {
    track.interpolation = static_cast<Interpolation>(interpolation.choice({"LINEAR", "STEP", "CUBICSPLINE"}));
  }
  const Json input = sampler["input"];
  track.times = read_numbers(document, input, "SCALAR", 0);
  if (const auto fall = std::ranges::is_sorted_until(track.times); fall != track.times.end()) {
    input.fail("element {} of accessors[{}] is earlier than the one before", fall - track.times.begin(),
               input.integer());
  }

  const Json output = sampler["output"];
  const bool turns = track.property == Property::rotation;
  const bool morphs = track.property == Property::weights;
  const std::string_view vector = turns ? "VEC4" : "VEC3";
  track.values = read_numbers(document, output, morphs ? "SCALAR" : vector,
                              turns || morphs ? encoding::snorm | encoding::unorm : 0);
  const std::size_t in_key = track.interpolation == Interpolation::cubic ? 3 : 1;
  const std::size_t count = document.accessor(output).count;
  if (const std::uint64_t needed = std::uint64_t{track.times.size()} * in_key * elements; count != needed) {
    output.fail("accessors[{}] has {} elements, but its {} keys need {}", output.integer(), count, track.times.size(),
                needed);
  }
  for (std::size_t element = in_key / 2; turns && element < count; element += in_key) {
    const float* xyzw = &track.values[4 * element];
    static_cast<void>(unit_rotation({xyzw[0], xyzw[1], xyzw[2], xyzw[3]}, output));
  }
}

Clip read_clip(Document& document, Json json, std::span<const FileMesh> meshes) {
  Clip clip{.name = std::string{json["name"].text_or("")}};
  std::set<std::pair<Index, Property>> taken;
  for (const Json channel : json["channels"].items()) {
    const Json sampler = channel["sampler"].entry_in(json["samplers"]);
    const Json target = channel["target"].required();
    const std::optional<Property> property = property_of(target["path"].text());
    if (!property || !target["node"]) {
      document.warn(target, "skipped, as only a node's translation, rotation, scale and weights can be animated");
      continue;
    }
    Track track{.node = target["node"].index_in(document["nodes"]), .property = *property};
    std::size_t elements = 1;
    if (property == Property::weights) {
      const Json mesh = document["nodes"].at(track.node)["mesh"];
      elements = mesh ? meshes[mesh.index_in(document["meshes"])].target_count : 0;
    }
    if (elements == 0) {
      document.warn(target, "skipped, as the node has no morph targets");
    } else if (!taken.emplace(track.node, track.property).second) {
      document.warn(target, "skipped, as an earlier channel of the clip has the same target");
    } else {
      document.spend(channel, sizeof(Track));
      read_keys(document, sampler, elements, track);
      clip.tracks.push_back(std::move(track));
    }
  }
  return clip;
}

}  // namespace

void read_skins(Document& document, ModelData& model) {
  for (const Json skin : document["skins"].items()) {
    model.skins.push_back(read_skin(document, skin));
  }
}

void read_clips(Document& document, std::span<const FileMesh> meshes, ModelData& model) {
  for (const Json clip : document["animations"].items()) {
    model.clips.push_back(read_clip(document, clip, meshes));
  }
}

}  // namespace myriad::formats::gltf
