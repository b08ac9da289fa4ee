#include "render/mirror/vertex_format.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <glm/geometric.hpp>

namespace myriad::render {
namespace {

constexpr std::uint32_t attribute_words = 2;  // normals take half that, and custom ones and sets of joints twice
/// OpenGL reserves the next index.
constexpr std::size_t most_vertices_for_short_indices = 0xffff;
/// They then lie in a slab of the usual size, where a record can count them in 32 bits.
constexpr std::size_t most_short_indices = 1U << 24U;

std::int16_t nearest(float value) { return static_cast<std::int16_t>(value + (value < 0 ? -0.49F : 0.49F)); }

/// Folded onto a square, whose four corners are all -Z: one of them is left to mean no normal. See `unfolded_normal`.
std::array<std::int16_t, 2> pack_normal(Vec3 normal) {
  constexpr std::array<std::int16_t, 2> none{-32767, -32767};
  const float sum = std::abs(normal.x) + std::abs(normal.y) + std::abs(normal.z);
  if (sum <= 1e-18F) {
    return none;
  }
  Vec2 point = Vec2{normal} / sum;
  if (normal.z < 0) {
    point = {std::copysign(1 - std::abs(point.y), point.x), std::copysign(1 - std::abs(point.x), point.y)};
  }
  const std::array packed{nearest(32767 * point.x), nearest(32767 * point.y)};
  return packed != none ? packed : std::array<std::int16_t, 2>{32767, 32767};
}

std::array<std::int16_t, 4> pack_tangent(Vec3 direction, float sign) {
  const float length = glm::length(direction);
  const Vec3 scaled = length > 1e-18F ? direction * (32767 / length) : Vec3{0};
  return {nearest(scaled.x), nearest(scaled.y), nearest(scaled.z), nearest(sign < 0 ? -32767 : 32767)};
}

std::array<std::uint16_t, 4> pack_color(const Color& color) {
  const auto level = [](float value) {
    return static_cast<std::uint16_t>((std::clamp(value, 0.0F, 1.0F) * 65535) + 0.49F);
  };
  return {level(color.r), level(color.g), level(color.b), level(color.a)};
}

/// 1 for positions alone, 2 with normals, and 3 with tangents too.
std::uint32_t morph_kinds(const MeshData& mesh) {
  std::uint32_t kinds = 1;
  for (const MorphTarget& target : mesh.morph_targets) {
    kinds = std::max({kinds, target.normals.empty() ? 1U : 2U, target.tangents.empty() ? 1U : 3U});
  }
  return kinds;
}

}  // namespace

std::uint32_t morph_rows(const MeshData& mesh) {
  return static_cast<std::uint32_t>(mesh.morph_targets.size()) * morph_kinds(mesh);
}

void pack_morphs(const MeshData& mesh, Range vertices, std::span<std::byte> out) {
  constexpr std::array all_kinds{&MorphTarget::positions, &MorphTarget::normals, &MorphTarget::tangents};
  const auto kinds = std::span{all_kinds}.first(morph_kinds(mesh));
  auto* row = reinterpret_cast<Vec4*>(out.data());
  for (std::uint32_t vertex = vertices.first; vertex < vertices.end(); ++vertex) {
    for (const MorphTarget& target : mesh.morph_targets) {
      for (const auto kind : kinds) {
        *row++ = {(target.*kind).empty() ? Vec3{0} : (target.*kind)[vertex], 0};
      }
    }
  }
}

VertexFormat VertexFormat::of(const MeshData& mesh) {
  const bool normals = mesh.topology == Topology::triangles && !mesh.normals.empty();
  return {normals,
          normals && !mesh.tangents.empty(),
          !mesh.uv0.empty(),
          !mesh.uv1.empty(),
          !mesh.colors.empty(),
          !mesh.custom0.empty(),
          !mesh.custom1.empty(),
          !mesh.skin0.empty(),
          !mesh.skin1.empty(),
          !mesh.morph_targets.empty(),
          mesh.positions.size() <= most_vertices_for_short_indices && mesh.indices.size() <= most_short_indices};
}

std::uint32_t VertexFormat::words() const {
  return (normals ? 4 : 3) + attribute_words * static_cast<std::uint32_t>(std::ranges::count(
                                                   std::array{tangents, uv0, uv1, colors, custom0, custom0, custom1,
                                                              custom1, skin0, skin0, skin1, skin1, morphs},
                                                   true));
}

gpu::VertexStream VertexFormat::stream() const {
  using enum gpu::VertexType;
  gpu::VertexStream layout{{{1, float3}}};
  std::uint32_t location = 2;
  for (const auto& [present, type] :
       {std::pair{normals, snorm16x2}, std::pair{tangents, snorm16x4}, std::pair{uv0, float2}, std::pair{uv1, float2},
        std::pair{colors, unorm16x4}, std::pair{custom0, float4}, std::pair{custom1, float4},
        std::pair{skin0, uint16x4}, std::pair{skin0, unorm16x4}, std::pair{skin1, uint16x4},
        std::pair{skin1, unorm16x4}, std::pair{morphs, uint2}}) {
    if (present) {
      layout.attributes.push_back({location, type});
    }
    ++location;
  }
  return layout;
}

void VertexFormat::pack(const MeshData& mesh, Range vertices, std::uint32_t first_morph_row,
                        std::span<std::byte> out) const {
  const std::uint32_t rows_of_vertex = morph_rows(mesh);
  const auto morph_shape = static_cast<std::uint32_t>(mesh.morph_targets.size() << 2U) | morph_kinds(mesh);
  std::byte* next = out.data();
  const auto put = [&](const auto& value) {
    std::memcpy(next, &value, sizeof value);
    next += sizeof value;
  };
  for (std::uint32_t vertex = vertices.first; vertex < vertices.end(); ++vertex) {
    put(mesh.positions[vertex]);
    if (normals) {
      put(pack_normal(mesh.normals[vertex]));
    }
    if (tangents) {
      put(pack_tangent(Vec3{mesh.tangents[vertex]}, mesh.tangents[vertex].w));
    }
    if (uv0) {
      put(mesh.uv0[vertex]);
    }
    if (uv1) {
      put(mesh.uv1[vertex]);
    }
    if (colors) {
      put(pack_color(mesh.colors[vertex]));
    }
    if (custom0) {
      put(mesh.custom0[vertex]);
    }
    if (custom1) {
      put(mesh.custom1[vertex]);
    }
    if (skin0) {
      const Vec4 more = skin1 ? mesh.skin1[vertex].weights : Vec4{0};
      const float total = std::max(glm::dot(mesh.skin0[vertex].weights + more, Vec4{1}), 1e-30F);
      const auto put_set = [&](const JointWeights& set) {
        const Vec4 shares = set.weights / total;
        std::array joints = set.joints;  // one with no weight may name a joint that the skin lacks
        for (int lane = 0; lane < 4; ++lane) {
          if (shares[lane] <= 0) {
            joints[static_cast<std::size_t>(lane)] = 0;
          }
        }
        put(joints);
        put(pack_color({shares.x, shares.y, shares.z, shares.w}));
      };
      put_set(mesh.skin0[vertex]);
      if (skin1) {
        put_set(mesh.skin1[vertex]);
      }
    }
    if (morphs) {
      put(std::array{first_morph_row + (vertex * rows_of_vertex), morph_shape});
    }
  }
}

}  // namespace myriad::render
