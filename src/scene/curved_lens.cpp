#include "scene/curved_lens.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

namespace myriad {

bool sees_around(const Lens& lens) {
  return std::holds_alternative<FisheyeLens>(lens) || std::holds_alternative<EquirectangularLens>(lens);
}

bool is_curved(const Lens& lens) {
  const auto* pinhole = std::get_if<PinholeLens>(&lens);
  return sees_around(lens) || (pinhole != nullptr && pinhole->distortion != PinholeLens{}.distortion);
}

namespace detail {
namespace {

constexpr double pi = std::numbers::pi;
constexpr double widest_pinhole = 0.495 * pi;

DVec2 at_most(DVec2 point, double reach) { return point * std::min(1.0, reach / glm::length(point)); }

}  // namespace

std::optional<CurvedLens> CurvedLens::of(const Lens& lens) {
  if (!is_curved(lens)) {
    return {};
  }
  CurvedLens made;
  const auto calibrate = [&](const auto& given, Model model, double widest_angle) {
    const DVec2 size{given.size.width, given.size.height};
    made.model = model;
    made.focal_length = given.focal_length / size;
    made.principal_point = given.principal_point / size;
    made.near_distance = given.near_plane;
    made.far_distance = given.far_plane;
    std::ranges::copy(given.distortion, made.coefficients.begin());
    made.find_reach(widest_angle);
  };
  if (const auto* pinhole = std::get_if<PinholeLens>(&lens)) {
    calibrate(*pinhole, Model::pinhole, widest_pinhole);
  } else if (const auto* fisheye = std::get_if<FisheyeLens>(&lens)) {
    calibrate(*fisheye, Model::fisheye, std::min(fisheye->fov / 2.0, pi));
  } else {
    made.model = Model::equirectangular;
    made.near_distance = std::get<EquirectangularLens>(lens).near_plane;
    made.far_distance = std::get<EquirectangularLens>(lens).far_plane;
  }
  return made;
}

double CurvedLens::radial_factor(double radius_squared) const {
  const double s = radius_squared;
  const std::array<double, 8>& k = coefficients;
  if (model == Model::fisheye) {
    return 1 + (s * (k[0] + (s * (k[1] + (s * (k[2] + (s * k[3])))))));
  }
  return (1 + (s * (k[0] + (s * (k[1] + (s * k[4])))))) / (1 + (s * (k[5] + (s * (k[6] + (s * k[7]))))));
}

DVec2 CurvedLens::distorted(DVec2 ideal) const {
  const double squared = glm::dot(ideal, ideal);
  const DVec2 tangential = model == Model::pinhole ? DVec2{coefficients[3], coefficients[2]} : DVec2{0};
  return (ideal * (radial_factor(squared) + (2 * glm::dot(tangential, ideal)))) + (tangential * squared);
}

void CurvedLens::find_reach(double widest_angle) {
  constexpr int steps = 128;
  double before = 0;
  for (int step = 1; step <= steps; ++step) {
    const double angle = widest_angle * step / steps;
    const double radius = model == Model::fisheye ? angle : std::tan(angle);
    const double landed = radius * radial_factor(radius * radius);
    if (!(landed > before)) {
      return;
    }
    before = landed;
    reach_ = radius;
  }
}

DVec2 CurvedLens::place_of(DVec3 direction) const {
  if (model == Model::equirectangular) {
    return {0.5 + (std::atan2(direction.x, -direction.z) / (2 * pi)),
            0.5 - (std::atan2(direction.y, std::hypot(direction.x, direction.z)) / pi)};
  }
  const double off_axis = std::hypot(direction.x, direction.y);
  const DVec2 outward = off_axis > 0 ? DVec2{direction.x, -direction.y} / off_axis : DVec2{1, 0};
  const double angle = std::atan2(off_axis, -direction.z);
  const double radius = model == Model::fisheye ? angle : std::tan(std::min(angle, widest_pinhole));
  const DVec2 landed = distorted(outward * std::min(radius, reach_)) + (outward * std::max(radius - reach_, 0.0));
  return (landed * focal_length) + principal_point;
}

CurvedLens::Direction CurvedLens::direction_at(DVec2 place) const {
  if (model == Model::equirectangular) {
    const DVec2 angles = (place - 0.5) * DVec2{2 * pi, -pi};
    return {{std::sin(angles.x) * std::cos(angles.y), std::sin(angles.y), -std::cos(angles.x) * std::cos(angles.y)}};
  }
  // Newton's method. A step that does not bring it nearer is halved.
  constexpr double tolerance = 1e-10;
  constexpr double nudge = 1e-7;
  const DVec2 wanted = (place - principal_point) / focal_length;
  DVec2 ideal = at_most(wanted, reach_ / 2);
  DVec2 miss = distorted(ideal) - wanted;
  double share = 1;
  for (int round = 0; round < 60 && glm::length(miss) > tolerance && share > 1e-4; ++round) {
    const DVec2 landed = miss + wanted;
    const glm::dmat2 slopes{distorted(ideal + DVec2{nudge, 0}) - landed, distorted(ideal + DVec2{0, nudge}) - landed};
    const DVec2 next = at_most(ideal - (glm::inverse(slopes) * miss * (nudge * share)), reach_);
    const DVec2 next_miss = distorted(next) - wanted;
    const bool is_nearer = glm::length(next_miss) < (1 - (share / 8)) * glm::length(miss);
    share = is_nearer ? 1 : share / 4;
    ideal = is_nearer ? next : ideal;
    miss = is_nearer ? next_miss : miss;
  }
  const bool shows = glm::length(miss) < 100 * tolerance;
  ideal = shows ? ideal : glm::normalize(wanted) * reach_;
  const double radius = glm::length(ideal);
  const double angle = model == Model::fisheye ? radius : std::atan(radius);
  const DVec2 across = radius > 0 ? ideal * (std::sin(angle) / radius) : DVec2{0};
  return {{across.x, -across.y, -std::cos(angle)}, shows};
}

Frustum CurvedLens::frustum() const {
  constexpr glm::dvec4 no_plane{0, 0, 0, 1};
  Frustum volume;
  volume.planes.fill(no_plane);
  constexpr int steps = 32;
  DVec2 low{0};
  DVec2 high{0};
  for (int step = 0; step <= steps; ++step) {
    const double share = static_cast<double>(step) / steps;
    for (const DVec2 place : {DVec2{share, 0}, {share, 1}, {0, share}, {1, share}}) {
      const DVec3 along = direction_at(place).along;
      if (-along.z < 0.1) {
        return volume;
      }
      low = glm::min(low, DVec2{along} / -along.z);
      high = glm::max(high, DVec2{along} / -along.z);
    }
  }
  // The edges bulge between those places.
  const DVec2 margin = 0.05 * (high - low);
  low -= margin;
  high += margin;
  volume.planes = {glm::dvec4{1, 0, low.x, 0}, {-1, 0, -high.x, 0}, {0, 1, low.y, 0},
                   {0, -1, -high.y, 0},        {0, 0, -1, 0},       no_plane};
  return volume;
}

}  // namespace detail
}  // namespace myriad
