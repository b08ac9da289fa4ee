// The passes that plan and draw a view's shadow maps.
#include "render/pass_list.hpp"
#include "render/raster/compute_rasteriser.hpp"
#include "render/report/frame_report.hpp"
#include "render/shadows/shadow_maps.hpp"

namespace myriad::render {
namespace {

bool has_shadows(const FramePlan& plan) { return plan.output.sun_shadows || plan.output.lamp_shadows; }

void plan_maps(ShadowMaps& shadows, Views& views, const Viewpoint& viewpoint, const SceneMirror& mirror,
               const ViewSettings& settings, const FramePlan& plan, const FrameTargets& targets, const FrameInfo& frame,
               gpu::Commands& commands) {
  if (!has_shadows(plan)) {
    shadows = {};
    return;
  }
  shadows.plan({mirror, settings, viewpoint, targets, frame.one_off, plan.output.float_shadows}, commands);
  for (const ShadowMap& map : shadows.maps()) {
    if (map.outdated) {
      views.others.push_back(map.uniforms(views.camera.uniforms, viewpoint.origin, plan.output.float_shadows));
    }
  }
}

/// One layer's part of a map.
struct MapJob {
  Rect area;
  std::uint32_t layer = 0;
  std::uint32_t row = 0;   ///< In the table of views.
  std::uint32_t view = 0;  ///< In the lists.
  bool dithered = false;
};

/// Calls `draw(job)` for each outdated map, and for its twin. All share one cull, as far as the lists can hold them.
template <class Draw>
void for_each_outdated(DepthVisibility& visibility, Statistics& statistics, const ShadowMaps& shadows,
                       const ViewTable& table, const UnshadedParts& parts, gpu::Commands& commands, const Draw& draw) {
  const std::size_t draws = parts.mirror.appearances.depth_batches().on_gpu().size() * parts.pages.size();
  const auto rows = static_cast<std::uint32_t>(1 + std::ranges::count(shadows.maps(), true, &ShadowMap::outdated));
  Range listed{1, 0};
  std::uint32_t row = 1;
  for (const ShadowMap& map : shadows.maps()) {
    statistics.shadow_draws.push_back(map.outdated ? draws : 0);
    if (!map.outdated) {
      continue;
    }
    if (row == listed.end()) {
      listed = {row, visibility.begin(parts.pages, commands, rows - row, !shadows.texture().desc.storage)};
      visibility.run({Phase::first, "shadows", table, row}, parts.pages, commands);
    }
    draw(MapJob{map.area, map.layer, row, row - listed.first});
    if (shadows.first_dithered_layer() > 0) {
      draw(MapJob{map.area, shadows.first_dithered_layer() + map.layer, row, row - listed.first, true});
    }
    ++row;
  }
}

void draw_maps(DepthVisibility& visibility, Statistics& statistics, const ShadowMaps& shadows, const ViewTable& table,
               const UnshadedParts& parts, const ViewSettings& settings, gpu::Commands& commands) {
  const auto draw = [&](const MapJob& map) {
    gpu::Texture layer = shadows.texture();
    layer.view = commands.context().mip_view(layer, 0, map.layer);
    const bool whole = map.area.width == layer.desc.size.width;
    gpu::RenderPass pass = commands.render("shadows", {.depth = &layer, .clear_depth = whole, .viewport = map.area});
    DrawEncoder encoder{parts, pass, shadow_output(settings, map.dithered), map.row};
    if (!whole) {
      encoder.fill(parts.cache.pipeline("fullscreen.wgsl", 0, [&] {
        return gpu::RenderPipelineDesc{
            .shader = parts.cache.shader("fullscreen.wgsl"), .depth = layer.desc.format, .tests_depth = false};
      }));
    }
    encoder.draw(visibility.lists(), map.view);
  };
  for_each_outdated(visibility, statistics, shadows, table, parts, commands, draw);
}

const Layout store_layout{{gpu::Slot::write}, {gpu::Slot::write}, {gpu::Slot::r32_float_output}};
const Kernel store_kernel{"store_map.wgsl", "main", {&depth_frame_layout, &store_layout}};

void compute_maps(DepthVisibility& visibility, RasterMemory& memory, Statistics& statistics, const ShadowMaps& shadows,
                  const ViewTable& table, const UnshadedParts& parts, const FramePlan& plan, gpu::Commands& commands) {
  std::optional<ComputeRasteriser> rasteriser;
  const auto draw = [&](const MapJob& map) {
    const bool follows_cull = map.view == 0 && !map.dithered;
    if (follows_cull) {
      rasteriser.emplace(memory, parts, parts.pages, plan.shadow_routes, visibility.lists(),
                         ComputeRasteriser::Target{shadows.texture().desc.size}, commands);
    }
    const gpu::TextureView layer = commands.context().mip_view(shadows.texture(), 0, map.layer);
    gpu::CachedBindGroup group;
    gpu::ComputePass pass = commands.compute("shadows");
    if (follows_cull) {
      rasteriser->number(pass, 0);
    }
    pass.bind(0, parts.frame_group, ViewTable::offset(map.row));
    rasteriser->draw_depth(pass, 0, map.view, map.dithered);
    pass.bind(1, parts.cache.group(group, store_layout, {memory.samples, memory.scratch, layer}));
    pass.dispatch(parts.cache.pipeline(store_kernel), divide_up(map.area.width, 32), divide_up(map.area.height, 8));
  };
  for_each_outdated(visibility, statistics, shadows, table, parts, commands, draw);
}

void build_map_kernels(DepthVisibility& visibility, RasterMemory& memory, const PartPrograms& parts,
                       const FramePlan& plan) {
  visibility.build_pipelines();
  ComputeRasteriser::build_pipelines(memory, parts, plan.shadow_routes);
  parts.cache.pipeline(store_kernel);
}

void build_map_pipelines(DepthVisibility& visibility, const PartPrograms& parts, const ViewSettings& settings) {
  visibility.build_pipelines();
  parts.build_pipelines(shadow_output(settings));
  parts.build_pipelines(shadow_output(settings, true));
}

}  // namespace

const Pass passes::plan_shadows{.planned = [](const FramePlan& plan) { return plan.output.purpose == Purpose::color; },
                                .record = plan_maps};

const Pass passes::shadows{
    .name = "shadows",
    .planned = [](const FramePlan& plan) { return has_shadows(plan) && !plan.output.float_shadows; },
    .build_pipelines = build_map_pipelines,
    .record = draw_maps};

const Pass passes::computed_shadows{.name = "shadows",
                                    .planned = [](const FramePlan& plan) { return plan.output.float_shadows; },
                                    .build_pipelines = build_map_kernels,
                                    .record = compute_maps};

}  // namespace myriad::render
