#include "scene/units.hpp"

#include <numbers>

namespace myriad::detail {

std::optional<Conversion> conversion(UpAxis from, UpAxis to, double scale) {
  if (from == to && scale == 1) {
    return {};
  }
  constexpr float half_root = std::numbers::sqrt2_v<float> / 2;
  return Conversion{from == to ? no_rotation : Quat::wxyz(half_root, to == UpAxis::z ? half_root : -half_root, 0, 0),
                    scale};
}

Light converted(Light light, double scale) {
  std::visit(
      [&](auto& any) {
        if constexpr (requires { any.range; }) {
          any.range *= static_cast<float>(scale);
        }
      },
      light);
  check_light(light);
  return light;
}

Lens converted(Lens lens, double scale) {
  std::visit(
      [&](auto& any) {
        if constexpr (requires { any.clip_from_view; }) {
          any.clip_from_view[3] *= scale;  // the same, in homogeneous terms, as dividing the other columns
        } else {
          any.near_plane *= scale;
          any.far_plane *= scale;
        }
        if constexpr (requires { any.height; }) {
          any.height *= scale;
        }
      },
      lens);
  check_lens(lens);
  return lens;
}

Fog converted(const Fog& fog, double scale) {
  const auto unit = static_cast<float>(scale);
  return {fog.color, fog.mode, fog.density / unit, fog.start * unit, fog.end * unit};
}

}  // namespace myriad::detail
