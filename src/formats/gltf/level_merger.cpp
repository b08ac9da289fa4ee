#include "formats/gltf/level_merger.hpp"

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>
#include <numeric>

#include "geometry/mesh_checks.hpp"

namespace myriad::formats::gltf {
namespace {

DMat4 pose_of(const ModelData::Node& node) {
  return node.matrix ? *node.matrix : matrix_of(node.position, node.rotation, node.scale);
}

/// Whether it and its inverse are small enough to transform floats without overflow. False for NaN.
bool is_well_conditioned(const DMat4& matrix) {
  const auto is_small = [](const DMat4& tested) {
    return std::ranges::all_of(std::bit_cast<std::array<double, 16>>(tested),
                               [](double value) { return std::abs(value) < 1e9; });
  };
  return is_small(matrix) && is_small(glm::inverse(matrix));
}

double size_of(const Bounds& bounds) { return bounds.empty() ? 0 : glm::length(bounds.size()); }

double mismatch(const Bounds& first, const Bounds& second) {
  return glm::distance(first.min, second.min) + glm::distance(first.max, second.max);
}

/// Whether it moves no point in `bounds` by more than rounding would.
bool is_near_identity(const DMat4& matrix, const Bounds& bounds) {
  constexpr double tolerance = 1e-5;
  for (int axis = 0; axis < 3; ++axis) {
    if (glm::distance(matrix[axis], DMat4{1}[axis]) > tolerance) {
      return false;
    }
  }
  return glm::length(DVec3{matrix[3]}) <= tolerance * size_of(bounds);
}

Vec3 turned(const glm::dmat3& matrix, Vec3 direction) {
  const DVec3 result = matrix * DVec3{direction};
  return result == DVec3{0} ? direction : Vec3{glm::normalize(result)};
}

template <class Direction>
void turn_deltas(const glm::dmat3& matrix, const std::vector<Direction>& directions, std::vector<Vec3>& deltas) {
  for (std::size_t vertex = 0; vertex < deltas.size(); ++vertex) {
    const Vec3 from{directions[vertex]};
    deltas[vertex] = turned(matrix, from + deltas[vertex]) - turned(matrix, from);
  }
}

void transform(MeshData& mesh, const DMat4& matrix) {
  const glm::dmat3 linear{matrix};
  const glm::dmat3 for_normals = glm::transpose(glm::inverse(linear));
  const bool mirrors = glm::determinant(linear) < 0;
  for (Vec3& position : mesh.positions) {
    position = Vec3{glm::clamp(matrix * glm::dvec4{position, 1}, -unbounded, unbounded)};
  }
  for (MorphTarget& target : mesh.morph_targets) {
    for (Vec3& delta : target.positions) {
      delta = Vec3{glm::clamp(linear * DVec3{delta}, -unbounded, unbounded)};
    }
    turn_deltas(for_normals, mesh.normals, target.normals);
    turn_deltas(linear, mesh.tangents, target.tangents);
  }
  for (Vec3& normal : mesh.normals) {
    normal = turned(for_normals, normal);
  }
  for (Vec4& tangent : mesh.tangents) {
    tangent = {turned(linear, Vec3{tangent}), mirrors ? -tangent.w : tangent.w};
  }
  if (mirrors && mesh.topology == Topology::triangles) {
    if (mesh.indices.empty()) {
      mesh.indices.resize(mesh.positions.size());
      std::iota(mesh.indices.begin(), mesh.indices.end(), 0);
    }
    for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
      std::swap(mesh.indices[first + 1], mesh.indices[first + 2]);
    }
  }
}

}  // namespace

