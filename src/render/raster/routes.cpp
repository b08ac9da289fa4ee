#include "render/raster/routes.hpp"

#include <bit>

#include "render/raster/raster_layout.hpp"

namespace myriad::render {
namespace {

using Job = PartKernel::Job;

/// Each is a dispatch over the whole picture.
constexpr std::size_t most_batches = 1024;
// The room for blended fragments, of eight bytes each. The hardware draws a frame that has more.
constexpr std::uint64_t fragments_for_a_pixel = 4;
constexpr std::uint64_t fragments_for_an_object = 16;

bool fits(const PartKernel& kernel, const gpu::Capabilities& device) {
  const std::uint32_t own = kernel.bindings() & ((1U << static_cast<std::uint32_t>(PartKernel::Binding::layout)) - 1);
  const std::uint32_t of_one_view = kernel.shades() ? 3 + (kernel.output.clusters ? 1 : 0) : 2;
  const auto in_group_0 = kernel.output.atlas
                              ? static_cast<std::uint32_t>(std::ranges::count(frame_layout(kernel.output),
                                                                              gpu::Slot::read, &gpu::LayoutEntry::slot))
                              : of_one_view;
  return in_group_0 + static_cast<std::uint32_t>(std::popcount(own)) <= device.max_storage_buffers;
}

bool fits(const SceneMirror& mirror, const OutputKey& output, Size picture, const gpu::Capabilities& device) {
  constexpr std::uint64_t row_bytes = 20;
  const bool has_planes = output.purpose != Purpose::shadow;
  const std::uint64_t sample_bytes =
      std::uint64_t{has_planes ? 8U : 4U} * output.samples() * picture.width * picture.height;
  // The rest of the table, and the scratch buffer, take up to this much.
  constexpr std::uint64_t spare_bytes = 40 << 20;
  const std::uint64_t packed_bytes =
      output.purpose == Purpose::data ? std::uint64_t{16} * (picture.width + 63) * picture.height : 0;
  return std::max({sample_bytes, packed_bytes,
                   (row_bytes * std::max<std::uint64_t>(mirror.most_items(), 1U << 22U)) + spare_bytes}) <=
             std::min<std::uint64_t>(device.max_binding_bytes, 0xffffffff) &&
         std::max(picture.width, picture.height) * (output.multisampled ? 2 : 1) <= device.max_texture_side;
}

bool can_compute(const BatchKey& key, const SceneMirror& mirror) {
  const GeometryHeap& heap = mirror.geometry.heap();
  return !key.pipeline.needs_hardware() && heap.can_bind(key.vertex_slab) && heap.can_bind(key.index_slab);
}

std::uint32_t flags_of(const PipelineKey& key) {
  const bool culls_clockwise = (key.cull == CullMode::back) != key.mirrored;
  const std::uint32_t culled = culls_clockwise ? route::culls_clockwise : route::culls_anticlockwise;
  return (key.format.words() << route::vertex_words_shift) | (key.cull != CullMode::none ? culled : 0) |
         (key.mirrored ? route::mirrored : 0) | (key.topology == Topology::points ? route::points : 0);
}

/// Rows hold the sides to cull and the size of a vertex, so that all rigid, opaque batches share one.
PartKernel raster_kernel(const BatchKey& batch, const OutputKey& output) {
  const bool shadow = output.purpose == Purpose::shadow;
  BatchKey key = shadow ? batch : batch.for_depth();
  key.pipeline.topology = batch.pipeline.topology;
  if (key.pipeline.features == 0 && !key.pipeline.has_holes()) {
    key.pipeline.format = {};
  }
  return {shadow ? Job::shadow_map : Job::raster,
          key,
          {.purpose = Purpose::shadow,
           .multisampled = output.multisampled,
           .sections = output.sections,
           .atlas = output.atlas,
           .curved = output.curved}};
}

}  // namespace

std::uint32_t PartKernel::bindings() const {
  using enum Binding;
  const PipelineKey& pipeline = key.pipeline;
  std::uint32_t bits = 0;
  for (const auto& [binding, used] : std::initializer_list<std::pair<Binding, bool>>{
           {objects, true},
           {appearances, pipeline.has(feature::object_effects)},
           {previous_objects, output.motion},
           {extras, pipeline.has(feature::object_effects | feature::sprite | feature::of_users)},
           {deforms, pipeline.has(feature::skinned | feature::morphed)},
           {heap, true},
           {index_heap, key.index_slab != key.vertex_slab},
           {table, true},
           {samples, true},
           {scratch, !shades()},
           {layout, true},
           {turn, true},
           {color, shades()},
           {light, output.hdr},
           {surface, output.surface},
           {depth, job == Job::list_fragments}}) {
    bits |= used ? 1U << static_cast<std::uint32_t>(binding) : 0;
  }
  return bits;
}

RasterRoutes::RasterRoutes(const SceneMirror& mirror, const Batches& batches, const OutputKey& output, Size picture,
                           const gpu::Capabilities& device) {
  const bool shadow = output.purpose == Purpose::shadow;
  if (batches.on_gpu().size() > most_batches || !fits(mirror, output, picture, device)) {
    is_limited = true;
    return;
  }
  std::vector<Batches::Placed> by_id = batches.on_gpu();
  std::ranges::sort(by_id, {}, &Batches::Placed::id);
  flags.resize(batches.id_end());
  std::vector<Interval> shading;
  for (const auto& [id, draws] : by_id) {
    BatchKey key = batches.key(id);
    key.pipeline.pulled = false;
    const PartKernel raster = raster_kernel(key, output);
    const PartKernel shade{Job::shade, key, output};
    const bool is_its_kind =
        !key.pipeline.needs_hardware() && (!output.curved || key.pipeline.topology == Topology::triangles);
    if (!is_its_kind || !can_compute(key, mirror) || !fits(raster, device) || (!shadow && !fits(shade, device))) {
      leaves_any = true;
      is_limited = is_limited || is_its_kind;
      continue;
    }
    flags[id] = flags_of(key.pipeline);
    // The batches between two have no primitives.
    if (intervals.empty() || intervals.back().kernel.key != raster.key) {
      intervals.push_back({id, id, raster});
    }
    intervals.back().end_batch = id + 1;
    if (!shadow) {
      shading.push_back({id, id + 1, shade});
    }
  }
  first_shading = static_cast<std::uint32_t>(intervals.size());
  intervals.insert(intervals.end(), shading.begin(), shading.end());
}

RasterRoutes RasterRoutes::of_blended(const SceneMirror& mirror, const OutputKey& output, Size picture,
                                      const gpu::Capabilities& device) {
  const Batches& batches = mirror.appearances.sorted_batches();
  const auto& [key, id] = *batches.all().begin();
  BatchKey solid = key;
  solid.pipeline.translucent = false;
  solid.pipeline.alpha_mode = key.pipeline.alpha_mode == AlphaMode::masked ? AlphaMode::masked : AlphaMode::opaque;
  PartKernel list = raster_kernel(solid, output);
  list.job = Job::list_fragments;
  const PartKernel blend{Job::blend, key, output};
  RasterRoutes routes;
  if (key.pipeline.topology != Topology::triangles || !can_compute(key, mirror) || !fits(list, device) ||
      !fits(blend, device) || !fits(mirror, output, picture, device)) {
    return routes;
  }
  routes.flags.resize(batches.id_end());
  routes.flags[id] = flags_of(key.pipeline);
  routes.intervals = {{id, id + 1, list}, {id, id + 1, blend}};
  routes.first_shading = 1;
  // They may take half of a binding: `fits` has left the other half to the pixels' own words.
  const std::uint64_t pixels = std::uint64_t{picture.width} * picture.height;
  const std::uint64_t wanted = std::max(fragments_for_a_pixel * pixels, fragments_for_an_object * batches.draw_room()) *
                               (output.multisampled ? 2 : 1);
  const std::uint64_t most = std::min<std::uint64_t>(device.max_binding_bytes, 1U << 30U) / 16 - fragment_word::heads;
  routes.fragment_room = static_cast<std::uint32_t>(std::clamp<std::uint64_t>(wanted, 1U << 18U, most));
  return routes;
}

}  // namespace myriad::render
