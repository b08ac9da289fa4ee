#include "geometry/error_meter.hpp"

#include <meshoptimizer.h>

#include "base/parallel.hpp"

namespace myriad::geometry {
namespace {

// These weights were set by comparing pictures of textured models with and without levels.
// A triangle this many pixels wide is too small for wrong attributes to show.
constexpr float unseen_width = 2;
// A wrong normal or colour counts as its difference, times this, times the triangle's width.
constexpr float shade_weight = 2;
// Attributes that are off all over a surface show far more than ones that are off at one point.
constexpr float average_weight = 2;
constexpr float point_weight = 0.2F;
constexpr double average_samples = 128;
// Smoothing a rough surface can take this share of its area, and leave it covering as much.
constexpr double area_in_bumps = 0.25;
constexpr std::size_t triangles_for_a_job = 8192;

constexpr Vec2 center_weights{1.F / 3};
constexpr std::array<Vec2, 3> corner_weights{{{0, 0}, {1, 0}, {0, 1}}};

using Triangle = TriangleTree::Triangle;
using Vertex = Patch::Vertex;

// At least half its longest edge.
float length_of(const Triangle& triangle) {
  return std::max(glm::length(triangle.first_edge), glm::length(triangle.second_edge));
}

// Returns a function that gives any attribute at a point of a triangle.
auto blender(const Patch& patch, const Indices& indices, const Triangle& triangle, Vec2 weights) {
  return [&a = patch.corner(indices, triangle.index, 0), &b = patch.corner(indices, triangle.index, 1),
          &c = patch.corner(indices, triangle.index, 2), weights](auto attribute) {
    return a.*attribute + weights.x * (b.*attribute - a.*attribute) + weights.y * (c.*attribute - a.*attribute);
  };
}

// The attributes at a point of a triangle, with the normal that it is lit by.
Vertex look_of(const Patch& patch, const Indices& indices, const Triangle& triangle, Vec2 weights) {
  const auto blend = blender(patch, indices, triangle, weights);
  Vec3 normal = blend(&Vertex::normal);
  if (normal == Vec3{0}) {
    normal = glm::cross(triangle.first_edge, triangle.second_edge);
  }
  return {.position = triangle.at(weights),
          .normal = normal / std::max(glm::length(normal), std::numeric_limits<float>::min()),
          .uv0 = blend(&Vertex::uv0),
          .uv1 = blend(&Vertex::uv1),
          .color = blend(&Vertex::color),
          .handedness = blend(&Vertex::handedness),
          .custom0 = blend(&Vertex::custom0),
          .custom1 = blend(&Vertex::custom1)};
}

// The error between two points this far apart, on a triangle of this width. `other_look` is called only if it can
// matter.
template <class Look>
float error_between(const Vertex& look, const Look& other_look, float distance, Vec2 uv_lengths, float width,
                    float weight) {
  const float unseen = width / unseen_width;
  if (distance >= unseen) {
    return distance;
  }
  const Vertex other = other_look();
  const auto slide_of = [](Vec2 from, Vec2 to, float length) {
    return from == to ? 0 : glm::distance(from, to) * length;
  };
  const float slide =
      std::max(slide_of(look.uv0, other.uv0, uv_lengths.x), slide_of(look.uv1, other.uv1, uv_lengths.y));
  const float shade = glm::distance(look.normal, other.normal) + glm::distance(look.color, other.color) +
                      std::abs(look.handedness - other.handedness) + glm::distance(look.custom0, other.custom0) +
                      glm::distance(look.custom1, other.custom1);
  return std::min(unseen, distance + weight * (slide + shade * shade_weight * width));
}

}  // namespace

// A level, and the search for points of the patch that look like its own.
struct ErrorMeter::Level {
  const ErrorMeter& meter;
  const Indices& indices;
  TriangleTree tree{meter.patch_, indices};
  double area = meter.patch_.area(indices);
  std::vector<bool> has_vertex = std::vector<bool>(meter.patch_.vertices.size());

