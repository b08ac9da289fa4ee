#pragma once

#include "render/forward/output_key.hpp"
#include "render/report/timeline.hpp"
#include "render/resource_store.hpp"
#include "render/view_table.hpp"
#include "scene/pool.hpp"

namespace myriad::render {

struct DrawableView {
  const Viewpoint& viewpoint;
  const ViewTable& table;  ///< Its first row is this view.
  Timeline& timeline;
  gpu::Commands& commands;
};

/// A frame whose solid parts are drawn.
struct KernelView {
  const OutputKey& output;
  Size picture;
  const gpu::Texture& depth;
  const gpu::BindGroup& frame_group;  ///< Of frame_layout.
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

  // A kind may do some of its drawing in kernels, where the device favours them.
  virtual void build_kernels(const OutputKey& /*output*/) {}
  /// After `prepare`. `order` has its draws as they are sorted, with `detail::none` for whatever comes between. Kernels
  /// pay for `fewest` primitives or more. Returns whether it wants `run_kernels`, which comes before its draws.
  virtual bool plan_kernels(std::span<const std::uint32_t> /*order*/, std::uint64_t /*fewest*/) { return false; }
  virtual void run_kernels(const KernelView& /*view*/) {}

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
  [[nodiscard]] std::size_t kinds() const { return kinds_.size(); }
  void build_pipelines(const OutputKey& output);
  std::vector<float> prepare(const DrawableView& view);
  void draw(gpu::RenderPass& pass, const OutputKey& output, std::uint32_t index);
  void build_kernels(const OutputKey& output);
  void plan_kernels(std::span<const std::uint32_t> order, std::uint64_t fewest);
  [[nodiscard]] bool wants_kernels() const { return std::ranges::any_of(kinds_, &Kind::wants_kernels); }
  void run_kernels(const KernelView& view);
  [[nodiscard]] std::uint64_t bytes() const;

 private:
  struct Kind {
    ResourceId id;
    std::unique_ptr<Drawable> drawable;
    std::uint32_t first_draw = 0;
    std::uint32_t draws = 0;
    bool wants_kernels = false;
  };
  PipelineCache& cache_;
  std::vector<Kind> kinds_;
};

}  // namespace myriad::render
