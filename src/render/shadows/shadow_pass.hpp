#pragma once

#include "render/frame_context.hpp"

namespace myriad::render {

[[nodiscard]] OutputKey shadow_output(const ViewSettings& settings);

/// Decides which of a view's shadow maps to draw. Returns the volume of each, in eye space.
std::vector<Planes> plan_shadows(const FrameInputs& frame);
/// Draws them, each through the same culling as a camera. Overwrites the frame's uniforms on the GPU. Returns the draws
/// for each of the view's maps.
std::vector<std::uint64_t> draw_shadows(const FrameInputs& frame, const FrameUniforms& camera);

}  // namespace myriad::render
