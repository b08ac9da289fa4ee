#pragma once

#include <cstddef>
#include <myriad/math.hpp>

namespace myriad {

/// Cuts away all on the side that `normal` points to.
struct SectionPlane {
  DVec3 point{0};
  Vec3 normal{0, 0, 1};
  bool operator==(const SectionPlane&) const = default;
};

inline constexpr std::size_t max_section_planes = 6;

}  // namespace myriad
