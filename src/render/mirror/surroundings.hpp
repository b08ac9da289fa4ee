#pragma once

#include "render/frame_uniforms.hpp"
#include "render/pipeline_cache.hpp"
#include "render/surroundings/prefilter.hpp"
#include "scene/scene_state.hpp"

namespace myriad::render {

/// Shared with WGSL.
struct SurroundingsUniforms {
  Vec3 up{0};
  float blur = 0;
  Vec3 horizon{0};
  float fog_exponent = 0;
  Vec3 zenith{0};
  float fog_slope = 0;
  Vec3 sun_color{0};
  float sun_chord = -1000;  ///< The disc's radius, in a straight line. No pixel is within this one.
  Vec3 fog_color{0};
  float fog_start = 0;
  bool operator==(const SurroundingsUniforms&) const = default;
};

/// A scene's sky and fog on the GPU, and its and its worlds' panoramas, for surroundings.wgsl. A scene with none of
/// them pays nothing.
class Surroundings {
 public:
  explicit Surroundings(PipelineCache& cache);

  /// Takes another scene's filtered panorama, if it is this scene's too.
  void share(const detail::SceneState& scene, const Surroundings& other);
  /// Drops the panoramas that nothing uses now, and leaves the new ones to `filter`.
  void sync(const detail::SceneState& scene, const detail::Changes& changes, gpu::Commands& commands);
  void filter(JobRunner& jobs, gpu::Commands& commands);

  [[nodiscard]] const gpu::Buffer& uniforms() const { return buffer_; }
  /// Black ones for null.
  [[nodiscard]] const EnvironmentCubes& cubes_of(const Environment* environment) const;
  void describe(const Environment& environment, const EnvironmentCubes& cubes, FrameUniforms& uniforms) const;
  [[nodiscard]] std::uint64_t bytes() const;

 private:
  struct Held {
    Panorama panorama;
    EnvironmentCubes cubes{};
  };
  void keep_used(const detail::SceneState& scene);

  PipelineCache& cache_;
  gpu::Buffer buffer_;
  SurroundingsUniforms written_;
  EnvironmentCubes black_;
  std::map<const HdrImage*, Held> held_;  // by the pixels that copies of a panorama share
  const HdrImage* of_scene_ = nullptr;
};

}  // namespace myriad::render
