#pragma once

#include <glm/ext/matrix_float3x4.hpp>

#include "render/pipeline_cache.hpp"
#include "render/surroundings/prefilter.hpp"
#include "scene/scene_state.hpp"

namespace myriad::render {

/// Shared with WGSL.
struct SurroundingsUniforms {
  glm::mat3x4 panorama_from_world{1};
  Vec3 up{0};
  float intensity = 0;  ///< The radiance of a stored 1.
  Vec3 horizon{0};
  float roughest_mip = 0;
  Vec3 zenith{0};
  float blur = 0;
  Vec3 sun_color{0};
  float sun_chord = -1000;  ///< The disc's radius, in a straight line. No pixel is within this one.
  Vec3 toward_sun{0};
  float fog_exponent = 0;
  Vec3 fog_color{0};
  float fog_slope = 0;
  float fog_start = 0;
  Vec3 padding{0};
  bool operator==(const SurroundingsUniforms&) const = default;
};

/// A scene's environment, sky and fog on the GPU, for surroundings.wgsl. A scene with none of them pays nothing.
class Surroundings {
 public:
  explicit Surroundings(PipelineCache& cache);

  /// Takes another scene's filtered panorama, if it is this scene's too.
  void share(const detail::SceneState& scene, const Surroundings& other);
  void filter(const Panorama& panorama, JobRunner& jobs, gpu::Commands& commands);
  /// Once a frame, after `filter`. `toward_sun` is 0 if there is no directional light.
  void sync(const detail::SceneState& scene, Vec3 toward_sun, gpu::Commands& commands);

  // Always valid after `sync`.
  [[nodiscard]] const gpu::Buffer& uniforms() const { return buffer_; }
  /// A cube, rougher with each mip.
  [[nodiscard]] const gpu::TextureView& reflections() const { return (panorama_ ? cubes_.reflections : black_).view; }
  /// A cube, as sharp as the panorama.
  [[nodiscard]] const gpu::TextureView& backdrop() const { return (panorama_ ? cubes_.backdrop : black_).view; }
  [[nodiscard]] std::uint64_t bytes() const { return cubes_.backdrop.desc.bytes() + cubes_.reflections.desc.bytes(); }

 private:
  PipelineCache& cache_;
  gpu::Buffer buffer_;
  SurroundingsUniforms written_;
  gpu::Texture black_;
  std::optional<Panorama> panorama_;  // what `cubes_` holds
  EnvironmentCubes cubes_;
};

}  // namespace myriad::render
