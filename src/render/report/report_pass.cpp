#include "render/pass_list.hpp"
#include "render/report/frame_report.hpp"

namespace myriad::render {
namespace {

void close_report(Statistics& statistics, const CameraLists& lists, const SortedList& sorted,
                  const ViewHistory& history, const SceneMirror& mirror, const FrameInfo& frame, const Stores& stores,
                  const FrameTargets& targets, const gpu::Staging& staging, Timeline& timeline,
                  gpu::Commands& commands) {
  statistics.report->add_states(lists.pages, history.pages, commands);
  statistics.report->add_sorted(sorted);
  MemoryUse memory{.staging = staging.bytes()};
  mirror.count(memory);
  for (const ResourceStore* store : stores) {
    store->count(memory);
  }
  for (const PooledTexture& texture : targets.held) {
    memory.targets += texture->desc.bytes();
  }
  statistics.report->close(
      {.frame = frame.number, .draws = {.shadow = std::move(statistics.shadow_draws)}, .memory = memory},
      timeline.end());
}

}  // namespace

const Pass passes::report{.planned = [](const ViewSettings& settings) { return settings.statistics; },
                          .record = close_report};

}  // namespace myriad::render
