#pragma once

#include <myriad/mesh_data.hpp>

/// Shapes centred on the origin, with normals and UVs. Round ones have their axis along Y. Any thread may make them.
namespace myriad::shapes {

struct Sphere {
  float radius = 0.5F;
  std::uint32_t segments = 32;  ///< Around the axis.
  std::uint32_t rings = 16;     ///< From pole to pole.
};

struct Plane {
  Vec2 size{1, 1};  ///< Along X and Z. It faces +Y.
  std::uint32_t columns = 1;
  std::uint32_t rows = 1;
};

struct Cylinder {
  float radius = 0.5F;
  float height = 1;
  std::uint32_t segments = 32;
  bool capped = true;
};

/// Its tip is at +Y.
using Cone = Cylinder;

struct Capsule {
  float radius = 0.25F;
  float height = 1;  ///< From end to end, so at least twice the radius.
  std::uint32_t segments = 32;
  std::uint32_t rings = 8;  ///< On each rounded end.
};

struct Torus {
  float radius = 0.375F;  ///< From the axis to the middle of the tube.
  float tube_radius = 0.125F;
  std::uint32_t segments = 48;
  std::uint32_t tube_segments = 16;
};

[[nodiscard]] MeshData box(Vec3 size = {1, 1, 1});
[[nodiscard]] MeshData sphere(const Sphere& shape = {});
[[nodiscard]] MeshData plane(const Plane& shape = {});
[[nodiscard]] MeshData cylinder(const Cylinder& shape = {});
[[nodiscard]] MeshData cone(const Cone& shape = {});
[[nodiscard]] MeshData capsule(const Capsule& shape = {});
[[nodiscard]] MeshData torus(const Torus& shape = {});

}  // namespace myriad::shapes
