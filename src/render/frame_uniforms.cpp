#include "render/frame_uniforms.hpp"

#include <cmath>
#include <glm/matrix.hpp>

#include "base/fail.hpp"
#include "render/post/post_chain.hpp"
#include "scene/visibility_rules.hpp"

namespace myriad::render {
namespace {

/// Stretches a part of the picture over all of clip space.
DMat4 crop_matrix(Size picture, Rect crop) {
  const DVec2 zoom = DVec2{picture.width, picture.height} / DVec2{crop.width, crop.height};
  DMat4 matrix{1};
  matrix[0][0] = zoom.x;
  matrix[1][1] = zoom.y;
  matrix[3][0] = zoom.x - 1 - (2.0 * crop.x / crop.width);
  matrix[3][1] = 1 - zoom.y + (2.0 * crop.y / crop.height);
  return matrix;
}

void set_planes(Viewpoint& viewpoint, const ViewSettings& settings, const DMat4& clip_from_eye, Rect crop) {
  // Half a pixel wider on each side: a line or a point reaches that far past its bounds.
  DMat4 widened{1};
  widened[0][0] = crop.width / (crop.width + 1.0);
  widened[1][1] = crop.height / (crop.height + 1.0);
  const Frustum volume = settings.culling_volume.value_or(Frustum::from_matrix(widened * clip_from_eye));
  const DVec3 shift = settings.culling_volume ? viewpoint.origin : DVec3{0};
  for (std::size_t index = 0; index < volume.planes.size(); ++index) {
    viewpoint.uniforms.planes[index] = in_eye_space(volume.planes[index], shift);
  }
  for (const SectionPlane& plane : settings.sections) {
    const DVec3 normal{plane.normal};
    viewpoint.uniforms.sections.at(viewpoint.uniforms.section_count++) =
        in_eye_space({normal, -glm::dot(normal, plane.point)}, viewpoint.origin);
  }
}

/// Read off the matrix, so that a caller's own projection is served like any other.
void set_lens_terms(Viewpoint& viewpoint, const DMat4& clip_from_view, Size picture) {
  FrameUniforms& uniforms = viewpoint.uniforms;
  const bool perspective = clip_from_view[2][3] != 0;
  const double pixels_per_clip =
      0.5 * std::max(std::abs(clip_from_view[0][0]) * picture.width, std::abs(clip_from_view[1][1]) * picture.height);
  uniforms.pixel_size = glm::abs(DVec2{clip_from_view[2][3], clip_from_view[3][3]}) / pixels_per_clip;
  uniforms.perspective = perspective ? 1 : 0;
  uniforms.toward_eye = perspective ? Vec3{0} : -uniforms.forward;

  const DMat4 view_from_clip = glm::inverse(clip_from_view);
  const auto depth_at = [&](double clip_depth) {
    const glm::dvec4 point = view_from_clip * glm::dvec4{0, 0, clip_depth, 1};
    return -point.z / point.w;
  };
  const double near_depth = depth_at(1);
  viewpoint.far_depth = depth_at(0) > near_depth ? depth_at(0) : no_far_plane;
  uniforms.near_depth = static_cast<float>(near_depth);
  // The depth beyond the near plane from which near-to-far buckets grow geometrically.
  const double first_bucket = perspective ? near_depth : (depth_at(0) - near_depth) / 4096;
  uniforms.depth_scale = static_cast<float>(1 / std::max(std::abs(first_bucket), 1e-20));
}

}  // namespace

Vec4 in_eye_space(const glm::dvec4& plane, DVec3 origin) {
  const DVec3 normal{plane};
  const double length = glm::length(normal);
  return length > 0 ? Vec4{normal / length, (plane.w + glm::dot(normal, origin)) / length} : Vec4{0, 0, 0, 1};
}

DVec3 Viewpoint::point_at(DVec2 clip, double depth) const {
  const auto on_ray = [&](double clip_depth) {
    const glm::dvec4 point = eye_from_clip * glm::dvec4{clip, clip_depth, 1};
    return DVec3{point} / point.w;
  };
  const DVec3 start = on_ray(1);
  const DVec3 along = on_ray(0.5) - start;
  const DVec3 forward{uniforms.forward};
  return start + (along * ((depth - glm::dot(start, forward)) / glm::dot(along, forward)));
}

Viewpoint Viewpoint::jittered(Vec2 pixels, Size picture) const {
  DMat4 back{1};
  back[3] = {-2.0 * pixels.x / picture.width, 2.0 * pixels.y / picture.height, 0, 1};
  Viewpoint moved = *this;
  moved.eye_from_clip = eye_from_clip * back;
  moved.uniforms.eye_from_clip = Mat4{moved.eye_from_clip};
  moved.uniforms.clip_from_eye = Mat4{glm::inverse(back)} * uniforms.clip_from_eye;
  moved.uniforms.jitter = pixels;
  return moved;
}

void check_settings(const ViewSettings& settings) {
  const auto require = [](bool holds, std::string_view name, std::string_view rule, float value) {
    if (!holds || !std::isfinite(value)) {
      fail(ErrorCode::invalid_argument, "the view's {} must be {}, not {}", name, rule, value);
    }
  };
  require(settings.exposure >= 0, "exposure", "0 or more", settings.exposure);
  require(settings.level_error >= 0, "level_error", "0 or more", settings.level_error);
  require(settings.level_bias > 0, "level_bias", "above 0", settings.level_bias);
  require(settings.level_hysteresis >= 0 && settings.level_hysteresis < 1, "level_hysteresis", "from 0 to under 1",
          settings.level_hysteresis);
  require(settings.min_pixels >= 0, "min_pixels", "0 or more", settings.min_pixels);
  const Color& color = settings.background;
  require(color.a >= 0 && color.a <= 1, "background alpha", "from 0 to 1", color.a);
  require(true, "background", "finite", color.r + color.g + color.b);
  const DVec3 point = settings.level_point.value_or(DVec3{0});
  require(true, "level_point", "finite", static_cast<float>(point.x + point.y + point.z));
  const ShadowSettings& shadows = settings.shadows;
  const auto count = [](std::size_t value) { return static_cast<float>(value); };
  require(shadows.cascades >= 1 && shadows.cascades <= 4, "shadows.cascades", "from 1 to 4", count(shadows.cascades));
  require(shadows.map_size >= 128 && shadows.map_size % 2 == 0, "shadows.map_size", "even, and 128 or more",
          count(shadows.map_size));
  require(shadows.lamp_maps <= 64, "shadows.lamp_maps", "at most 64", count(shadows.lamp_maps));
  require(shadows.softness >= 0 && shadows.softness <= 4, "shadows.softness", "from 0 to 4", shadows.softness);
  require(shadows.distance.value_or(1) > 0, "shadows.distance", "above 0 and finite",
          static_cast<float>(shadows.distance.value_or(1)));
  detail::check_sections("the view's", settings.sections);
  std::ignore = needs_of(settings.effects);
  const Frustum volume = settings.culling_volume.value_or(Frustum{});
  for (const glm::dvec4& plane : volume.planes) {
    // A plane may lie at infinity.
    require(true, "culling_volume", "finite", static_cast<float>(plane.x + plane.y + plane.z + std::atan(plane.w)));
  }
}

Viewpoint make_viewpoint(const Camera& camera, const ViewSettings& settings, Size picture, Rect crop) {
  const DMat4 world_from_view = camera.world_from_view();
  const DMat4 clip_from_view = camera.clip_from_view(picture);
  const DMat4 view_from_eye{glm::transpose(glm::dmat3{world_from_view})};
  const bool curved = is_curved(camera.lens);
  const DMat4 clip_from_eye = curved ? view_from_eye : crop_matrix(picture, crop) * clip_from_view * view_from_eye;

  Viewpoint viewpoint{
      .origin = DVec3{world_from_view[3]}, .eye_from_clip = glm::inverse(clip_from_eye), .is_curved = curved};
  FrameUniforms& uniforms = viewpoint.uniforms;
  const SplitPosition origin{viewpoint.origin};
  uniforms.clip_from_eye = Mat4{clip_from_eye};
  uniforms.eye_from_clip = Mat4{viewpoint.eye_from_clip};
  uniforms.origin_high = origin.high;
  uniforms.origin_low = origin.low;
  uniforms.forward = -Vec3{world_from_view[2]};
  set_planes(viewpoint, settings, clip_from_eye, crop);
  set_lens_terms(viewpoint, clip_from_view, picture);
  if (curved && !settings.culling_volume) {
    uniforms.planes.fill({0, 0, 0, 1});
  }
  uniforms.far_distance = static_cast<float>(std::min(viewpoint.far_depth, 1e30));

  uniforms.layers = settings.layers;
  uniforms.options =
      (settings.culling && !settings.plain ? option::culls : 0) | (settings.levels ? option::chooses_levels : 0);
  uniforms.level_point = Vec3{settings.level_point.value_or(viewpoint.origin) - viewpoint.origin};
  uniforms.hysteresis = settings.level_hysteresis;
  uniforms.level_error = settings.level_error;
  uniforms.level_bias = settings.level_bias;
  uniforms.picture_height = static_cast<float>(picture.height);
  uniforms.min_pixels = settings.min_pixels;
  uniforms.exposure = settings.exposure;
  uniforms.min_opacity = detail::least_visible_opacity;
  // In steps, so that a changing exposure seldom renews the lights' shadow maps.
  const float exposure = settings.exposure * (settings.effects.grade ? settings.effects.grade->exposure : 1);
  uniforms.unlimited_range_scale = std::exp2(-std::ceil(std::log2(std::clamp(exposure, 1e-9F, 1e9F))));
  return viewpoint;
}

}  // namespace myriad::render
