#pragma once

#include "render/mirror/scene_mirror.hpp"

namespace myriad::render {

/// A renderer's mirrors, by the id of their scene.
class Mirrors {
 public:
  explicit Mirrors(PipelineCache& cache);

  /// Of a living scene, brought up to date as `SceneMirror::sync` says.
  SceneMirror& update(std::uint32_t scene_id, std::uint64_t budget, Timeline& timeline, gpu::Commands& commands);
  /// Null for a scene that has not been drawn.
  [[nodiscard]] const SceneMirror* find(std::uint32_t scene_id) const;
  [[nodiscard]] std::size_t known_pipelines() const { return known_.size(); }
  /// Ends a recording. If it failed, its mirrors are dropped, since part of their upload may be lost.
  void finish(bool failed);

 private:
  PipelineCache& cache_;
  KnownPipelines known_;
  std::map<std::uint32_t, std::unique_ptr<SceneMirror>> mirrors_;
  std::vector<std::uint32_t> updated_;
  bool has_constants_ = false;
};

}  // namespace myriad::render
