#pragma once

#include "render/kit.hpp"
#include "scene/scene_state.hpp"

namespace myriad::render {

/// A scene's environment, sky and fog on the GPU, for surroundings.wgsl. A scene with none of them pays nothing.
class Surroundings {
 public:
  explicit Surroundings(Kit& kit);

  /// Once a frame. `toward_sun` is 0 if there is no directional light.
  void sync(const detail::SceneState& scene, Vec3 toward_sun, gpu::Commands& commands);

  // Always valid after `sync`.
  [[nodiscard]] const gpu::Buffer& uniforms() const;
  [[nodiscard]] const gpu::TextureView& reflections() const;  ///< A cube, rougher with each mip.
  [[nodiscard]] const gpu::TextureView& backdrop() const;     ///< A cube, as sharp as the panorama.
  [[nodiscard]] std::uint64_t bytes() const;
};

}  // namespace myriad::render
