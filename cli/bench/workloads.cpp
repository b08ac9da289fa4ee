#include "bench/workloads.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <myriad/fixed_step.hpp>
#include <myriad/shapes.hpp>
#include <myriad/text.hpp>
#include <numbers>
#include <utility>

#include "bench/creature.hpp"
#include "bench/geodesic.hpp"
#include "bench/open_scenes.hpp"
#include "shared.hpp"

namespace myriad::cli {
namespace {

constexpr double full_turn = 2 * std::numbers::pi;
constexpr double metres_a_frame = 0.5;
constexpr double seconds_a_frame = 1.0 / 60;

/// A hue at a saturation of 0.6 and a lightness of 0.5, taken as linear.
Color hue(double turn) {
  const auto channel = [turn](double offset) {
    const double twelfths = std::fmod(offset + (12 * turn), 12);
    return static_cast<float>(0.5 - (0.3 * std::clamp(std::min(twelfths - 3, 9 - twelfths), -1.0, 1.0)));
  };
  return {channel(0), channel(8), channel(4)};
}

float bumps(Vec3 phase) { return std::sin(phase.x) * std::sin(phase.y) * std::sin(phase.z); }

/// The field's layout: a cube of cells 3 m apart, with the camera in a gap at its centre.
class Lattice {
 public:
  explicit Lattice(std::uint32_t count) {
    while (std::uint64_t{side_} * side_ * side_ < count) {
      ++side_;
    }
  }

  [[nodiscard]] DVec3 place(std::uint32_t index) const {
    const std::uint32_t row = index / side_;
    const std::uint32_t layer = row / side_;
    return (DVec3{index % side_, row % side_, layer} - ((side_ - 1) / 2.0)) * 3.0;
  }

  /// Calls `put(index, position)` with where the moving field has each of a run of objects.
  template <class Put>
  void bob(std::size_t first, std::size_t count, std::uint32_t frame, const Put& put) const {
    const auto end = static_cast<std::uint32_t>(first + count);
    for (auto index = static_cast<std::uint32_t>(first); index < end;) {
      const std::uint32_t row_end = std::min(end, index - (index % side_) + side_);
      for (DVec3 base = place(index); index < row_end; ++index, base.x += 3) {
        // The angle is reduced in double precision, so that a float is enough for the sine.
        const double turns = ((0.05 / full_turn) * frame) + ((0.1 / full_turn) * index);
        const double fraction = turns - static_cast<double>(static_cast<std::int64_t>(turns));
        put(index, DVec3{base.x, base.y + (0.5F * std::sin(static_cast<float>(full_turn * fraction))), base.z});
      }
    }
  }

  [[nodiscard]] double width() const { return 3.0 * side_; }

  void aim(Camera& camera, std::uint32_t frame) const {
    camera.position = DVec3{side_ % 2 == 1 ? 1.5 : 0};
    camera.rotation = from_euler({0, 0.01 * frame, 0});
  }

 private:
  std::uint32_t side_ = 1;
};

/// The cubes of `field` and `churn`.
struct Cubes {
  explicit Cubes(const Workload& workload)
      : scene{workload.scene}, lattice{workload.count}, box{scene.add_mesh(shapes::box())} {
    for (std::size_t i = 0; i < materials.size(); ++i) {
      materials[i] =
          scene.add_material({.base_color = hue(static_cast<double>(i) / static_cast<double>(materials.size()))});
    }
  }

  Node add(std::uint32_t index) const {
    return scene.add({.mesh = box, .material = materials[index % materials.size()], .position = lattice.place(index)});
  }

  /// Adds them one by one, and keeps their handles.
  [[nodiscard]] std::vector<Node> add_all(std::uint32_t count) const {
    std::vector<Node> nodes;
    nodes.reserve(count);
    for (std::uint32_t index = 0; index < count; ++index) {
      nodes.push_back(add(index));
    }
    return nodes;
  }

