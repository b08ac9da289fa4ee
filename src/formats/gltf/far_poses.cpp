// A node's rotation and scale are floats, and their rounding moves descendants that lie far from it. Where a root turns
// or scales map coordinates, they move by decimetres. Such a node gets its pose as a matrix of doubles.
#include <algorithm>
#include <glm/gtc/quaternion.hpp>

#include "formats/gltf/reader.hpp"
#include "scene/model_data.hpp"
#include "scene/pose.hpp"

namespace myriad::formats::gltf {
namespace {

using Index = ModelData::Index;

/// In the parent's units. Nearer than this, rounding moves a child by less than a hundredth of one.
constexpr double far_out = 1e5;

bool is_far_out(const ModelData::Node& node) {
  return glm::length(node.matrix ? DVec3{(*node.matrix)[3]} : node.position) > far_out;
}

DMat4 exact_pose(Json json, const ModelData::Node& node) {
  const auto [x, y, z, w] = json["rotation"].numbers_or<4>({0, 0, 0, 1});
  detail::DMat3 basis = detail::quarter_turn_of(node.rotation)
                            ? detail::DMat3{detail::basis_of(node.rotation, Vec3{1}, Vec3{0})}
                            : glm::mat3_cast(glm::normalize(glm::dquat::wxyz(w, x, y, z)));
  const std::array<double, 3> scale = json["scale"].numbers_or<3>({1, 1, 1});
  for (int axis = 0; axis < 3; ++axis) {
    basis[axis] *= scale[static_cast<std::size_t>(axis)];
  }
  return detail::matrix_of(basis, node.position);
}

}  // namespace

void keep_far_poses_exact(const Document& document, ModelData& model) {
  if (std::ranges::none_of(model.nodes, is_far_out)) {
    return;
  }
  const std::vector<Index> parents = detail::parents_of(model.nodes);
  const std::vector<bool> animated = detail::animated_nodes(model);
  std::vector<bool> done(model.nodes.size());
  for (Index start = 0; start < model.nodes.size(); ++start) {
    Index above = is_far_out(model.nodes[start]) ? parents[start] : detail::none;
    for (; above != detail::none && !done[above]; above = parents[above]) {
      done[above] = true;
      ModelData::Node& node = model.nodes[above];
      if (node.matrix || animated[above]) {
        continue;
      }
      const DMat4 exact = exact_pose(document["nodes"].at(above), node);
      if (exact != matrix_of(node.position, node.rotation, node.scale)) {
        node.matrix = exact;
        node.position = DVec3{0};
        node.rotation = no_rotation;
        node.scale = Vec3{1};
      }
    }
  }
}

}  // namespace myriad::formats::gltf
