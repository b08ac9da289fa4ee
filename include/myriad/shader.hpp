#pragma once

#include <myriad/handle.hpp>
#include <string>

namespace myriad {

/// Your own WGSL for materials. It defines either or both of these, and any helpers; docs/shaders.md has the types.
///
///     fn displace(in: VertexInput) -> Displaced
///     fn surface(in: SurfaceInput, given: Surface) -> Surface
///
/// A mistake in it is a warning of the renderer, with its line; materials that use it draw magenta meanwhile.
struct ShaderDesc {
  std::string name{};
  std::string wgsl{};
  /// How far `displace` moves a vertex at most, in the mesh's units. Bounds grow by it, and longer moves are cut to it.
  float max_displacement = 0;
};

/// A shader in a scene. Materials that share one, and their textures, draw together whatever their parameters.
class Shader : public Handle {
 public:
  [[nodiscard]] bool alive() const;
  [[nodiscard]] ShaderDesc desc() const;
  void set(ShaderDesc desc) const;
};

}  // namespace myriad
