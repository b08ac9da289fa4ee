#pragma once

#include <memory>

#include "render/forward/output_key.hpp"

namespace myriad::render {

struct Frame;
struct FrameSetup;

/// A kind of blended thing that is no mesh, such as particles. Its draws are sorted by depth among the blended parts.
/// A renderer has one for each scene, and views take turns with it.
class Drawable {
 public:
  Drawable() = default;
  Drawable(const Drawable&) = delete;
  Drawable& operator=(const Drawable&) = delete;
  virtual ~Drawable() = default;

  virtual void build_pipelines(const FrameSetup& setup, const OutputKey& output) = 0;
  /// Once in each frame of colour, outside any pass. Returns the depth along the view's axis of each draw to make.
  virtual std::vector<float> prepare(const Frame& frame) = 0;
  /// Makes the index-th of those draws. Group 0 (frame_layout) is bound and must stay; all else may change.
  virtual void draw(gpu::RenderPass& pass, const OutputKey& output, std::uint32_t index) = 0;
  /// On the GPU.
  [[nodiscard]] virtual std::uint64_t bytes() const = 0;
};

/// Every kind that the program uses, as one. Their draws are numbered one kind after another.
class Drawables {
 public:
  explicit Drawables(PipelineCache& cache) : cache_{cache} {}

  void build_pipelines(const FrameSetup& setup, const OutputKey& output);
  std::vector<float> prepare(const Frame& frame);
  void draw(gpu::RenderPass& pass, const OutputKey& output, std::uint32_t index);
  [[nodiscard]] std::uint64_t bytes() const;

 private:
  struct Kind {
    std::string_view name;
    std::unique_ptr<Drawable> drawable;
    std::uint32_t first_draw = 0;
  };
  template <class Type>
  void add(std::string_view name);
  void add_kinds_in_use();

  PipelineCache& cache_;
  std::vector<Kind> kinds_;
};

}  // namespace myriad::render