const char* LevelMerger::merge(Index finest, std::span<const Coarser> coarser, std::span<const float> limits) {
  // Children that only the finest has are attachments, which every level keeps.
  const bool with_children = model_.nodes[finest].parts.empty() || std::ranges::any_of(coarser, [&](Coarser level) {
                               return !model_.nodes[level.node].children.empty();
                             });
  std::vector<Pieces> levels{collect(finest, with_children)};
  const Bounds whole = bounds_of(levels[0]);
  for (const Coarser level : coarser) {
    place(levels.emplace_back(collect(level.node, with_children)), finest, level, whole);
  }
  for (Pieces& level : levels) {
    for (Piece& piece : level) {
      if (model_.nodes[piece.node].skin) {  // only its joints place it
        piece.finest_from_mesh = DMat4{1};
      }
    }
  }
  if (const char* obstacle = find_obstacle(levels)) {
    return obstacle;
  }

  // Each part follows one of the level before: with the same material if it can, else the first that is free.
  std::vector<Pieces> chains;
  for (const Piece& piece : levels[0]) {
    chains.push_back({piece});
  }
  for (std::size_t level = 1; level < levels.size(); ++level) {
    const auto is_open = [&](const Pieces& chain) { return chain.size() == level; };
    std::multimap<std::optional<Index>, Pieces*> open;
    for (Pieces& chain : chains) {
      if (is_open(chain)) {
        open.emplace(chain.back().part.material, &chain);
      }
    }
    Pieces unmatched;
    for (const Piece& piece : levels[level]) {
      const auto match = open.lower_bound(piece.part.material);
      if (match != open.end() && match->first == piece.part.material) {
        open.extract(match).mapped()->push_back(piece);
      } else {
        unmatched.push_back(piece);
      }
    }
    auto next = chains.begin();
    for (const Piece& piece : unmatched) {
      next = std::find_if(next, chains.end(), is_open);
      next->push_back(piece);
    }
  }
  for (const Pieces& chain : chains) {
    const Index group = add_group(chain, limits, size_of(whole));
    model_.nodes[chain[0].node].parts[chain[0].slot] = {
        .material = chain[0].part.material, .levels = group, .swaps = chain[0].part.swaps};
  }
  return nullptr;
}

LevelMerger::Pieces LevelMerger::collect(Index root, bool with_children) {
  Pieces pieces;
  std::vector<std::pair<Index, DMat4>> pending{{root, DMat4{1}}};
  while (!pending.empty()) {
    const auto [index, root_from_node] = pending.back();
    pending.pop_back();
    const ModelData::Node& node = model_.nodes[index];
    // Many groups can name one large tree. The budget bounds that work.
    document_.spend(document_["nodes"].at(root), (node.parts.size() + 1) * sizeof(Piece));
    for (std::size_t slot = 0; slot < node.parts.size(); ++slot) {
      pieces.push_back({index, slot, node.parts[slot], root_from_node});
    }
    for (auto child = node.children.rbegin(); with_children && child != node.children.rend(); ++child) {
      pending.emplace_back(*child, root_from_node * pose_of(model_.nodes[*child]));
    }
  }
  return pieces;
}

void LevelMerger::place(Pieces& level, Index finest, Coarser coarser, const Bounds& whole) {
  const DMat4 own = pose_of(model_.nodes[coarser.node]);
  const DMat4 finests = pose_of(model_.nodes[finest]);
  if (!coarser.is_child && own == finests) {
    return;
  }
  const DMat4 finest_from_level = coarser.is_child ? own : glm::inverse(finests) * own;
  // A level with no pose of its own is often shared by objects in many places, and means "where the finest is".
  if (own == DMat4{1} && !(mismatch(bounds_of(level, finest_from_level), whole) < mismatch(bounds_of(level), whole))) {
    return;
  }
  for (Piece& piece : level) {
    piece.finest_from_mesh = finest_from_level * piece.finest_from_mesh;
  }
}

const char* LevelMerger::find_obstacle(std::span<const Pieces> levels) const {
  for (std::size_t level = 0; level < levels.size(); ++level) {
    if (level > 0 && levels[level].size() > levels[level - 1].size()) {
      return "a coarser level has more primitives than the one before";
    }
    for (const Piece& piece : levels[level]) {
      const Piece& first = levels[0][0];
      const std::vector<Mat4>& copies = model_.nodes[piece.node].copies;
      if (!piece.part.mesh) {
        return "its levels hold levels of their own";
      }
      if (model_.nodes[piece.node].skin != model_.nodes[first.node].skin) {
        return "its levels have different skins";
      }
      if (!is_well_conditioned(piece.finest_from_mesh)) {
        return "a level's transform cannot be undone";
      }
      if (piece.slot == 0 && (copies != model_.nodes[first.node].copies ||
                              (!copies.empty() && piece.finest_from_mesh != first.finest_from_mesh))) {
        return "its levels have different instances";
      }
    }
  }
  return nullptr;
}

