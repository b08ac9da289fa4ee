#include "render/raster/compute_rasteriser.hpp"

namespace myriad::render {
namespace {

using gpu::Slot;
using Job = PartKernel::Job;

constexpr std::uint32_t turn_bytes = 256;
constexpr std::uint64_t word_bytes = sizeof(std::uint32_t);
/// Past this many, primitives are slower to find, and all are drawn twice.
constexpr std::uint64_t most_indexed = 1U << 28U;
constexpr std::uint32_t least_queue_size = 1U << 16U;

const Layout numbering_layout{{Slot::offset_uniform}, {Slot::uniform}, {Slot::read}, {Slot::write},
                              {Slot::write},          {Slot::write},   {Slot::write}};
const Layout items_layout{{Slot::uniform}, {Slot::write}, {Slot::read}, {Slot::read}};
const Kernel clear_kernel{"number.wgsl", "clear", {&numbering_layout}};
const Kernel sum_kernel{"number.wgsl", "sum_tiles", {&numbering_layout, &items_layout}};
const Kernel rows_kernel{"number.wgsl", "write_rows", {&numbering_layout, &items_layout}};
const Kernel index_kernel{"number.wgsl", "index", {&numbering_layout, &items_layout}};
const Kernel cancel_kernel{"number.wgsl", "cancel_draws", {&numbering_layout, &items_layout}};

bool uses(std::uint32_t bindings, std::size_t binding) { return ((bindings >> binding) & 1U) != 0; }

const gpu::BindLayout& layout_of(RasterMemory& memory, gpu::Context& context, const PartKernel& kernel) {
  const bool data = kernel.output.purpose == Purpose::data;
  const std::uint32_t bindings = kernel.bindings();
  gpu::BindLayout& made = memory.layouts[{kernel.job == Job::shade, data, kernel.output.multisampled, bindings}];
  if (!made) {
    Layout entries(static_cast<std::size_t>(PartKernel::Binding::samples), {Slot::read});
    for (const Slot slot :
         {kernel.job == Job::shade ? Slot::read : Slot::write, Slot::write, Slot::uniform, Slot::offset_uniform,
          data ? Slot::rgba32_uint_output : Slot::rgba16_float_output, Slot::rgba16_float_output,
          Slot::rgba16_float_output, kernel.output.multisampled ? Slot::multisampled_texels : Slot::texels}) {
      entries.push_back({slot});
    }
    for (std::size_t binding = 0; binding < entries.size(); ++binding) {
      entries[binding].slot = uses(bindings, binding) ? entries[binding].slot : Slot::unused;
    }
    made = gpu::create_layout(context, entries);
  }
  return made;
}

const gpu::ComputePipeline& pipeline_of(RasterMemory& memory, const PartPrograms& programs, const PartKernel& kernel) {
  const PipelineKey& key = kernel.key.pipeline;
  const bool split = kernel.key.vertex_slab != kernel.key.index_slab;
  const std::uint32_t variant = (2 * static_cast<std::uint32_t>(kernel.job)) + (split ? 1 : 0);
  return programs.program_of(key).kernel(key, kernel.output, variant, [&] {
    const std::string_view shading = kernel.job == Job::blend ? "blend.wgsl" : "shade.wgsl";
    return Program::KernelDesc{kernel.shades() ? shading : "raster.wgsl",
                               defines_where({{"SHADOW_MAP", kernel.job == Job::shadow_map},
                                              {"CLAMPS", kernel.job == Job::blend && gpu::is_srgb(kernel.output.color)},
                                              {"FRAGMENTS", kernel.job == Job::list_fragments},
                                              {"MULTISAMPLED", kernel.output.multisampled},
                                              {"POINTS", key.topology == Topology::points},
                                              {"SPLIT_HEAP", split}}),
                               layout_of(memory, programs.cache.context(), kernel)};
  });
}

void fit_turns(gpu::Buffer& turns, std::uint32_t count, gpu::Commands& commands) {
  if (turns.size < std::uint64_t{count} * turn_bytes) {
    commands.grow(turns, std::uint64_t{count} * turn_bytes, gpu::use::uniform, "the rasteriser's turns");
    std::vector<std::uint32_t> words(turns.size / word_bytes);
    for (std::uint32_t word = 0; word < words.size(); word += turn_bytes / word_bytes) {
      words[word] = word / (turn_bytes / word_bytes);
    }
    commands.write(turns, 0, std::span<const std::uint32_t>{words});
  }
}

}  // namespace

ComputeRasteriser::ComputeRasteriser(RasterMemory& memory, const PartPrograms& programs, std::span<PageHistory> history,
                                     const RasterRoutes& routes, std::span<const PageLists> lists, const Target& target,
                                     gpu::Commands& commands)
    : memory_{memory}, programs_{programs}, history_{history}, routes_{routes}, lists_{lists}, target_{target} {
  const bool blends = routes.fragment_room > 0;
  const bool has_winners = !blends && routes.first_shading < routes.intervals.size();
  const AppearanceTable& appearances = programs.mirror.appearances;
  const std::uint32_t views = lists.front().parameters.views;
  const auto pages = static_cast<std::uint32_t>(lists.size());
  const bool is_atlas = target.atlas_views > 0;
  const std::uint32_t pixels = is_atlas ? target.atlas_pixels : target.size.width * target.size.height;
  const std::uint64_t of_scene = (blends ? appearances.sorted_primitives() : appearances.primitives()).finest * views;
  const auto primitives =
      static_cast<std::uint32_t>(std::min(is_atlas ? target.atlas_primitives : of_scene, most_indexed));
  std::uint32_t rows = 0;
  for (const PageLists& page : lists) {
    rows += views * page.parameters.chunks * workgroup_size;
  }
  const auto take = [](std::uint32_t& end, std::uint32_t words) {
    return std::exchange(end, end + (4 * divide_up(words, 4)));
  };

  RasterLayout& own = layout_;
  own.intervals = static_cast<std::uint32_t>(routes.intervals.size());
  own.ranges_in_a_segment = views * own.intervals;
  own.ranges_in_a_phase = pages * own.ranges_in_a_segment;
  own.tiles = divide_up(target.size.width, raster::tile) * divide_up(target.size.height, raster::tile);
  const std::uint32_t ranges = target.phases * own.ranges_in_a_phase;
  std::uint32_t table_end = table_word::totals;
  take(table_end, 2 * target.phases * pages);
  own.first_range = take(table_end, 4 * ranges);
  own.blocks = (primitives / raster::block) + 2;
  own.first_block = take(table_end, own.blocks);
  own.first_number = take(table_end, rows);
  own.first_row = take(table_end, 4 * rows);
  own.first_view = is_atlas ? take(table_end, rows) : 0;
  std::uint32_t scratch_end = scratch_word::queue_ranges;
  take(scratch_end, 2 * ranges);
  own.queue_size = std::clamp(std::max(pixels / 2, 2 * *memory.outgrown_queue), least_queue_size, 1U << 23U);
  own.first_queued = take(scratch_end, 2 * own.queue_size);
  own.planes = has_winners ? divide_up(primitives, raster::plane) : 0;
  own.first_mark = take(scratch_end, own.planes * raster::columns);
  take(own.sample_words, blends ? fragment_word::heads + pixels : pixels * target.samples);
  own.first_winner = take(own.sample_words, has_winners ? pixels * target.samples : 0);
  own.stripe_room = routes.fragment_room / fragment_word::stripes;

  std::vector<std::uint32_t> words(sizeof own / word_bytes);
  own.first_route = static_cast<std::uint32_t>(words.size());
  words.insert(words.end(), routes.flags.begin(), routes.flags.end());
  own.first_interval = static_cast<std::uint32_t>(words.size());
  for (const RasterRoutes::Interval& interval : routes.intervals) {
    words.insert(words.end(), {interval.first_batch, interval.end_batch});
  }
  std::memcpy(words.data(), &own, sizeof own);

  const auto fit = [&](gpu::Buffer& buffer, std::uint64_t count, std::uint32_t uses = 0) {
    commands.grow(buffer, count * word_bytes, gpu::use::storage | uses, "the compute rasteriser's buffers");
  };
  fit(memory.routes, words.size(), gpu::use::uniform);
  fit(memory.table, table_end);
  fit(memory.scratch, scratch_end);
  fit(memory.samples, own.sample_words + (2 * routes.fragment_room));
  fit(memory.arguments, std::uint64_t{ranges} * raster::argument_words, gpu::use::indirect);
  fit_turns(memory.turns, 4 * ranges, commands);
  commands.write(memory.routes, 0, std::span<const std::uint32_t>{words});
}

void ComputeRasteriser::build_pipelines(RasterMemory& memory, const PartPrograms& programs,
                                        const RasterRoutes& routes) {
  for (const Kernel* kernel : {&clear_kernel, &sum_kernel, &rows_kernel, &index_kernel}) {
    programs.cache.pipeline(*kernel);
  }
  if (routes.fragment_room > 0) {
    programs.cache.pipeline(cancel_kernel);
  }
  for (const RasterRoutes::Interval& interval : routes.intervals) {
    pipeline_of(memory, programs, interval.kernel);
  }
}

void ComputeRasteriser::bind_numbering(gpu::ComputePass& pass, std::uint32_t page, std::uint32_t segment) {
  PipelineCache& cache = programs_.cache;
  const PageLists& lists = lists_[page];
  pass.bind(0,
            cache.group(numbering_group_, numbering_layout,
                        {{memory_.turns, turn_bytes},
                         {memory_.routes, sizeof layout_},
                         memory_.routes,
                         memory_.table,
                         memory_.samples,
                         memory_.scratch,
                         memory_.arguments}),
            segment * turn_bytes);
  gpu::CachedBindGroup items;
  pass.bind(1, cache.group(items, items_layout,
                           {lists.parameter_buffer, lists.counters, lists.items[lists.sorted],
                            programs_.mirror.geometry.records().buffer()}));
}

void ComputeRasteriser::number(gpu::ComputePass& pass, std::uint32_t phase) {
  PipelineCache& cache = programs_.cache;
  for (std::uint32_t page = 0; page < lists_.size(); ++page) {
    const std::uint32_t segment = (phase * static_cast<std::uint32_t>(lists_.size())) + page;
    bind_numbering(pass, page, segment);
    if (segment == 0) {
      const std::uint32_t groups = divide_up(layout_.sample_words / 4, workgroup_size);
      pass.dispatch(cache.pipeline(clear_kernel), std::min(groups, raster::dispatch_width),
                    divide_up(groups, raster::dispatch_width));
    }
    pass.dispatch(cache.pipeline(sum_kernel), lists_[page].parameters.tiles);
    pass.dispatch(cache.pipeline(rows_kernel), lists_[page].parameters.tiles);
    pass.dispatch(cache.pipeline(index_kernel), std::clamp(layout_.blocks / workgroup_size, 32U, 1024U));
  }
}

void ComputeRasteriser::cancel_draws(gpu::ComputePass& pass) {
  bind_numbering(pass, 0, 0);
  pass.dispatch(programs_.cache.pipeline(cancel_kernel), 1);
}

void ComputeRasteriser::bind(gpu::ComputePass& pass, const PartKernel& kernel, std::uint32_t page, std::uint32_t turn) {
  SceneMirror& mirror = programs_.mirror;
  const BatchKey& key = kernel.key;
  const std::uint32_t used = kernel.bindings();
  gpu::CachedBindGroup& group = groups_[{used, page, key.vertex_slab, key.index_slab}];
  if (!group.current()) {
    const ObjectPages::Page& held = mirror.objects.pages()[page];
    std::array<gpu::Binding, static_cast<std::size_t>(PartKernel::Binding::count)> bindings{
        held.objects,
        mirror.appearances.shapes().buffer(),
        history_[page].previous_objects,
        held.extras,
        mirror.deforms.buffer,
        mirror.geometry.heap().buffer(key.vertex_slab),
        mirror.geometry.heap().buffer(key.index_slab),
        memory_.table,
        memory_.samples,
        memory_.scratch,
        {memory_.routes, sizeof layout_},
        {memory_.turns, turn_bytes},
        view_of(planes_.color),
        view_of(planes_.light),
        view_of(planes_.surface),
        target_.depth};
    for (std::size_t binding = 0; binding < bindings.size(); ++binding) {
      bindings[binding] = uses(used, binding) ? bindings[binding] : gpu::Binding{};
    }
    gpu::Context& context = programs_.cache.context();
    group.get(context, layout_of(memory_, context, kernel), bindings);
  }
  pass.bind(1, group.current(), turn * turn_bytes);
  if (key.pipeline.maps != 0) {
    pass.bind(2, mirror.materials.bind_textures(key.textures));
  }
}

void ComputeRasteriser::draw(gpu::ComputePass& pass, std::uint32_t phase, std::uint32_t view, bool dithered,
                             bool winners) {
  for (std::uint32_t page = 0; page < lists_.size(); ++page) {
    for (std::uint32_t interval = 0; interval < routes_.first_shading; ++interval) {
      const PartKernel& kernel = routes_.intervals[interval].kernel;
      if (kernel.key.pipeline.has(feature::dithered) != dithered) {
        continue;
      }
      const gpu::ComputePipeline& pipeline = pipeline_of(memory_, programs_, kernel);
      const std::uint32_t range = (phase * layout_.ranges_in_a_phase) + (page * layout_.ranges_in_a_segment) +
                                  (view * layout_.intervals) + interval;
      const auto dispatch = [&](std::uint32_t turn, std::uint32_t arguments) {
        bind(pass, kernel, page, (4 * range) + turn + (winners ? 1 : 0));
        pass.dispatch_indirect(pipeline, memory_.arguments,
                               word_bytes * ((range * raster::argument_words) + arguments));
      };
      dispatch(0, winners ? raster::winner_arguments : raster::depth_arguments);
      if (kernel.key.pipeline.topology == Topology::triangles) {
        dispatch(2, raster::tile_arguments);
      }
    }
  }
}

void ComputeRasteriser::draw_depth(gpu::ComputePass& pass, std::uint32_t phase, std::uint32_t view, bool dithered) {
  draw(pass, phase, view, dithered, false);
}

void ComputeRasteriser::find_winners(gpu::ComputePass& pass) {
  for (std::uint32_t phase = 0; phase < target_.phases; ++phase) {
    draw(pass, phase, 0, false, true);
  }
}

void ComputeRasteriser::shade(gpu::ComputePass& pass, const SamplePlanes& planes, const RasterRoutes& routes) {
  planes_ = planes;
  groups_.clear();
  for (std::uint32_t page = 0; page < lists_.size(); ++page) {
    for (std::uint32_t interval = routes_.first_shading; interval < layout_.intervals; ++interval) {
      const PartKernel& kernel = routes.intervals[interval].kernel;
      bind(pass, kernel, page, (4 * ((page * layout_.ranges_in_a_segment) + interval)) + target_.phases - 1);
      pass.dispatch(pipeline_of(memory_, programs_, kernel), divide_up(target_.size.width, 16),
                    divide_up(target_.size.height, 8), std::max(target_.atlas_views, 1U));
    }
  }
}

void ComputeRasteriser::check_capacity(gpu::Commands& commands) const {
  commands.when_done([header = commands.read(memory_.scratch, scratch_word::queue_ranges * word_bytes),
                      outgrown = memory_.outgrown_queue, too_many = programs_.mirror.has_too_many_primitives] {
    if (header->mapped()) {
      const std::span<const std::uint32_t> words = header->as<std::uint32_t>();
      *outgrown = std::max(*outgrown, words[scratch_word::outgrown]);
      *too_many = *too_many || words[scratch_word::primitives_by_4096] >= 3U << 18U;
    }
  });
}

}  // namespace myriad::render
