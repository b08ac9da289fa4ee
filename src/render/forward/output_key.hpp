#pragma once

#include <myriad/view.hpp>

#include "render/pipeline_cache.hpp"

namespace myriad::render {

/// What a render pass draws parts for.
enum class Purpose : std::uint8_t {
  color,
  weighted,  ///< The sums of order-independent transparency.
  data,      ///< Id, label, depth and normal.
  shadow,
  solid_counts,  ///< For section caps,
  solid_owners,  ///< and for their ids.
};

/// What of a frame decides its pipelines.
struct OutputKey {
  Purpose purpose{};
  gpu::Format color{};
  gpu::Format depth{};
  bool multisampled = false;
  bool encodes = false;  ///< The shader must apply the sRGB curve itself.
  bool hdr = false;      ///< There is a target for light,
  bool surface = false;  ///< and one for effects' inputs.
  bool motion = false;
  bool lamps = false;  ///< There are lights that every pixel loops over, besides the sun.
  bool clusters = false;
  bool sun_shadows = false;
  bool lamp_shadows = false;
  bool float_shadows = false;  ///< Kernels write the maps, which therefore have no depth format.
  bool environment = false;
  bool fog = false;
  bool sections = false;
  bool dithered = false;  ///< Of a shadow map: it takes the casters that let light through, and no others.
  bool light_layers = false;
  bool more_data = false;  ///< Of data: the base colour and where a point was, in place of the usual.
  bool atlas = false;      ///< Many views lie side by side, and each primitive names its own.
  bool curved = false;     ///< Their pixels are rays from a table.
  ToneMap tone_map{};
  DebugView debug{};
  auto operator<=>(const OutputKey&) const = default;

  [[nodiscard]] std::uint32_t samples() const { return multisampled ? 4 : 1; }
  /// All of it, for PipelineCache::pipeline. The low 8 bits are left to the caller.
  [[nodiscard]] std::uint64_t variant() const;
  /// Those that outputs.wgsl reads, and with `shaded`, lighting.wgsl.
  [[nodiscard]] gpu::Defines defines(bool shaded) const;
};

/// For passes that draw depth alone, with one sample.
[[nodiscard]] OutputKey shadow_output(const ViewSettings& settings, bool dithered = false);
[[nodiscard]] OutputKey solid_counts_output(const OutputKey& frame);

/// How a draw combines with what its targets hold.
enum class Mixing : std::uint8_t { replaces, blends_lit, blends_unlit };

/// Sets the formats, the blending and the sample count.
void set_targets(gpu::RenderPipelineDesc& desc, const OutputKey& output, Mixing mixing);

inline constexpr gpu::Format light_format = gpu::Format::rgba16_float;
inline constexpr gpu::Format surface_format = gpu::Format::rgba16_float;
inline constexpr gpu::Format revealed_format = gpu::Format::r16_float;

/// The name that tone_map.wgsl knows a curve by.
[[nodiscard]] std::string_view curve_define(ToneMap curve);

/// Group 0 where parts are shaded, and where they are not: a shadow pass must not bind the maps that it draws.
/// An atlas has one of its own for every purpose.
[[nodiscard]] const Layout& frame_layout(const OutputKey& output);
extern const Layout depth_frame_layout;
extern const Layout objects_layout;

}  // namespace myriad::render
