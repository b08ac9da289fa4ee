#include "bench/geodesic.hpp"

#include <array>
#include <glm/geometric.hpp>
#include <map>
#include <numbers>

namespace myriad::cli {
namespace {

constexpr float phi = std::numbers::phi_v<float>;
constexpr std::array<Vec3, 12> corners{{{-1, phi, 0},
                                        {1, phi, 0},
                                        {-1, -phi, 0},
                                        {1, -phi, 0},
                                        {0, -1, phi},
                                        {0, 1, phi},
                                        {0, -1, -phi},
                                        {0, 1, -phi},
                                        {phi, 0, -1},
                                        {phi, 0, 1},
                                        {-phi, 0, -1},
                                        {-phi, 0, 1}}};
constexpr std::array<std::array<std::size_t, 3>, 20> faces{
    {{0, 11, 5},  {0, 5, 1},  {0, 1, 7},  {0, 7, 10}, {0, 10, 11}, {1, 5, 9}, {5, 11, 4},
     {11, 10, 2}, {10, 7, 6}, {7, 1, 8},  {3, 9, 4},  {3, 4, 2},   {3, 2, 6}, {3, 6, 8},
     {3, 8, 9},   {4, 9, 5},  {2, 4, 11}, {6, 2, 10}, {8, 6, 7},   {9, 8, 1}}};

/// A point as whole-number weights of the corners, which is the same from both faces that share an edge.
using Weights = std::array<std::uint32_t, corners.size()>;

}  // namespace

MeshData geodesic_sphere(std::uint32_t cuts) {
  constexpr std::uint32_t unset = 0xffffffff;
  const std::size_t squares = std::size_t{cuts} * cuts;
  const std::size_t row_length = std::size_t{cuts} + 1;
  MeshData mesh;
  mesh.positions.reserve((10 * squares) + 2);
  mesh.indices.reserve(60 * squares);
  std::map<Weights, std::uint32_t> on_edges;

  for (const auto& face : faces) {
    std::vector<std::uint32_t> on_face(row_length * row_length, unset);
    const auto add_corner = [&](std::uint32_t row, std::uint32_t column) {
      std::uint32_t& index = on_face[(row * row_length) + column];
      if (index == unset) {
        Weights weights{};
        weights[face[0]] = cuts - row - column;
        weights[face[1]] = column;
        weights[face[2]] = row;
        index = static_cast<std::uint32_t>(mesh.positions.size());
        if (row == 0 || column == 0 || row + column == cuts) {
          index = on_edges.try_emplace(weights, index).first->second;
        }
        if (index == mesh.positions.size()) {
          Vec3 point{0};
          for (const std::size_t corner : face) {
            point += corners[corner] * static_cast<float>(weights[corner]);
          }
          mesh.positions.push_back(glm::normalize(point));
        }
      }
      mesh.indices.push_back(index);
    };
    for (std::uint32_t row = 0; row < cuts; ++row) {
      for (std::uint32_t triangle = 0; triangle < (2 * (cuts - row)) - 1; ++triangle) {
        const std::uint32_t column = triangle / 2;
        const std::uint32_t odd = triangle % 2;
        add_corner(row, column + 1);
        add_corner(row + 1, column + odd);
        add_corner(row + odd, column);
      }
    }
  }
  return mesh;
}

MeshData with_radii(MeshData sphere, const std::function<float(Vec3, std::uint32_t)>& radius) {
  std::vector<Vec3>& positions = sphere.positions;
  for (std::uint32_t index = 0; index < positions.size(); ++index) {
    positions[index] *= radius(positions[index], index);
  }
  sphere.normals.assign(positions.size(), Vec3{0});
  for (std::size_t first = 0; first < sphere.indices.size(); first += 3) {
    const std::uint32_t* triangle = &sphere.indices[first];
    const Vec3 origin = positions[triangle[0]];
    const Vec3 area = glm::cross(positions[triangle[1]] - origin, positions[triangle[2]] - origin);
    for (int corner = 0; corner < 3; ++corner) {
      sphere.normals[triangle[corner]] += area;
    }
  }
  for (Vec3& normal : sphere.normals) {
    normal = glm::normalize(normal);
  }
  return sphere;
}

}  // namespace myriad::cli
