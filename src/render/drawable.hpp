#pragma once

#include "render/forward/output_key.hpp"
#include "render/report/timeline.hpp"
#include "render/resource_store.hpp"
#include "render/view_table.hpp"

namespace myriad::render {

struct DrawableView {
  const Viewpoint& viewpoint;
  const ViewTable& table;  ///< Its first row is this view.
  Timeline& timeline;
  gpu::Commands& commands;
};

/// A kind of blended thing that is no mesh, such as particles. Its draws are sorted by depth among the blended parts.
/// Each mirror has its own, and views take turns with it.
class Drawable {
 public:
  Drawable() = default;
  Drawable(const Drawable&) = delete;
  Drawable& operator=(const Drawable&) = delete;
  virtual ~Drawable() = default;

  virtual void build_pipelines(const OutputKey& output) = 0;
  /// Once in each frame of colour, outside any pass. Returns the depth along the view's axis of each draw to make.
  virtual std::vector<float> prepare(const DrawableView& view) = 0;
  /// Makes the index-th of those draws. Group 0 (frame_layout) is bound and must stay; all else may change.
  virtual void draw(gpu::RenderPass& pass, const OutputKey& output, std::uint32_t index) = 0;
  /// On the GPU.
  [[nodiscard]] virtual std::uint64_t bytes() const = 0;
};

/// The kinds that a scene has, as one. Their draws are numbered one kind after another.
class Drawables {
 public:
  explicit Drawables(PipelineCache& cache) : cache_{cache} {}

  /// The first call makes it, from the PipelineCache.
  template <class Type>
  Type& get() {
    if (std::ranges::count(kinds_, resource_id<Type>, &Kind::id) == 0) {
      kinds_.push_back({resource_id<Type>, std::make_unique<Type>(cache_)});
    }
    return static_cast<Type&>(*std::ranges::find(kinds_, resource_id<Type>, &Kind::id)->drawable);
  }

  [[nodiscard]] bool any() const { return !kinds_.empty(); }
  void build_pipelines(const OutputKey& output);
  std::vector<float> prepare(const DrawableView& view);
  void draw(gpu::RenderPass& pass, const OutputKey& output, std::uint32_t index);
  [[nodiscard]] std::uint64_t bytes() const;

 private:
  struct Kind {
    ResourceId id;
    std::unique_ptr<Drawable> drawable;
    std::uint32_t first_draw = 0;
  };
  PipelineCache& cache_;
  std::vector<Kind> kinds_;
};

}  // namespace myriad::render
