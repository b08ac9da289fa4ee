#pragma once

#include "render/frame.hpp"

namespace myriad::render {

/// What passes hand to each other.
enum class Resource : std::uint8_t {
  views,       ///< On the CPU,
  view_table,  ///< and on the GPU.
  poses,
  shadow_maps,
  lamp_lists,
  cut_solids,
  sorted_list,
  draw_lists,
  color,  ///< The attachments. To read them is to sample them, so they are resolved first.
  depth,  ///< It is stored only for those that read it.
  pyramid,
  behind_glass,
  blended_sums,
  readable_depth,
  picture,
};

/// One step of a frame. It has `record` or `draw`; the other functions may be left out.
struct Pass {
  std::string_view name;  ///< In the statistics. With none, its time counts for the step before.
  std::vector<Resource> reads{};
  std::vector<Resource> writes{};
  /// Whether such frames ever need it. It follows what the scene holds, and not what is in sight.
  bool (*planned)(const FramePlan&) = nullptr;
  void (*build_pipelines)(const FrameSetup&, const FramePlan&) = nullptr;
  /// Whether this frame does. Passes that draw ask it of all later ones, which must know by then if they draw, or read
  /// `color` or `depth`.
  bool (*has_work)(const Frame&) = nullptr;
  /// For a pass that opens its own passes on the GPU, or none.
  void (*record)(Frame&) = nullptr;
  /// For one that draws into the frame's attachments. Neighbours of this kind share a render pass, named by the first.
  void (*draw)(Frame&, DrawEncoder&) = nullptr;
};

/// In the order of recording.
[[nodiscard]] std::span<const Pass* const> frame_passes();

}  // namespace myriad::render
