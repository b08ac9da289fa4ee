#include "render/particles/particle_sums.hpp"

namespace myriad::render {
namespace {

using gpu::Slot;

/// Each is a dispatch.
constexpr std::size_t most_runs = 64;

/// A dynamic offset chooses among these.
struct alignas(256) AlignedRun {
  GpuSpriteRun run;
};

const Layout sums_layout{{Slot::read, gpu::Stage::fragment}};

}  // namespace

const ParticleSums::Adder& ParticleSums::adder(const OutputKey& output, bool textured) {
  Adder& made = adders_[output.variant() + (textured ? 1 : 0)];
  if (!made.pipeline) {
    made.layout =
        gpu::create_layout(cache_.context(), {{Slot::offset_uniform},
                                              {Slot::write},
                                              {Slot::write},
                                              {Slot::write},
                                              {output.multisampled ? Slot::multisampled_texels : Slot::texels},
                                              {textured ? Slot::texture : Slot::unused}});
    const gpu::Defines defines = defines_where({{"ADDITIVE", true},
                                                {"TEXTURED", textured},
                                                {"MULTISAMPLED", output.multisampled},
                                                {"FOG", output.fog},
                                                {"SECTIONS", output.sections}});
    made.pipeline = gpu::create_compute_pipeline(cache_.context(), cache_.shader("particle_add.wgsl", defines), "main",
                                                 {cache_.layout(frame_layout(output)), made.layout});
  }
  return made;
}

const gpu::RenderPipeline& ParticleSums::draw_pipeline(const OutputKey& output) {
  constexpr std::string_view file = "particle_show_sums.wgsl";
  return cache_.pipeline(file, output.variant(), [&] {
    gpu::Defines defines = output.defines(false);
    defines.emplace_back("BLENDS");
    gpu::RenderPipelineDesc desc{.shader = cache_.shader(file, defines),
                                 .layouts = {cache_.layout(frame_layout(output)), cache_.layout(sums_layout)},
                                 .tests_depth = false,
                                 .writes_depth = false};
    set_targets(desc, output, Mixing::blends_unlit);
    return desc;
  });
}

void ParticleSums::build_pipelines(const OutputKey& output, bool textured) {
  adder(output, textured);
  draw_pipeline(output);
}

bool ParticleSums::plan(std::span<const SpriteRun> runs, std::span<const std::uint32_t> order, std::uint64_t fewest) {
  const auto adds = [&](std::uint32_t run) { return run != detail::none && runs[run].additive; };
  std::uint64_t most = fewest;
  for (auto first = std::ranges::find_if(order, adds); first != order.end();) {
    const auto end = std::find_if_not(first, order.end(), adds);
    std::vector<std::uint32_t> stretch{first, end};
    std::ranges::stable_sort(stretch, std::greater{}, [&](std::uint32_t run) { return runs[run].count; });
    stretch.resize(std::min(stretch.size(), most_runs));
    std::uint64_t count = 0;
    for (const std::uint32_t run : stretch) {
      count += runs[run].count;
    }
    if (count > most) {
      most = count;
      taken_ = std::move(stretch);
    }
    first = std::find_if(end, order.end(), adds);
  }
  return !taken_.empty();
}

void ParticleSums::add_up(std::span<const SpriteRun> runs, const gpu::Buffer& sprites, const KernelView& view) {
  gpu::Commands& commands = view.commands;
  const std::uint64_t bytes =
      std::uint64_t{view.picture.width} * view.picture.height * particle_sum::words * sizeof(std::uint32_t);
  if (bytes > cache_.context().capabilities().max_binding_bytes) {
    taken_.clear();
    return;
  }
  std::vector<AlignedRun> rows;
  std::vector<gpu::DrawRecord> records;
  for (const std::uint32_t index : taken_) {
    const SpriteRun& run = runs[index];
    rows.push_back({{run.first_sprite, run.count,
                     static_cast<std::uint32_t>(records.size() * sizeof(gpu::DrawRecord) / sizeof(std::uint32_t))}});
    // Dots have no indices, so their record ends a word sooner.
    records.push_back(run.texture.handle ? gpu::DrawRecord{0, 1, 0, 0, run.first_sprite}
                                         : gpu::DrawRecord{0, 1, 0, static_cast<std::int32_t>(run.first_sprite), 0});
  }
  commands.grow(runs_, rows.size() * sizeof(AlignedRun), gpu::use::uniform, "the particles");
  commands.grow(leftovers_, records.size() * sizeof(gpu::DrawRecord), gpu::use::storage | gpu::use::indirect,
                "the particles");
  commands.grow(sums_, bytes, gpu::use::storage, "the particles");
  commands.write(runs_, 0, std::span<const AlignedRun>{rows});
  commands.write(leftovers_, 0, std::span<const gpu::DrawRecord>{records});
  commands.clear(sums_, bytes);
  const gpu::TextureView depth = cache_.context().depth_view(view.depth);
  gpu::ComputePass pass = commands.compute("splat");
  pass.bind(0, view.frame_group, 0);
  for (std::uint32_t row = 0; row < taken_.size(); ++row) {
    const SpriteRun& run = runs[taken_[row]];
    const Adder& made = adder(view.output, static_cast<bool>(run.texture.handle));
    gpu::CachedBindGroup group;  // not kept, or it would keep a target alive after its view
    pass.bind(1,
              group.get(cache_.context(), made.layout,
                        {{runs_, sizeof(AlignedRun)}, sprites, sums_, leftovers_, depth, run.texture}),
              row * std::uint32_t{sizeof(AlignedRun)});
    pass.dispatch(made.pipeline, divide_up(run.count, workgroup_size));
  }
}

std::optional<std::uint32_t> ParticleSums::leftover_of(std::uint32_t run) const {
  const auto found = std::ranges::find(taken_, run);
  return found != taken_.end() ? std::optional{static_cast<std::uint32_t>(found - taken_.begin())} : std::nullopt;
}

void ParticleSums::draw(gpu::RenderPass& pass, const OutputKey& output) {
  pass.use(draw_pipeline(output));
  pass.bind(1, cache_.group(draw_group_, sums_layout, {sums_}));
  pass.draw(3);
}

}  // namespace myriad::render
