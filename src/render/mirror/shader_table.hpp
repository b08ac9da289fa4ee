#pragma once

#include "render/forward/program.hpp"
#include "scene/scene_state.hpp"

namespace myriad::render {

/// A scene's own shaders, each compiled once when it changes, so that a mistake is found before a frame needs it.
class ShaderTable {
 public:
  struct Compiled {
    std::unique_ptr<Program> program;  ///< Null if it has a mistake.
    std::uint32_t features = 0;
    float max_displacement = 0;
    bool reads_time = false;
  };

  explicit ShaderTable(PipelineCache& cache) : cache_{cache} {}
  void sync(const detail::SceneState& scene, const detail::Changes& changes);
  [[nodiscard]] const Compiled& operator[](std::uint32_t index) const { return shaders_[index]; }

 private:
  [[nodiscard]] Compiled compile(const ShaderDesc& desc);

  PipelineCache& cache_;
  std::vector<Compiled> shaders_;
};

}  // namespace myriad::render
