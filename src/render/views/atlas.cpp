// Draws many views in one run of the compute rasteriser, with the kernels of a single frame.
#include <bit>
#include <numeric>

#include "render/frame_plan.hpp"
#include "render/views/atlas_lists.hpp"
#include "render/views/atlas_shadows.hpp"

namespace myriad::render {
namespace {

/// An atlas has no clusters, so every pixel loops over all lamps.
constexpr std::uint32_t most_lamps = 256;
constexpr std::uint64_t sample_bytes = 8;
constexpr std::uint64_t most_samples = 1U << 24U;
constexpr std::uint32_t usual_width = 4096;

/// Views of one kind share their kernels and all that those bind.
struct Kind {
  OutputKey first_output;
  std::optional<Fill> sky;
  const EnvironmentCubes* cubes = nullptr;
  auto operator<=>(const Kind&) const = default;
};

/// What a view asks of an atlas.
struct Demand {
  std::optional<Kind> kind;  ///< With none, no atlas can take it.
  AtlasLoad load;
  std::uint32_t shadow_maps = 0;
  std::uint32_t shadow_cells = 0;
  bool lacks_shadows = false;
};

struct AtlasMemory {
  gpu::Buffer rows;
  std::vector<Demand> demands;
  std::vector<ShadowPlan> plans;
};

/// Where views lie in the planes of samples. Corners are even, as a mask looks at a pixel's parity.
struct Grid {
  Grid(Size picture, bool multisampled, const gpu::Capabilities& device)
      : across{multisampled ? 2U : 1U},
        pitch{picture.width + (picture.width % 2), picture.height + (picture.height % 2)},
        columns{std::max(usual_width / (pitch.width * across), 1U)} {
    const std::uint64_t samples_in_a_row = std::uint64_t{columns} * pitch.width * pitch.height * across * across;
    rows = std::min<std::uint32_t>(device.max_texture_side / (pitch.height * across),
                                   std::max<std::uint64_t>(most_samples / samples_in_a_row, 1));
    rows = pitch.width * across <= device.max_texture_side ? rows : 0;
  }
  /// Of few sizes, so that they can be used again.
  [[nodiscard]] Size planes_for(std::uint32_t views) const {
    return {std::min(std::bit_ceil(views), columns) * pitch.width * across,
            std::min(std::bit_ceil(divide_up(views, columns)), rows) * pitch.height * across};
  }

  std::uint32_t across;
  Size pitch;
  std::uint32_t columns;
  std::uint32_t rows = 0;
};

class AtlasDrawer {
 public:
  AtlasDrawer(const ViewsJob& job, std::span<const OutputKey> outputs)
      : job_{job},
        mirror_{job.mirror},
        settings_{job.request.settings},
        device_{job.shared.context.capabilities()},
        outputs_{outputs},
        grid_{job.request.picture, outputs.front().multisampled, device_},
        programs_{job.shared.cache, job.shared.kept.get<Program>([&] { return Program{job.shared.cache}; }),
                  job.mirror},
        memory_{job.shared.kept.get<AtlasMemory>([] { return AtlasMemory{}; })} {}

  std::vector<std::uint32_t> run(bool takes_straight) {
    std::vector<Demand>& demands = memory_.demands;
    demands.resize(job_.viewpoints.size());
    memory_.plans.resize(std::max(memory_.plans.size(), settings_.shadows.enabled ? demands.size() : 0));
    parallel_for(*mirror_.globals.jobs, demands.size(), 128, [&](std::size_t begin, std::size_t end) {
      for (auto view = static_cast<std::uint32_t>(begin); view < end; ++view) {
        demands[view] = takes_straight || job_.viewpoints[view].is_curved ? demand_of(view) : Demand{};
      }
    });
    std::vector<std::uint32_t> taken;
    std::vector<std::uint32_t> left;
    for (std::uint32_t view = 0; view < demands.size(); ++view) {
      (demands[view].kind ? taken : left).push_back(view);
    }
    const auto by_kind = [&](std::uint32_t one, std::uint32_t other) {
      return demands[one].kind < demands[other].kind;
    };
    if (!std::ranges::is_sorted(taken, by_kind)) {
      std::ranges::stable_sort(taken, by_kind);
    }
    for (auto first = taken.begin(); first != taken.end();) {
      const auto end = std::upper_bound(first, taken.end(), *first, by_kind);
      if (!draw_kind(demands[*first].kind.value_or(Kind{}), {first, end})) {
        left.insert(left.end(), first, end);
      }
      first = end;
    }
    return left;
  }

