#pragma once

#include <array>
#include <memory>
#include <myriad/color.hpp>
#include <myriad/image.hpp>
#include <span>
#include <variant>

// What lies around a scene's objects. Plain values, for any thread.
namespace myriad {

/// Linear radiance.
using HdrImage = ImageOf<Vec3>;

/// The radiance from every direction, with +Y up; a scene with another up axis turns it. Copies share their pixels.
class Panorama {
 public:
  /// The top row is straight up, and the middle column looks along +X, with +Z to its right, as in three.js.
  [[nodiscard]] static Panorama equirectangular(HdrImage image);
  /// Takes the bytes as sRGB.
  [[nodiscard]] static Panorama equirectangular(const Image& image);
  /// Squares of one size, in WebGPU's order and orientation: +X, -X, +Y, -Y, +Z, -Z.
  [[nodiscard]] static Panorama cube(std::array<HdrImage, 6> faces);
  [[nodiscard]] static Panorama cube(const std::array<Image, 6>& faces);
  /// A neutral room with soft lamps, computed rather than stored.
  [[nodiscard]] static Panorama studio();

  /// One equirectangular image, or six faces.
  [[nodiscard]] std::span<const HdrImage> images() const { return *images_; }
  bool operator==(const Panorama&) const = default;  ///< Whether they share their pixels.

 private:
  explicit Panorama(std::vector<HdrImage> images);
  std::shared_ptr<const std::vector<HdrImage>> images_;
};

/// Light from all around, which adds to the scene's ambient light.
struct Environment {
  Panorama panorama = Panorama::studio();
  float intensity = 1;
  float rotation = 0;  ///< About the up axis.
  bool lights = true;  ///< Off, it shows as an EnvironmentSky and lights nothing.
  bool operator==(const Environment&) const = default;
};

/// Written as given, like a background colour.
struct GradientSky {
  Color horizon = Color::srgb(0xb8cce0);  ///< And all below it.
  Color zenith = Color::srgb(0x3361ad);
  Color sun{1, 0.96F, 0.8F};         ///< A disc toward the scene's first directional light.
  float sun_radius = degrees(1.5F);  ///< 0 is no disc.
  bool operator==(const GradientSky&) const = default;
};

/// The scene's environment. It is light, so exposure and the tone curve act on it.
struct EnvironmentSky {
  float blur = 0;  ///< 0 to 1, as a roughness.
  bool operator==(const EnvironmentSky&) const = default;
};

using Sky = std::variant<GradientSky, EnvironmentSky>;

enum class FogMode : std::uint8_t { exponential, linear };

/// Lit surfaces fade toward its colour with their distance from the eye. The colour is written as given, so distant
/// objects melt into a background of the same colour.
struct Fog {
  Color color = Color::srgb(0xb8cce0);
  FogMode mode = FogMode::exponential;
  float density = 0.01F;  ///< Exponential: 1 - exp(-density * distance) is fog.
  float start = 0;        ///< Linear: none here, and all at `end`. In scene units.
  float end = 1000;
  bool operator==(const Fog&) const = default;
};

}  // namespace myriad
