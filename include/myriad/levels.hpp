#pragma once

#include <myriad/material.hpp>
#include <myriad/mesh.hpp>
#include <optional>
#include <span>
#include <vector>

namespace myriad {

/// The most levels that a group, a mesh or a piece of one can have.
inline constexpr std::size_t max_levels = 16;

enum class LevelMetric : std::uint8_t {
  distance,     ///< A level draws up to `limit` scene units from the centre of the object's bounds. Limits rise.
  screen_size,  ///< It draws down to `limit`: the bounding sphere's diameter over the view's height. Limits fall.
};

struct Level {
  Mesh mesh{};
  Material material{};  ///< With none, the object's.
  float limit = 0;      ///< The last level's is not used: the coarsest never stops drawing.
};

struct LevelGroupDesc {
  std::vector<Level> levels{};  ///< Finest first.
  LevelMetric metric = LevelMetric::distance;
  std::optional<float> hysteresis{};  ///< From 0 to under 1, in place of `ViewSettings::level_hysteresis`.
};

/// Detail levels made by hand. An object takes one in place of a mesh; any number of objects can share it.
class LevelGroup : public Handle {
 public:
  [[nodiscard]] bool alive() const;
  [[nodiscard]] LevelGroupDesc desc() const;
};

/// The level to show at `distance`: how many of the rising `limits` it has passed, so at most limits.size().
/// `current` is kept until `distance` is the fraction `hysteresis` beyond its limits; a negative one is no level yet.
/// The GPU chooses by this same rule.
[[nodiscard]] int select_level(float distance, std::span<const float> limits, int current, float hysteresis);

}  // namespace myriad
