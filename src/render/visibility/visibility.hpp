#pragma once

#include "render/mirror/scene_mirror.hpp"
#include "render/view_table.hpp"
#include "render/visibility/lists.hpp"

namespace myriad::render {

/// For depth, the first finds a shadow map's casters, and the second the solids that section planes cut.
enum class Phase : std::uint8_t { first, second };

/// Turns a scene's objects into indirect draws, all on the GPU: cull, sort by batch and depth, write records.
/// Blended ones must all be of one batch and page, and are sorted by depth alone.
class Visibility {
 public:
  static constexpr Lifetime lifetime = Lifetime::scene;

  enum class For : std::uint8_t { camera, depth, blended };
  Visibility(PipelineCache& cache, const SceneMirror& mirror, For use);

  void build_pipelines();
  /// Before `run`: fits the lists and the camera's history to the scene. Returns how many of the `views` the lists can
  /// hold at once, which is at least one. Only depth takes more, since it keeps no history for each.
  /// With no `draws`, the items are sorted by batch and depth alone, and get no records.
  std::uint32_t begin(std::vector<PageHistory>& history, gpu::Commands& commands, std::uint32_t views = 1,
                      bool draws = true);
  struct Run {
    Phase phase{};
    std::string_view name;
    const ViewTable& views;
    std::uint32_t first_row = 0;           ///< The lists number their views from here.
    const gpu::Buffer* pyramid = nullptr;  ///< For a camera.
  };
  /// Replaces the lists.
  void run(const Run& inputs, std::vector<PageHistory>& history, gpu::Commands& commands);

  [[nodiscard]] const std::vector<PageLists>& lists() const { return lists_; }
  /// Where an item's key holds its batch.
  [[nodiscard]] std::uint32_t batch_shift() const { return shared_.batch_shift; }
  void count(MemoryUse& use) const;

 private:
  void choose_key_layout(std::uint32_t views);
  [[nodiscard]] ListParameters parameters_of(std::uint32_t page) const;
  void list_slots(gpu::ComputePass& pass, std::uint32_t page_index);
  void cull(gpu::ComputePass& pass, std::uint32_t page_index, PageHistory& history);
  void bind_items(gpu::ComputePass& pass, gpu::CachedBindGroup& group, std::uint32_t page_index, std::uint32_t items,
                  bool of_pieces);
  void write_draws(gpu::ComputePass& pass, PageLists& lists);
  [[nodiscard]] const Kernel& shortlist_kernel() const;
  [[nodiscard]] const std::array<Kernel, 2>& draw_kernels() const;

  PipelineCache& cache_;
  const SceneMirror& mirror_;
  For use_;
  const Batches& batches_;
  std::vector<PageLists> lists_;
  ListParameters shared_;  // what all pages agree on
  bool draws_ = true;
  Range key_bytes_;
  std::array<gpu::CachedBindGroup, 2> phase_groups_;
};

struct CameraVisibility : Visibility {
  static CameraVisibility make(PipelineCache& cache, const SceneMirror& mirror) {
    return {{cache, mirror, For::camera}};
  }
};

/// For shadows and section caps.
struct DepthVisibility : Visibility {
  static DepthVisibility make(PipelineCache& cache, const SceneMirror& mirror) { return {{cache, mirror, For::depth}}; }
};

struct BlendedVisibility : Visibility {
  static BlendedVisibility make(PipelineCache& cache, const SceneMirror& mirror) {
    return {{cache, mirror, For::blended}};
  }
};

/// What the GPU lists for a frame's camera. There are no pages on the plain path.
struct CameraLists {
  static constexpr Lifetime lifetime = Lifetime::frame;

  std::span<const PageLists> pages;
  bool occludes = false;  ///< The pages hold the first phase's items, and then the second's.
};

}  // namespace myriad::render
