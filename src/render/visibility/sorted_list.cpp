#include "render/visibility/sorted_list.hpp"

#include <bit>
#include <glm/geometric.hpp>
#include <numeric>

#include "base/parallel.hpp"
#include "render/visibility/level_choice.hpp"

namespace myriad::render {
namespace {

constexpr std::size_t slots_for_a_job = 4096;

constexpr std::uint32_t queue_shift = 30;

/// The queue, and below it the place within the queue.
std::uint32_t order_of(const PipelineKey& key, const GpuLevel& level, float depth, bool order_independent) {
  constexpr std::uint32_t last = (1U << queue_shift) - 1;
  const auto in = [](Queue queue, std::uint32_t place) {
    return (static_cast<std::uint32_t>(queue) << queue_shift) | place;
  };
  const auto bits = std::bit_cast<std::uint32_t>(depth);
  const std::uint32_t near_to_far = ((bits >> 31U) != 0 ? ~bits : bits | 0x80000000) >> (32 - queue_shift);
  if (!key.blends()) {
    return key.is_sorted() ? in(Queue::transmissive, near_to_far) : 0;
  }
  if (order_independent) {  // by batch and mesh, so that they fold
    return in(key.alpha_mode == AlphaMode::additive ? Queue::added : Queue::blended,
              ((level.batch << 18U) | (level.record & 0x3ffffU)) & last);
  }
  return in(Queue::blended, last - near_to_far);
}

template <class Value>
void upload_if_changed(const std::vector<Value>& values, std::vector<Value>& uploaded, gpu::Buffer& buffer,
                       std::uint32_t uses, gpu::Commands& commands) {
  if (values != uploaded) {
    commands.grow(buffer, values.size() * sizeof(Value), uses, "the blended objects");
    commands.write(buffer, 0, std::span{values});
    uploaded = values;
  }
}

}  // namespace

std::uint32_t SortedList::cull_object(const Inputs& inputs, std::uint32_t slot, std::uint32_t before,
                                      std::vector<Entry>& out) {
  const AppearanceTable& appearances = inputs.mirror.appearances;
  const Viewpoint& culling = inputs.culling;
  const Viewpoint& drawing = inputs.drawing;
  const FrameUniforms& frame = culling.uniforms;
  const SceneMirror::Object drawn = inputs.mirror.object_at(slot);
  const std::uint32_t epoch = drawn.flags & object::epoch_mask;
  const GpuShape& whole = appearances.shapes()[drawn.appearance];
  if (whole.has(shape::unresolved)) {
    return state::unresolved | epoch;
  }
  const std::uint32_t kept =
      (before & object::epoch_mask) == epoch ? before & (state::has_level | state::level_mask) : 0;
  const Vec3 position{drawn.position - culling.origin};
  const PosedBox box{whole, drawn.basis, position};
  if ((frame.options & option::culls) != 0 && (drawn.flags & object::never_culled) == 0 && !box.touches(frame.planes)) {
    return state::outside | epoch | kept;
  }
  const float farthest = appearances.draw_distance(whole);
  const bool too_far = farthest > 0 && glm::distance(box.center, frame.level_point) > farthest;
  if (too_far || box.too_small(frame)) {
    return state::too_small | epoch | kept;
  }

  const bool coarsens = (frame.options & option::chooses_levels) != 0 && (drawn.flags & object::pinned) == 0 &&
                        may_use_levels(frame, whole, box, appearances.levels()[whole.first_level].work);
  const auto level_of = [&](const GpuShape& shape, const PosedBox& posed, int current) {
    const Range rows = shape.levels();
    if (!coarsens || rows.count == 1) {
      return 0U;
    }
    std::array<float, max_levels> limits{};
    for (std::uint32_t index = 0; index < rows.count; ++index) {
      limits.at(index) = appearances.levels()[rows.first + index].limit;
    }
    return static_cast<std::uint32_t>(select_level(posed.level_measure(frame, shape.info),
                                                   std::span{limits}.first(rows.count - 1), current,
                                                   shape.hysteresis(frame.hysteresis)));
  };
  const std::uint32_t level = level_of(whole, box, kept != 0 ? static_cast<int>(kept & state::level_mask) : -1);
  // Only on the plain path: pieces never blend.
  if (level == 0 && whole.has(shape::in_pieces) && (frame.options & option::captures) == 0) {
    const Range pieces = appearances.pieces_of(drawn.appearance);
    for (std::uint32_t row = pieces.first; row < pieces.end(); ++row) {
      const GpuShape& piece = appearances.pieces()[row];
      const std::uint32_t piece_level = level_of(piece, {piece, box.basis, position}, -1);
      out.push_back({0, slot, piece.first_level + piece_level, piece_level});
    }
  } else {
    const std::uint32_t row = whole.first_level + level;
    const float depth = glm::dot(drawing.uniforms.forward, box.center + Vec3{culling.origin - drawing.origin});
    const GpuLevel& chosen = appearances.levels()[row];
    out.push_back({order_of(appearances.batches().key(chosen.batch).pipeline, chosen, depth, inputs.order_independent),
                   slot, row, level});
  }
  return state::drawn | epoch | state::has_level | level;
}

void SortedList::build(const Inputs& inputs) {
  const SceneGlobals& scene = inputs.mirror.globals;
  listed_ = {};
  std::swap(culled_, culled_before_);
  culled_.clear();
  auto earlier = culled_before_.begin();
  const auto list = [&](std::uint32_t slot) {
    if (!inputs.mirror.shows(slot, inputs.drawing.uniforms)) {
      return;
    }
    earlier = std::find_if(earlier, culled_before_.end(), [&](const CulledSlot& other) { return other.slot >= slot; });
    culled_.push_back({slot, earlier != culled_before_.end() && earlier->slot == slot ? earlier->state : 0});
  };
  if (inputs.plain) {
    for (std::uint32_t slot = 0; slot < scene.slots; ++slot) {
      list(slot);
    }
  } else {
    inputs.mirror.special.sorted().for_each(list);
  }

  std::vector<std::vector<Entry>> found((culled_.size() + slots_for_a_job - 1) / slots_for_a_job);
  parallel_for(*scene.jobs, culled_.size(), slots_for_a_job, [&](std::size_t begin, std::size_t end) {
    std::vector<Entry> own;
    for (CulledSlot& culled : std::span{culled_}.subspan(begin, end - begin)) {
      culled.state = cull_object(inputs, culled.slot, culled.state, own);
    }
    found[begin / slots_for_a_job] = std::move(own);
  });
  entries_.clear();
  for (const std::vector<Entry>& some : found) {
    entries_.insert(entries_.end(), some.begin(), some.end());
  }
  for (std::uint32_t draw = 0; draw < inputs.drawable_depths.size(); ++draw) {
    const std::uint32_t order = order_of({.alpha_mode = AlphaMode::blended}, {}, inputs.drawable_depths[draw], false);
    const std::uint32_t after_average =
        inputs.order_independent ? static_cast<std::uint32_t>(Queue::added) << queue_shift : 0;
    entries_.push_back({order | after_average, draw, detail::none});
  }
  sort_entries();
  make_draws(inputs);
}

void SortedList::refer_to(std::span<const PageLists> listed, const SceneMirror& mirror, bool order_independent) {
  const BatchKey& key = mirror.appearances.sorted_batches().all().begin()->first;
  *this = {};
  listed_ = listed;
  runs_.push_back({.queue = static_cast<Queue>(order_of(key.pipeline, {}, 0, order_independent) >> queue_shift),
                   .batch = mirror.appearances.batches().all().at(key)});
}

// A radix sort, which is stable: equal depths stay in slot order.
void SortedList::sort_entries() {
  spare_entries_.resize(entries_.size());
  for (std::uint32_t shift = 0; shift < 32 && entries_.size() > 1; shift += 8) {
    const auto digit = [shift](const Entry& entry) { return (entry.order >> shift) & 0xffU; };
    std::array<std::uint32_t, 256> places{};
    for (const Entry& entry : entries_) {
      ++places[digit(entry)];
    }
    std::exclusive_scan(places.begin(), places.end(), places.begin(), 0U);
    for (const Entry& entry : entries_) {
      spare_entries_[places[digit(entry)]++] = entry;
    }
    std::swap(entries_, spare_entries_);
  }
}

void SortedList::make_draws(const Inputs& inputs) {
  const SceneMirror& mirror = inputs.mirror;
  transmits_ = false;
  runs_.clear();
  items_.clear();
  draws_.clear();
  const std::uint32_t page_slots = mirror.objects.page_slots();
  std::uint32_t last_record = detail::none;
  for (const Entry& entry : entries_) {
    if (entry.level_row == detail::none) {
      runs_.push_back(
          {.queue = static_cast<Queue>(entry.order >> queue_shift), .batch = detail::none, .drawable = entry.slot});
      continue;
    }
    const GpuLevel& level = mirror.appearances.levels()[entry.level_row];
    const std::uint32_t page = entry.slot / page_slots;
    if (inputs.plain || runs_.empty() || runs_.back().batch != level.batch || runs_.back().page != page) {
      transmits_ = transmits_ || mirror.appearances.batches().key(level.batch).pipeline.has(feature::transmission);
      runs_.push_back({static_cast<Queue>(entry.order >> queue_shift),
                       level.batch,
                       page,
                       {static_cast<std::uint32_t>(draws_.size()), 0}});
      last_record = detail::none;
    }
    if (std::exchange(last_record, level.record) != level.record) {
      const GpuRecord& record = mirror.geometry.records()[level.record];
      draws_.push_back({record.index_count, 0, record.first_index,
                        static_cast<std::int32_t>(record.base_vertex & ~record_flag::short_indices),
                        static_cast<std::uint32_t>(items_.size())});
      ++runs_.back().draws.count;
    }
    ++draws_.back().instance_count;
    items_.push_back({level.batch << inputs.batch_shift, entry.slot - (page * page_slots),
                      level.material | (entry.level << item::level_shift)});
  }
}

std::span<const SortedList::Run> SortedList::runs(Queue queue) const {
  return std::ranges::equal_range(runs_, queue, {}, &Run::queue);
}

void SortedList::upload(gpu::Commands& commands) {
  upload_if_changed(items_, uploaded_items_, item_buffer_, gpu::use::vertex, commands);
  if (std::ranges::any_of(
          runs_, [](const Run& run) { return run.draws.count > 1; })) {  // a run of one record is drawn directly
    upload_if_changed(draws_, uploaded_draws_, draw_buffer_, gpu::use::indirect, commands);
  }
}

}  // namespace myriad::render
