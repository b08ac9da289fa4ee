#include "render/mirror/vertex_format.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <glm/geometric.hpp>

namespace myriad::render {
namespace {

constexpr std::uint32_t attribute_bytes = 8;  // the custom ones take twice that

std::array<std::int16_t, 4> pack_direction(Vec3 direction, float sign) {
  const float length = glm::length(direction);
  const Vec3 scaled = length > 1e-18F ? direction * (32767 / length) : Vec3{0};
  const auto nearest = [](float value) { return static_cast<std::int16_t>(value + (value < 0 ? -0.49F : 0.49F)); };
  return {nearest(scaled.x), nearest(scaled.y), nearest(scaled.z), nearest(sign < 0 ? -32767 : 32767)};
}

std::array<std::uint16_t, 4> pack_color(const Color& color) {
  const auto nearest = [](float value) {
    return static_cast<std::uint16_t>((std::clamp(value, 0.0F, 1.0F) * 65535) + 0.49F);
  };
  return {nearest(color.r), nearest(color.g), nearest(color.b), nearest(color.a)};
}

}  // namespace

VertexFormat VertexFormat::of(const MeshData& mesh) {
  const bool normals = mesh.topology == Topology::triangles && !mesh.normals.empty();
  return {normals,
          normals && !mesh.tangents.empty(),
          !mesh.uv0.empty(),
          !mesh.uv1.empty(),
          !mesh.colors.empty(),
          !mesh.custom0.empty(),
          !mesh.custom1.empty()};
}

std::uint32_t VertexFormat::stride() const {
  return attribute_bytes *
         static_cast<std::uint32_t>(std::ranges::count(
             std::array{normals, tangents, uv0, uv1, colors, custom0, custom0, custom1, custom1}, true));
}

gpu::VertexStream VertexFormat::stream() const {
  using enum gpu::VertexType;
  gpu::VertexStream layout;
  std::uint32_t location = 2;
  for (const auto& [present, type] :
       {std::pair{normals, snorm16x4}, std::pair{tangents, snorm16x4}, std::pair{uv0, float2}, std::pair{uv1, float2},
        std::pair{colors, unorm16x4}, std::pair{custom0, float4}, std::pair{custom1, float4}}) {
    if (present) {
      layout.attributes.push_back({location, type});
    }
    ++location;
  }
  return layout;
}

void VertexFormat::pack(const MeshData& mesh, Range vertices, std::span<std::byte> out) const {
  std::byte* next = out.data();
  const auto put = [&](const auto& value) {
    std::memcpy(next, &value, sizeof value);
    next += sizeof value;
  };
  for (std::uint32_t vertex = vertices.first; vertex < vertices.end(); ++vertex) {
    if (normals) {
      put(pack_direction(mesh.normals[vertex], 1));
    }
    if (tangents) {
      put(pack_direction(Vec3{mesh.tangents[vertex]}, mesh.tangents[vertex].w));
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
  }
}

}  // namespace myriad::render
