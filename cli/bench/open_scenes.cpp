#include "bench/open_scenes.hpp"

#include <cmath>
#include <glm/geometric.hpp>
#include <myriad/shapes.hpp>
#include <numbers>

namespace myriad::cli {
namespace {

constexpr float full_turn = 2 * std::numbers::pi_v<float>;

/// In a cube of side 1 about the origin.
Vec3 random_point(std::uint32_t n) { return Vec3{hash(3 * n), hash((3 * n) + 1), hash((3 * n) + 2)} - 0.5F; }

Color random_color(std::uint32_t n, float opacity = 1) {
  const Vec3 channels = 0.525F + (0.75F * random_point(n + 77'777'777));
  return {channels.x, channels.y, channels.z, opacity};
}

Quat random_turn(std::uint32_t n) { return from_euler({0, full_turn * hash(n), 0}); }

/// Shadows reach as far as the library's default has them.
Step circle(const Workload& workload, double radius, double height) {
  workload.draw.view.shadows.distance.reset();
  return [&camera = workload.camera, radius, height](std::uint32_t frame) {
    const double angle = 0.002 * frame;
    camera =
        Camera::perspective({.eye = {radius * std::sin(angle), height, radius * std::cos(angle)}, .fov = degrees(60)});
  };
}

/// A torus 2.8 m across, with two sizes of bumps, in `steps` by `steps` quads.
MeshData bumpy_ring(std::uint32_t steps, float phase) {
  const float step = full_turn / static_cast<float>(steps);
  const auto point = [phase](Vec2 angles) {
    const float coarse = std::sin((9 * angles.x) + phase) * std::sin(7 * angles.y);
    const float fine = std::sin(61 * angles.x) * std::sin((47 * angles.y) + phase);
    const Vec2 section = (0.4F + (0.04F * coarse) + (0.008F * fine)) * Vec2{std::cos(angles.y), std::sin(angles.y)};
    return Vec3{(1 + section.x) * Vec2{std::cos(angles.x), std::sin(angles.x)}, section.y};
  };
  const auto vertex = [steps](std::uint32_t along, std::uint32_t around) {
    return (along % steps * steps) + (around % steps);
  };
  MeshData ring;
  for (std::uint32_t along = 0; along < steps; ++along) {
    for (std::uint32_t around = 0; around < steps; ++around) {
      const Vec2 angles = step * Vec2{along, around};
      const auto change = [&](Vec2 by) { return point(angles + by) - point(angles - by); };
      ring.positions.push_back(point(angles));
      ring.normals.push_back(glm::normalize(glm::cross(change({step, 0}), change({0, step}))));
      const std::uint32_t own = vertex(along, around);
      const std::uint32_t opposite = vertex(along + 1, around + 1);
      ring.indices.insert(ring.indices.end(),
                          {own, vertex(along + 1, around), opposite, own, opposite, vertex(along, around + 1)});
    }
  }
  return ring;
}

MeshData crown() {
  MeshData leaves;
  for (std::uint32_t leaf = 0; leaf < 1000; ++leaf) {
    const Vec3 center = (random_point(4 * leaf) * Vec3{4, 5, 4}) + Vec3{0, 6, 0};
    const Vec3 across = glm::normalize(random_point((4 * leaf) + 1));
    const Vec3 normal = glm::normalize(glm::cross(across, random_point((4 * leaf) + 2)));
    for (const Vec2 uv : {Vec2{0, 0}, Vec2{1, 0}, Vec2{1, 1}, Vec2{0, 1}}) {
      leaves.positions.push_back(center +
                                 (0.4F * (((uv.x - 0.5F) * across) + ((uv.y - 0.5F) * glm::cross(normal, across)))));
      leaves.normals.push_back(normal);
      leaves.uv0.push_back(uv);
    }
    for (const std::uint32_t corner : {0U, 1U, 2U, 0U, 2U, 3U}) {
      leaves.indices.push_back((4 * leaf) + corner);
    }
  }
  return leaves;
}

Image oval_leaf() {
  Image image = Image::filled({64, 64}, {70, 140, 50, 0});
  for (std::uint32_t y = 0; y < image.height; ++y) {
    for (std::uint32_t x = 0; x < image.width; ++x) {
      image.at(x, y).a = std::hypot((x - 31.5) / 22, (y - 31.5) / 31) < 1 ? 255 : 0;
    }
  }
  return image;
}

Step balls(const Workload& workload, float opacity) {
  Scene& scene = workload.scene;
  const Mesh ball = scene.add_mesh(shapes::sphere({.segments = 16, .rings = 11}));
  const Material white = scene.add_material();
  const float side = 6 * std::cbrt(static_cast<float>(workload.count));
  for (std::uint32_t index = 0; index < workload.count; ++index) {
    scene.add({.mesh = ball,
               .material = white,
               .position = random_point(index) * side,
               .color = random_color(index, opacity)});
  }
  return circle(workload, 1.2 * side, 0.3 * side);
}

}  // namespace

Step scatter(const Workload& workload) { return balls(workload, 1); }

Step ghosts(const Workload& workload) { return balls(workload, 0.3F); }

Step statues(const Workload& workload) {
  Scene& scene = workload.scene;
  const Mesh ring = scene.add_mesh(bumpy_ring(500, 0));
  const Material stone = scene.add_material({.base_color = {0.6F, 0.5F, 0.4F}});
  const auto side = static_cast<std::uint32_t>(std::ceil(std::sqrt(workload.count)));
  for (std::uint32_t index = 0; index < workload.count; ++index) {
    const std::uint32_t row = index / side;
    const DVec2 place = 4.0 * (DVec2{index % side, row} - (side / 2.0));
    scene.add({.mesh = ring, .material = stone, .position = {place.x, 1.5, place.y}, .rotation = random_turn(index)});
  }
  return circle(workload, 1.2 * side, 12);
}

Step forest(const Workload& workload) {
  Scene& scene = workload.scene;
  const Mesh leaves = scene.add_mesh(crown());
  const Mesh trunk = scene.add_mesh(shapes::cylinder({.radius = 0.2F, .height = 12, .segments = 12}));
  const Material green = scene.add_material(
      {.alpha_mode = AlphaMode::masked, .cull = CullMode::none, .base_color_map = {scene.add_texture(oval_leaf())}});
  const Material brown = scene.add_material({.base_color = {0.2F, 0.1F, 0.05F}});
  const float side = 7 * std::sqrt(static_cast<float>(workload.count));
  scene.add({.mesh = scene.add_mesh(shapes::plane({.size = {side, side}})), .material = brown});
  for (std::uint32_t index = 0; index < workload.count; ++index) {
    const Vec3 place = random_point(index) * Vec3{side, 0, side};
    scene.add({.mesh = leaves, .material = green, .position = place, .rotation = random_turn(index)});
    scene.add({.mesh = trunk, .material = brown, .position = place});
  }
  return circle(workload, 0.3 * side, 60);
}

Step cloud(const Workload& workload) {
  constexpr std::uint32_t points_in_a_mesh = 10'000'000;
  Scene& scene = workload.scene;
  const Material white = scene.add_material({.unlit = true});
  for (std::uint32_t done = 0; done < workload.count;) {
    MeshData points{.topology = Topology::points};
    for (; done < workload.count && points.positions.size() < points_in_a_mesh; ++done) {
      const Vec3 place = random_point(done) * Vec3{1000, 1, 1000};
      const float hill = std::sin(place.x / 70) * std::cos(place.z / 50);
      points.positions.push_back(place + Vec3{0, (30 * hill) + 0.5F, 0});
      points.colors.push_back({0.5F + (0.4F * hill), 0.5F, 0.5F - (0.4F * hill)});
    }
    scene.add({.mesh = scene.add_mesh(std::move(points)), .material = white});
  }
  return circle(workload, 600, 300);
}

Step assembly(const Workload& workload) {
  Scene& scene = workload.scene;
  const float side = 5 * std::cbrt(static_cast<float>(workload.count));
  for (std::uint32_t index = 0; index < workload.count; ++index) {
    scene.add({.mesh = scene.add_mesh(bumpy_ring(24, full_turn * static_cast<float>(hash(index)))),
               .material = scene.add_material({.base_color = random_color(index)}),
               .position = random_point(index) * side,
               .rotation = random_turn(index)});
  }
  return circle(workload, 1.2 * side, 0.3 * side);
}

}  // namespace myriad::cli
