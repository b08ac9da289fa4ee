#include "render/views/lens_rays.hpp"

#include <bit>
#include <glm/geometric.hpp>

#include "base/parallel.hpp"
#include "scene/curved_lens.hpp"

namespace myriad::render {
namespace {

constexpr std::uint64_t most_idle_bytes = 128 << 20;
constexpr std::size_t rays_for_a_job = 8192;
constexpr Vec4 no_sphere{0, 0, 0, -4};

Size cells_at(Size size, std::uint32_t level) {
  return {((size.width - 1) >> level) + 1, ((size.height - 1) >> level) + 1};
}

std::uint32_t top_level(Size size) {
  return static_cast<std::uint32_t>(std::bit_width(std::max({size.width, size.height, 32U}) - 1));
}

template <std::size_t count>
Vec4 sphere_around(const std::array<Vec4, count>& spheres) {
  Vec4 sum{0};
  for (const Vec4& sphere : spheres) {
    sum += sphere.w >= 0 ? Vec4{Vec3{sphere}, 1} : Vec4{0};
  }
  Vec4 all = sum.w > 0 ? Vec4{Vec3{sum} / sum.w, 0} : no_sphere;
  for (const Vec4& sphere : spheres) {
    all.w = sphere.w >= 0 ? std::max(all.w, glm::distance(Vec3{all}, Vec3{sphere}) + sphere.w) : all.w;
  }
  return all;
}

/// Around a pixel's samples.
Vec4 pixel_sphere(const LensRays::Table& table, std::uint32_t x, std::uint32_t y) {
  if (x >= table.size.width || y >= table.size.height || table.at(x, y).w == 0) {
    return no_sphere;
  }
  const Vec3 ray{table.at(x, y)};
  const auto to = [&](std::uint32_t across, std::uint32_t down) {
    return glm::distance(ray, Vec3{table.at(across, down)});
  };
  return {ray, 0.5F * std::hypot(std::max(to(x - 1, y), to(x + 1, y)), std::max(to(x, y - 1), to(x, y + 1))) + 1e-6F};
}

void fill(LensRays::Table& table, const Lens& lens, JobRunner& jobs) {
  const std::optional<detail::CurvedLens> curve = detail::CurvedLens::of(lens);
  if (!curve) {
    return;
  }
  const Size size = table.size;
  table.frustum = curve->frustum();
  table.rays.resize(LensRays::bytes_for(size) / sizeof(Vec4));
  std::size_t start = 0;
  const auto fill_next = [&](Size cells, const auto& value_at) {
    parallel_for(jobs, cells.height, 1 + (rays_for_a_job / cells.width), [&](std::size_t begin, std::size_t end) {
      for (auto y = static_cast<std::uint32_t>(begin); y < end; ++y) {
        for (std::uint32_t x = 0; x < cells.width; ++x) {
          table.rays[start + (std::size_t{y} * cells.width) + x] = value_at(x, y);
        }
      }
    });
    return std::exchange(start, start + (std::size_t{cells.width} * cells.height));
  };
  std::size_t below = fill_next({size.width + 2, size.height + 2}, [&](std::uint32_t x, std::uint32_t y) {
    const auto [along, shows] = curve->direction_at({(x - 0.5) / size.width, (y - 0.5) / size.height});
    return Vec4{along, shows ? 1 : 0};
  });
  for (std::uint32_t level = 1; level <= top_level(size); ++level) {
    const Size finer = cells_at(size, level - 1);
    const auto child = [&](std::uint32_t x, std::uint32_t y) {
      if (level == 1) {
        return pixel_sphere(table, x, y);
      }
      return x < finer.width && y < finer.height ? table.rays[below + (std::size_t{y} * finer.width) + x] : no_sphere;
    };
    below = fill_next(cells_at(size, level), [&](std::uint32_t x, std::uint32_t y) {
      return sphere_around(std::array{child(2 * x, 2 * y), child((2 * x) + 1, 2 * y), child(2 * x, (2 * y) + 1),
                                      child((2 * x) + 1, (2 * y) + 1)});
    });
  }
}

}  // namespace

std::uint64_t LensRays::bytes_for(Size size) {
  std::uint64_t count = std::uint64_t{size.width + 2} * (size.height + 2);
  for (std::uint32_t level = 1; level <= top_level(size); ++level) {
    count += std::uint64_t{cells_at(size, level).width} * cells_at(size, level).height;
  }
  return count * sizeof(Vec4);
}

std::vector<const LensRays::Table*> LensRays::use(std::span<const Camera> cameras, std::span<Viewpoint> viewpoints,
                                                  Size size, const SceneMirror& mirror, gpu::Commands& commands) {
  JobRunner& jobs = *mirror.globals.jobs;
  const auto key_of = [&](const Lens& lens) {
    Key key{static_cast<double>(lens.index()), static_cast<double>(size.width), static_cast<double>(size.height)};
    std::visit(
        [&](const auto& any) {
          if constexpr (requires { any.distortion; }) {
            std::ranges::copy(std::array<double, 6>{any.focal_length.x, any.focal_length.y, any.principal_point.x,
                                                    any.principal_point.y, static_cast<double>(any.size.width),
                                                    static_cast<double>(any.size.height)},
                              &key[3]);
            std::ranges::copy(any.distortion, &key[9]);
          }
          if constexpr (requires { any.fov; }) {
            key.back() = any.fov;
          }
        },
        lens);
    return key;
  };
  ++calls_;
  std::vector<const Table*> chosen(cameras.size());
  std::vector<std::pair<Table*, const Lens*>> unfilled;
  bool all_uploaded = true;
  for (std::size_t view = 0; view < cameras.size(); ++view) {
    if (viewpoints[view].is_curved) {
      Table& table = tables_.try_emplace(key_of(cameras[view].lens), Table{size}).first->second;
      if (std::exchange(table.last_use, calls_) != calls_ && !table.first_ray && table.rays.empty()) {
        unfilled.emplace_back(&table, &cameras[view].lens);
      }
      all_uploaded = all_uploaded && table.first_ray && mirror_serial_ == mirror.serial;
      chosen[view] = &table;
    }
  }
  parallel_for(jobs, unfilled.size(), 1, [&](std::size_t index, std::size_t) {
    Table made{size};
    fill(made, *unfilled[index].second, jobs);
    made.last_use = calls_;
    *unfilled[index].first = std::move(made);
  });
  if (!all_uploaded) {
    upload(commands);
    mirror_serial_ = mirror.serial;
  }
  for (std::size_t view = 0; view < cameras.size(); ++view) {
    if (const Table* table = chosen[view]) {
      Viewpoint& viewpoint = viewpoints[view];
      viewpoint.uniforms.first_ray = table->first_ray.value_or(0);
      for (std::size_t side = 0; side < table->frustum.planes.size(); ++side) {
        Vec4& plane = viewpoint.uniforms.planes.at(side);
        plane = plane == Vec4{0, 0, 0, 1}
                    ? in_eye_space(viewpoint.eye_from_clip * table->frustum.planes.at(side), DVec3{0})
                    : plane;
      }
    }
  }
  return chosen;
}

void LensRays::upload(gpu::Commands& commands) {
  std::uint64_t idle_bytes = 0;
  std::uint64_t used = 0;
  for (auto& [key, table] : tables_) {
    table.first_ray.reset();
    used += table.last_use == calls_ ? table.rays.size() : 0;
    idle_bytes += table.last_use == calls_ ? 0 : table.rays.size() * sizeof(Vec4);
  }
  if (idle_bytes > most_idle_bytes) {
    std::erase_if(tables_, [&](const auto& entry) { return entry.second.last_use != calls_; });
  }
  commands.grow(buffer_, used * sizeof(Vec4), gpu::use::storage, "a curved lens's rays");
  std::uint32_t next = 0;
  for (auto& [key, table] : tables_) {
    if (table.last_use == calls_) {
      commands.write(buffer_, next, std::span<const Vec4>{table.rays});
      table.first_ray = std::exchange(next, next + static_cast<std::uint32_t>(table.rays.size()));
    }
  }
}

}  // namespace myriad::render
