#pragma once

#include <cstdint>
#include <myriad/properties.hpp>
#include <string>
#include <vector>

// Keyframe animation as plain data, for any thread.
namespace myriad {

enum class Property : std::uint8_t { position, rotation, scale, weights };
enum class Interpolation : std::uint8_t { linear, step, cubic };

/// One property of one node over time. Outside its keys it holds the nearest.
struct Track {
  std::uint32_t node = 0;  ///< An index into ModelData::nodes.
  Property property{};
  Interpolation interpolation{};
  std::vector<float> times{};  ///< Seconds, never falling.
  /// For each key: x, y, z; or a quaternion's x, y, z, w; or a weight for each morph target. A cubic key has three such
  /// values, as in glTF: the tangent in, the value, and the tangent out.
  std::vector<float> values{};
};

struct Clip {
  std::string name{};
  std::vector<Track> tracks{};
  Properties properties{};
};

}  // namespace myriad
