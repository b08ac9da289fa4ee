#include <algorithm>
#include <cmath>

#include "base/fail.hpp"
#include "render/post/post_chain.hpp"

namespace myriad::render {
namespace {

constexpr float no_end = std::numeric_limits<float>::max();

void require_within(std::string_view name, float value, float least, float most = no_end) {
  if (value >= least && value <= most) {
    return;
  }
  if (most == no_end) {
    fail(ErrorCode::invalid_argument, "the view's effects.{} must be finite and {} or more, not {}", name, least,
         value);
  }
  fail(ErrorCode::invalid_argument, "the view's effects.{} must be from {} to {}, not {}", name, least, most, value);
}

void require_within(std::string_view name, Vec3 values, float least, float most = no_end) {
  for (const float value : {values.x, values.y, values.z}) {
    require_within(name, value, least, most);
  }
}

void check(const Effects& effects) {
  if (const auto& occlusion = effects.ambient_occlusion) {
    require_within("ambient_occlusion.radius", occlusion->radius, 0);
    require_within("ambient_occlusion.strength", occlusion->strength, 0);
  }
  if (const auto& bloom = effects.bloom) {
    require_within("bloom.intensity", bloom->intensity, 0, 100);
    require_within("bloom.threshold", bloom->threshold, 0);
    require_within("bloom.knee", bloom->knee, 0, 60000);
    require_within("bloom.radius", bloom->radius, 0, 1);
    require_within("bloom.limit", bloom->limit, 0, 60000);
  }
  if (const auto& grade = effects.grade) {
    require_within("grade.exposure", grade->exposure, 0);
    require_within("grade.temperature", grade->temperature, -1, 1);
    require_within("grade.tint", grade->tint, -1, 1);
    require_within("grade.contrast", grade->contrast, 0, 10);
    require_within("grade.saturation", grade->saturation, 0);
    require_within("grade.lift", grade->lift, -1, 1);
    require_within("grade.gamma", grade->gamma, 0.01F);
    require_within("grade.gain", grade->gain, 0);
  }
  if (const auto& outline = effects.outline) {
    require_within("outline.color", {outline->color.r, outline->color.g, outline->color.b}, 0);
    require_within("outline.color.a", outline->color.a, 0, 1);
    require_within("outline.width", outline->width, 0, 64);
  }
}

}  // namespace

PostNeeds needs_of(const Effects& effects) {
  check(effects);
  const std::vector<PostPass> passes = user_passes(effects, {1, 1});
  const auto reads_depth = [](const PostPass& pass) { return std::ranges::count(pass.node.reads, image::depth) > 0; };
  PostNeeds needs{.hdr = effects.hdr || effects.bloom,
                  .depth = effects.ambient_occlusion || effects.taa || std::ranges::any_of(passes, reads_depth),
                  .surface = effects.ambient_occlusion || effects.taa || effects.outline,
                  .temporal = effects.taa,
                  .capture_frames = effects.taa ? jitter_frames : 1};
  needs.any = needs.hdr || needs.surface || effects.fxaa || grades(effects) ||
              std::ranges::count(effects.passes, image::color, &EffectPass::writes) > 0;
  return needs.any ? needs : PostNeeds{};
}

}  // namespace myriad::render
