#include "render/shadows/shadow_maps.hpp"

#include <glm/ext/matrix_transform.hpp>
#include <numeric>

namespace myriad::render {
namespace {

/// A lamp keeps its maps, and their size, until another matters this much more.
constexpr double incumbent_advantage = 1.5;
/// Hand-made levels in a kept map are right while the camera has moved less than this share of its distance from the
/// map.
constexpr double level_point_slack = 0.02;
/// Automatic ones are, while the error that the camera tolerates has changed by less than this share of a texel.
constexpr double level_error_slack = 0.25;

/// Shared with WGSL.
struct GpuShadowMap {
  Mat4 texture_from_eye;
  Vec4 area;    ///< The corners of its part of the layer, less the filter's reach.
  float texel;  ///< Its width at a clip w of 1.
  std::uint32_t layer;
  Vec2 padding;
};
/// Shared with WGSL.
struct GpuShadows {
  std::array<float, most_cascades> cascade_ends;
  std::uint32_t cascades;
  std::uint32_t lamps;
  std::uint32_t taps;  ///< Along each side of the filter.
  float tap_step;
  float normal_bias;  ///< In texels.
  float first_depth;  ///< Of the cascades.
  std::uint32_t first_dithered_layer;
  float padding;
  std::array<std::uint32_t, most_lamp_maps> lamp_words;  ///< By row: it, a first map, and whether there are six.
  std::array<GpuShadowMap, most_cascades + most_lamp_maps> maps;
};

LampShape shape_of(const GpuLamp& lamp, const FrameUniforms& camera) {
  const bool is_spot = lamp.cone_scale > 0;
  return {DVec3{lamp.position_high} + DVec3{lamp.position_low}, -DVec3{lamp.toward_light},
          is_spot && lamp.toward_light != Vec3{0}
              ? std::acos(std::clamp(-lamp.cone_offset / lamp.cone_scale, -1.F, 1.F))
              : std::numbers::pi,
          lamp.range(camera)};
}

/// All of a view but its position that decides what its maps hold.
std::vector<double> conditions_of(const ViewSettings& settings, const FrameUniforms& camera, bool has_levels) {
  std::vector<double> values{static_cast<double>(settings.layers), static_cast<double>(camera.options)};
  if (has_levels) {
    values.insert(values.end(), {camera.pixel_size.x, camera.pixel_size.y, camera.picture_height, camera.level_error,
                                 camera.level_bias, camera.hysteresis, camera.min_pixels});
  }
  for (const SectionPlane& plane : settings.sections) {
    values.insert(values.end(),
                  {plane.point.x, plane.point.y, plane.point.z, plane.normal.x, plane.normal.y, plane.normal.z});
  }
  return values;
}

}  // namespace

const std::uint64_t ShadowMaps::uniform_bytes = sizeof(GpuShadows);

void ShadowMaps::plan(const Inputs& inputs, gpu::Commands& commands) {
  const ShadowSettings& settings = inputs.settings.shadows;
  const GpuLamp& sun = inputs.mirror.lights.sun();
  maps_.clear();
  cascade_ends_.clear();
  casters_ = settle_sphere(inputs.mirror.casters.bounds(), casters_);
  if (settings.enabled && (sun.flags & lamp::casts_shadows) != 0 && sun.toward_light != Vec3{0}) {
    const ShadowDirtyLog& log = inputs.mirror.casters;
    const Cascades cascades =
        fit_cascades(inputs.camera, DVec3{sun.toward_light}, {log.bounds(), casters_, log.receivers()}, settings,
                     inputs.mirror.globals.metres_per_unit);
    first_depth_ = cascades.first_depth;
    for (const Cascade& cascade : cascades.maps) {
      maps_.push_back({cascade.view, cascade.slack});
      cascade_ends_.push_back(cascade.end);
    }
  }
  choose_lamps(inputs);
  if (maps_.empty()) {
    if (!settings.enabled || inputs.mirror.lights.casting().empty()) {
      texture_.reset();
    }
    return;
  }
  fit_texture(inputs, commands.context());
  place_maps(inputs);
  upload(inputs, commands);
}

void ShadowMaps::choose_lamps(const Inputs& inputs) {
  const ShadowSettings& settings = inputs.settings.shadows;
  const std::vector<ShadowedLamp> before = std::exchange(lamps_, {});
  newly_unshadowed_ = 0;
  if (!settings.enabled || settings.lamp_maps == 0 || casters_.radius < 0) {
    return;
  }
  struct Candidate {
    double importance;
    LightTable::Casting light;
    LampShape shape;
    std::uint32_t cells = 0;
  };
  std::vector<Candidate> candidates;
  for (const LightTable::Casting& light : inputs.mirror.lights.casting()) {
    const GpuLamp& lamp = inputs.mirror.lights[light.row];
    const LampShape shape = shape_of(lamp, inputs.camera.uniforms);
    const DVec3 offset = shape.position - inputs.camera.origin;
    const bool reaches_view = std::ranges::all_of(inputs.camera.uniforms.planes, [&](const Vec4& plane) {
      return glm::dot(DVec3{plane}, offset) + plane.w + shape.range >= 0;
    });
    const double brightness = lamp.color.r + lamp.color.g + lamp.color.b;
    if (reaches_view && brightness > 0) {
      const auto had = std::ranges::find(before, light.slot, &ShadowedLamp::slot);
      const double advantage = had == before.end() ? 1 : std::pow(incumbent_advantage, had->cells > 1 ? 2 : 1);
      candidates.push_back({brightness * advantage / (glm::dot(offset, offset) + 1e-12), light, shape});
    }
  }
  std::ranges::stable_sort(candidates, std::ranges::greater{}, &Candidate::importance);
  std::vector<std::uint32_t> needed(candidates.size());
  std::ranges::transform(candidates, needed.begin(), [](const Candidate& lamp) { return maps_needed(lamp.shape); });
  const std::vector<std::uint32_t> shares = share_cells(needed, settings);
  for (std::size_t index = 0; index < candidates.size(); ++index) {
    candidates[index].cells = shares[index];
  }
  if (const auto lost = std::erase_if(candidates, [](const Candidate& lamp) { return lamp.cells == 0; }); lost > 0) {
    newly_unshadowed_ = std::exchange(ever_unshadowed_, true) ? 0 : static_cast<std::uint32_t>(lost);
  }
  std::ranges::sort(candidates, {}, [](const Candidate& candidate) { return candidate.light.row; });
  for (const auto& [importance, light, shape, cells] : candidates) {
    lamps_.push_back({light.row, light.slot, static_cast<std::uint32_t>(maps_.size()), maps_needed(shape), cells});
    const std::uint32_t texels = tile_area(0, cells, settings.map_size).width;
    for (std::uint32_t face = 0; face < maps_needed(shape); ++face) {
      maps_.push_back({.view = lamp_view(shape, face, texels, inputs.mirror.globals.metres_per_unit), .cells = cells});
    }
  }
}

// It only grows, so that lamps that come and go from the view do not make it anew each time.
void ShadowMaps::fit_texture(const Inputs& inputs, gpu::Context& context) {
  const std::uint32_t side = inputs.settings.shadows.map_size;
  const auto cascades = static_cast<std::uint32_t>(cascade_ends_.size());
  std::uint32_t cells = 0;
  for (const ShadowedLamp& lamp : lamps_) {
    cells += lamp.maps * lamp.cells;
  }
  const std::uint32_t lamp_layers = divide_up(cells, cells_in_a_layer);
  const bool dithers = inputs.mirror.appearances.depth_batches().has(feature::dithered);
  if (texture_ && texture_->desc.size.width == side && texture_->desc.storage == inputs.computed &&
      dithers == (first_dithered_layer_ > 0) && cascades <= cascade_layers_ &&
      cascade_layers_ + lamp_layers <= (dithers ? first_dithered_layer_ : texture_->desc.layers)) {
    return;
  }
  first_dithered_layer_ = dithers ? cascades + lamp_layers : 0;
  std::uint32_t layers = std::max(cascades + lamp_layers + first_dithered_layer_, 2U);
  layers += layers % 6 == 0 ? 1 : 0;  // OpenGL would take it for cubes
  cascade_layers_ = cascades;
  texture_.reset();
  const gpu::TextureDesc desc{.size = {side, side},
                              .format = inputs.computed ? gpu::Format::r32_float : gpu::Format::depth32,
                              .layers = layers,
                              .storage = inputs.computed};
  borrowed_ = inputs.one_off;
  if (borrowed_) {
    inputs.targets.take(desc);
    texture_ = inputs.targets.held.back();
  } else {
    texture_ = std::make_shared<const gpu::Texture>(context.create_texture(desc, "the shadow maps"));
  }
  places_.assign(cascades + (((dithers ? first_dithered_layer_ : layers) - cascades) * cells_in_a_layer), std::nullopt);
}

bool ShadowMaps::has_stale_levels(const Inputs& inputs, const Drawn& drawn, bool is_lamp) {
  const FrameUniforms& camera = inputs.camera.uniforms;
  const DVec3 level_point = inputs.camera.origin + DVec3{camera.level_point};
  const double moved = glm::distance(level_point, drawn.camera_state.level_point);
  if (inputs.mirror.globals.has_level_groups || camera.min_pixels > 0) {
    return moved > level_point_slack * std::max(0.0, glm::distance(level_point, drawn.view.anchor) - drawn.view.radius);
  }
  const double texel = drawn.view.texel * (is_lamp ? 1 / inputs.mirror.globals.metres_per_unit : 1);
  return moved * camera.pixel_size.x * camera.level_error * camera.level_bias > level_error_slack * texel;
}

std::vector<std::uint32_t> ShadowMaps::choose_places() {
  std::vector<std::uint32_t> place_of(maps_.size(), detail::none);
  std::vector<bool> taken(places_.size(), false);
  std::iota(place_of.begin(), place_of.begin() + std::ssize(cascade_ends_), 0U);
  const auto claim = [&](std::uint32_t cells, bool only_its_own) {
    for (std::size_t map = cascade_ends_.size(); map < maps_.size(); ++map) {
      for (std::uint32_t place = cascade_layers_;
           place < places_.size() && maps_[map].cells == cells && place_of[map] == detail::none; place += cells) {
        const auto first = taken.begin() + place;
        if ((!only_its_own || (places_[place] && places_[place]->view == maps_[map].view)) &&
            std::find(first, first + cells, true) == first + cells) {
          std::fill_n(first, cells, true);
          place_of[map] = place;
        }
      }
    }
  };
  // Full maps go first, so that small ones never leave them without room.
  for (const std::uint32_t cells : {cells_in_a_full_map, 1U}) {
    claim(cells, true);
    claim(cells, false);
  }
  // What a map now covers in part is lost.
  for (std::uint32_t place = cascade_layers_; place < places_.size(); ++place) {
    if (places_[place] && std::ranges::count(place_of, place) == 0) {
      const auto first = taken.begin() + place;
      if (std::find(first, first + places_[place]->cells, true) != first + places_[place]->cells) {
        places_[place].reset();
      }
    }
  }
  return place_of;
}

void ShadowMaps::place_maps(const Inputs& inputs) {
  const ShadowDirtyLog& casters = inputs.mirror.casters;
  const FrameUniforms& camera = inputs.camera.uniforms;
  const bool has_levels = (inputs.settings.levels && inputs.mirror.appearances.has_levels()) || camera.min_pixels > 0;
  std::vector<double> now = conditions_of(inputs.settings, camera, has_levels);
  if (now != conditions_) {
    conditions_ = std::move(now);
    std::ranges::fill(places_, std::nullopt);
  }

  const std::vector<std::uint32_t> place_of = choose_places();
  const CameraState camera_state{{DVec3{camera.eye_from_clip[1]}, DVec3{camera.forward}},
                                 inputs.camera.origin + DVec3{camera.level_point}};
  const std::uint32_t side = texture_->desc.size.width;
  for (std::size_t index = 0; index < maps_.size(); ++index) {
    Map& map = maps_[index];
    const std::uint32_t place = place_of[index];
    if (place < cascade_layers_) {
      map.layer = place;
      map.area = {0, 0, side, side};
    } else {
      const std::uint32_t cell = place - cascade_layers_;
      map.layer = cascade_layers_ + (cell / cells_in_a_layer);
      map.area = tile_area(cell, map.cells, side);
    }
    std::optional<Drawn>& drawn = places_[place];
    const bool changed = drawn && (casters.changed_in({drawn->view.casters}, drawn->caster_time) ||
                                   casters.follows_camera_in({drawn->view.casters}, drawn->camera_state, camera_state));
    const bool is_lamp = place >= cascade_layers_;
    map.outdated = !drawn || changed || !(is_lamp ? drawn->view == map.view : covers(drawn->view, map.view)) ||
                   (has_levels && has_stale_levels(inputs, *drawn, is_lamp));
    if (map.outdated) {
      for (glm::dvec4& plane : map.view.casters) {
        plane.w += changed || inputs.one_off ? 0 : map.slack;  // what changed once will likely change again
      }
      drawn = Drawn{map.view, 0, camera_state, map.cells};
    }
    map.view = drawn->view;
    drawn->caster_time = casters.now();
  }
}

void ShadowMaps::upload(const Inputs& inputs, gpu::Commands& commands) {
  const float softness = inputs.settings.shadows.softness;
  const double side = texture_->desc.size.width;
  const auto gaps = static_cast<std::uint32_t>(std::ceil(softness));
  GpuShadows all{.cascades = static_cast<std::uint32_t>(cascade_ends_.size()),
                 .lamps = static_cast<std::uint32_t>(lamps_.size()),
                 .taps = gaps + 1,
                 .tap_step = static_cast<float>(softness / (std::max(gaps, 1U) * side)),
                 .normal_bias = 0.6F + (0.7F * softness),
                 .first_depth = static_cast<float>(first_depth_),
                 .first_dithered_layer = first_dithered_layer_};
  all.cascade_ends.fill(std::numeric_limits<float>::max());
  for (std::size_t index = 0; index < cascade_ends_.size(); ++index) {
    all.cascade_ends.at(index) = static_cast<float>(cascade_ends_[index]);
  }
  std::ranges::transform(lamps_, all.lamp_words.begin(), [](const ShadowedLamp& lamp) {
    return (lamp.row << 10U) | (lamp.first_map << 1U) | (lamp.maps > 1 ? 1U : 0U);
  });

  for (std::size_t index = 0; index < maps_.size(); ++index) {
    const Map& map = maps_[index];
    const DVec2 low = DVec2{map.area.x, map.area.y} / side;
    const double half = map.area.width / side / 2;
    DMat4 texture_from_clip = glm::scale(DMat4{1}, {half, -half, 1});
    texture_from_clip[3] = {low + half, 0, 1};
    all.maps.at(index) = {
        Mat4{texture_from_clip * glm::translate(map.view.clip_from_anchor, inputs.camera.origin - map.view.anchor)},
        Vec4{low + (3 / side), low + (2 * half) - (3 / side)}, static_cast<float>(map.view.texel), map.layer};
  }
  const auto bytes =
      std::as_bytes(std::span{&all, 1}).first(offsetof(GpuShadows, maps) + (maps_.size() * sizeof(GpuShadowMap)));
  if (!std::ranges::equal(bytes, uploaded_)) {
    commands.grow(uniforms_, uniform_bytes, gpu::use::uniform, "the shadow maps' places");
    commands.write(uniforms_, 0, bytes);
    uploaded_.assign(bytes.begin(), bytes.end());
  }
}

}  // namespace myriad::render
