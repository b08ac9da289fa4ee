#pragma once

#include "render/frame_context.hpp"

namespace myriad::render {

[[nodiscard]] OutputKey shadow_output(const ViewSettings& settings);

/// Plans a view's shadow maps, and draws those that are outdated, each through the same culling as a camera.
/// Overwrites the frame's uniforms on the GPU. Returns the draws for each map.
std::vector<std::uint64_t> draw_shadows(const FrameInputs& frame, const FrameUniforms& camera);

}  // namespace myriad::render
