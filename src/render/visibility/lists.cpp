#include "render/visibility/lists.hpp"

namespace myriad::render {

Range lay_out_keys(ListParameters& parameters, std::uint32_t records, std::uint32_t depth_buckets, bool draws) {
  const std::uint32_t batch_bits = std::max(1U, bits_for(parameters.batch_ids));
  parameters.record_bits = bits_for(records);
  // So that the sort can skip the record's bytes.
  if (const std::uint32_t padded = 8 * divide_up(parameters.record_bits, 8); !draws && padded + batch_bits + 6 <= 32) {
    parameters.record_bits = padded;
  }
  const std::uint32_t bucket_bits = std::min(bits_for(depth_buckets), 32 - parameters.record_bits - batch_bits);
  parameters.depth_buckets = 1U << bucket_bits;
  parameters.batch_shift = parameters.record_bits + bucket_bits;
  const std::uint32_t first = draws ? 0 : parameters.record_bits / 8;
  return {first, divide_up(parameters.batch_shift + bits_for(parameters.views * parameters.batch_ids), 8) - first};
}

void fit_items(PageLists& lists, gpu::Commands& commands) {
  constexpr std::uint64_t word_bytes = sizeof(std::uint32_t);
  const ListParameters& parameters = lists.parameters;
  const std::uint32_t chunks = parameters.views * parameters.chunks;
  const auto fit = [&](gpu::Buffer& buffer, std::uint64_t bytes, std::uint32_t uses) {
    commands.grow(buffer, bytes, gpu::use::storage | uses, "the draw lists");
  };
  for (gpu::Buffer& items : lists.items) {
    fit(items, sizeof(Item) * workgroup_size * chunks, gpu::use::vertex);
  }
  fit(lists.counters, word_bytes * (counter::draw_counts + (2 * parameters.views * parameters.batch_ids) + chunks),
      gpu::use::indirect);
  fit(lists.digit_counts, word_bytes * workgroup_size * parameters.tiles, 0);
}

}  // namespace myriad::render
