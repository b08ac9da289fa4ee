// A primitive's joints, weights and morph targets.
#include <algorithm>

#include "formats/gltf/primitive.hpp"

namespace myriad::formats::gltf {
namespace {

bool is_weightless(const JointWeights& set) { return set.weights == Vec4{0}; }

}  // namespace

bool keep_if_heavier(MeshData& data, std::size_t vertex, std::uint16_t joint, float weight) {
  JointWeights* lightest_set = &data.skin0[vertex];
  int lightest = 0;
  for (JointWeights* set : {&data.skin0[vertex], &data.skin1[vertex]}) {
    for (int slot = 0; slot < 4; ++slot) {
      if (set->weights[slot] < lightest_set->weights[lightest]) {
        lightest_set = set;
        lightest = slot;
      }
    }
  }
  const float lost = std::min(weight, lightest_set->weights[lightest]);
  if (weight > lost) {
    lightest_set->joints[lightest] = joint;
    lightest_set->weights[lightest] = weight;
  }
  return lost > 0;
}

std::vector<SkinSet> skin_sets(Json attributes) {
  std::vector<SkinSet> sets;
  for (;;) {
    const std::string joints = "JOINTS_" + std::to_string(sets.size());
    const std::string weights = "WEIGHTS_" + std::to_string(sets.size());
    if (!attributes[joints] && !attributes[weights]) {
      return sets;
    }
    sets.push_back({attributes[joints].required(), attributes[weights].required()});
  }
}

void PrimitiveReader::read_skin(Json attributes, const Vertices& vertices, MeshData& data) {
  const std::vector<SkinSet> sets = skin_sets(attributes);
  if (sets.empty()) {
    return;
  }
  const std::size_t count = data.positions.size();
  document_.spend(attributes, 2 * count * sizeof(JointWeights));
  data.skin0.resize(count);
  data.skin1.resize(count);
  // Joints with weight move to the front, so a file's unused slots and sets cost nothing, whatever they hold.
  bool lost_joints = false;
  for (const SkinSet& set : sets) {
    const auto joints = read_finite<Vec4>(set.joints, "VEC4", encoding::uint8 | encoding::uint16, vertices);
    const auto weights = read_finite<Vec4>(set.weights, "VEC4", encoding::float32 | encoding::unorm, vertices);
    for (std::size_t vertex = 0; vertex < count; ++vertex) {
      for (int slot = 0; slot < 4; ++slot) {
        const float weight = weights[vertex][slot];
        if (weight < 0) {
          set.weights.fail("accessors[{}] holds a negative weight, {}", set.weights.integer(), weight);
        }
        lost_joints |= keep_if_heavier(data, vertex, static_cast<std::uint16_t>(joints[vertex][slot]), weight);
      }
    }
  }
  if (lost_joints) {
    document_.warn(attributes, "some vertices have more than 8 joints, and keep the 8 heaviest");
  }
  if (std::ranges::any_of(data.skin0, is_weightless)) {
    document_.warn(sets[0].weights, "some vertices have no weight at all, and follow the skin's first joint");
    std::ranges::replace_if(data.skin0, is_weightless, JointWeights{.weights = {1, 0, 0, 0}});
  }
  if (std::ranges::all_of(data.skin1, is_weightless)) {
    data.skin1 = std::vector<JointWeights>{};
  }
}

void PrimitiveReader::read_targets(Json targets, const Vertices& vertices, MeshData& data) {
  using namespace encoding;
  const Encodings directions = float32 | (quantized_ ? snorm : 0);
  const Encodings places = directions | (quantized_ ? int8 | int16 : 0);
  document_.spend(targets, targets.size() * sizeof(MorphTarget));
  for (const Json json : targets.items()) {
    MorphTarget& target = data.morph_targets.emplace_back();
    for (const auto& [name, deltas] : json.members()) {
      if (name == "POSITION") {
        target.positions = read_finite<Vec3>(deltas, "VEC3", places, vertices);
      } else if (name == "NORMAL" && !data.normals.empty()) {
        target.normals = read_finite<Vec3>(deltas, "VEC3", directions, vertices);
      } else if (name == "TANGENT" && !data.tangents.empty()) {
        target.tangents = read_finite<Vec3>(deltas, "VEC3", directions, vertices);
      } else if (name.starts_with("TEXCOORD_") || name.starts_with("COLOR_")) {
        document_.warn(deltas, "skipped, as only positions, normals and tangents can morph");
      } else {
        document_.leave_out(deltas, "only positions, and the mesh's normals and tangents, can morph", name);
      }
    }
  }
}

}  // namespace myriad::formats::gltf
