#include <cmath>
#include <myriad/shapes.hpp>

#include "base/fail.hpp"
#include "geometry/patch.hpp"

namespace myriad::shapes {
namespace {

constexpr double pi = std::numbers::pi;

void check_length(const char* name, float length) {
  if (!std::isfinite(length) || length <= 0) {
    fail(ErrorCode::invalid_argument, "a {} must be finite and above 0, not {}", name, length);
  }
}

void check_count(const char* name, std::uint32_t count, std::uint32_t least) {
  if (count < least) {
    fail(ErrorCode::invalid_argument, "a {} must be at least {}, not {}", name, least, count);
  }
}

void check_grid(const char* shape, double columns, double rows) {
  if (columns * rows * 6 > std::numeric_limits<std::uint32_t>::max()) {
    fail(ErrorCode::limit, "a {} of {} by {} cells has more indices than fit 32 bits", shape, columns, rows);
  }
}

std::uint32_t next_vertex(const MeshData& mesh) { return static_cast<std::uint32_t>(mesh.positions.size()); }

void add_vertex(MeshData& mesh, Vec3 position, Vec3 normal, Vec2 uv) {
  mesh.positions.push_back(position);
  mesh.normals.push_back(normal);
  mesh.uv0.push_back(uv);
}

// A row of vertices from left to right, as seen from outside. At a pole it has one for each cell, all in one place.
struct Row {
  std::uint32_t first = 0;
  bool pole = false;
};

void join_rows(MeshData& mesh, Row upper, Row lower, std::uint32_t cells) {
  for (std::uint32_t cell = 0; cell < cells; ++cell) {
    const std::uint32_t top = upper.first + cell;
    const std::uint32_t bottom = lower.first + cell;
    if (!lower.pole) {
      mesh.indices.insert(mesh.indices.end(), {top, bottom, bottom + 1});
    }
    if (!upper.pole) {
      mesh.indices.insert(mesh.indices.end(), {top, lower.pole ? bottom : bottom + 1, top + 1});
    }
  }
}

// `right` and `down` are its whole edges, as seen from the front.
void add_rectangle(MeshData& mesh, Vec3 center, Vec3 right, Vec3 down, std::uint32_t columns, std::uint32_t rows) {
  const Vec3 normal = glm::normalize(glm::cross(DVec3{down}, DVec3{right}));
  for (std::uint32_t row = 0; row <= rows; ++row) {
    const std::uint32_t first = next_vertex(mesh);
    for (std::uint32_t column = 0; column <= columns; ++column) {
      const Vec2 uv = DVec2{column, row} / DVec2{columns, rows};
      add_vertex(mesh, center + right * (uv.x - 0.5F) + down * (uv.y - 0.5F), normal, uv);
    }
    if (row > 0) {
      join_rows(mesh, {first - columns - 1}, {first}, columns);
    }
  }
}

// The sine and cosine of a fraction of a turn. Exact at quarter turns, so that seams and poles close.
DVec2 on_circle(double turns) {
  const DVec2 point{std::sin(2 * pi * turns), std::cos(2 * pi * turns)};
  return 4 * turns == std::round(4 * turns) ? glm::round(point) + 0.0 : point;
}

// A point of an outline that runs down the outside of a round shape. x is away from the axis.
struct OutlinePoint {
  DVec2 position;
  DVec2 normal;
  double v = 0;
};

// The seam is at -Z, so the middle of an image faces +Z.
void add_revolved(MeshData& mesh, const std::vector<OutlinePoint>& outline, std::uint32_t segments) {
  Row above;
  for (const OutlinePoint& point : outline) {
    const Row row{next_vertex(mesh), point.position.x == 0};
    for (std::uint32_t segment = 0; segment < segments + (row.pole ? 0 : 1); ++segment) {
      const double u = (segment + (row.pole ? 0.5 : 0)) / segments;
      const DVec2 outward = on_circle(u - 0.5);
      const auto turned = [&](DVec2 flat) { return DVec3{flat.x * outward.x, flat.y, flat.x * outward.y} + 0.0; };
      add_vertex(mesh, turned(point.position), turned(point.normal), DVec2{u, point.v});
    }
    if (&point != &outline.front()) {
      join_rows(mesh, above, row, segments);
    }
    above = row;
  }
}

// A disc at the top (side 1) or the bottom (side -1), with an image laid flat on it.
void add_cap(MeshData& mesh, const Cylinder& shape, double side) {
  const std::uint32_t center = next_vertex(mesh);
  const auto add = [&](DVec2 at) {
    add_vertex(mesh, DVec3{at.x * shape.radius, side * shape.height / 2, at.y * shape.radius}, DVec3{0, side, 0},
               DVec2{at.x, at.y * side} / 2.0 + 0.5);
  };
  add({0, 0});
  for (std::uint32_t segment = 0; segment < shape.segments; ++segment) {
    add(on_circle(static_cast<double>(segment) / shape.segments - 0.5));
    const std::uint32_t here = center + 1 + segment;
    const std::uint32_t next = center + 1 + (segment + 1) % shape.segments;
    mesh.indices.insert(mesh.indices.end(), {center, side > 0 ? here : next, side > 0 ? next : here});
  }
}

MeshData in_cache_order(MeshData mesh) {
  mesh.indices = geometry::in_cache_order(std::move(mesh.indices));
  return mesh;
}

MeshData revolved(const std::vector<OutlinePoint>& outline, std::uint32_t segments) {
  MeshData mesh;
  add_revolved(mesh, outline, segments);
  return in_cache_order(std::move(mesh));
}

MeshData tube(const Cylinder& shape, double top_radius) {
  check_length("cylinder's or cone's radius", shape.radius);
  check_length("cylinder's or cone's height", shape.height);
  check_count("cylinder's or cone's segments", shape.segments, 3);
  check_grid("cylinder or cone", shape.segments, 2);
  const DVec2 normal = glm::normalize(DVec2{shape.height, shape.radius - top_radius});
  const double top = shape.height / 2.0;
  MeshData mesh;
  add_revolved(mesh, {{{top_radius, top}, normal, 0}, {{shape.radius, -top}, normal, 1}}, shape.segments);
  if (shape.capped) {
    add_cap(mesh, shape, -1);
    if (top_radius > 0) {
      add_cap(mesh, shape, 1);
    }
  }
  return in_cache_order(std::move(mesh));
}

}  // namespace

MeshData box(Vec3 size) {
  for (int axis = 0; axis < 3; ++axis) {
    check_length("box's size", size[axis]);
  }
  const Vec3 x{size.x, 0, 0};
  const Vec3 y{0, size.y, 0};
  const Vec3 z{0, 0, size.z};
  MeshData mesh;
  for (const float side : {1.F, -1.F}) {
    add_rectangle(mesh, x * side / 2.F, -z * side, -y, 1, 1);
    add_rectangle(mesh, y * side / 2.F, x, z * side, 1, 1);
    add_rectangle(mesh, z * side / 2.F, x * side, -y, 1, 1);
  }
  return mesh;
}

MeshData plane(const Plane& shape) {
  check_length("plane's size", shape.size.x);
  check_length("plane's size", shape.size.y);
  check_count("plane's columns", shape.columns, 1);
  check_count("plane's rows", shape.rows, 1);
  check_grid("plane", shape.columns, shape.rows);
  MeshData mesh;
  add_rectangle(mesh, Vec3{0}, {shape.size.x, 0, 0}, {0, 0, shape.size.y}, shape.columns, shape.rows);
  return in_cache_order(std::move(mesh));
}

MeshData sphere(const Sphere& shape) {
  check_length("sphere's radius", shape.radius);
  check_count("sphere's segments", shape.segments, 3);
  check_count("sphere's rings", shape.rings, 2);
  check_grid("sphere", shape.segments, shape.rings);
  std::vector<OutlinePoint> outline;
  for (std::uint32_t ring = 0; ring <= shape.rings; ++ring) {
    const double v = static_cast<double>(ring) / shape.rings;
    const DVec2 normal = on_circle(v / 2);
    outline.push_back({normal * double{shape.radius}, normal, v});
  }
  return revolved(outline, shape.segments);
}

MeshData cylinder(const Cylinder& shape) { return tube(shape, shape.radius); }

MeshData cone(const Cone& shape) { return tube(shape, 0); }

MeshData capsule(const Capsule& shape) {
  check_length("capsule's radius", shape.radius);
  check_length("capsule's height", shape.height);
  check_count("capsule's segments", shape.segments, 3);
  check_count("capsule's rings", shape.rings, 1);
  check_grid("capsule", shape.segments, 2.0 * shape.rings + 1);
  const double radius = shape.radius;
  const double straight = shape.height - 2 * radius;
  if (straight < 0) {
    fail(ErrorCode::invalid_argument, "a capsule's height ({}) must be at least twice its radius ({})", shape.height,
         shape.radius);
  }
  std::vector<OutlinePoint> outline;
  for (const double half : {0.0, 1.0}) {
    // With no straight part, the halves share their equator.
    for (std::uint32_t ring = half > 0 && straight == 0 ? 1 : 0; ring <= shape.rings; ++ring) {
      const double turns = (half + static_cast<double>(ring) / shape.rings) / 4;
      const DVec2 normal = on_circle(turns);
      const double from_top = 2 * pi * radius * turns + half * straight;
      outline.push_back(
          {normal * radius + DVec2{0, (0.5 - half) * straight}, normal, from_top / (pi * radius + straight)});
    }
  }
  return revolved(outline, shape.segments);
}

MeshData torus(const Torus& shape) {
  check_length("torus's radius", shape.radius);
  check_length("torus's tube_radius", shape.tube_radius);
  check_count("torus's segments", shape.segments, 3);
  check_count("torus's tube_segments", shape.tube_segments, 3);
  check_grid("torus", shape.segments, shape.tube_segments);
  if (shape.tube_radius >= shape.radius) {
    fail(ErrorCode::invalid_argument, "a torus's tube_radius ({}) must be less than its radius ({})", shape.tube_radius,
         shape.radius);
  }
  std::vector<OutlinePoint> outline;
  for (std::uint32_t ring = 0; ring <= shape.tube_segments; ++ring) {
    const double v = static_cast<double>(ring) / shape.tube_segments;
    const DVec2 normal = on_circle(v - 0.25);  // From inside the hole, over the top.
    outline.push_back({DVec2{shape.radius, 0} + normal * double{shape.tube_radius}, normal, v});
  }
  return revolved(outline, shape.segments);
}

}  // namespace myriad::shapes
