#pragma once

#include <myriad/color.hpp>
#include <myriad/math.hpp>
#include <variant>

// Lights sit on nodes, in glTF's units. Directions are in the node's own space; its scale changes nothing else.
// Plain values, for any thread.
namespace myriad {

inline constexpr std::uint32_t all_layers = 0xffffffff;

struct DirectionalLight {
  Vec3 toward_light{0, 0, 1};
  Color color{};
  float intensity = 3;         ///< Lux. A white matte surface that faces it shows intensity / pi.
  bool casts_shadows = false;  ///< Of a scene's directional lights, only the first that asks does.
  /// It lights the objects whose layers share a bit with these, and only those throw its shadows.
  std::uint32_t layers = all_layers;
  bool operator==(const DirectionalLight&) const = default;
};

struct PointLight {
  Color color{};
  float intensity = 10;  ///< Candela. It falls off with the square of the distance in metres.
  float range = 0;       ///< In scene units. The light fades to nothing there. With 0, where it can no longer be seen.
  bool casts_shadows = false;
  std::uint32_t layers = all_layers;
  bool operator==(const PointLight&) const = default;
};

struct SpotLight {
  Vec3 direction{0, 0, -1};  ///< Where it shines.
  Color color{};
  float intensity = 10;  ///< Candela, as for a point light.
  float range = 0;
  float inner_angle = 0;  ///< From the axis. Full light inside this, and none outside `outer_angle`.
  float outer_angle = degrees(45);
  bool casts_shadows = false;
  std::uint32_t layers = all_layers;
  bool operator==(const SpotLight&) const = default;
};

using Light = std::variant<DirectionalLight, PointLight, SpotLight>;

}  // namespace myriad
