#pragma once

#include "render/mirror/scene_mirror.hpp"
#include "render/visibility/lists.hpp"

// The objects and poses of an earlier frame, as previous_frame.wgsl reads them.
namespace myriad::render {

/// Before drawing. The history has as many pages as the scene.
void fit_previous_objects(ViewHistory& history, const SceneMirror& mirror, gpu::Commands& commands);
/// After it.
void keep_objects(ViewHistory& history, const SceneMirror& mirror, gpu::Commands& commands);

}  // namespace myriad::render
