#include "scene/checks.hpp"

#include <algorithm>
#include <cstring>
#include <myriad/camera.hpp>

#include "base/fail.hpp"
#include "scene/map_names.hpp"
#include "scene/scene_state.hpp"

namespace myriad::detail {
namespace {

void check_owner(const char* kind, const Handle& handle, std::uint32_t scene) {
  if (handle && Access::scene(handle) != scene) {
    fail(ErrorCode::stale_handle, "{} {} belongs to another scene", kind, Access::ref(handle).index);
  }
}

void check_map(const TextureMap& map, std::uint32_t scene) {
  check_owner("texture", map.texture, scene);
  check_enum("sampler.magnify", map.sampler.magnify, Filter::linear);
  check_enum("sampler.minify", map.sampler.minify, Filter::linear);
  check_enum("sampler.mipmaps", map.sampler.mipmaps, MipFilter::linear);
  check_enum("sampler.wrap_u", map.sampler.wrap_u, Wrap::clamp);
  check_enum("sampler.wrap_v", map.sampler.wrap_v, Wrap::clamp);
  check_range("sampler.anisotropy", map.sampler.anisotropy, 1, 16);
  check_range("uv_set", map.uv_set, 0, 1);
  check_number("rotation", map.rotation);
  for (int axis = 0; axis < 2; ++axis) {
    check_number("offset", map.offset[axis]);
    check_number("scale", map.scale[axis]);
  }
}

/// A colour that says how much of the light is kept.
void check_share(const char* name, const Color& color) {
  check_color(name, color);
  if (std::max({color.r, color.g, color.b}) > 1) {
    fail(ErrorCode::invalid_argument, "{} is ({}, {}, {}), but no channel may pass 1", name, color.r, color.g, color.b);
  }
}

/// The ranges are those of glTF's KHR_materials extensions.
void check_layers(const MaterialDesc& desc) {
  if (desc.ior != 0) {
    check_range("ior, unless it is 0,", desc.ior, 1, largest_float);
  }
  check_range("specular", desc.specular, 0, 1);
  check_color("specular_color", desc.specular_color);
  check_range("transmission", desc.transmission, 0, 1);
  check_amount("thickness", desc.thickness);
  if (std::isnan(desc.attenuation_distance) || desc.attenuation_distance <= 0) {
    fail(ErrorCode::invalid_argument, "attenuation_distance is {}, but must be above 0", desc.attenuation_distance);
  }
  check_share("attenuation_color", desc.attenuation_color);
  check_amount("dispersion", desc.dispersion);
  check_range("clearcoat", desc.clearcoat, 0, 1);
  check_range("clearcoat_roughness", desc.clearcoat_roughness, 0, 1);
  check_number("clearcoat_normal_scale", desc.clearcoat_normal_scale);
  check_share("sheen_color", desc.sheen_color);
  check_range("sheen_roughness", desc.sheen_roughness, 0, 1);
  check_range("iridescence", desc.iridescence, 0, 1);
  check_range("iridescence_ior", desc.iridescence_ior, 1, largest_float);
  check_amount("iridescence_thickness_min", desc.iridescence_thickness_min);
  check_amount("iridescence_thickness_max", desc.iridescence_thickness_max);
  check_range("anisotropy", desc.anisotropy, 0, 1);
  check_number("anisotropy_rotation", desc.anisotropy_rotation);
}

}  // namespace

void fail_not_finite(const char* name, const DVec3& value) {
  fail(ErrorCode::invalid_argument, "{} is ({}, {}, {}), which is not finite", name, value.x, value.y, value.z);
}

void fail_inside(const Error& error, const char* list, std::size_t index) {
  fail(error.code(), "{}[{}]: {}", list, index, error.what());
}

void check_components(const char* name, std::span<const std::byte> values, std::size_t stride) {
  for (std::size_t offset = 0; offset < values.size(); offset += sizeof(float)) {
    float component = 0;
    std::memcpy(&component, &values[offset], sizeof(float));
    if (!std::isfinite(component)) {
      fail(ErrorCode::invalid_argument, "{}[{}] is not finite", name, offset / stride);
    }
  }
}

void check_indices(std::span<const std::uint32_t> indices, std::size_t vertex_count) {
  for (std::size_t place = 0; place < indices.size(); ++place) {
    if (indices[place] >= vertex_count) {
      fail(ErrorCode::invalid_argument, "indices[{}] is {}, but the mesh has {} vertices", place, indices[place],
           vertex_count);
    }
  }
}

void check_range(const char* name, double value, double low, double high) {
  if (value >= low && value <= high) {
    return;
  }
  if (!std::isfinite(value)) {
    fail(ErrorCode::invalid_argument, "{} is {}, which is not finite", name, value);
  }
  if (value < low && high == largest_float) {
    fail(ErrorCode::invalid_argument, "{} is {:.8g}, but must be at least {:.8g}", name, value, low);
  }
  fail(ErrorCode::invalid_argument, "{} is {:.8g}, but must be from {:.8g} to {:.8g}", name, value, low, high);
}

void check_direction(const char* name, const DVec3& direction) {
  check_finite(name, direction);
  if (direction == DVec3{0}) {
    fail(ErrorCode::invalid_argument, "{} must not be (0, 0, 0)", name);
  }
}

void fail_bad_color(const char* name, const Color& color) {
  fail(ErrorCode::invalid_argument, "{} is ({}, {}, {}, {}), but must be finite and not negative, with alpha up to 1",
       name, color.r, color.g, color.b, color.a);
}

void check_bounds(const char* name, const Bounds& bounds) {
  if (bounds.empty() || !is_finite(bounds.min) || !is_finite(bounds.max)) {
    fail(ErrorCode::invalid_argument, "{} runs from ({}, {}, {}) to ({}, {}, {}), but must be finite and not empty",
         name, bounds.min.x, bounds.min.y, bounds.min.z, bounds.max.x, bounds.max.y, bounds.max.z);
  }
}

void check_image_size(Size size, std::size_t pixel_count) {
  if (pixel_count == 0 || pixel_count != std::uint64_t{size.width} * size.height) {
    fail(ErrorCode::invalid_argument,
         "the image is {} x {} and has {} pixels; it needs width * height, and at least one", size.width, size.height,
         pixel_count);
  }
}

void check_light(const Light& light) {
  std::visit(
      [](const auto& any) {
        check_color("the light's color", any.color);
        check_amount("the light's intensity", any.intensity);
      },
      light);
  if (const auto* sun = std::get_if<DirectionalLight>(&light)) {
    check_direction("toward_light", sun->toward_light);
  } else if (const auto* point = std::get_if<PointLight>(&light)) {
    check_amount("the light's range", point->range);
  } else if (const auto* spot = std::get_if<SpotLight>(&light)) {
    check_direction("the light's direction", spot->direction);
    check_amount("the light's range", spot->range);
    check_range("outer_angle", spot->outer_angle, 0, 1.5708);  // a right angle, however it was rounded
    check_range("inner_angle", spot->inner_angle, 0, spot->outer_angle);
  }
}

void check_environment(const Environment& environment) {
  check_amount("the environment's intensity", environment.intensity);
  check_number("the environment's rotation", environment.rotation);
}

void check_lens(const Lens& lens) { static_cast<void>(Camera{.lens = lens}.clip_from_view({1, 1})); }

void check_override(const MaterialOverride& changes) {
  check_color("base_color", changes.base_color.value_or(Color{}));
  check_range("metallic", changes.metallic.value_or(0), 0, 1);
  check_range("roughness", changes.roughness.value_or(0), 0, 1);
  check_color("emissive", changes.emissive.value_or(Color{}));
  check_enum("alpha_mode", changes.alpha_mode.value_or(AlphaMode::opaque), AlphaMode::additive);
  check_amount("alpha_cutoff", changes.alpha_cutoff.value_or(0));
  check_enum("cull", changes.cull.value_or(CullMode::none), CullMode::front);
}

void check_material(const MaterialDesc& desc, std::uint32_t scene) {
  check_override(
      {desc.base_color, desc.metallic, desc.roughness, desc.emissive, desc.alpha_mode, desc.alpha_cutoff, desc.cull});
  check_number("normal_scale", desc.normal_scale);
  check_range("occlusion_strength", desc.occlusion_strength, 0, 1);
  check_layers(desc);
  check_owner("shader", desc.shader, scene);
  check_components("parameters", std::as_bytes(std::span{desc.parameters}), sizeof(Vec4));
  for (std::size_t index = 0; index < material_maps.size(); ++index) {
    try {
      if (const TextureMap& map = desc.*material_maps[index]; map != TextureMap{}) {
        check_map(map, scene);
      }
    } catch (const Error& error) {
      fail(error.code(), "{}: {}", material_map_names[index], error.what());
    }
  }
}

void check_shader(const ShaderDesc& desc) { check_amount("max_displacement", desc.max_displacement); }

void check_level_order(const LevelGroupDesc& desc) {
  if (desc.levels.empty() || desc.levels.size() > max_levels) {
    fail(ErrorCode::invalid_argument, "the group has {} levels, but needs from 1 to {}", desc.levels.size(),
         max_levels);
  }
  check_enum("metric", desc.metric, LevelMetric::screen_size);
  if (const float band = desc.hysteresis.value_or(0); std::isnan(band) || band < 0 || band >= 1) {
    fail(ErrorCode::invalid_argument, "hysteresis is {}, but must be from 0 to under 1", band);
  }
  const bool rising = desc.metric == LevelMetric::distance;
  for (std::size_t index = 0; index + 1 < desc.levels.size(); ++index) {
    const float limit = desc.levels[index].limit;
    if (limit <= 0 || !std::isfinite(limit)) {
      fail(ErrorCode::invalid_argument, "levels[{}].limit is {}, but must be finite and above 0", index, limit);
    }
    if (index > 0 && (rising ? limit <= desc.levels[index - 1].limit : limit >= desc.levels[index - 1].limit)) {
      fail(ErrorCode::invalid_argument, "levels[{}] is out of order: its limit of {} follows {}, but {}", index, limit,
           desc.levels[index - 1].limit, rising ? "distances must rise" : "screen sizes must fall");
    }
  }
}

}  // namespace myriad::detail
