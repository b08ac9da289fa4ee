#pragma once

#include <map>
#include <myriad/target.hpp>

#include "gpu/commands.hpp"
#include "gpu/pipelines.hpp"
#include "gpu/shader_library.hpp"

struct ImDrawData;
struct ImTextureData;

namespace myriad::app {

/// This folder's WGSL. The build writes its body.
[[nodiscard]] std::span<const gpu::ShaderFile> shader_files();

/// Draws Dear ImGui's widgets over the scene's last picture, which it keeps: a widget can change with no frame of the
/// scene.
class GuiPainter {
 public:
  explicit GuiPainter(const Device& device);

  /// Where the scene is to be drawn.
  [[nodiscard]] Target picture(Size size);
  [[nodiscard]] Size picture_size() const { return picture_.desc.size; }
  /// Takes in a frame's widgets. Returns whether they differ from the last.
  bool take(const ImDrawData& data);
  /// `window` has the picture's size.
  void paint(const Target& window);

 private:
  struct Triangle {
    std::array<Vec4, 3> corners;
    std::array<std::uint32_t, 3> colors;
    Vec4 clip;
    bool operator==(const Triangle&) const = default;
  };
  static_assert(sizeof(Triangle) == 76);
  struct Run {
    int atlas = 0;
    std::uint32_t count = 0;
  };
  struct Atlas {
    gpu::Texture texture;
    gpu::CachedBindGroup group;
  };

  void update(ImTextureData& source);
  const gpu::RenderPipeline& pipeline(gpu::Format format, gpu::Blend blend);

  Device device_;
  gpu::Context& context_;
  gpu::Staging staging_;
  gpu::ShaderLibrary shaders_;
  gpu::BindLayout layout_;
  gpu::SamplerState sampler_;
  std::map<std::pair<gpu::Format, gpu::Blend>, gpu::RenderPipeline> pipelines_;
  std::map<int, Atlas> atlases_;
  gpu::Texture picture_;
  gpu::Texture canvas_;
  gpu::CachedBindGroup canvas_group_;
  gpu::Buffer buffer_;
  std::vector<Triangle> triangles_;  // the first covers the window
  std::vector<Run> runs_;
};

}  // namespace myriad::app
