#pragma once

#include <myriad/capture.hpp>

#include "render/post/previous_objects.hpp"

namespace myriad::render {

/// Shared with WGSL.
namespace lens_model {
inline constexpr std::uint32_t straight = 0;
inline constexpr std::uint32_t pinhole = 1;
inline constexpr std::uint32_t fisheye = 2;
inline constexpr std::uint32_t equirectangular = 3;
}  // namespace lens_model

/// As in CurvedLens. Shared with WGSL.
struct GpuLens {
  std::array<float, 8> coefficients{};
  Vec2 focal_length{0};
  Vec2 principal_point{0};
  std::uint32_t model = 0;
  Vec3 padding{0};
};

/// What a FlowHistory holds.
struct PreviousStep {
  /// The history's, which starts afresh with another mirror.
  [[nodiscard]] static PreviousStep& of(FlowHistory& history, const SceneMirror& mirror);

  /// Before drawing: tells each viewpoint where it was, and returns the lens that it had. A view that is new has not
  /// moved.
  [[nodiscard]] std::vector<GpuLens> begin(std::span<const Camera> cameras, std::span<Viewpoint> viewpoints,
                                           const SceneMirror& mirror, gpu::Commands& commands);

  struct View {
    DMat4 clip_from_eye{1};  ///< For a curved lens, x, y and w are view space's x, y and z.
    DVec3 origin{0};
    GpuLens lens;
  };
  std::uint64_t mirror_serial = 0;
  std::vector<View> views;
  std::optional<double> time;
  ViewHistory objects;
};

}  // namespace myriad::render
