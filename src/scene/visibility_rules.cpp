#include "scene/visibility_rules.hpp"

#include <cmath>
#include <glm/geometric.hpp>

#include "base/fail.hpp"

namespace myriad::detail {

void check_sections(std::string_view whose, std::span<const SectionPlane> sections) {
  if (sections.size() > max_section_planes) {
    fail(ErrorCode::invalid_argument, "{} sections must be at most {}, not {}", whose, max_section_planes,
         sections.size());
  }
  for (const SectionPlane& plane : sections) {
    if (const float length = glm::length(plane.normal); plane.normal == Vec3{0} || !std::isfinite(length)) {
      fail(ErrorCode::invalid_argument, "{} section plane's normal must be finite and longer than 0, not {}", whose,
           length);
    }
    if (const auto sum = static_cast<float>(plane.point.x + plane.point.y + plane.point.z); !std::isfinite(sum)) {
      fail(ErrorCode::invalid_argument, "{} section plane's point must be finite, not {}", whose, sum);
    }
  }
}

void check_min_opacity(float min_opacity) {
  if (std::isnan(min_opacity) || min_opacity < 0 || min_opacity > 1) {
    fail(ErrorCode::invalid_argument, "min_opacity is {}, but must be from 0 to 1", min_opacity);
  }
}

}  // namespace myriad::detail
