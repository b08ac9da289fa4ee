#pragma once

#include <myriad/renderer.hpp>
#include <string_view>

namespace myriad::test {

inline constexpr Size picture_size{256, 160};
/// Of a view, before its picture is compared. Occlusion has settled by then.
inline constexpr int frames_compared = 4;

struct Sample {
  Scene scene;
  Camera camera;
  ViewSettings view;
};

/// One of: city, levels, materials, crowd, effects, unique. After "computed_", kernels draw it.
[[nodiscard]] Sample make_sample(std::string_view name);

}  // namespace myriad::test
