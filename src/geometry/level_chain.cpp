#include "geometry/level_chain.hpp"

#include <meshoptimizer.h>

#include <myriad/levels.hpp>

#include "geometry/error_meter.hpp"
#include "geometry/thinning.hpp"

namespace myriad::geometry {
namespace {

constexpr std::size_t fewest_triangles = 4;
// A level must have at most this share of the finer one's triangles, and of the coarser one's error.
constexpr float worthwhile_share = 0.8F;
// What attributes count for against distance, in choosing what to remove. These gave the fewest triangles for an error.
constexpr float shade_weight = 0.5F;
constexpr float uv_weight = 0.3F;
constexpr float motion_weight = 0.1F;
constexpr float any_error = std::numeric_limits<float>::max();

using Vertex = Patch::Vertex;

// Halves a patch's triangles, again and again.
class Simplifier {
 public:
  Simplifier(const Patch& patch, std::span<const std::uint8_t> locked);

  // Empty if nothing worthwhile is left.
  [[nodiscard]] Indices halve(const Indices& level) const;

 private:
  [[nodiscard]] Indices collapse(const Indices& level, std::size_t target, unsigned options) const;
  [[nodiscard]] Indices cluster(const Indices& level, std::size_t target) const;

  const Patch& patch_;
  std::span<const std::uint8_t> locked_;
  Vertex weights_;  // The weights of UVs and motion are for triangles of width 1.
  double area_;
};

Simplifier::Simplifier(const Patch& patch, std::span<const std::uint8_t> locked)
    : patch_{patch}, locked_{locked}, area_{patch.area(patch.indices)} {
  // An attribute that is the same everywhere gets no weight, and then costs the simplifier nothing.
  const auto weight = [&](auto attribute, float value) {
    return patch.varies(attribute) && std::isfinite(value) ? value : 0;
  };
  weights_ = {.normal = Vec3{weight(&Vertex::normal, shade_weight)},
              .uv0 = Vec2{weight(&Vertex::uv0, uv_weight * patch.uv_length(patch.indices, &Vertex::uv0))},
              .uv1 = Vec2{weight(&Vertex::uv1, uv_weight * patch.uv_length(patch.indices, &Vertex::uv1))},
              .color = Vec4{weight(&Vertex::color, shade_weight)},
              .handedness = weight(&Vertex::handedness, shade_weight),
              .custom0 = Vec4{weight(&Vertex::custom0, shade_weight)},
              .custom1 = Vec4{weight(&Vertex::custom1, shade_weight)},
              .motion = Motion{0} + weight(&Vertex::motion, motion_weight)};
}

Indices Simplifier::collapse(const Indices& level, std::size_t target, unsigned options) const {
  // The simplifier multiplies an attribute's error by the width of the triangles. A slide or a gap does not depend on
  // it.
  const auto width = static_cast<float>(std::sqrt(3 * area_ / static_cast<double>(target)));
  Vertex weights = weights_;
  weights.uv0 /= std::max(width, 1e-9F);
  weights.uv1 /= std::max(width, 1e-9F);
  weights.motion /= std::max(width, 1e-9F);
  constexpr std::size_t attribute_count = (offsetof(Vertex, motion_group) - sizeof(Vec3)) / sizeof(float);
  const Vertex& first = patch_.vertices.front();
  Indices result(level.size());
  result.resize(meshopt_simplifyWithAttributes(
      result.data(), level.data(), level.size(), &first.position.x, patch_.vertices.size(), sizeof(Vertex),
      &first.normal.x, sizeof(Vertex), &weights.normal.x, attribute_count, locked_.empty() ? nullptr : locked_.data(),
      target, any_error, options | meshopt_SimplifySparse));
  return result;
}

Indices Simplifier::cluster(const Indices& level, std::size_t target) const {
  Indices result(level.size());
  result.resize(meshopt_simplifySloppy(result.data(), level.data(), level.size(), &patch_.vertices.front().position.x,
                                       patch_.vertices.size(), sizeof(Vertex), nullptr, target, any_error, nullptr));
  return result;
}

Indices Simplifier::halve(const Indices& level) const {
  const std::size_t target = 3 * std::max(level.size() / 6, fewest_triangles);
  const auto saves = [&](const Indices& result) {
    return !result.empty() && static_cast<float>(result.size()) <= worthwhile_share * static_cast<float>(level.size());
  };
  if (target >= level.size()) {
    return {};
  }
  // Seams may collapse like any other edge. If that gets nowhere, whole parts are dropped, and then topology is
  // ignored. Neither is done with locked vertices, as it could open their border.
  Indices result = collapse(level, target, meshopt_SimplifyPermissive);
  if (!saves(result) && locked_.empty()) {
    result = collapse(level, target, meshopt_SimplifyPermissive | meshopt_SimplifyPrune);
    if (!saves(result)) {
      result = cluster(level, target);
    }
  }
  return saves(result) ? result : Indices{};
}

// The simplifier's time at a position is quadratic in the triangles that meet there, and far more so if each brings its
// own vertex, as at a cone's tip. Fans of many thousands would take minutes.
bool has_huge_fans(const Patch& patch) {
  constexpr double vertex_cost = 32;
  constexpr double most_work_per_triangle = 32768;  // About ten times the usual time.
  Indices places(patch.vertices.size());
  meshopt_generatePositionRemap(places.data(), &patch.vertices.front().position.x, places.size(), sizeof(Vertex));
  std::vector<double> costs(places.size());
  for (const std::uint32_t place : places) {
    costs[place] += vertex_cost;
  }
  for (const std::uint32_t vertex : patch.indices) {
    costs[places[vertex]] += 1;
  }
  double work = 0;
  for (const std::uint32_t vertex : patch.indices) {
    work += costs[places[vertex]];
  }
  return 3 * work > most_work_per_triangle * static_cast<double>(patch.indices.size());
}

// Drops levels that are hardly nearer the mesh than the next coarser one, and then as many more as do not fit.
void thin_out(std::vector<DetailLevel>& levels) {
  while (levels.size() > 1) {
    const auto share = [&](std::size_t level) {
      return levels[level].error == levels[level + 1].error ? 1 : levels[level].error / levels[level + 1].error;
    };
    std::size_t weakest = 0;
    for (std::size_t level = 1; level + 1 < levels.size(); ++level) {
      weakest = share(level) > share(weakest) ? level : weakest;
    }
    if (share(weakest) <= worthwhile_share && levels.size() < max_levels) {
      return;
    }
    levels.erase(levels.begin() + static_cast<std::ptrdiff_t>(weakest));
  }
}

// In the patch's indices. A level has an error only where that had to choose between two ways to make it.
std::vector<DetailLevel> halvings(const Patch& patch, std::span<const std::uint8_t> locked, const ErrorMeter& meter,
                                  const std::atomic<bool>& cancelled) {
  const Simplifier simplifier{patch, locked};
  const bool may_thin = std::ranges::count(locked, 1) == 0;
  std::vector<DetailLevel> levels;
  float least = 0;
  while (!cancelled) {
    const Indices& last = levels.empty() ? patch.indices : levels.back().indices;
    DetailLevel sparser{may_thin ? thinned(patch, last) : Indices{}};
    DetailLevel halved{simplifier.halve(last)};
    if (halved.indices.empty() && sparser.indices.empty()) {
      break;
    }
    if (!halved.indices.empty() && !sparser.indices.empty()) {
      sparser.error = meter.measure(sparser.indices, least);
      halved.error = meter.measure(halved.indices, least);
      least = std::min(sparser.error, halved.error);
    }
    levels.push_back(std::move(halved.indices.empty() || sparser.error < halved.error ? sparser : halved));
  }
  return levels;
}

}  // namespace

std::vector<DetailLevel> level_chain(const Patch& patch, std::span<const std::uint8_t> locked, float base_error,
                                     const LevelFilter& filter, JobRunner& jobs, const std::atomic<bool>& cancelled) {
  if (patch.indices.empty() || cancelled || has_huge_fans(patch)) {
    return {};
  }
  const ErrorMeter meter{patch, jobs};
  const std::vector<DetailLevel> made = halvings(patch, locked, meter, cancelled);
  std::vector<DetailLevel> levels;
  for (const DetailLevel& level : made) {
    Indices& indices = levels.emplace_back(DetailLevel{level.indices}).indices;
    meshopt_remapIndexBuffer(indices.data(), indices.data(), indices.size(), patch.sources.data());
  }
  if (!cancelled) {
    filter(levels);
  }
  // Each level was made from the last, which is quick, but is measured against the patch, so errors do not pile up.
  float error = 0;
  for (auto level = levels.begin(); level != levels.end() && !cancelled; ++level) {
    const DetailLevel& own =
        *std::ranges::find(made, level->indices.size(), [](const DetailLevel& one) { return one.indices.size(); });
    error = own.error > 0 ? std::max(own.error, error) : meter.measure(own.indices, error);
    level->error =
        std::max(level->error, static_cast<float>(std::min<double>(base_error + error * patch.scale, any_error)));
  }
  thin_out(levels);
  for (DetailLevel& level : levels) {
    level.indices = in_cache_order(std::move(level.indices));
  }
  return levels;
}

}  // namespace myriad::geometry