 private:
  Demand demand_of(std::uint32_t view) {
    const Viewpoint& viewpoint = job_.viewpoints[view];
    const std::uint32_t world = viewpoint.uniforms.world;
    for (const std::uint32_t part : {0U, world}) {
      if (const WorldMembers::Listed& listed = mirror_.members.of(part);
          listed.needs_hardware || (viewpoint.is_curved && listed.has_points)) {
        return {};
      }
    }
    Kind kind{outputs_.front()};
    OutputKey& output = kind.first_output;
    output.atlas = true;
    output.curved = viewpoint.is_curved;
    if (output.purpose == Purpose::color) {
      const WorldLook look = mirror_.look_of(world);
      if (look.lights.rows.count > most_lamps) {
        return {};
      }
      add_lighting(output, look, mirror_.globals, settings_);
      output.float_shadows = output.sun_shadows || output.lamp_shadows;
      kind.sky = sky_of(look, mirror_.globals, settings_);
      kind.cubes = &look.cubes;
    }
    const Size size = job_.request.picture;
    Demand demand{kind, AtlasLoad::of(mirror_, world, std::uint64_t{size.width} * size.height * output.samples())};
    if (output.float_shadows) {
      ShadowPlan& plan = memory_.plans[view];
      plan.forget();
      plan.update(mirror_, settings_.shadows, viewpoint);
      demand.shadow_maps = static_cast<std::uint32_t>(plan.maps.size());
      demand.lacks_shadows = plan.unshadowed > 0;
      for (const ShadowMap& map : plan.maps) {
        demand.shadow_cells += map.cells;
      }
    }
    const bool fits = grid_.rows > 0 && demand.load.fits(device_, sample_bytes) &&
                      demand.shadow_cells <= AtlasShadows::most_cells(settings_.shadows, device_);
    return fits ? demand : Demand{};
  }

  /// Returns false, having drawn nothing, if the device's limits do not allow its kernels.
  bool draw_kind(const Kind& kind, std::span<const std::uint32_t> views) {
    std::vector<std::pair<OutputKey, RasterRoutes>> passes;
    for (OutputKey output : outputs_) {
      output.atlas = true;
      output.curved = kind.first_output.curved;
      output = passes.empty() ? kind.first_output : output;
      if (passes.emplace_back(output, RasterRoutes{mirror_, output, job_.request.picture, device_}).second.is_limited) {
        return false;
      }
    }
    const std::uint32_t side = settings_.shadows.map_size;
    const RasterRoutes casters = kind.first_output.float_shadows
                                     ? RasterRoutes{mirror_, AtlasShadows::output, {side, side}, device_}
                                     : RasterRoutes{};
    if (casters.is_limited) {
      return false;
    }
    const std::uint32_t most_cells = AtlasShadows::most_cells(settings_.shadows, device_);
    while (!views.empty()) {
      AtlasLoad load;
      first_maps_ = {0};
      std::uint32_t cells = 0;
      for (const std::uint32_t view :
           views.first(std::min<std::size_t>(views.size(), std::size_t{grid_.columns} * grid_.rows))) {
        const Demand& demand = memory_.demands[view];
        const AtlasLoad more = load + demand.load;
        cells += demand.shadow_cells;
        if (!more.fits(device_, sample_bytes) || cells > most_cells) {
          break;
        }
        load = more;
        first_maps_.push_back(first_maps_.back() + demand.shadow_maps);
        if (demand.lacks_shadows) {
          job_.shared.cache.warn(memory_.plans[view].warning(settings_.shadows));
        }
      }
      draw_atlas(kind, passes, casters, views.first(load.views), load);
      views = views.subspan(load.views);
    }
    return true;
  }

  void upload_rows(gpu::Buffer& rows, const OutputKey& output, std::span<const std::uint32_t> views) const {
    const Size size = job_.request.picture;
    job_.upload<FrameUniforms>(rows, views.size(), [&](std::size_t place) {
      const auto index = static_cast<std::uint32_t>(place);
      const WorldLook look = mirror_.look_of(job_.viewpoints[views[index]].uniforms.world);
      FrameUniforms row = job_.row_of(views[index], look, output.color);
      describe_lighting(row, look, mirror_, settings_, output);
      row.options |= settings_.culling && !output.curved ? option::skips_specks : 0;
      row.viewport.x = index % grid_.columns * grid_.pitch.width;
      row.viewport.y = index / grid_.columns * grid_.pitch.height;
      row.first_pixel = index * size.width * size.height;
      row.members = AtlasLoad::members_of(mirror_, row.world);
      return row;
    });
  }