  float error_at(const Triangle& shown, Vec2 weights, float weight, float enough, std::uint32_t& hint) const {
    const Patch& patch = meter.patch_;
    const Vertex look = look_of(patch, indices, shown, weights);
    return meter.tree_.least_cost(look.position, enough, hint, [&](const Triangle& full, Vec2 nearest, float distance) {
      const auto other = [&] { return look_of(patch, patch.indices, full, nearest); };
      return std::max(error_between(look, other, distance, meter.uv_lengths_[full.index], shown.width, weight),
                      meter.posed_gap(full, nearest, *this, shown, weights));
    });
  }
};

ErrorMeter::ErrorMeter(const Patch& patch, JobRunner& jobs)
    : patch_{patch},
      jobs_{jobs},
      tree_{patch, patch.indices},
      area_{patch.area(patch.indices)},
      radius_{meshopt_simplifyScale(&patch.vertices[0].position.x, patch.vertices.size(), sizeof(Vertex)) / 2},
      colored_{patch.varies(&Vertex::color) || patch.varies(&Vertex::custom0) || patch.varies(&Vertex::custom1)},
      deforms_{patch.varies(&Vertex::motion)} {
  std::vector<bool> used(patch.vertices.size());
  for (const Triangle& full : tree_.triangles()) {
    for (const std::uint32_t vertex : std::span{patch.indices}.subspan(3 * std::size_t{full.index}, 3)) {
      is_first_use_.push_back(!used[vertex]);
      used[vertex] = true;
    }
  }
  uv_lengths_.reserve(patch.indices.size() / 3);
  for (std::size_t first = 0; first < patch.indices.size(); first += 3) {
    const std::span corners = std::span{patch.indices}.subspan(first, 3);
    uv_lengths_.emplace_back(patch.uv_length(corners, &Vertex::uv0), patch.uv_length(corners, &Vertex::uv1));
  }
}

float ErrorMeter::measure(const Indices& indices, float least) const {
  Level level{*this, indices};
  // Foliage that loses every other leaf stays near where it was, but fades.
  const double lost_area = level.area < area_ ? std::max(1 - level.area / area_ - area_in_bumps, 0.0) : 0;
  const float fading = 2 * radius_ * static_cast<float>(lost_area * lost_area);
  const float rounding = radius_ * 1e-5F;
  for (const std::uint32_t vertex : indices) {
    level.has_vertex[vertex] = true;
  }
  float worst = std::max({least, fading, rounding, average_shown(level)});
  const auto search = [&](std::size_t triangles, const auto& worst_in) {
    std::vector<float> found((triangles / triangles_for_a_job) + 1, worst);
    parallel_for(jobs_, triangles, triangles_for_a_job, [&](std::size_t begin, std::size_t end) {
      found[begin / triangles_for_a_job] = worst_in(begin, end);
    });
    worst = std::ranges::max(found);
  };
  search(level.tree.triangles().size(), [&](auto begin, auto end) { return worst_shown(level, begin, end, worst); });
  search(tree_.triangles().size(), [&](auto begin, auto end) { return worst_lost(level, begin, end, worst); });
  return worst;
}

// Samples are spread evenly by area, so a large triangle's centre may stand for several.
float ErrorMeter::average_shown(const Level& level) {
  std::uint32_t hint = 0;
  double error_sum = 0;
  double width_sum = 0;
  double samples_due = 0.5;
  for (const Triangle& shown : level.tree.triangles()) {
    samples_due += level.area > 0 ? average_samples * shown.width * shown.width / level.area : 0;
    if (samples_due >= 1) {
      const double samples = std::floor(samples_due);
      samples_due -= samples;
      error_sum += samples * level.error_at(shown, center_weights, 1, 0, hint);
      width_sum += samples * shown.width;
    }
  }
  return static_cast<float>(std::min(error_sum * average_weight, width_sum / unseen_width) / average_samples);
}

float ErrorMeter::worst_shown(const Level& level, std::size_t begin, std::size_t end, float worst) {
  std::uint32_t hint = 0;
  for (const Triangle& shown : std::span{level.tree.triangles()}.subspan(begin, end - begin)) {
    for (const Vec2 weights : {center_weights, Vec2{0.5F, 0}, Vec2{0.5F, 0.5F}, Vec2{0, 0.5F}}) {
      worst = std::max(worst, level.error_at(shown, weights, point_weight, worst, hint));
    }
  }
  return worst;
}

float ErrorMeter::worst_lost(const Level& level, std::size_t begin, std::size_t end, float worst) const {
  std::uint32_t hint = 0;
  for (std::size_t place = begin; place < end; ++place) {
    const Triangle& full = tree_.triangles()[place];
    for (std::size_t corner = 0; corner < 3; ++corner) {
      if (!is_first_use_[(3 * place) + corner] ||
          level.has_vertex[patch_.indices[3 * std::size_t{full.index} + corner]]) {
        continue;
      }
      const Vertex look = look_of(patch_, patch_.indices, full, corner_weights[corner]);
      const auto cost = [&](const Triangle& shown, Vec2 nearest, float distance) {
        const auto other = [&] { return look_of(patch_, level.indices, shown, nearest); };
        // A lost feature is wider than its own triangles, and narrower than the one that replaced it. Spots of colour
        // catch the eye, so they get the upper bound.
        const float width =
            colored_ ? std::max({full.width, shown.width, length_of(shown) / 2}) : std::sqrt(full.width * shown.width);
        return std::max(error_between(look, other, distance, uv_lengths_[full.index], width, point_weight),
                        posed_gap(full, corner_weights[corner], level, shown, nearest));
      };
      worst = std::max(worst, level.tree.least_cost(look.position, worst, hint, cost));
    }
    // A strut or a pane can vanish while its corners stay near its neighbours.
    if (deforms_ || length_of(full) > 2 * worst) {
      const auto cost = [&](const Triangle& shown, Vec2 nearest, float distance) {
        return std::max(distance, posed_gap(full, center_weights, level, shown, nearest));
      };
      worst = std::max(worst, level.tree.least_cost(full.at(center_weights), worst, hint, cost));
    }
  }
  return worst;
}

float ErrorMeter::posed_gap(const Triangle& full, Vec2 on_full, const Level& level, const Triangle& shown,
                            Vec2 on_shown) const {
  return deforms_ ? gap_between(blender(patch_, patch_.indices, full, on_full)(&Vertex::motion),
                                blender(patch_, level.indices, shown, on_shown)(&Vertex::motion))
                  : 0;
}

}  // namespace myriad::geometry
