#pragma once

#include <myriad/view.hpp>

#include "render/pipeline_cache.hpp"
#include "render/post/pass_graph.hpp"

namespace myriad::render {

/// The images that a frame gives. Users' names have no dot, so they never meet our own.
namespace image {
inline constexpr const char* color = "color";
inline constexpr const char* depth = "depth";
inline constexpr const char* light = "frame.light";
inline constexpr const char* surface = "frame.surface";
inline constexpr const char* last_color = "last.color";
inline constexpr const char* last_motion = "last.motion";
}  // namespace image

/// A built-in step of an effect, or a user's pass.
struct PostPass {
  GraphPass node;
  std::vector<std::string_view> variables{};  ///< What the shader calls each image that it reads.
  std::string_view file = "effect.wgsl";
  gpu::Defines defines{};
  std::array<Vec4, 8> parameters{};
  gpu::Format drawn = gpu::Format::none;  ///< The target of a fragment shader. With none, it is a kernel.
  bool draws_directly = false;
  const gpu::Texture* target = nullptr;  ///< If the node has its own.
  const EffectPass* user = nullptr;

  PostPass& read(std::string_view variable, std::string name) {
    variables.push_back(variable);
    node.reads.push_back(std::move(name));
    return *this;
  }
};

inline constexpr gpu::Format post_format = gpu::Format::rgba16_float;

/// TAA samples each pixel at this many places in turn.
inline constexpr std::uint32_t jitter_frames = 16;

/// What TAA needs of a frame.
struct TemporalFrame {
  Mat4 last_pixel_from_pixel{1};
  Vec2 jitter{0};
  float least_share = 1;  ///< As PostHistory::count_frame gives it.
  const gpu::Texture* color = nullptr;
  const gpu::Texture* motion = nullptr;
};

[[nodiscard]] inline bool grades(const Effects& effects) { return effects.grade && *effects.grade != ColorGrade{}; }

[[nodiscard]] std::vector<PostPass> built_in_passes(const ViewSettings& settings, Size size,
                                                    const TemporalFrame& temporal);
/// Raises an error for a pass that is declared wrongly.
[[nodiscard]] std::vector<PostPass> user_passes(const Effects& effects, Size size);
/// Removes the users' passes that read an image which none of them writes any more.
void drop_starved(std::vector<PostPass>& passes);

[[nodiscard]] inline PassPlan plan_color(std::span<const PostPass> passes, std::span<const std::string_view> given) {
  std::vector<GraphPass> nodes;
  nodes.reserve(passes.size());
  for (const PostPass& pass : passes) {
    nodes.push_back(pass.node);
  }
  return plan_passes(nodes, given, image::color);
}

}  // namespace myriad::render
