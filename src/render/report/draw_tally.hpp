#pragma once

#include <myriad/stats.hpp>
#include <set>

#include "render/mirror/batch_notes.hpp"

namespace myriad::render {

/// Adds up a frame's draws, and says why there was more than one.
class DrawTally {
 public:
  DrawTally(const BatchNotes& notes, FrameStats& stats) : notes_{notes}, stats_{stats} {}

  /// One call to the graphics API. Blended ones come in their order.
  void add(std::uint32_t batch, std::uint32_t page, std::span<const gpu::DrawRecord> records);
  void finish();

 private:
  void blame(UnfoldedReason reason, std::uint64_t count, const std::vector<std::string>& materials);

  const BatchNotes& notes_;
  FrameStats& stats_;
  struct Used {
    std::uint32_t batch = 0;
    std::set<std::uint32_t> pages;
  };
  std::map<BatchKey, Used> used_;
  std::optional<std::pair<std::uint32_t, std::uint32_t>> last_blended_;
  struct Copies {
    std::uint64_t geometry = 0;
    std::uint32_t count = 0;
  };
  std::vector<Copies> copies_;
};

}  // namespace myriad::render
