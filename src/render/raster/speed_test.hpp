#pragma once

#include "render/pipeline_cache.hpp"

namespace myriad::render {

/// Whether the device runs kernels several times as fast as fragment shaders, as cards in servers do. The first call
/// for a device measures that, in a few milliseconds. False for a software driver, and in a browser, which cannot wait.
[[nodiscard]] bool favours_compute(PipelineCache& cache);

}  // namespace myriad::render
