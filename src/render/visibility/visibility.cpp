#include "render/visibility/visibility.hpp"

#include "base/fail.hpp"
#include "render/visibility/shortlist.hpp"

namespace myriad::render {
namespace {

using gpu::Slot;

const Layout phase_layout{{Slot::offset_uniform}, {Slot::uniform}, {Slot::read}};
const Layout step_layout{{Slot::offset_uniform}, {Slot::uniform}};
const Layout cull_layout{{Slot::uniform}, {Slot::write}, {Slot::write}, {Slot::read},
                         {Slot::read},    {Slot::read},  {Slot::read}};
const Layout history_layout{{Slot::write}};
const Layout draws_layout{{Slot::uniform}, {Slot::write}, {Slot::read}, {Slot::read}, {Slot::read}, {Slot::write}};

const Layout shortlist_layout{{Slot::uniform}, {Slot::read}, {Slot::read}, {Slot::write}};
const Kernel camera_shortlist{"shortlist.wgsl", "list_slots", {&phase_layout, &shortlist_layout}};
const Kernel depth_shortlist{"shortlist.wgsl", "list_slots", {&step_layout, &shortlist_layout}, {"MANY_VIEWS"}};

const Layout depth_history_layout{{Slot::write}, {Slot::read}};
// Of objects, and of pieces.
const std::array<Kernel, 2> camera_kernels{
    {{"cull.wgsl", "cull", {&phase_layout, &cull_layout, &history_layout}},
     {"cull.wgsl", "cull", {&phase_layout, &cull_layout, &history_layout}, {"PIECES"}}}};
const std::array<Kernel, 2> depth_kernels{
    {{"cull.wgsl", "cull", {&step_layout, &cull_layout, &depth_history_layout}, {"MANY_VIEWS"}},
     {"cull.wgsl", "cull", {&step_layout, &cull_layout, &depth_history_layout}, {"MANY_VIEWS", "PIECES"}}}};
const Kernel blended_kernel{"cull.wgsl", "cull", {&phase_layout, &cull_layout, &history_layout}, {"BLENDED"}};
const Kernel name_records{"cull.wgsl", "name_records", {&sort_byte_layout, &cull_layout}, {"BLENDED"}};
const std::array<Kernel, 2> record_kernels{{{"draws.wgsl", "count_runs", {&sort_byte_layout, &draws_layout}},
                                            {"draws.wgsl", "write_draws", {&sort_byte_layout, &draws_layout}}}};
const std::array<Kernel, 2> blended_record_kernels{
    {{"draws.wgsl", "count_runs", {&sort_byte_layout, &draws_layout}, {"BLENDED"}},
     {"draws.wgsl", "write_draws", {&sort_byte_layout, &draws_layout}, {"BLENDED"}}}};
const std::array<Kernel, 2> pull_kernels{
    {{"draws.wgsl", "count_runs", {&sort_byte_layout, &draws_layout}, {"PULLS"}},
     {"draws.wgsl", "write_draws", {&sort_byte_layout, &draws_layout}, {"PULLS"}}}};

constexpr std::uint64_t word_bytes = sizeof(std::uint32_t);
constexpr std::uint32_t most_chunks = 65535;
/// Further views get lists of their own once these would be passed. They bound the lists at 128 MiB.
constexpr std::uint32_t most_chunks_of_many_views = 1U << 14U;
constexpr std::uint32_t most_draws_of_many_views = 1U << 20U;

/// Of each view's shortlist.
std::uint32_t spans_of(std::uint32_t chunks) {
  return chunks >= shortlist::fewest_chunks ? divide_up(chunks, shortlist::span_chunks) : 0;
}

const Batches& batches_for(Visibility::For use, const AppearanceTable& table) {
  if (use == Visibility::For::blended) {
    return table.sorted_batches();
  }
  return use == Visibility::For::depth ? table.depth_batches() : table.batches();
}

const Kernel& cull_kernel(Visibility::For use, bool of_pieces) {
  if (use == Visibility::For::blended) {
    return blended_kernel;
  }
  return (use == Visibility::For::depth ? depth_kernels : camera_kernels).at(of_pieces ? 1 : 0);
}

}  // namespace

Visibility::Visibility(PipelineCache& cache, const SceneMirror& mirror, For use)
    : cache_{cache}, mirror_{mirror}, use_{use}, batches_{batches_for(use, mirror.appearances)} {}

const std::array<Kernel, 2>& Visibility::draw_kernels() const {
  if (use_ == For::blended) {
    return blended_record_kernels;
  }
  return batches_.chunk_room() > 0 ? pull_kernels : record_kernels;
}

const Kernel& Visibility::shortlist_kernel() const { return use_ == For::depth ? depth_shortlist : camera_shortlist; }

void Visibility::build_pipelines() {
  if (mirror_.streams || spans_of(divide_up(mirror_.globals.slots, workgroup_size)) > 0) {
    cache_.pipeline(shortlist_kernel());
  }
  cache_.pipeline(cull_kernel(use_, false));
  for (const Kernel& kernel : draw_kernels()) {
    cache_.pipeline(kernel);
  }
  build_sort_pipelines(cache_, true);
  if (use_ == For::blended) {
    cache_.pipeline(name_records);
  } else if (mirror_.streams || mirror_.appearances.pieces().allocated_end() > 0) {
    cache_.pipeline(cull_kernel(use_, true));
  }
}

void Visibility::choose_key_layout(std::uint32_t views) {
  const std::uint32_t records = mirror_.geometry.records().allocated_end();
  shared_.batch_ids = batches_.id_end();
  shared_.record_bits = bits_for(records);
  const std::uint32_t batch_bits = std::max(1U, bits_for(shared_.batch_ids));
  if (shared_.record_bits + batch_bits > 32) {
    fail(ErrorCode::limit,
         "{} batches and {} meshes and levels are too many together: their product must be under 2^30",
         shared_.batch_ids, records);
  }
  shared_.draw_room = batches_.draw_room();
  std::uint32_t chunks = 0;
  for (std::uint32_t page = 0; page < mirror_.objects.pages().size(); ++page) {
    chunks += parameters_of(page).chunks;
  }
  const std::uint32_t view_bits = std::min(32 - shared_.record_bits - batch_bits, 16U);
  shared_.views = std::max(1U, std::min({views, view_table::rows_in_a_dispatch, 1U << view_bits,
                                         most_chunks_of_many_views / std::max(chunks, 1U),
                                         most_draws_of_many_views / std::max(shared_.draw_room, 1U)}));
  key_bytes_ = lay_out_keys(shared_, records, use_ == For::camera ? mirror_.appearances.depth_buckets() : 1, draws_);
  if (use_ == For::blended) {
    shared_.only_batch = batches_.on_gpu().front().id;
    key_bytes_ = {0, sizeof(Item::key)};
  }
}

ListParameters Visibility::parameters_of(std::uint32_t page) const {
  const ObjectPages::Page& held = mirror_.objects.pages()[page];
  ListParameters parameters = shared_;
  parameters.object_chunks = held.chunks;
  parameters.piece_uses = use_ == For::blended ? 0 : mirror_.special.piece_uses(page).allocated_end();
  parameters.first_piece_state = static_cast<std::uint32_t>(held.objects.size / sizeof(GpuObject));
  parameters.chunks = held.chunks + divide_up(parameters.piece_uses, workgroup_size);
  parameters.tiles = sort_tiles(parameters.views * parameters.chunks);
  return parameters;
}

std::uint32_t Visibility::begin(std::vector<PageHistory>& history, gpu::Commands& commands, std::uint32_t views,
                                bool draws) {
  draws_ = draws;
  choose_key_layout(views);
  lists_.resize(mirror_.objects.pages().size());
  history.resize(lists_.size());
  for (std::uint32_t index = 0; index < lists_.size(); ++index) {
    const ListParameters parameters = parameters_of(index);
    const std::uint32_t chunks = parameters.views * parameters.chunks;
    if (chunks > most_chunks) {
      fail(ErrorCode::limit, "the copies of large meshes have {} pieces in all, and the most is about 8 million",
           parameters.piece_uses);
    }

    PageLists& lists = lists_[index];
    lists.batches = &batches_;
    if (std::exchange(lists.parameters, parameters) != parameters) {
      commands.grow(lists.parameter_buffer, sizeof parameters, gpu::use::uniform, "the draw lists");
      commands.write(lists.parameter_buffer, parameters);
    }
    const auto fit = [&](gpu::Buffer& buffer, std::uint64_t bytes, std::uint32_t uses) {
      commands.grow(buffer, bytes, gpu::use::storage | uses, "the draw lists");
    };
    fit_items(lists, commands);
    fit(lists.shortlist, word_bytes * shortlist::span_words * parameters.views * spans_of(parameters.object_chunks), 0);
    if (use_ == For::depth) {
      fit(lists.left_to_pieces, word_bytes * parameters.views * parameters.first_piece_state, 0);
    }
    fit(lists.draws, draws_ ? sizeof(gpu::DrawRecord) * shared_.views * shared_.draw_room : 0,
        gpu::use::indirect | gpu::use::vertex);

    // When the pieces' states move, they start afresh: their old words must not pass for new slots'.
    PageHistory& states = history[index];
    const std::uint64_t bytes = word_bytes * (std::uint64_t{parameters.first_piece_state} + parameters.piece_uses);
    if (states.first_piece_state != parameters.first_piece_state) {
      const gpu::Buffer before = std::exchange(states.states, {});
      commands.grow(states.states, bytes, gpu::use::storage, "a view's history");
      commands.copy(before, states.states,
                    word_bytes * std::min(states.first_piece_state, parameters.first_piece_state));
      states.first_piece_state = parameters.first_piece_state;
    }
    commands.grow(states.states, bytes, gpu::use::storage, "a view's history", states.states.size);
  }
  return shared_.views;
}

void Visibility::run(const Run& inputs, std::vector<PageHistory>& history, gpu::Commands& commands) {
  for (const PageLists& lists : lists_) {
    commands.clear(lists.counters, word_bytes * (counter::draw_counts + (shared_.views * shared_.batch_ids)));
    if (draws_ && !cache_.context().capabilities().draw_count) {
      commands.clear(lists.draws, sizeof(gpu::DrawRecord) * shared_.views * shared_.draw_room);
    }
  }
  const auto number = static_cast<std::uint32_t>(inputs.phase);
  gpu::ComputePass pass = commands.compute(inputs.name);
  for (std::uint32_t index = 0; index < lists_.size(); ++index) {
    gpu::CachedBindGroup& group = phase_groups_[number];
    pass.bind(0,
              use_ == For::depth
                  ? cache_.group(group, step_layout, {inputs.views.rows(), cache_.step(number)})
                  : cache_.group(group, phase_layout, {inputs.views.row(), cache_.step(number), *inputs.pyramid}),
              ViewTable::offset(inputs.first_row));
    if (use_ == For::depth || inputs.phase == Phase::first) {  // a camera's second phase has the same view
      list_slots(pass, index);
    }
    cull(pass, index, history[index]);
    PageLists& lists = lists_[index];
    gather_items(cache_, pass, lists, shared_.views * lists.parameters.chunks);
    sort_items(cache_, pass, lists, key_bytes_, lists.parameters.tiles);
    if (use_ == For::blended) {
      bind_items(pass, lists.name_records, index, lists.sorted, false);
      pass.dispatch(cache_.pipeline(name_records), lists.parameters.chunks);
    }
    if (draws_) {
      write_draws(pass, lists);
    }
  }
}

void Visibility::bind_items(gpu::ComputePass& pass, gpu::CachedBindGroup& group, std::uint32_t page_index,
                            std::uint32_t items, bool of_pieces) {
  const PageLists& lists = lists_[page_index];
  const ObjectPages::Page& page = mirror_.objects.pages()[page_index];
  const AppearanceTable& appearances = mirror_.appearances;
  pass.bind(1, cache_.group(
                   group, cull_layout,
                   {lists.parameter_buffer, lists.counters, lists.items.at(items), page.objects,
                    appearances.levels().buffer(), (of_pieces ? appearances.pieces() : appearances.shapes()).buffer(),
                    of_pieces ? mirror_.special.piece_uses(page_index).buffer() : lists.shortlist}));
}

void Visibility::list_slots(gpu::ComputePass& pass, std::uint32_t page_index) {
  PageLists& lists = lists_[page_index];
  const ObjectPages::Page& page = mirror_.objects.pages()[page_index];
  if (const std::uint32_t spans = spans_of(page.chunks); spans > 0) {
    pass.bind(1, cache_.group(lists.list_slots, shortlist_layout,
                              {lists.parameter_buffer, page.chunk_bounds, page.spheres, lists.shortlist}));
    pass.dispatch(cache_.pipeline(shortlist_kernel()), spans, shared_.views);
  }
}

void Visibility::cull(gpu::ComputePass& pass, std::uint32_t page_index, PageHistory& history) {
  PageLists& lists = lists_[page_index];
  pass.bind(2, use_ == For::depth
                   ? cache_.group(history.depth_group, depth_history_layout, {lists.left_to_pieces, history.states})
                   : cache_.group(history.group, history_layout, {history.states}));
  bind_items(pass, lists.cull_objects, page_index, 0, false);
  pass.dispatch(cache_.pipeline(cull_kernel(use_, false)), lists.parameters.object_chunks, shared_.views);
  if (lists.parameters.piece_uses > 0) {
    bind_items(pass, lists.cull_pieces, page_index, 0, true);
    pass.dispatch(cache_.pipeline(cull_kernel(use_, true)), divide_up(lists.parameters.piece_uses, workgroup_size),
                  shared_.views);
  }
}

void Visibility::write_draws(gpu::ComputePass& pass, PageLists& lists) {
  pass.bind(1, cache_.group(lists.emit, draws_layout,
                            {lists.parameter_buffer, lists.counters, lists.items[lists.sorted],
                             mirror_.geometry.records().buffer(), batches_.first_draws(), lists.draws}));
  for (const Kernel& kernel : draw_kernels()) {
    pass.dispatch(cache_.pipeline(kernel), lists.parameters.tiles);
  }
}

void Visibility::count(MemoryUse& use) const {
  for (const PageLists& lists : lists_) {
    use.visibility += lists.items[0].size + lists.items[1].size + lists.counters.size + lists.digit_counts.size +
                      lists.draws.size + lists.shortlist.size;
  }
}

}  // namespace myriad::render