  Scene& scene;
  Lattice lattice;
  Mesh box;
  std::array<Material, 16> materials{};
};

Step turn_in_place(const Workload& workload) {
  return [&camera = workload.camera, lattice = Lattice{workload.count}](std::uint32_t frame) {
    lattice.aim(camera, frame);
  };
}

Step advance_clock(Scene& scene) {
  return [&scene](std::uint32_t /*frame*/) { scene.advance(seconds_a_frame); };
}

Node add_ground(Scene& scene, double width) {
  return scene.add({.mesh = scene.add_mesh(shapes::plane({.size = Vec2{static_cast<float>(width)}})),
                    .material = scene.add_material({.base_color = Color::srgb(0x808080)})});
}

/// One step moves every cube. Each frame then comes nearer the next step, and none reaches it.
Step between_steps(const Workload& workload, const Cubes& cubes) {
  const std::vector<Node> nodes = cubes.add_all(workload.count);
  FixedStep clock{{.rate = 1}};
  clock.advance(workload.scene, 1, [&](double /*seconds*/) {
    cubes.lattice.bob(0, nodes.size(), 0, [&](std::uint32_t index, DVec3 to) { nodes[index].set_position(to); });
  });
  return [&scene = workload.scene, clock, turn = turn_in_place(workload)](std::uint32_t frame) mutable {
    constexpr double frames_to_halfway = 100;
    turn(frame);
    clock.advance(scene, ((frame + 1) / (frame + 1 + frames_to_halfway)) - clock.blend(), [](double /*seconds*/) {});
  };
}

Step field(const Workload& workload) {
  const Cubes cubes{workload};
  if (workload.flags.interpolated) {
    return between_steps(workload, cubes);
  }
  if (!workload.flags.moving) {
    for (std::uint32_t index = 0; index < workload.count; ++index) {
      cubes.add(index);
    }
    return turn_in_place(workload);
  }
  return [workload, lattice = cubes.lattice, nodes = cubes.add_all(workload.count)](std::uint32_t frame) {
    lattice.aim(workload.camera, frame);
    if (workload.flags.bulk) {
      workload.scene.edit_positions(nodes, [&](std::size_t first, std::span<DVec3> positions) {
        lattice.bob(first, positions.size(), frame,
                    [&](std::uint32_t index, DVec3 to) { positions[index - first] = to; });
      });
    } else {
      lattice.bob(0, nodes.size(), frame, [&](std::uint32_t index, DVec3 to) { nodes[index].set_position(to); });
    }
  };
}

Step lamps(const Workload& workload) {
  constexpr std::uint32_t cubes = 100'000;
  // Steps by powers of the root of x^4 = x + 1 fill a cube evenly, however many are taken.
  constexpr DVec3 stride{0.8191725133961645, 0.6710436067037893, 0.5497004779019703};
  const double width = Lattice{cubes}.width();
  std::vector<std::pair<Node, DVec3>> homes;
  for (std::uint32_t index = 0; index < workload.count; ++index) {
    const Node lamp = workload.scene.add();
    lamp.set_light(PointLight{.color = hue(hash(index)), .intensity = 20, .range = 6});
    homes.emplace_back(lamp, (glm::fract((index + 1.0) * stride) - 0.5) * width);
  }
  return [homes = std::move(homes),
          turn = field({workload.scene, workload.camera, cubes, workload.flags, workload.draw})](std::uint32_t frame) {
    turn(frame);
    float angle = 0.05F * static_cast<float>(frame);
    for (const auto& [lamp, home] : homes) {
      angle = std::fmod(angle + 0.1F, static_cast<float>(full_turn));
      lamp.set_position(home + DVec3{std::cos(angle), 0, std::sin(angle)});
    }
  };
}

Step churn(const Workload& workload) {
  struct Leaving {
    std::uint32_t cell = 0;
    Node node{};
  };
  const Cubes cubes{workload};
  return [workload, cubes, nodes = cubes.add_all(workload.count),
          chosen = std::vector<Leaving>(std::max(workload.count / 100, 1U)),
          draws = std::uint32_t{0}](std::uint32_t frame) mutable {
    cubes.lattice.aim(workload.camera, frame);
    for (Leaving& leaving : chosen) {
      do {
        leaving.cell = static_cast<std::uint32_t>(hash(draws++) * workload.count);
        leaving.node = std::exchange(nodes[leaving.cell], {});
      } while (!leaving.node);
    }
    for (const Leaving& leaving : chosen) {
      workload.scene.remove(leaving.node);
    }
    for (const Leaving& leaving : chosen) {
      nodes[leaving.cell] = cubes.add(leaving.cell);
    }
  };
}

Step unique(const Workload& workload) {
  Scene& scene = workload.scene;
  const Lattice lattice{workload.count};
  const MeshData round = geodesic_sphere(4);
  const auto vertices = static_cast<std::uint32_t>(round.positions.size());
  for (std::uint32_t index = 0; index < workload.count; ++index) {
    const auto radius = [&](Vec3, std::uint32_t vertex) {
      return static_cast<float>(0.45 + (0.1 * hash((index * vertices) + vertex)));
    };
    scene.add({.mesh = scene.add_mesh(with_radii(round, radius)),
               .material = scene.add_material({.base_color = hue(hash(index))}),
               .position = lattice.place(index)});
  }
  return turn_in_place(workload);
}

Step city(const Workload& workload) {
  constexpr double pitch = 20;
  constexpr double prop_ring = 8;
  std::array<DVec3, 15> props{};  // evenly spaced in angle, on a square around the building
  for (std::size_t i = 0; i < props.size(); ++i) {
    const double angle = full_turn * static_cast<double>(i) / props.size();
    const double reach = prop_ring / std::max(std::abs(std::cos(angle)), std::abs(std::sin(angle)));
    props[i] = {reach * std::cos(angle), 0.5, reach * std::sin(angle)};
  }
  const auto blocks = static_cast<std::uint32_t>((workload.count + props.size()) / (props.size() + 1));
  const auto side = static_cast<std::uint32_t>(std::ceil(std::sqrt(blocks)));
  const auto coordinate = [&](std::uint32_t cell) { return (cell - std::floor(side / 2.0) + 0.5) * pitch; };

  Scene& scene = workload.scene;
  const Mesh box = scene.add_mesh(shapes::box());
  const Mesh bush = scene.add_mesh(with_radii(
      geodesic_sphere(16), [](Vec3 outward, std::uint32_t) { return 0.5F + (0.05F * bumps(8.0F * outward)); }));
  const Material stone = scene.add_material({.base_color = Color::srgb(0xc8bca8)});
  const Material leaves = scene.add_material({.base_color = Color::srgb(0x4c9a40)});
  add_ground(scene, (side + 1) * pitch);
  for (std::uint32_t block = 0; block < blocks; ++block) {
    const DVec3 centre{coordinate(block % side), 0, coordinate(block / side)};
    const double height = 10 + (50 * hash(block));
    scene.add(
        {.mesh = box, .material = stone, .position = centre + DVec3{0, height / 2, 0}, .scale = {14, height, 14}});
    for (const DVec3& offset : props) {
      scene.add({.mesh = bush, .material = leaves, .position = centre + offset});
    }
  }
  return [&camera = workload.camera](std::uint32_t frame) { camera.position = {0, 2, -metres_a_frame * frame}; };
}

Step scan(const Workload& workload) {
  constexpr float radius = 100;
  constexpr float wavelength = 4;
  constexpr double orbit = radius + 2;
  const auto cuts = static_cast<std::uint32_t>(std::max(1.0, std::round(std::sqrt(workload.count / 20.0))));
  const auto terrain = [](Vec3 outward, std::uint32_t) {
    return radius + (0.5F * bumps(outward * static_cast<float>(radius * full_turn / wavelength)));
  };
  Scene& scene = workload.scene;
  scene.add({.mesh = scene.add_mesh(with_radii(geodesic_sphere(cuts), terrain)),
             .material = scene.add_material({.base_color = Color::srgb(0xc8bca8)})});
  return [&camera = workload.camera](std::uint32_t frame) {
    const double angle = metres_a_frame * frame / orbit;
    const double dip_to_horizon = std::acos(radius / orbit);
    camera.position = {0, orbit * std::cos(angle), -orbit * std::sin(angle)};
    camera.rotation = from_euler({-angle - dip_to_horizon, 0, 0});
  };
}

/// What makes the model's longest side this long.
float scale_to_length(Scene& scene, Model model, double length) {
  const Node sample = scene.spawn(model);
  const Bounds bounds = sample.world_bounds();
  scene.remove(sample);
  const DVec3 size = bounds.empty() ? DVec3{0} : bounds.size();
  const double longest = std::max({size.x, size.y, size.z});
  return static_cast<float>(longest > 0 ? length / longest : 1);
}

Step crowd(const Workload& workload) {
  constexpr double pitch = 3;
  const std::filesystem::path& file = workload.flags.model;
  ModelData data = file.empty() ? creature() : read_model(file);
  warn(data.warnings);
  if (data.clips.empty()) {
    throw UsageError{"--model " + utf8(file) + ": it has no animation"};
  }
  Scene& scene = workload.scene;
  const Model model = scene.add_model(std::move(data));
  const std::vector<ClipInfo> clips = model.clips();
  const Vec3 scale{scale_to_length(scene, model, 2)};
  const auto side = static_cast<std::uint32_t>(std::ceil(std::sqrt(workload.count)));
  const double width = side * pitch;
  const auto coordinate = [&](std::uint32_t cell) { return (cell - ((side - 1) / 2.0)) * pitch; };

  add_ground(scene, width).set_casts_shadows(false);
  for (std::uint32_t index = 0; index < workload.count; ++index) {
    const std::size_t clip = index % clips.size();
    scene.spawn(model, {.position = {coordinate(index % side), 0, coordinate(index / side)}, .scale = scale})
        .play(clip, {.time = hash(index) * clips[clip].duration});
  }
  workload.camera.position = {0, 0.5 * width, 0.75 * width};
  workload.camera.look_at({0, 0, 0.15 * width});
  double& far_plane = std::get<PerspectiveLens>(workload.camera.lens).far_plane;
  far_plane = std::max(far_plane, 2 * width);
  // One map, as the three.js driver has. The far corners are 1.44 widths away, and shadows fade before their end.
  workload.draw.view.shadows.cascades = 1;
  workload.draw.view.shadows.distance = 2 * width;
  return advance_clock(scene);
}

/// A ring of sparks that drift apart, seen from above. The farthest that one can get is just inside the picture.
Step particles(const Workload& workload) {
  constexpr float lifetime = 4;
  const Size picture = workload.draw.size;
  const double height = 100 * std::max(1.0, static_cast<double>(picture.height) / picture.width);
  const double pixel = 2 * height * std::tan(std::get<PerspectiveLens>(workload.camera.lens).fov / 2) / picture.height;
  workload.scene.add().set_emitter(ParticleEmitter{.additive = true,
                                                   .rate = static_cast<float>(workload.count) / lifetime,
                                                   .lifetime = lifetime,
                                                   .max_particles = workload.count,
                                                   .head_start = lifetime,
                                                   .size = static_cast<float>(2 * pixel),
                                                   .color = {0.1F, 0.03F, 0.005F},
                                                   .end_color = Color{0.05F, 0.1F, 0.4F},
                                                   .fade_out_start = 1,
                                                   .velocity = Vec3{0},
                                                   .velocity_jitter = 20 / lifetime,
                                                   .ring_radius = 25});
  workload.camera.position = {0, height, 0};
  workload.camera.rotation = from_euler({-full_turn / 4, 0, 0});
  return advance_clock(workload.scene);
}

}  // namespace

std::span<const WorkloadKind> workload_kinds() {
  static constexpr std::array<WorkloadKind, 14> kinds{{
      {.name = "field", .default_count = 1'000'000, .add_objects = field, .can_move = true},
      {.name = "unique", .default_count = 20'000, .add_objects = unique},
      {.name = "churn", .default_count = 1'000'000, .add_objects = churn},
      {.name = "city", .default_count = 1'000'000, .add_objects = city, .has_shadows = true},
      {.name = "scan", .default_count = 5'000'000, .add_objects = scan},
      {.name = "lamps", .default_count = 10'000, .add_objects = lamps},
      {.name = "crowd", .default_count = 10'000, .add_objects = crowd, .takes_model = true, .has_shadows = true},
      {.name = "particles", .default_count = 1'000'000, .add_objects = particles},
      {.name = "scatter", .default_count = 1'000'000, .add_objects = scatter},
      {.name = "ghosts", .default_count = 200'000, .add_objects = ghosts},
      {.name = "statues", .default_count = 10'000, .add_objects = statues},
      {.name = "forest", .default_count = 100'000, .add_objects = forest},
      {.name = "cloud", .default_count = 50'000'000, .add_objects = cloud},
      {.name = "assembly", .default_count = 50'000, .add_objects = assembly},
  }};
  return kinds;
}

Camera set_stage(Scene& scene, ShadowSettings& shadows) {
  shadows.distance = 300;
  scene.set_ambient(Color::grey(std::numbers::inv_pi_v<float>));  // what three.js calls an ambient light of 1
  scene.add().set_light(
      DirectionalLight{.toward_light = {0.6, 1, 0.8}, .intensity = 3, .casts_shadows = shadows.enabled});
  return {.lens = PerspectiveLens{.fov = degrees(60), .near_plane = 0.1, .far_plane = 2000}};
}

double hash(std::uint32_t n) {
  n = (n ^ (n >> 16U)) * 0x7feb352dU;
  n = (n ^ (n >> 15U)) * 0x846ca68bU;
  return (n ^ (n >> 16U)) * 0x1p-32;
}

}  // namespace myriad::cli
