#pragma once

#include <myriad/view.hpp>

#include "render/kit.hpp"
#include "render/mirror/batches.hpp"

namespace myriad::render {

/// What of a frame decides its pipelines.
struct OutputKey {
  gpu::Format color{};
  gpu::Format depth{};
  bool multisampled = false;
  bool encodes = false;  ///< The shader must apply the sRGB curve itself.
  bool data = false;     ///< Id, label, depth and normal, in place of colour.
  bool lamps = false;    ///< There are lights besides the sun.
  ToneMap tone_map{};
  DebugView debug{};

  [[nodiscard]] std::uint32_t samples() const { return multisampled ? 4 : 1; }
  /// Tells apart the attachments alone.
  [[nodiscard]] std::uint64_t attachment_bits() const;
};

/// The name that tone_map.wgsl knows a curve by.
[[nodiscard]] inline std::string_view curve_define(ToneMap curve) {
  constexpr std::array names{"NEUTRAL", "ACES", "AGX", "NO_CURVE"};
  return names.at(static_cast<std::size_t>(curve));
}

extern const Layout frame_layout;
extern const Layout objects_layout;

[[nodiscard]] const gpu::RenderPipeline& forward_pipeline(Kit& kit, const PipelineKey& key, const OutputKey& output);

}  // namespace myriad::render
