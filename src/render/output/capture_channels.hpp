#pragma once

#include <myriad/capture.hpp>
#include <myriad/scene.hpp>

#include "gpu/commands.hpp"
#include "render/frame_uniforms.hpp"

// From what the GPU wrote to what a caller wants.
namespace myriad::render {

/// From premultiplied sRGB texels.
[[nodiscard]] Image straight_image(const gpu::TextureReadback& texels, JobRunner& jobs);

/// Fills the channels that `options` asks for, from a frame of surface data.
void read_channels(const gpu::TextureReadback& data, const CaptureOptions& options, const SceneOptions& scene,
                   Capture& capture);

/// Whether a capture has any channel but colour.
[[nodiscard]] inline bool has_data(const CaptureOptions& options) {
  return options.depth || options.normals || options.ids || options.labels || options.base_color || options.positions ||
         options.objects || options.flow != nullptr;
}

[[nodiscard]] inline bool has_color(const CaptureOptions& options) { return options.color || options.linear_color; }

/// A PickHit before its node is looked up.
struct PickSample {
  std::uint32_t id = 0;
  float depth = 0;
  PickHit hit;
};

/// The objects in a picture of this size, nearest first. `sample_at` gives a pixel's id, depth and label, and with
/// `whole`, its point and normal too.
[[nodiscard]] std::vector<PickSample> nearest_of_each(
    Size size, const std::function<PickSample(std::uint32_t x, std::uint32_t y, bool whole)>& sample_at);

/// Of a frame of surface data.
[[nodiscard]] std::vector<PickSample> read_pick_samples(const gpu::TextureReadback& data, const Viewpoint& viewpoint);

}  // namespace myriad::render
