#pragma once

#include "render/frame_context.hpp"

namespace myriad::render {

/// Only HDR compositing needs one.
const gpu::RenderPipeline& glass_copy_pipeline(Kit& kit, const OutputKey& frame);

/// The resolved picture so far, in linear colour and with mips, for transmissive surfaces to look through.
[[nodiscard]] const gpu::Texture& copy_for_glass(const FrameInputs& frame, const Canvas& canvas);

}  // namespace myriad::render