  void draw_atlas(const Kind& kind, std::span<const std::pair<OutputKey, RasterRoutes>> passes,
                  const RasterRoutes& casters, std::span<const std::uint32_t> views, const AtlasLoad& load) {
    ResourceStore& kept = job_.shared.kept;
    gpu::Buffer& rows = memory_.rows;
    auto& memory = kept.get<RasterMemory>([] { return RasterMemory{}; });
    gpu::Commands& commands = job_.commands;
    std::vector<PooledTexture> held;
    ViewsJob::Bound bound{rows, kind.cubes};
    if (kind.first_output.float_shadows) {
      kept.get<AtlasShadows>([] { return AtlasShadows{}; })
          .draw(job_, programs_, casters, {views, first_maps_, memory_.plans}, held, bound);
    }
    upload_rows(rows, kind.first_output, views);
    const std::span<const PageLists> lists =
        kept.get<AtlasLists>([] { return AtlasLists{}; }).cull(mirror_, rows, load.views, load.chunks, false, commands);
    const std::uint32_t samples = kind.first_output.samples();
    ComputeRasteriser rasteriser{memory,
                                 programs_,
                                 job_.previous_objects,
                                 passes.front().second,
                                 lists,
                                 {.size = job_.request.picture,
                                  .samples = samples,
                                  .atlas_views = load.views,
                                  .atlas_pixels = static_cast<std::uint32_t>(load.samples / samples),
                                  .atlas_primitives = load.primitives},
                                 commands};
    const gpu::BindGroup unshaded = job_.group_for(views_alone(kind.first_output.curved), bound);
    {
      gpu::ComputePass pass = commands.compute("raster");
      rasteriser.number(pass, 0);
      pass.bind(0, unshaded);
      rasteriser.draw_depth(pass, 0);
      rasteriser.find_winners(pass);
    }
    std::map<gpu::Format, const gpu::Texture*> planes;
    for (const auto& [output, routes] : passes) {
      const gpu::Format format = output.purpose == Purpose::data ? output.color : light_format;
      if (!planes.contains(format)) {
        planes[format] =
            &job_.shared.targets.take({.size = grid_.planes_for(load.views), .format = format, .storage = true}, held);
      }
      const gpu::BindGroup group = job_.group_for(output, bound);
      gpu::ComputePass pass = commands.compute("shade");
      pass.bind(0, group);
      rasteriser.shade(pass, {planes[format]}, routes);
      job_.arrays.store_atlas(pass, output, output.purpose == Purpose::color ? kind.sky : std::nullopt, memory.samples,
                              *planes[format], load.views);
    }
    if (!std::exchange(has_checked_, true)) {
      rasteriser.check_capacity(commands);
    }
    keep_textures(job_.kept, held);
  }

  const ViewsJob& job_;
  SceneMirror& mirror_;
  const ViewSettings& settings_;
  const gpu::Capabilities& device_;
  std::span<const OutputKey> outputs_;
  Grid grid_;
  PartPrograms programs_;
  AtlasMemory& memory_;
  std::vector<std::uint32_t> first_maps_;
  bool has_checked_ = false;
};

}  // namespace

bool suits_atlas(const ViewsJob& job, const OutputKey& output) {
  const ViewSettings& settings = job.request.settings;
  const gpu::Context& context = job.shared.context;
  if (output.purpose == Purpose::color && (settings.statistics || settings.debug != DebugView::none ||
                                           needs_of(settings.effects).any || job.mirror.drawables.any())) {
    return false;
  }
  return !settings.plain && settings.sections.empty() && settings.rasteriser != Rasteriser::hardware &&
         context.info().backend != Backend::opengl && job.mirror.objects.pages().size() == 1 &&
         AtlasLists::fits(job.mirror, context.capabilities());
}

std::vector<std::uint32_t> draw_in_atlases(const ViewsJob& job, std::span<const OutputKey> outputs,
                                           bool takes_straight) {
  return AtlasDrawer{job, outputs}.run(takes_straight);
}

}  // namespace myriad::render
