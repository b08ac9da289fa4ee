#include "render/report/frame_report.hpp"

namespace myriad::render {
namespace {

/// One for each item.
std::vector<gpu::DrawRecord> records_of(std::span<const PulledChunk> chunks) {
  std::vector<gpu::DrawRecord> records;
  for (const PulledChunk& chunk : chunks) {
    if ((chunk.head & pulled::opens_item) != 0) {
      records.push_back({.instance_count = 1, .first_index = chunk.first_index});
    }
    records.back().index_count += 3 * (chunk.head & pulled::triangles_mask);
  }
  return records;
}

}  // namespace

void FrameReport::add_lists(const std::vector<PageLists>& lists, const RasterRoutes& routes, gpu::Commands& commands) {
  computed_.assign(routes.flags.begin(), routes.flags.end());
  const std::uint64_t draws = notes_->on_gpu.empty() ? 0 : notes_->on_gpu.back().draws.end();
  for (std::uint32_t page = 0; page < lists.size(); ++page) {
    const std::uint64_t counters = counter::draw_counts + lists[page].parameters.batch_ids;
    lists_.push_back({page, commands.read(lists[page].counters, counters * sizeof(std::uint32_t)),
                      commands.read(lists[page].draws, draws * sizeof(gpu::DrawRecord))});
  }
}

void FrameReport::add_states(std::span<const PageLists> lists, const std::vector<PageHistory>& history,
                             gpu::Commands& commands) {
  for (std::size_t page = 0; page < lists.size(); ++page) {
    const ListParameters& own = lists[page].parameters;
    const std::uint64_t words =
        own.piece_uses > 0 ? own.first_piece_state + own.piece_uses : own.object_chunks * detail::chunk_slots;
    page_states_.emplace_back(commands.read(history[page].states, words * sizeof(std::uint32_t)), own);
  }
}

void FrameReport::add_sorted(const SortedList& list) {
  culled_ = list.culled();
  sorted_runs_ = list.runs();
  sorted_draws_ = list.draws();
}

void FrameReport::add_blended(const SortedList& list, const PageHistory& history, gpu::Commands& commands) {
  const PageLists& lists = list.listed().front();
  const std::uint32_t count_word = counter::draw_counts + lists.parameters.only_batch;
  blended_ = {count_word,
              {0, commands.read(lists.counters, (count_word + 1) * sizeof(std::uint32_t)),
               commands.read(lists.draws, lists.parameters.draw_room * sizeof(gpu::DrawRecord))},
              commands.read(history.states, slots_ * sizeof(std::uint32_t))};
}

void FrameReport::close(FrameStats known, Timeline::Measured measured) {
  known_ = std::move(known);
  known_.upload_bytes = measured.upload_bytes;
  known_.draws.total = measured.draws;
  measured_ = std::move(measured);
}

const std::vector<std::uint32_t>& FrameReport::node_states() {
  if (!node_states_) {
    std::vector<std::uint32_t> states;
    for (const auto& [page, own] : page_states_) {
      const std::span<const std::uint32_t> words = page->as<std::uint32_t>();
      std::ranges::copy(words.first(std::size_t{own.object_chunks} * detail::chunk_slots), std::back_inserter(states));
      if (own.piece_uses > 0) {
        pieces_ += static_cast<std::uint64_t>(
            std::ranges::count(words.subspan(own.first_piece_state, own.piece_uses), Outcome::drawn, state::outcome));
      }
    }
    states.resize(slots_);
    if (blended_) {
      std::ranges::transform(states, blended_->states->as<std::uint32_t>(), states.begin(), std::bit_or{});
    }
    for (const auto& [slot, state] : culled_) {
      states[slot] = state;
    }
    for (const auto& [slot, owner] : extra_parts_) {
      const std::uint32_t part = std::exchange(states[slot], 0);
      states[owner] = state::outcome(part) > state::outcome(states[owner]) ? part : states[owner];
    }
    node_states_ = std::move(states);
    page_states_.clear();
  }
  return *node_states_;
}

const FrameStats& FrameReport::stats() {
  if (stats_) {
    return *stats_;
  }
  FrameStats stats = known_;
  std::array<std::uint64_t, 16> counts{};
  for (const std::uint32_t word : node_states()) {
    ++counts[word >> state::outcome_shift];
  }
  const auto count_of = [&](Outcome outcome) { return counts[static_cast<std::size_t>(outcome)]; };
  stats.objects = slots_ - count_of(Outcome::absent);
  stats.unresolved = count_of(Outcome::unresolved);
  stats.frustum_culled = count_of(Outcome::frustum_culled);
  stats.too_small = count_of(Outcome::too_small);
  stats.occluded = count_of(Outcome::occluded);
  stats.drawn = count_of(Outcome::drawn);
  stats.pieces = pieces_;

  DrawTally tally{*notes_, stats};
  for (const Lists& lists : lists_) {
    for (const auto& [batch, room] : notes_->on_gpu) {
      const std::uint32_t count = lists.counters->as<std::uint32_t>()[counter::draw_counts + batch];
      const std::uint64_t before = stats.triangles;
      if (notes_->batches[batch].key.pipeline.pulled) {
        tally.add(batch, lists.page, records_of(lists.draws->as<PulledChunk>().subspan(room.first + 1, count)));
      } else {
        tally.add(batch, lists.page, lists.draws->as<gpu::DrawRecord>().subspan(room.first, count));
      }
      stats.computed_triangles += batch < computed_.size() && computed_[batch] ? stats.triangles - before : 0;
    }
  }
  for (const auto& [queue, batch, page, draws, emitter] : sorted_runs_) {
    if (emitter) {
      ++stats.draws.transparent;
    } else if (blended_) {
      const std::uint32_t count = blended_->lists.counters->as<std::uint32_t>()[blended_->count_word];
      tally.add(batch, page, blended_->lists.draws->as<gpu::DrawRecord>().first(count));
    } else {
      tally.add(batch, page, std::span{sorted_draws_}.subspan(draws.first, draws.count));
    }
  }
  tally.finish();
  stats.passes = measured_.with_gpu_times();
  return stats_.emplace(std::move(stats));
}

ObjectStatus FrameReport::status(Node node) {
  const detail::Ref ref = detail::Access::ref(node);
  if (detail::Access::scene(node) != scene_ || ref.index >= slots_) {
    return {};
  }
  const std::uint32_t word = node_states()[ref.index];
  if ((word & object::epoch_mask) != epoch_of(ref.generation)) {
    return {};
  }
  const Outcome outcome = state::outcome(word);
  return {outcome, outcome == Outcome::drawn ? static_cast<int>(word & state::level_mask) : 0};
}

}  // namespace myriad::render
