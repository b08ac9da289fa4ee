#pragma once

#include "render/post/effect_passes.hpp"

namespace myriad::render {

/// Its bindings: uniforms, a sampler, a kernel's output, and then each image that the pass reads.
struct PostProgram {
  gpu::BindLayout layout;
  gpu::ComputePipeline kernel;
  gpu::RenderPipeline drawing;
};

/// Compiles each pass once, and forgets those that are no longer run, so that editing a shader does not pile them up.
class PostPrograms {
 public:
  explicit PostPrograms(PipelineCache& cache) : cache_{cache} {}

  /// Null for a user's pass with a mistake, which is reported. Valid until `end_frame`.
  const PostProgram* get(const PostPass& pass, bool multisampled_depth);
  void end_frame();
  [[nodiscard]] std::size_t users_held() const { return users_.size(); }

 private:
  struct Entry {
    std::optional<PostProgram> program;
    std::uint64_t last_frame = 0;
  };
  [[nodiscard]] PostProgram compile(const PostPass& pass, bool multisampled_depth) const;
  [[nodiscard]] std::optional<PostProgram> compile_or_warn(const PostPass& pass, bool multisampled_depth) const;

  PipelineCache& cache_;
  std::unordered_map<std::string, Entry> built_in_;
  std::unordered_map<std::string, Entry> users_;
  std::uint64_t frame_ = 0;
};

}  // namespace myriad::render
