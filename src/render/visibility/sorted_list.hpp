#pragma once

#include "render/mirror/scene_mirror.hpp"
#include "render/visibility/lists.hpp"

namespace myriad::render {

/// In the order of drawing. Additive parts have a queue of their own only when the blended ones are not sorted.
enum class Queue : std::uint8_t { opaque, transmissive, blended, added };

/// The parts whose order matters in one view: the blended and transmissive ones, or on the plain path all of them.
/// The CPU culls and orders them, unless FramePlan::sorts_on_gpu.
class SortedList {
 public:
  static constexpr Lifetime lifetime = Lifetime::view;

  /// Neighbours in the order that share a batch and a page.
  struct Run {
    Queue queue{};
    std::uint32_t batch = 0;
    std::uint32_t page = 0;
    Range draws;
    std::optional<std::uint32_t> drawable{};  ///< If set, the run is that draw of the Drawables alone.
  };
  struct CulledSlot {
    std::uint32_t slot = 0;
    std::uint32_t state = 0;
  };

  struct Inputs {
    const SceneMirror& mirror;
    const Viewpoint& culling;  ///< What decides,
    const Viewpoint& drawing;  ///< and what orders. They differ while culling is frozen.
    bool plain = false;
    bool order_independent = false;
    std::uint32_t batch_shift = 0;
    std::span<const float> drawable_depths;
  };

  void build(const Inputs& inputs);
  /// In place of `build`: it is one run, which has no draws of its own.
  void refer_to(std::span<const PageLists> listed, const SceneMirror& mirror, bool order_independent);
  /// Uploads nothing if the list is as it was.
  void upload(gpu::Commands& commands);

  [[nodiscard]] const std::vector<Run>& runs() const { return runs_; }
  [[nodiscard]] std::span<const Run> runs(Queue queue) const;
  /// Empty unless the GPU has made the list.
  [[nodiscard]] std::span<const PageLists> listed() const { return listed_; }
  /// Whether a part in it looks through the picture.
  [[nodiscard]] bool transmits() const { return transmits_; }
  [[nodiscard]] const std::vector<gpu::DrawRecord>& draws() const { return draws_; }
  [[nodiscard]] const std::vector<CulledSlot>& culled() const { return culled_; }
  [[nodiscard]] const gpu::Buffer& item_buffer() const { return item_buffer_; }
  [[nodiscard]] const gpu::Buffer& draw_buffer() const { return draw_buffer_; }
  void count(MemoryUse& use) const { use.visibility += item_buffer_.size + draw_buffer_.size; }

 private:
  struct Entry {
    std::uint32_t order = 0;
    std::uint32_t slot = 0;
    std::uint32_t level_row = 0;
    std::uint32_t level = 0;
  };
  static std::uint32_t cull_object(const Inputs& inputs, std::uint32_t slot, std::uint32_t before,
                                   std::vector<Entry>& out);
  void sort_entries();
  void make_draws(const Inputs& inputs);

  std::vector<CulledSlot> culled_;  // by rising slot
  std::vector<CulledSlot> culled_before_;
  std::vector<Entry> entries_;
  std::vector<Entry> spare_entries_;
  std::vector<Run> runs_;
  std::span<const PageLists> listed_;
  bool transmits_ = false;
  std::vector<Item> items_;
  std::vector<gpu::DrawRecord> draws_;
  std::vector<Item> uploaded_items_;
  std::vector<gpu::DrawRecord> uploaded_draws_;
  gpu::Buffer item_buffer_;
  gpu::Buffer draw_buffer_;
};

}  // namespace myriad::render
