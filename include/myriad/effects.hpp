#pragma once

#include <array>
#include <myriad/color.hpp>
#include <myriad/math.hpp>
#include <optional>
#include <string>
#include <vector>

// Plain values, for any thread. One that is out of range is an error of the frame that uses it.
namespace myriad {

/// Spreads the light that passes a threshold, before the tone curve. Unlit surfaces and backgrounds give off none.
struct Bloom {
  float intensity = 0.3F;  ///< The glow's energy, as a share of the light above the threshold.
  float threshold = 1;     ///< In exposed light, where 1 is about white.
  float knee = 0.5F;       ///< Glow fades in from this far below the threshold.
  float radius = 0.15F;    ///< About how far it reaches, as a share of the picture's height, up to 1.
  float limit = 32;        ///< Brighter light glows as if it were this bright, so that glints do not flash.
  bool operator==(const Bloom&) const = default;
};

/// Darkens ambient and environment light in creases, by what the depth buffer shows.
struct AmbientOcclusion {
  float radius = 0.5F;  ///< In metres. Surfaces hide less over its last third, and nothing beyond.
  float strength = 1;   ///< At 1, as much light is lost as the surfaces nearby hide.
  bool operator==(const AmbientOcclusion&) const = default;
};

/// Works on linear colour after the tone curve, in the order of its members. The default changes nothing.
struct ColorGrade {
  float exposure = 1;
  float temperature = 0;  ///< From -1, blue, to 1, amber.
  float tint = 0;         ///< From -1, green, to 1, magenta.
  float contrast = 1;     ///< A power, about 18% grey.
  float saturation = 1;
  Vec3 lift{0};   ///< What black becomes.
  Vec3 gamma{1};  ///< Above 1, mid tones are brighter. Applied last.
  Vec3 gain{1};   ///< What white becomes.
  bool operator==(const ColorGrade&) const = default;
};

/// Around what shows of selected objects: see `Node::set_selected`.
struct Outline {
  Color color = Color::srgb(0xffa028);
  float width = 2;  ///< In pixels, up to 64.
  bool operator==(const Outline&) const = default;
};

enum class PassKind : std::uint8_t {
  full_screen,  ///< Defines `fn shade(pixel: Pixel) -> vec4f`, which runs as a fragment shader.
  compute,      ///< Defines the `@compute` entry point `main`, which calls `store` for every pixel.
};

/// A pass of your own WGSL; docs/effects.md lists what that can use. A mistake in it is a warning of the renderer, with
/// its line, and the pass and those that need its image are skipped.
struct EffectPass {
  std::string name{};  ///< For warnings and timings.
  std::string wgsl{};
  PassKind kind = PassKind::full_screen;
  /// Up to 8 of: "color", the picture as the passes listed earlier left it; "depth"; and what any other pass writes.
  std::vector<std::string> reads{"color"};
  /// "color", or a name for a new image. A pass whose image never reaches the colour does not run.
  std::string writes = "color";
  std::array<Vec4, 8> parameters{};  ///< Changing them compiles nothing.
  std::uint32_t shrink = 1;          ///< A new image's sides are the picture's, divided by this and rounded up.
  Size workgroup{8, 8};              ///< For `compute`: how many pixels each workgroup writes.
  bool operator==(const EffectPass&) const = default;
};

inline constexpr std::size_t max_effect_passes = 64;

/// What a view does to its picture after drawing it, in this order. What is off costs nothing.
struct Effects {
  std::optional<AmbientOcclusion> ambient_occlusion{};
  std::optional<Bloom> bloom{};  ///< Implies `hdr`.
  /// Keeps light in a float target and applies the tone curve once, at the end.
  bool hdr = false;
  std::optional<ColorGrade> grade{};
  std::optional<Outline> outline{};
  /// Temporal anti-aliasing, in place of MSAA. It needs a View that is kept; a capture draws 16 frames.
  bool taa = false;
  bool fxaa = false;
  std::vector<EffectPass> passes{};
  bool operator==(const Effects&) const = default;
};

}  // namespace myriad
