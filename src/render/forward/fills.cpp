#include "render/forward/fills.hpp"

namespace myriad::render {

using gpu::Slot;
using gpu::Stage;

const Layout average_layout{{Slot::texels, Stage::fragment}, {Slot::texels, Stage::fragment}};

const Layout& caps_layout(const OutputKey& output) {
  static const Layout with_owners{{Slot::texels, Stage::fragment}, {Slot::uint_texels, Stage::fragment}};
  return output.purpose == Purpose::data ? with_owners : average_layout;
}

const gpu::RenderPipeline& fill_pipeline(PipelineCache& cache, Fill fill, const OutputKey& output) {
  const std::string_view file = fill == Fill::caps ? "caps.wgsl" : "background.wgsl";
  return cache.pipeline(file, output.variant() + static_cast<std::uint64_t>(fill), [&] {
    const bool lit_caps = fill == Fill::caps && output.purpose != Purpose::data;
    gpu::Defines defines = output.defines(lit_caps || fill == Fill::environment_sky);
    std::ranges::copy(defines_where({{"GRADIENT_SKY", fill == Fill::gradient_sky},
                                     {"ENVIRONMENT_SKY", fill == Fill::environment_sky},
                                     {"AVERAGE", fill == Fill::average},
                                     {"BLENDS", fill >= Fill::average},
                                     {"WRITES_DEPTH", fill == Fill::caps},
                                     {"MOTION", lit_caps && output.motion},
                                     {"FOG", lit_caps && output.fog}}),
                      std::back_inserter(defines));
    gpu::RenderPipelineDesc desc{.shader = cache.shader(file, defines),
                                 .layouts = {cache.layout(frame_layout(output))},
                                 .tests_depth = fill != Fill::background && fill != Fill::average,
                                 .writes_depth = fill == Fill::background || fill == Fill::caps};
    if (fill >= Fill::average) {
      desc.layouts.push_back(cache.layout(fill == Fill::caps ? caps_layout(output) : average_layout));
    }
    const Mixing unlit = fill == Fill::average ? Mixing::blends_unlit : Mixing::replaces;
    set_targets(desc, output, lit_caps ? Mixing::blends_lit : unlit);
    if (lit_caps && output.surface) {  // they blend only at their edges, and are opaque to effects
      desc.more_colors.back().blend = gpu::Blend::replace;
    }
    return desc;
  });
}

}  // namespace myriad::render
