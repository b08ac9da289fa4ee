#include "render/report/draw_tally.hpp"

namespace myriad::render {

void DrawTally::add(std::uint32_t batch, std::uint32_t page, std::span<const gpu::DrawRecord> records) {
  const BatchNotes::Batch& note = notes_.batches[batch];
  const bool blends = note.key.pipeline.is_sorted();
  ++(blends ? stats_.draws.transparent : stats_.draws.opaque);
  std::uint64_t parts = 0;
  for (const gpu::DrawRecord& record : records) {
    parts += record.instance_count;
    if (note.key.pipeline.topology == Topology::triangles) {
      stats_.triangles += std::uint64_t{record.index_count / 3} * record.instance_count;
    }
    const std::uint32_t first_word = record.first_index / note.key.pipeline.format.indices_in_a_word();
    copies_.push_back({(std::uint64_t{note.key.index_slab} << 32U) | first_word, record.instance_count});
  }
  if (parts == 0) {
    return;
  }
  if (parts > 1) {
    ++stats_.folded_draws;
    stats_.folded_parts += parts;
  }
  Used& used = used_[note.key];
  used.batch = batch;
  const bool drawn_before = !used.pages.insert(page).second;
  if (blends) {
    const auto previous = std::exchange(last_blended_, std::pair{batch, page});
    if (drawn_before && previous != last_blended_) {
      blame(UnfoldedReason::blend_order, 1, note.materials);
    }
  }
}

void DrawTally::finish() {
  stats_.batches = used_.size();
  // In key order, the batch before is the one that differs least.
  const BatchNotes::Batch* before = nullptr;
  for (const auto& [key, used] : used_) {
    const BatchNotes::Batch& note = notes_.batches[used.batch];
    if (before != nullptr) {
      blame(difference(before->key, key), 1, note.materials);
      blame(difference(before->key, key), 0, before->materials);
    }
    if (used.pages.size() > 1) {
      blame(UnfoldedReason::page, used.pages.size() - 1, note.materials);
    }
    before = &note;
  }

  std::ranges::sort(copies_, {}, &Copies::geometry);
  std::uint64_t singles = 0;
  for (std::size_t index = 0; index < copies_.size(); ++index) {
    const auto same_as = [&](std::size_t other) {
      return other < copies_.size() && copies_[other].geometry == copies_[index].geometry;
    };
    singles += copies_[index].count == 1 && !same_as(index - 1) && !same_as(index + 1) ? 1 : 0;
  }
  if (singles > 0) {
    blame(UnfoldedReason::single_copy, singles, notes_.single_copies);
  }
  std::ranges::stable_sort(stats_.unfolded, std::ranges::greater{}, &Unfolded::count);
}

void DrawTally::blame(UnfoldedReason reason, std::uint64_t count, const std::vector<std::string>& materials) {
  const auto found = std::ranges::find(stats_.unfolded, reason, &Unfolded::reason);
  Unfolded& entry = found != stats_.unfolded.end() ? *found : stats_.unfolded.emplace_back(Unfolded{reason});
  entry.count += count;
  for (const std::string& name : materials) {
    add_name(entry.materials, name, names_for_a_reason);
  }
}

}  // namespace myriad::render
