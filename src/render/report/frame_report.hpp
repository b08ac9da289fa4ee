#pragma once

#include "render/raster/routes.hpp"
#include "render/report/draw_tally.hpp"
#include "render/report/timeline.hpp"
#include "render/visibility/sorted_list.hpp"

namespace myriad::render {

/// All that a frame with statistics brings back from the GPU. It is counted only when someone asks, after the GPU has
/// finished the frame.
class FrameReport {
 public:
  explicit FrameReport(SceneMirror& mirror)
      : scene_{mirror.globals.id},
        slots_{mirror.globals.slots},
        notes_{mirror.batch_notes()},
        extra_parts_{mirror.extra_parts()} {}

  /// After each phase of culling.
  void add_lists(const std::vector<PageLists>& lists, const RasterRoutes& routes, gpu::Commands& commands);
  /// After the last.
  void add_states(std::span<const PageLists> lists, const std::vector<PageHistory>& history, gpu::Commands& commands);
  void add_sorted(const SortedList& list);
  /// Also that, as soon as the GPU has made it.
  void add_blended(const SortedList& list, const PageHistory& history, gpu::Commands& commands);
  /// `known` has what the CPU counted itself.
  void close(FrameStats known, Timeline::Measured measured);

  [[nodiscard]] const FrameStats& stats();
  [[nodiscard]] ObjectStatus status(Node node);

 private:
  struct Lists {
    std::uint32_t page = 0;
    gpu::Readback counters;
    gpu::Readback draws;
  };
  struct Blended {
    std::uint32_t count_word = 0;
    Lists lists;
    gpu::Readback states;
  };
  /// By slot, with each node's outcome the best of its parts'.
  const std::vector<std::uint32_t>& node_states();

  std::uint32_t scene_;
  std::uint32_t slots_;
  std::shared_ptr<const BatchNotes> notes_;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> extra_parts_;  // each with its owner
  FrameStats known_;
  Timeline::Measured measured_;
  std::vector<Lists> lists_;
  std::vector<bool> computed_;  // by batch
  std::vector<std::pair<gpu::Readback, ListParameters>> page_states_;
  std::uint64_t pieces_ = 0;
  std::optional<Blended> blended_;
  std::vector<SortedList::CulledSlot> culled_;
  std::vector<SortedList::Run> sorted_runs_;
  std::vector<gpu::DrawRecord> sorted_draws_;
  std::optional<std::vector<std::uint32_t>> node_states_;
  std::optional<FrameStats> stats_;
};

/// What passes tell a frame's report.
struct Statistics {
  static constexpr Lifetime lifetime = Lifetime::frame;
  static Statistics make(const ViewSettings& settings, SceneMirror& mirror) {
    return {settings.statistics ? std::make_shared<FrameReport>(mirror) : nullptr};
  }

  std::shared_ptr<FrameReport> report;  ///< Null unless the view asks for one.
  std::vector<std::uint64_t> shadow_draws{};
};

}  // namespace myriad::render
