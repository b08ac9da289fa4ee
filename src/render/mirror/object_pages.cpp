#include "render/mirror/object_pages.hpp"

#include <bit>

namespace myriad::render {
namespace {

using detail::chunk_slots;
using gpu::Slot;
using Poses = ObjectPacket::Poses;

static_assert(chunk_slots == workgroup_size);
constexpr std::uint64_t most_page_chunks = 1 << 15;  // one dispatch, within WebGPU's 65,535 workgroups

const Layout changes_layout{{Slot::read}, {Slot::read}, {Slot::write}, {Slot::write}, {Slot::write}, {Slot::write}};
const Layout blend_layout{{Slot::read},  {Slot::read}, {Slot::write}, {Slot::write},
                          {Slot::write}, {Slot::read}, {Slot::read},  {Slot::uniform}};
const Kernel apply_kernel{"changes.wgsl", "apply", {&changes_layout}};
const Kernel apply_with_extras{"changes.wgsl", "apply", {&changes_layout}, {"EXTRAS"}};
const Kernel refresh_kernel{"changes.wgsl", "refresh_bounds", {&changes_layout}};
const Kernel blend_kernel{"interpolate.wgsl", "interpolate", {&blend_layout}};
const Layout carry_layout{{Slot::read},  {Slot::read}, {Slot::write}, {Slot::write},
                          {Slot::write}, {Slot::read}, {Slot::read}};
const Kernel carry_kernel{"carry.wgsl", "carry", {&carry_layout}};

/// Uploads the list of a page's chunks that any of the sets touches, and returns its length.
std::uint32_t list_touched(std::initializer_list<const detail::DirtySet*> slots, Range chunks,
                           GpuTable<std::uint32_t>& list, gpu::Commands& commands) {
  std::uint32_t count = 0;
  for (std::uint32_t chunk = 0; chunk < chunks.count; ++chunk) {
    if (std::ranges::any_of(slots, [&](const detail::DirtySet* set) { return set->touches(chunks.first + chunk); })) {
      list.set(count++, chunk);
    }
  }
  list.upload(commands);
  return count;
}

}  // namespace

ObjectPages::ObjectPages(PipelineCache& cache, const AppearanceTable& appearances, const PoseTable& poses)
    : cache_{cache},
      appearances_{appearances},
      poses_{poses},
      page_chunks_{static_cast<std::uint32_t>(std::min(
          most_page_chunks,
          std::bit_floor(cache.context().capabilities().max_binding_bytes / sizeof(GpuObject) / chunk_slots)))},
      packet_{cache.context()} {}

void ObjectPages::sync(const detail::SceneState& scene, const detail::Changes& changes, bool bounds_changed,
                       gpu::Commands& commands) {
  const detail::EarlierPoses& earlier = scene.interpolation;
  const bool extras = scene.nodes.customs.size() > 0 || scene.nodes.sprites.size() > 0;
  const bool reblends = earlier.enabled && std::exchange(blend_, earlier.blend) != earlier.blend;
  if (reblends) {
    commands.grow(blend_buffer_, sizeof blend_, gpu::use::uniform, "the blend of a fixed step");
    commands.write(blend_buffer_, blend_);
  }
  const std::uint32_t chunks = divide_up(scene.nodes.size(), chunk_slots);
  pages_.resize(divide_up(chunks, page_chunks_));
  const bool has_riders = scene.nodes.riders.any();
  if (has_riders) {
    update_carriers(scene, changes, commands);
  }
  for (std::uint32_t index = 0; index < pages_.size(); ++index) {
    Page& page = pages_[index];
    page.chunks = std::min(page_chunks_, chunks - (index * page_chunks_));
    fit(page, earlier.enabled, extras, commands);
    const Range range{index * page_chunks_, page.chunks};
    const gpu::Buffer& latest = earlier.enabled ? page.latest : page.objects;
    bool changed = apply({scene, poses_, has_riders ? positions_ : changes.positions,
                          has_riders ? bases_ : changes.bases, changes.states, Poses::world, extras},
                         page, latest, range, commands);
    changed = (has_riders && carry(scene, changes, page, latest, range, commands)) || changed;
    if (earlier.enabled) {
      changed = apply({scene, poses_, changes.earlier_positions, changes.earlier_bases, {}, Poses::earlier}, page,
                      page.earlier, range, commands) ||
                changed;
    }
    if (earlier.enabled && (changed || reblends)) {
      changed = interpolate({&earlier.moving, &earlier.turning, &changes.positions, &changes.bases, &changes.states,
                             &changes.earlier_positions, &changes.earlier_bases, &changes.mounts},
                            page, range, commands);
    }
    page.version += changed ? 1 : 0;
    if (bounds_changed) {
      run(refresh_kernel, page, page.objects, Poses::world, page.chunks, commands);
    }
  }
}

void ObjectPages::build_pipelines() {
  for (const Kernel* kernel : {&apply_kernel, &apply_with_extras, &refresh_kernel, &blend_kernel, &carry_kernel}) {
    cache_.pipeline(*kernel);
  }
}

void ObjectPages::fit(Page& page, bool interpolates, bool extras, gpu::Commands& commands) {
  const std::uint64_t slots = std::uint64_t{page.chunks} * chunk_slots;
  const auto grow = [&](gpu::Buffer& buffer, std::uint64_t bytes) {
    commands.grow(buffer, bytes, gpu::use::storage, "the objects", buffer.size);
  };
  const std::uint64_t bytes_before = page.objects.size;
  grow(page.objects, slots * sizeof(GpuObject));
  grow(page.chunk_bounds, page.chunks * sizeof(GpuChunkBounds));
  grow(page.spheres, slots * sizeof(std::uint32_t));
  grow(page.extras, extras ? slots * sizeof(GpuExtra) : 0);
  if (interpolates) {
    const bool begins = !page.latest.handle;
    grow(page.earlier, slots * sizeof(GpuObject));
    grow(page.latest, slots * sizeof(GpuObject));
    commands.copy(page.objects, page.latest, begins ? std::min(bytes_before, page.latest.size) : 0);
  }
}

bool ObjectPages::apply(const ObjectPacket::Source& source, Page& page, const gpu::Buffer& objects, Range chunks,
                        gpu::Commands& commands) {
  const bool any = source.positions.any() || source.bases.any() || source.states.any();
  bool changed = false;
  for (std::uint32_t chunk = chunks.first; any && chunk < chunks.end();) {
    if (const std::uint32_t count = packet_.upload(source, chunk, chunks, commands); count > 0) {
      run(source.extras ? apply_with_extras : apply_kernel, page, objects, source.kind, count, commands);
      commands.relieve();
      changed = true;
    }
  }
  return changed;
}

void ObjectPages::run(const Kernel& kernel, Page& page, const gpu::Buffer& objects, Poses kind, std::uint32_t chunks,
                      gpu::Commands& commands) {
  gpu::ComputePass pass = commands.compute("upload");
  pass.bind(0, cache_.group(page.apply_groups[static_cast<std::size_t>(kind)], changes_layout,
                            {packet_.buffer(), appearances_.shapes().buffer(), objects, page.chunk_bounds, page.spheres,
                             page.extras}));
  pass.dispatch(cache_.pipeline(kernel), chunks);
}

void ObjectPages::update_carriers(const detail::SceneState& scene, const detail::Changes& changes,
                                  gpu::Commands& commands) {
  changes.carriers.for_each([&](std::uint32_t index) {
    if (const detail::Carrier* carrier = scene.nodes.carriers.find(index)) {
      const detail::WorldPose& world = carrier->world;
      const SplitPosition position{world.position};
      carriers_.set(index,
                    {glm::mat3x4{world.basis}, position.high, static_cast<float>(world.correction - 1), position.low});
    }
  });
  carriers_.upload(commands);
  for (const auto& [own, changed] : {std::pair{&positions_, &changes.positions}, std::pair{&bases_, &changes.bases}}) {
    own->clear();
    own->merge_except(*changed, scene.nodes.riders);
    own->merge_except(changes.mounts, scene.nodes.riders);
  }
  carried_.clear();
  carried_.merge_within(changes.positions, scene.nodes.riders);  // a carrier that turns marks these too
}

bool ObjectPages::carry(const detail::SceneState& scene, const detail::Changes& changes, Page& page,
                        const gpu::Buffer& objects, Range chunks, gpu::Commands& commands) {
  const std::uint32_t count = list_touched({&carried_, &changes.mounts}, chunks, page.carried_chunks, commands);
  if (count == 0) {
    return false;
  }
  commands.grow(page.locals, std::uint64_t{page.chunks} * chunk_slots * sizeof(GpuObject), gpu::use::storage,
                "the objects", page.locals.size);
  apply({scene, poses_, changes.mounts, changes.mounts, changes.mounts, Poses::local}, page, page.locals, chunks,
        commands);
  gpu::ComputePass pass = commands.compute("upload");
  pass.bind(0, cache_.group(page.carry_group, carry_layout,
                            {page.carried_chunks.buffer(), appearances_.shapes().buffer(), objects, page.chunk_bounds,
                             page.spheres, page.locals, carriers_.buffer()}));
  pass.dispatch(cache_.pipeline(carry_kernel), count);
  return true;
}

bool ObjectPages::interpolate(std::initializer_list<const detail::DirtySet*> slots, Page& page, Range chunks,
                              gpu::Commands& commands) {
  const std::uint32_t count = list_touched(slots, chunks, page.blended_chunks, commands);
  if (count == 0) {
    return false;
  }
  gpu::ComputePass pass = commands.compute("upload");
  pass.bind(0, cache_.group(page.blend_group, blend_layout,
                            {page.blended_chunks.buffer(), appearances_.shapes().buffer(), page.objects,
                             page.chunk_bounds, page.spheres, page.earlier, page.latest, blend_buffer_}));
  pass.dispatch(cache_.pipeline(blend_kernel), count);
  return true;
}

std::uint64_t ObjectPages::bytes() const {
  std::uint64_t total = packet_.buffer().size;
  for (const Page& page : pages_) {
    total += page.objects.size + page.chunk_bounds.size + page.spheres.size + page.extras.size + page.earlier.size +
             page.latest.size + page.locals.size;
  }
  return total;
}

}  // namespace myriad::render
