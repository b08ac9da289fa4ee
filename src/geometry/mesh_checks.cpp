#include "geometry/mesh_checks.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cmath>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "geometry/mesh_access.hpp"

namespace myriad::geometry {
namespace {

template <class Value>
bool is_finite(const Value& value) {
  const auto components = std::bit_cast<std::array<float, sizeof(Value) / sizeof(float)>>(value);
  return std::ranges::all_of(components, [](float component) { return std::isfinite(component); });
}

bool is_finite(const JointWeights& influences) { return is_finite(influences.weights); }

template <class Value>
void check_attribute(std::string_view name, const std::vector<Value>& values, std::size_t vertex_count) {
  if (!values.empty() && values.size() != vertex_count) {
    fail(ErrorCode::invalid_argument, "the mesh has {} {} for {} positions; give one for each, or none", values.size(),
         name, vertex_count);
  }
  const auto bad = std::ranges::find_if(values, [](const Value& value) { return !is_finite(value); });
  if (bad != values.end()) {
    fail(ErrorCode::invalid_argument, "the mesh's {}[{}] is not finite", name, bad - values.begin());
  }
}

void check_skin(const char* name, const std::vector<JointWeights>& skin, std::size_t vertex_count) {
  check_attribute(name, skin, vertex_count);
  const auto bad =
      std::ranges::find_if(skin, [](const JointWeights& vertex) { return glm::min(vertex.weights, 0.F) != Vec4{0}; });
  if (bad != skin.end()) {
    fail(ErrorCode::invalid_argument, "the mesh's {}[{}] has a negative weight", name, bad - skin.begin());
  }
}

void check_deformation(const MeshData& mesh) {
  const std::size_t vertex_count = mesh.positions.size();
  if (mesh.skin0.empty() && !mesh.skin1.empty()) {
    fail(ErrorCode::invalid_argument, "the mesh has skin1 but no skin0; the first four joints go in skin0");
  }
  check_skin("skin0", mesh.skin0, vertex_count);
  check_skin("skin1", mesh.skin1, vertex_count);
  for (std::size_t index = 0; index < mesh.morph_targets.size(); ++index) {
    const MorphTarget& target = mesh.morph_targets[index];
    const std::string name = "morph_targets[" + std::to_string(index) + "].";
    check_attribute(name + "positions", target.positions, vertex_count);
    check_attribute(name + "normals", target.normals, vertex_count);
    check_attribute(name + "tangents", target.tangents, vertex_count);
  }
}

void check_count(const MeshData& mesh) {
  const std::size_t count = corner_count(mesh);
  const char* counted = mesh.indices.empty() ? "positions and no indices" : "indices";
  if (mesh.topology == Topology::triangles && count % 3 != 0) {
    fail(ErrorCode::invalid_argument, "the mesh has {} {}, but triangles need a multiple of 3", count, counted);
  }
  if (mesh.topology == Topology::lines && count % 2 != 0) {
    fail(ErrorCode::invalid_argument, "the mesh has {} {}, but lines need a multiple of 2", count, counted);
  }
}

// The finaliser of SplitMix64.
std::uint64_t mixed(std::uint64_t value) {
  value = (value ^ (value >> 30U)) * 0xbf58476d1ce4e5b9U;
  value = (value ^ (value >> 27U)) * 0x94d049bb133111ebU;
  return value ^ (value >> 31U);
}

std::uint64_t hash_of(const Vec3& position) {
  const auto bits = std::bit_cast<std::array<std::uint32_t, 3>>(position + 0.F);  // -0 becomes 0
  return mixed(mixed(bits[0] | (std::uint64_t{bits[1]} << 32U)) + bits[2]);
}

}  // namespace

void validate(std::string_view name, const Attribute& attribute, std::size_t vertex_count) {
  if (name.empty() || !is_utf8(name)) {
    fail(ErrorCode::invalid_argument, "an attribute needs a name, in UTF-8");
  }
  if (attribute.components < 1 || attribute.components > 4) {
    fail(ErrorCode::invalid_argument, "the attribute \"{}\" has {} components, but may have 1 to 4", name,
         unsigned{attribute.components});
  }
  const auto [count, bytes] =
      std::visit([](const auto& values) { return std::pair{values.size(), sizeof values[0]}; }, attribute.values);
  if (count != vertex_count * attribute.components) {
    fail(ErrorCode::invalid_argument, "the attribute \"{}\" has {} values, but {} positions need {} each", name, count,
         vertex_count, unsigned{attribute.components});
  }
  if (attribute.normalized && bytes > 2) {
    fail(ErrorCode::invalid_argument, "the attribute \"{}\" is normalized, which only integers of 8 or 16 bits can be",
         name);
  }
}

void validate(const MeshData& mesh) {
  const std::size_t vertex_count = mesh.positions.size();
  if (std::max(vertex_count, mesh.indices.size()) > std::numeric_limits<std::uint32_t>::max()) {
    fail(ErrorCode::limit, "the mesh has {} positions and {} indices; both counts must fit 32 bits", vertex_count,
         mesh.indices.size());
  }
  check_count(mesh);
  check_attribute("positions", mesh.positions, vertex_count);
  check_attribute("normals", mesh.normals, vertex_count);
  check_attribute("tangents", mesh.tangents, vertex_count);
  check_attribute("uv0", mesh.uv0, vertex_count);
  check_attribute("uv1", mesh.uv1, vertex_count);
  check_attribute("colors", mesh.colors, vertex_count);
  check_attribute("custom0", mesh.custom0, vertex_count);
  check_attribute("custom1", mesh.custom1, vertex_count);
  check_deformation(mesh);
  for (const auto& [name, attribute] : mesh.attributes) {
    validate(name, attribute, vertex_count);
  }
  const auto bad = std::ranges::find_if(mesh.indices, [&](std::uint32_t index) { return index >= vertex_count; });
  if (bad != mesh.indices.end()) {
    fail(ErrorCode::invalid_argument, "the mesh's indices[{}] is {}, past its {} positions", bad - mesh.indices.begin(),
         *bad, vertex_count);
  }
}

bool is_closed(const MeshData& mesh, std::size_t draw_count, JobRunner& jobs) {
  if (mesh.topology != Topology::triangles || draw_count < 3) {
    return false;
  }
  const auto corner = [&](std::size_t place) { return hash_of(mesh.positions[vertex_at(mesh, place)]); };
  // An edge adds what its reverse takes away.
  const auto edge = [](std::uint64_t from, std::uint64_t to) { return mixed(from + 3 * to) - mixed(to + 3 * from); };
  std::atomic<std::uint64_t> sum = 0;
  parallel_for(jobs, draw_count / 3, 1U << 14U, [&](std::size_t begin, std::size_t end) {
    std::uint64_t own = 0;
    for (std::size_t first = 3 * begin; first < 3 * end; first += 3) {
      const std::uint64_t a = corner(first);
      const std::uint64_t b = corner(first + 1);
      const std::uint64_t c = corner(first + 2);
      own += edge(a, b) + edge(b, c) + edge(c, a);
    }
    sum += own;
  });
  return sum == 0;
}

Bounds bounds_of(std::span<const Vec3> positions) {
  Vec3 min{std::numeric_limits<float>::infinity()};
  Vec3 max = -min;
  for (const Vec3& position : positions) {
    min = glm::min(min, position);
    max = glm::max(max, position);
  }
  return {min, max};
}

}  // namespace myriad::geometry
