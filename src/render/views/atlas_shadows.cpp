#include "render/views/atlas_shadows.hpp"

#include <bit>

#include "render/frame_plan.hpp"
#include "render/views/atlas_lists.hpp"

namespace myriad::render {
namespace {

constexpr std::uint32_t largest_side = 8192;

const Layout store_layout{{gpu::Slot::write}, {gpu::Slot::unused}, {gpu::Slot::r32_float_output}};
const Kernel store_kernel{"store_map.wgsl", "main", {&frame_layout(AtlasShadows::output), &store_layout}, {"ATLAS"}};

std::uint32_t most_layers_a_side(std::uint32_t map_size, const gpu::Capabilities& device) {
  return std::bit_floor(std::min(std::max(largest_side, map_size), device.max_texture_side) / map_size);
}

}  // namespace

std::uint32_t AtlasShadows::most_cells(const ShadowSettings& settings, const gpu::Capabilities& device) {
  const std::uint32_t layers = most_layers_a_side(settings.map_size, device);
  return layers * layers * cells_in_a_layer;
}

// What would be layers of an array lie in a grid. The largest maps go first, so that none lies across two.
std::uint32_t AtlasShadows::place(std::span<Listed> maps, std::uint32_t map_size) {
  std::uint32_t cells = 0;
  for (const Listed& listed : maps) {
    cells += listed.cells;
  }
  std::uint32_t across = 1;
  while (across * across * cells_in_a_layer < cells) {
    across *= 2;
  }
  std::uint32_t next = 0;
  for (const std::uint32_t size : {cells_in_a_layer, cells_in_a_full_map, 1U}) {
    for (Listed& listed : maps) {
      if (listed.cells == size) {
        const std::uint32_t layer = next / cells_in_a_layer;
        Rect& area = listed.area;
        area = size == cells_in_a_layer ? Rect{0, 0, map_size, map_size}
                                        : tile_area(next % cells_in_a_layer, size, map_size);
        area.x += layer % across * map_size;
        area.y += layer / across * map_size;
        next += size;
      }
    }
  }
  return across * map_size;
}

void AtlasShadows::draw(const ViewsJob& job, const PartPrograms& programs, const RasterRoutes& routes,
                        const Views& views, std::vector<PooledTexture>& held, ViewsJob::Bound& bound) {
  const ShadowSettings& settings = job.request.settings.shadows;
  std::vector<Listed>& maps = listed_;
  maps.resize(views.first_maps.back());
  parallel_for(*job.mirror.globals.jobs, views.listed.size(), 256, [&](std::size_t begin, std::size_t end) {
    for (std::size_t index = begin; index < end; ++index) {
      const std::uint32_t view = views.listed[index];
      const AtlasLoad load = AtlasLoad::of(job.mirror, job.viewpoints[view].uniforms.world, 0);
      for (std::uint32_t next = views.first_maps[index]; ShadowMap& map : views.plans[view].maps) {
        maps[next++] = {&map, view, map.cells, load};
      }
    }
  });
  const std::uint32_t side = place(maps, settings.map_size);
  const gpu::Texture& texture =
      job.shared.targets.take({.size = {side, side}, .format = gpu::Format::r32_float, .storage = true}, held);
  job.upload<GpuShadows>(heads_, views.listed.size(), [&](std::size_t index) {
    GpuShadows head = views.plans[views.listed[index]].described(settings, side);
    head.first_map = views.first_maps[index];
    return head;
  });
  job.upload<GpuShadowMap>(maps_, maps.size(), [&](std::size_t index) {
    maps[index].map->area = maps[index].area;
    return maps[index].map->described(side, job.viewpoints[maps[index].view].origin);
  });
  bound.shadows = heads_;
  bound.shadow_maps = maps_;
  bound.shadow_atlas = texture.view;

  for (std::span<Listed> rest = maps; !rest.empty();) {
    AtlasLoad load;
    for (Listed& listed : rest) {
      AtlasLoad more = load + listed.load;
      more.samples += std::uint64_t{listed.area.width} * listed.area.height;
      if (load.views > 0 && !more.fits(job.shared.context.capabilities(), texel_bytes)) {
        break;
      }
      listed.first_pixel = static_cast<std::uint32_t>(std::exchange(load, more).samples);
    }
    draw_together(job, programs, routes, rest.first(load.views), load, texture);
    rest = rest.subspan(load.views);
  }
}

void AtlasShadows::draw_together(const ViewsJob& job, const PartPrograms& programs, const RasterRoutes& routes,
                                 std::span<const Listed> maps, const AtlasLoad& load, const gpu::Texture& texture) {
  const ViewSettings& settings = job.request.settings;
  job.upload<FrameUniforms>(rows_, maps.size(), [&](std::size_t index) {
    const Viewpoint& camera = job.viewpoints[maps[index].view];
    FrameUniforms row = camera.uniforms;
    describe_lighting(row, job.mirror.look_of(row.world), job.mirror, settings, output);
    row.members = AtlasLoad::members_of(job.mirror, row.world);
    row.first_pixel = maps[index].first_pixel;
    return maps[index].map->uniforms(row, camera.origin, true);
  });
  ResourceStore& kept = job.shared.kept;
  auto& memory = kept.get<RasterMemory>([] { return RasterMemory{}; });
  const std::span<const PageLists> lists = kept.get<AtlasLists>([] { return AtlasLists{}; })
                                               .cull(job.mirror, rows_, load.views, load.chunks, true, job.commands);
  const std::uint32_t side = settings.shadows.map_size;
  ComputeRasteriser rasteriser{memory,
                               programs,
                               job.previous_objects,
                               routes,
                               lists,
                               {.size = {side, side},
                                .atlas_views = load.views,
                                .atlas_pixels = static_cast<std::uint32_t>(load.samples),
                                .atlas_primitives = load.primitives},
                               job.commands};
  gpu::CachedBindGroup group;
  gpu::ComputePass pass = job.commands.compute("shadows");
  rasteriser.number(pass, 0);
  pass.bind(0, job.group_for(output, {rows_}));
  rasteriser.draw_depth(pass, 0);
  pass.bind(1, programs.cache.group(group, store_layout, {memory.samples, {}, texture.view}));
  pass.dispatch(programs.cache.pipeline(store_kernel), divide_up(side, 32), divide_up(side, 8), load.views);
}

}  // namespace myriad::render