LevelMerger::Index LevelMerger::add_group(const Pieces& chain, std::span<const float> limits, double whole_size) {
  const DMat4 first_from_finest = glm::inverse(chain[0].finest_from_mesh);
  ModelData::LevelGroup group{.metric = LevelMetric::screen_size};
  Bounds bounds;
  for (const Piece& piece : chain) {
    const Index mesh = moved_mesh(*piece.part.mesh, first_from_finest * piece.finest_from_mesh);
    bounds.include(bounds_of(mesh));
    // A level that names no material follows the object's, also when that is changed later.
    group.levels.push_back({mesh, piece.part.material == chain[0].part.material ? std::nullopt : piece.part.material});
  }
  const double size = size_of(bounds.transformed(chain[0].finest_from_mesh));
  const double share = size > 0 && whole_size > 0 ? std::clamp(size / whole_size, 1e-6, 1e6) : 1;
  for (std::size_t level = 0; level < std::min(chain.size(), limits.size()); ++level) {
    // Each group measures from its own centre, so one that has no coarser level stays a little longer, to leave no
    // hole.
    const double limit = level + 1 == chain.size() ? limits[level] / (1.0 + limits[level]) : limits[level];
    const float before = level == 0 ? std::numeric_limits<float>::max() : group.levels[level - 1].limit;
    group.levels[level].limit = std::min(static_cast<float>(limit * share), std::nextafter(before, 0.0F));
  }
  if (chain.size() <= limits.size()) {
    if (!empty_mesh_) {
      empty_mesh_ = add_mesh({.name = "empty level"});
    }
    group.levels.push_back({.mesh = *empty_mesh_});
  }

  decltype(groups_)::key_type key;
  for (const ModelData::Level& level : group.levels) {
    key.emplace_back(level.mesh, level.material, level.limit);
  }
  const auto [entry, is_new] = groups_.try_emplace(key, static_cast<Index>(model_.level_groups.size()));
  if (is_new) {
    model_.level_groups.push_back(std::move(group));
  }
  return entry->second;
}

const Bounds& LevelMerger::bounds_of(Index mesh) {
  const auto [entry, is_new] = bounds_.try_emplace(mesh);
  if (is_new) {
    entry->second = geometry::bounds_of(model_.meshes[mesh].data.positions);
  }
  return entry->second;
}

Bounds LevelMerger::bounds_of(const Pieces& pieces, const DMat4& moved_by) {
  Bounds bounds;
  for (const Piece& piece : pieces) {
    if (piece.part.mesh) {
      bounds.include(bounds_of(*piece.part.mesh).transformed(moved_by * piece.finest_from_mesh));
    }
  }
  return bounds;
}

LevelMerger::Index LevelMerger::moved_mesh(Index mesh, const DMat4& matrix) {
  if (is_near_identity(matrix, bounds_of(mesh))) {
    return mesh;
  }
  const auto [entry, is_new] = moved_.try_emplace({mesh, std::bit_cast<std::array<float, 16>>(Mat4{matrix})});
  if (is_new) {
    const MeshData& data = model_.meshes[mesh].data;
    const std::size_t largest_vertex = (2 * sizeof(Vec3)) + sizeof(Vec4) + (2 * sizeof(Vec2)) + sizeof(Color) +
                                       (data.skin0.empty() ? 0 : 2 * sizeof(JointWeights)) +
                                       (data.morph_targets.size() * 3 * sizeof(Vec3)) +
                                       (data.attributes.size() * sizeof(Vec4));
    document_.spend(document_["nodes"], (data.positions.size() * largest_vertex) +
                                            (data.indices.size() * sizeof(std::uint32_t)) +
                                            model_.meshes[mesh].name.size());
    entry->second =
        add_mesh({.name = model_.meshes[mesh].name, .data = data, .properties = model_.meshes[mesh].properties});
    transform(model_.meshes.back().data, matrix);
  }
  return entry->second;
}

LevelMerger::Index LevelMerger::add_mesh(ModelData::Mesh mesh) {
  model_.meshes.push_back(std::move(mesh));
  return static_cast<Index>(model_.meshes.size() - 1);
}

}  // namespace myriad::formats::gltf
